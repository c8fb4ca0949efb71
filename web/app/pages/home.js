import { call, get, getGames, getMatches, poll } from "../api.js";
import { menu, taskButton } from "../controls.js";
import { el, fill, icon, refill } from "../dom.js";
import { ensurePlayer } from "../sign-in.js";
import { MANUAL, enter, listLink, manualLink, matchLink, newLobbyLink } from "../routes.js";
import { pictureOf } from "../scripts.js";
import { myName } from "../session.js";
import { HOUSE, playerName } from "../wording.js";
import { lobbyRows, matchRows } from "./rows.js";
import { warmingNote } from "./warming.js";

/** @import { PageContext } from "../routes.js" */
/** @import { GameFacts, Lobby } from "../types.js" */

const ROWS = 6;
const MAX_LOBBIES = 20;
const LEVELS = ["Easy", "Medium", "Hard", "Expert"];

/** @param {PageContext} context */
export async function showHome({ root, signal }) {
  const games = await getGames(signal);
  const [lobbies, live, recent] = [el("div"), el("div"), el("div")];
  const yours = el("div");
  const yourCard = column("Your matches", yours);
  yourCard.hidden = true;
  const intro = el(
    "header",
    { class: "intro" },
    el("h1", {}, "Games of hidden information"),
    el(
      "p",
      {},
      "Play the house, invite a friend, or ",
      el("a", { href: MANUAL }, "connect a bot of your own"),
      ". Each seat is sent only what it may see.",
    ),
  );
  const cards = games.map((game) => gameCard(game, signal));
  const columns = [
    column("Open lobbies", lobbies),
    column("Live now", live, listLink({ status: "live" })),
    column("Recent results", recent, listLink({ status: "finished" })),
  ];
  const parts = [el("ul", { class: "games" }, cards), el("div", { class: "columns" }, columns)];
  fill(root, el("div", { class: "stack home" }, intro, yourCard, parts));

  await poll(signal, async () => {
    const me = myName();
    const [open, going, over, own] = await Promise.all([
      get("lobbies", signal).then(joinable),
      getMatches({ status: "live", limit: ROWS }, signal),
      getMatches({ status: "finished", limit: ROWS }, signal),
      me === null ? { matches: [] } : getMatches({ status: "live", player: me }, signal),
    ]);
    yourCard.hidden = own.matches.length === 0;
    refill(yours, matchRows(own.matches, games));
    refill(lobbies, open.length ? lobbyRows(open, games) : empty("Nobody is waiting for a match."));
    refill(live, going.matches.length ? matchRows(going.matches, games) : showOffer(games, signal));
    refill(recent, over.matches.length ? matchRows(over.matches, games) : empty("No results yet."));
  });
}

/**
 * The visitor's own lobbies, and then those with an open seat.
 * @param {Lobby[]} lobbies
 */
function joinable(lobbies) {
  const me = myName();
  const own = lobbies.filter(({ seats, creator }) => me && (seats.includes(me) || creator === me));
  const others = lobbies.filter((lobby) => !own.includes(lobby) && lobby.seats.includes(null));
  return [...own, ...others].slice(0, MAX_LOBBIES);
}

/**
 * @param {string} heading
 * @param {HTMLElement} body
 * @param {string} [more]
 */
function column(heading, body, more) {
  const all = more && el("a", { href: more, "aria-label": `All: ${heading}` }, "All");
  const head = el("header", {}, el("h2", {}, heading), all);
  return el("section", { class: "card list", "aria-label": heading }, head, body);
}

/**
 * @param {string} text
 * @param {HTMLElement} [offer]
 */
const empty = (text, offer) => el("div", { class: "empty" }, el("p", {}, text), offer);

/**
 * @param {GameFacts[]} games
 * @param {AbortSignal} signal
 */
function showOffer(games, signal) {
  const game = games.find(({ has_script }) => has_script) ?? games[0];
  const label = "Watch the house bots play";
  const offer = taskButton({}, () => watchHouse(game, signal), icon("eye"), label);
  return empty("No match is being played.", offer);
}

/**
 * @param {GameFacts} game
 * @param {AbortSignal} signal
 */
async function watchHouse(game, signal) {
  const { match } = await call("POST", "exhibitions", { game: game.name }, signal);
  location.assign(matchLink(match, { from: "start" }));
}

/**
 * @param {GameFacts} game
 * @param {AbortSignal} signal
 */
function gameCard(game, signal) {
  const level = levelMenu(game);
  async function playHouse() {
    if (!(await ensurePlayer("Play"))) return;
    const house = Array(game.seats.default - 1).fill(HOUSE + level.value);
    enter(await call("POST", "lobbies", { game: game.name, seats: [myName(), ...house] }, signal));
  }
  const { min, max } = game.seats;
  const players = `${min === max ? min : `${min}–${max}`} players`;
  const about = { href: manualLink(`games/${game.name}`), "aria-label": `Rules of ${game.title}` };
  const rules = game.has_manual ? [" · ", el("a", about, "Rules")] : [];
  const play = taskButton({ class: "button primary" }, playHouse, "Play the house bot");
  return el(
    "li",
    { class: "card" },
    pictureOf(game),
    el("header", {}, el("h2", {}, game.title), el("small", {}, players, rules)),
    el("p", {}, game.summary, warmingNote(game, signal)),
    el("div", { class: "play" }, level, play),
    el(
      "div",
      { class: "row" },
      el("a", { class: "button", href: newLobbyLink(game.name) }, "New lobby"),
      taskButton({}, () => watchHouse(game, signal), "Watch"),
    ),
  );
}

/**
 * The levels are a game's house bots from `random` on, weakest first. Any before it do not play.
 * @param {GameFacts} game
 */
function levelMenu({ name, title, house_bots }) {
  const bots = house_bots.slice(Math.max(house_bots.indexOf("random"), 0));
  const labels = bots.length === 2 ? ["Easy", "Hard"] : LEVELS;
  /** @type {[string, string][]} */
  const choices = bots.map((bot, at) => {
    const label = bots.length > LEVELS.length ? `Level ${at + 1}` : labels[at];
    return [bot, `${label}: ${playerName(HOUSE + bot)}`];
  });
  const key = `fogline.level.${name}`;
  const level = menu(choices, localStorage.getItem(key), { "aria-label": `Level: ${title}` });
  level.onchange = () => localStorage.setItem(key, level.value);
  level.hidden = bots.length === 1;
  return level;
}
