import { get, getGames, queryString } from "../api.js";
import { isOrganizer } from "../contests/tournament/organizer.js";
import { taskButton } from "../controls.js";
import { card, definitions, el, fill, icon } from "../dom.js";
import { abortAllOf } from "../organizer/abort.js";
import { ladderLink, newLobbyLink, playerLink, submissionsLink } from "../routes.js";
import { myName } from "../session.js";
import { uploadedBots } from "../submissions/parts.js";
import { counted, playerAnchor, sentence, tenths } from "../wording.js";
import { followMatches } from "./matches.js";

/** @import { PageContext } from "../routes.js" */
/** @import { GameFacts } from "../types.js" */

/**
 * @param {PageContext} context
 * @param {string} asked
 */
export async function showPlayer({ root, query, signal }, asked) {
  /** @type {{ name: string, kind: string, owner: string | null, members: string[], bots: string[], created_at: string }} */
  const { name, kind, owner, members, bots, created_at } = await get(
    `players/${encodeURIComponent(asked)}`,
    signal,
  );
  const games = await getGames(signal);
  document.title = `${name} · Fogline`;
  const joined = new Date(created_at).toLocaleDateString(undefined, { dateStyle: "long" });
  /** @type {(label: string, names: string[]) => (Node | string)[]} */
  const listed = (label, names) =>
    names.flatMap((each, index) => [index ? ", " : ` · ${label}: `, playerAnchor(each)]);
  const related = [...listed("Members", members), ...listed("Bots", bots)];
  const profile = el(
    "header",
    { class: "card profile" },
    el("span", { class: "initial", "aria-hidden": true }, [...name][0].toUpperCase()),
    el(
      "div",
      {},
      el("h1", {}, name, " ", el("span", { class: "badge" }, sentence(kind))),
      el("p", {}, `Joined ${joined}`, owner && [" · Owned by ", playerAnchor(owner)], related),
      isOrganizer() && taskButton({}, () => abortAllOf(name), "Abort matches"),
    ),
  );
  const isAuthor = isOrganizer() || [owner, ...members].includes(myName() ?? "");
  const links = kind === "bot" ? await botLinks(name, isAuthor, games, signal) : [];
  const actions = links.length > 0 && el("div", { class: "row" }, links);
  const results = el("div", { class: "stack" });
  const ratings = await ratingsCard(name, games, signal);
  fill(root, el("div", { class: "stack slim" }, profile, actions, ratings, results));
  const filters = { player: name, before: query.get("before") };
  await followMatches(
    results,
    games,
    filters,
    (page) => playerLink(name) + queryString(page),
    signal,
  );
}

/**
 * @param {string} player
 * @param {GameFacts[]} games
 * @param {AbortSignal} signal
 */
async function ratingsCard(player, games, signal) {
  const asked = games.map(async ({ name, title }) => {
    const path = `ladders/${name}/players/${encodeURIComponent(player)}?limit=1`;
    const { rank, versions } = await get(path, signal);
    if (!rank) return [];
    const { rating, matches, provisional } = versions[0];
    const notes = [`rank ${rank}`, counted(matches, "match", "matches"), provisional && "provisional"];
    const link = el("b", {}, el("a", { href: ladderLink(name, player) }, tenths(rating)));
    return [[title, [link, ` · ${notes.filter(Boolean).join(" · ")}`]]];
  });
  const rows = /** @type {[string, (Node | string)[]][]} */ ((await Promise.all(asked)).flat());
  return rows.length > 0 && card("Ratings", definitions(rows));
}

/**
 * @param {string} bot
 * @param {boolean} isAuthor
 * @param {GameFacts[]} games
 * @param {AbortSignal} signal
 */
async function botLinks(bot, isAuthor, games, signal) {
  const offered = await Promise.all(games.map(({ name }) => uploadedBots(name, signal)));
  const links = games
    .filter((_, at) => offered[at].includes(bot))
    .map(({ name, title }) => {
      const href = newLobbyLink(name, { against: bot });
      return el("a", { class: "button", href }, icon("play"), `Play it at ${title}`);
    });
  const own = el(
    "a",
    { class: "button", href: submissionsLink(bot) },
    icon("upload"),
    "Submissions",
  );
  return isAuthor ? [own, ...links] : links;
}
