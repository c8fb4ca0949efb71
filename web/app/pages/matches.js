import {
  Refusal,
  apiUrl,
  getGames,
  getMatches,
  ignoreAbort,
  sleep,
} from "../api.js";
import { el, fill, placard, setText } from "../dom.js";
import { listLink, matchLink, remember } from "../routes.js";
import {
  STATUSES,
  dateAndTime,
  lineup,
  outcome,
  spelledOut,
  statusBadge,
  timeAgo,
} from "../wording.js";

/** @import { Visit } from "../routes.js" */
/** @import { GameFacts, Match } from "../types.js" */

const PAGE_SIZE = 25;
const REFRESH_MS = 2000;
const TYPING_PAUSE_MS = 250;

/** @param {Visit} visit */
export async function showMatchList({ root, query, signal }) {
  document.title = "Matches · Fogline";
  const heading = el("header", { class: "page-head" }, el("h1", {}, "Matches"));
  const notice = el("p", { class: "notice", role: "status" });
  const results = el("div");
  fill(root, heading, notice, results);

  const games = await getGames(signal);
  let following = new AbortController();

  /**
   * @param {Record<string, string>} filters
   * @param {string | null} before
   */
  async function follow(filters, before) {
    following.abort();
    following = new AbortController();
    const until = AbortSignal.any([signal, following.signal]);
    until.throwIfAborted();
    remember(listLink({ ...filters, before }));
    const request = () => getMatches({ ...filters, before, limit: PAGE_SIZE }, until);
    const narrowed = before !== null || Object.values(filters).some(Boolean);
    for (let shown = ""; ; await sleep(REFRESH_MS, until)) {
      if (shown && document.hidden) continue;
      try {
        const { matches, next } = await request();
        const content = el(
          "div",
          {},
          matches.length ? matchTable(matches, games) : narrowed ? noneFit() : firstSteps(games),
          pager(filters, before, next),
        );
        if (content.innerHTML !== shown) swapKeepingFocus(results, content);
        shown = content.innerHTML;
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        setText(notice, error.message);
      }
    }
  }

  const form = filterForm(games, query, () => follow(form.read(), null).catch(ignoreAbort));
  heading.append(form.element);
  await follow(form.read(), query.get("before"));
}

/**
 * @param {HTMLElement} parent
 * @param {HTMLElement} content
 */
function swapKeepingFocus(parent, content) {
  const focused = parent.querySelector("a:focus")?.getAttribute("href");
  fill(parent, content);
  const links = [...parent.querySelectorAll("a")];
  links.find((link) => link.getAttribute("href") === focused)?.focus({ preventScroll: true });
}

/**
 * @param {GameFacts[]} games
 * @param {URLSearchParams} query
 * @param {() => void} onChange
 */
function filterForm(games, query, onChange) {
  /**
   * @param {string} name
   * @param {string[][]} choices
   */
  const choice = (name, choices) =>
    el(
      "select",
      { "aria-label": spelledOut(name), onchange: onChange },
      choices.map(([value, text]) =>
        el("option", { value, selected: value === query.get(name) }, text),
      ),
    );
  const game = choice("game", [["", "All games"], ...games.map((it) => [it.name, it.title])]);
  const status = choice("status", [["", "Any status"], ...Object.entries(STATUSES)]);
  let typing = 0;
  const player = el("input", {
    type: "search",
    "aria-label": "Player",
    placeholder: "Player's full name",
    autocapitalize: "off",
    value: query.get("player") ?? "",
    oninput: () => {
      clearTimeout(typing);
      typing = setTimeout(onChange, TYPING_PAUSE_MS);
    },
  });
  return {
    element: el("div", { class: "filters", role: "search" }, game, status, player),
    read: () => ({ game: game.value, status: status.value, player: player.value.trim() }),
  };
}

/**
 * @param {Match[]} matches
 * @param {GameFacts[]} games
 */
function matchTable(matches, games) {
  const titles = new Map(games.map((game) => [game.name, game.title]));
  const rows = matches.map((match) => {
    const ending = outcome(match);
    const started = match.created_at;
    return el(
      "tr",
      {},
      el("td", { class: "players" }, el("a", { href: matchLink(match.id) }, lineup(match))),
      el("td", { class: "game" }, titles.get(match.game) ?? spelledOut(match.game)),
      el("td", { class: "result" }, ending && [ending.verdict, el("small", {}, ending.detail)]),
      el("td", { class: "status" }, statusBadge(match)),
      el(
        "td",
        { class: "when" },
        el("time", { datetime: started, title: dateAndTime(started) }, timeAgo(started)),
      ),
    );
  });
  const headings = ["Players", "Game", "Result", "Status", "Started"];
  const head = headings.map((text) => el("th", { scope: "col" }, text));
  return el(
    "div",
    { class: "card" },
    el("table", { class: "matches" }, el("thead", {}, el("tr", {}, head)), el("tbody", {}, rows)),
  );
}

/**
 * @param {Record<string, string>} filters
 * @param {string | null} before
 * @param {string | number | null} next
 */
function pager(filters, before, next) {
  return el(
    "nav",
    { class: "pager", "aria-label": "Pages" },
    before !== null && el("a", { class: "button", href: listLink(filters) }, "Newest"),
    next !== null &&
      el("a", { class: "button", href: listLink({ ...filters, before: next }) }, "Older"),
  );
}

function noneFit() {
  const clear = el("a", { class: "button", href: listLink() }, "Show all matches");
  return placard("No match fits", el("p", {}, "Try other filters."), clear);
}

/** @param {GameFacts[]} games */
function firstSteps(games) {
  const game = games.find(({ house_bots }) => house_bots.length > 0);
  if (!game) return placard("No matches yet");
  const seats = Array(game.seats.default).fill(`house:${game.house_bots[0]}`);
  const command = [
    `curl ${apiUrl("lobbies")}`,
    `-H "Authorization: Bearer $FOGLINE_ADMIN_TOKEN"`,
    `-H "Content-Type: application/json"`,
    `-d '${JSON.stringify({ game: game.name, seats })}'`,
  ].join(" \\\n  ");
  return placard(
    "No matches yet",
    el("p", {}, "Start one between house bots, with the admin token that the server printed:"),
    el("pre", { tabindex: 0 }, command),
    el("p", {}, "It will appear here by itself."),
  );
}
