import { getGames, getMatches, ignoreAbort, poll } from "../api.js";
import { menu } from "../controls.js";
import { el, fill, placard, refill } from "../dom.js";
import { HOME, listLink, remember } from "../routes.js";
import { STATUSES } from "../wording.js";
import { matchRows } from "./rows.js";

/** @import { Query } from "../api.js" */
/** @import { PageContext } from "../routes.js" */
/** @import { GameFacts } from "../types.js" */

const PAGE_SIZE = 25;
const TYPING_PAUSE_MS = 250;

/** @param {PageContext} context */
export async function showMatchList({ root, query, signal }) {
  document.title = "Matches · Fogline";
  const games = await getGames(signal);
  const results = el("div", { class: "stack" });
  let following = new AbortController();

  /** @param {string | null} before */
  function follow(before) {
    if (signal.aborted) return;
    following.abort();
    following = new AbortController();
    const filters = form.read();
    remember(listLink({ ...filters, before }));
    const until = AbortSignal.any([signal, following.signal]);
    /** @param {Query} page */
    const link = (page) => listLink({ ...filters, ...page });
    return followMatches(results, games, { ...filters, before }, link, until).catch(ignoreAbort);
  }

  const form = filterForm(games, query, () => follow(null));
  const heading = el("header", { class: "page-head" }, el("h1", {}, "Matches"), form.element);
  fill(root, el("div", { class: "stack slim" }, heading, results));
  await follow(query.get("before"));
}

/**
 * Keeps a page of matches up to date.
 * @param {HTMLElement} results
 * @param {GameFacts[]} games
 * @param {Query} query
 * @param {(page: Query) => string} link
 * @param {AbortSignal} signal
 */
export function followMatches(results, games, query, link, signal) {
  /**
   * @param {string} text
   * @param {Query} page
   */
  const pageLink = (text, page) =>
    el("a", { class: "button", href: link(page), "data-key": text }, text);
  return poll(signal, async () => {
    const { matches, next } = await getMatches({ ...query, limit: PAGE_SIZE }, signal);
    const pages = [
      query.before && pageLink("Newest", {}),
      next !== null && pageLink("Older", { before: next }),
    ];
    refill(
      results,
      matches.length > 0
        ? el("div", { class: "card list" }, matchRows(matches, games))
        : placard("No matches here", el("a", { class: "button", href: HOME }, "Start one")),
      pages.some(Boolean) && el("nav", { class: "row pager", "aria-label": "Pages" }, pages),
    );
  });
}

/**
 * @param {GameFacts[]} games
 * @param {URLSearchParams} query
 * @param {() => void} onchange
 */
function filterForm(games, query, onchange) {
  /** @type {[string, string][]} */
  const titles = games.map(({ name, title }) => [name, title]);
  const game = menu([["", "All games"], ...titles], query.get("game"), {
    "aria-label": "Game",
    onchange,
  });
  const status = menu([["", "Any status"], ...Object.entries(STATUSES)], query.get("status"), {
    "aria-label": "Status",
    onchange,
  });
  let typing = 0;
  const player = el("input", {
    type: "search",
    "aria-label": "Player",
    placeholder: "Player's full name",
    autocapitalize: "off",
    value: query.get("player") ?? "",
    oninput: () => {
      clearTimeout(typing);
      typing = setTimeout(onchange, TYPING_PAUSE_MS);
    },
  });
  return {
    element: el("div", { class: "row filters", role: "search" }, game, status, player),
    read: () => ({ game: game.value, status: status.value, player: player.value.trim() }),
  };
}
