// A game's leaderboard, and one player's history on it.

import { get, getGame, getGames, poll, queryString } from "../../api.js";
import { card, el, fill, placard, refill, setText } from "../../dom.js";
import { gameHeading } from "../../pages/new-lobby.js";
import { deleteLadderButton } from "../../maintenance/deletion.js";
import { gameLinks } from "../../manual/links.js";
import { ladderLink, matchLink, newLobbyLink } from "../../routes.js";
import { uploadedBots } from "../../submissions/parts.js";
import {
  counted,
  playerAnchor,
  playerName,
  sentence,
  signed,
  some,
  tenths,
  timeAgo,
  versionText,
} from "../../wording.js";
import { seekCard } from "./seek.js";
import { historyChart, sparkline } from "./charts.js";
import { dataTable, keepingScroll, pager, record, scrollCard, tabs } from "../parts.js";

/** @import { PageContext } from "../../routes.js" */
/** @import { Change, Rating } from "../types.js" */

/** @typedef {{ game: string, rated_players: number, seeking: number, stalemate: string | null, players: (Rating & { rank: number })[], next: number | null }} Ladder */

/** @typedef {Change & { opponents: string[] }} ChangeAgainst */

const RATING_NOTE =
  "A rating is the estimated strength less three times its uncertainty, so it starts at 0 and " +
  "a few lucky wins do not reach the top.";

/** @type {[string, string][]} */
const FIGURES = ["Strength", "Matches", "W–D–L"].map((heading) => [heading, "figure"]);

/** @param {Rating} rating */
const figures = (rating) => [
  tenths(rating.rating),
  [tenths(rating.mu), el("small", {}, ` ±${tenths(rating.sigma)}`)],
  rating.matches,
  record(rating),
];

/**
 * @param {PageContext} context
 * @param {string} [asked] By default, the game with the most rated players.
 */
export async function showLadder({ root, query, signal }, asked) {
  const game = await getGame(asked ?? (await busiest(signal)), signal);
  document.title = `${game.title} ladder · Fogline`;
  const games = await getGames(signal);
  const links = tabs(
    "Games",
    games.map(({ name, title }) => [ladderLink(name), title, name === game.name]),
  );
  const body = el("div", { class: "stack" });
  const [head, stalemate] = [el("div"), el("p", { class: "notice", role: "status" })];
  const entry = game.cooperative ? [] : [await seekCard(game, signal), body];
  const page = el("div", { class: "stack contest" }, links, head, gameLinks(game), stalemate, entry);
  const playable = new Set(await uploadedBots(game.name, signal));
  const path = `ladders/${game.name}${queryString({ offset: query.get("offset") })}`;
  await poll(signal, async () => {
    /** @type {Ladder} */
    const ladder = await get(path, signal);
    const about = `${counted(ladder.rated_players, "rated player")} · ${ladder.seeking} looking for a match`;
    refill(head, gameHeading(game, `${game.title} ladder`, about));
    setText(stalemate, ladder.stalemate ? `${sentence(ladder.stalemate)}.` : "");
    keepingScroll(body, () => refill(body, leaderboard(ladder, playable), ladder.rated_players > 0 && deleteLadderButton(game)));
    // Not sooner, or the heading would push the button from under a click.
    if (!page.isConnected) fill(root, page);
  });
}

/** @param {AbortSignal} signal */
async function busiest(signal) {
  /** @type {Ladder[]} */
  const ladders = await get("ladders", signal);
  return ladders.sort((one, other) => other.rated_players - one.rated_players)[0].game;
}

/**
 * @param {string} game
 * @param {string} bot
 */
function playButton(game, bot) {
  const href = newLobbyLink(game, { against: bot });
  return el("a", { class: "button", href, "aria-label": `Play ${bot}`, "data-key": href }, "Play");
}

/**
 * @param {Ladder} ladder
 * @param {Set<string>} playable The uploaded bots that the reader may play against.
 */
function leaderboard({ game, players, next }, playable) {
  if (players.length === 0) {
    const command = `fogline bot my_bot.py --name NAME --ladder ${game} --server ${location.origin}`;
    return [placard("Nobody is rated yet", el("p", {}, "Enter a bot:"), el("pre", {}, command))];
  }
  const rows = players.map((entry) => [
    entry.rank,
    [
      el("a", { href: ladderLink(game, entry.player) }, playerName(entry.player)),
      entry.version && el("small", {}, ` ${versionText(entry.version)}`),
      entry.provisional && el("span", { class: "badge" }, "Provisional"),
      playable.has(entry.player) && playButton(game, entry.player),
    ],
    ...figures(entry),
    sparkline(entry.recent),
    el("small", {}, timeAgo(entry.last_played)),
  ]);
  /** @type {[string, string?][]} */
  const columns = [["#", "rank"], ["Player", "name"], ["Rating", "figure main"], ...FIGURES];
  columns.push(["Recent ratings"], ["Last played"]);
  return [
    scrollCard("Leaderboard", dataTable(columns, rows)),
    el("small", {}, RATING_NOTE),
    pager(next === null ? [] : [[ladderLink(game) + queryString({ offset: next }), "Next"]]),
  ];
}

/**
 * @param {PageContext} context
 * @param {string} name
 * @param {string} asked
 */
export async function showRatingHistory({ root, query, signal }, name, asked) {
  const game = await getGame(name, signal);
  const page = queryString({ before: query.get("before") });
  const body = el("div", { class: "stack slim" });
  fill(root, body);
  await poll(signal, async () => {
    /** @type {{ player: string, rank: number | null, versions: Rating[], history: ChangeAgainst[], next: number | null }} */
    const { player, rank, versions, history, next } = await get(
      `ladders/${game.name}/players/${encodeURIComponent(asked)}${page}`,
      signal,
    );
    document.title = `${playerName(player)} · ${game.title} ladder · Fogline`;
    const heading = gameHeading(game, "", rank ? `Rank ${rank} on the ` : "Not yet on the ");
    heading.querySelector("h1")?.append(playerAnchor(player));
    heading.querySelector("p")?.append(el("a", { href: ladderLink(name) }, `${game.title} ladder`));
    const older = ladderLink(name, player) + queryString({ before: next });
    const parts =
      history.length > 0 ? historyCards(versions, history) : [placard("No rated matches")];
    keepingScroll(body, () => refill(body, heading, parts, pager(next ? [[older, "Older"]] : [])));
  });
}

/**
 * @param {Rating[]} versions
 * @param {ChangeAgainst[]} history Newest first.
 */
function historyCards(versions, history) {
  const byVersion = dataTable(
    [["Version", "name"], ["Rating", "figure main"], ...FIGURES],
    versions.map((rating) => [rating.version || "None declared", ...figures(rating)]),
  );
  const byMatch = dataTable(
    [
      ["Match", "name"],
      ["Against"],
      ["Version"],
      ["Rating", "figure main"],
      ["Change", "figure"],
      ["When", "actions"],
    ],
    history.map(({ match, verdict, opponents, version, rating, change, at }) => [
      el("a", { href: matchLink(match), class: verdict }, sentence(verdict)),
      opponents.length === 1 ? playerAnchor(opponents[0]) : some(opponents.map(playerName), 3),
      version,
      tenths(rating),
      signed(Number(change.toFixed(2))),
      el("small", {}, timeAgo(at)),
    ]),
  );
  return [
    card("Rating history", historyChart(history.toReversed()), el("small", {}, RATING_NOTE)),
    scrollCard("Versions", byVersion),
    scrollCard("Rated matches", byMatch),
  ];
}
