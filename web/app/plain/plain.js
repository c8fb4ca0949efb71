// The table of a game that has no script: in its own words, or else as data.

import { get, ignoreAbort, matchPath, Refusal } from "../api.js";
import { card, el, fold, seatMark } from "../dom.js";
import { actionsCard } from "./actions.js";
import { viewPanel } from "./view.js";

/** @import { GameFacts, GameScript, Table } from "../types.js" */

/**
 * @param {GameFacts} game
 * @param {string} notice Shown above the table.
 * @returns {GameScript<Record<string, unknown>>}
 */
export const plainTable = (game, notice) => ({
  rules: [],
  holdMs: () => (game.has_text ? 900 : 600),

  mount(table) {
    const view = viewPanel(table, game.has_text);
    const actions = actionsCard(table, game.has_text);
    const seats = table.names.map((name, seat) => el("li", {}, seatMark(seat), `Seat ${seat}: ${name}`));
    const parts = [
      notice && el("p", { class: "notice" }, notice),
      card("View", view.element, el("ul", { class: "seats" }, seats)),
      actions.element,
    ];
    table.root.append(el("div", { class: "plain stack" }, parts));
    if (game.has_text) showRules(table).catch((error) => error instanceof Refusal || ignoreAbort(error));

    return (scene) => {
      view.show(scene);
      actions.show(scene);
    };
  },
});

/**
 * The server makes the HTML from Markdown, with no links and with all markup escaped.
 * @param {Table} table
 */
async function showRules({ match, side, signal }) {
  const { html } = await get(`${matchPath(match.id)}/rules`, signal);
  if (!html) return;
  const { body } = new DOMParser().parseFromString(html, "text/html");
  body.querySelector("h1")?.remove();
  const rules = el("div", { class: "plain-rules", tabindex: 0 }, [...body.childNodes]);
  side.append(fold("Rules", rules, !match.result && matchMedia("(width >= 900px)").matches));
}
