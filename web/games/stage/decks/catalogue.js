// A set's cards, each with the buttons that add it to the deck and take it out.

import { el, setText } from "../../../app/dom.js";
import { face, tallied } from "../cards.js";
import { filters } from "./filters.js";

/** @import { Card, CardSet } from "../types.js" */
/** @import { Draft } from "./draft.js" */

/**
 * @param {CardSet} set
 * @param {Draft} draft
 */
export function catalogue(set, draft) {
  const filter = filters(set, update);
  const tiles = tallied(set.cards).map(([card]) => tile(card, draft));
  const none = el("p", { class: "muted" }, "No card passes these filters.");
  const list = el("ul", { "aria-label": `The cards of ${set.name}` }, tiles.map((it) => it.element));

  function update() {
    for (const { card, element, count, add, remove } of tiles) {
      const held = Number(draft.copies[card.code]) || 0;
      element.hidden = !filter.passes(card, held);
      element.classList.toggle("held", held > 0);
      setText(count, String(held));
      add.ariaDisabled = String(held >= set.max_copies);
      remove.ariaDisabled = String(held === 0);
    }
    none.hidden = tiles.some(({ element }) => !element.hidden);
  }

  const cards = el("div", { class: "catalogue" }, list, none);
  return { element: el("div", { class: "stack" }, filter.element, cards), update };
}

/**
 * @param {Card} card
 * @param {Draft} draft
 */
function tile(card, draft) {
  /** @type {(verb: string, sign: string, change: 1 | -1) => HTMLElement} */
  function button(verb, sign, change) {
    const onclick = () => draft.add(card, change);
    const label = `${verb} ${card.name}`;
    return el("button", { type: "button", class: "button", "aria-label": label, onclick }, sign);
  }
  const [add, remove] = [button("Add", "+", 1), button("Remove", "−", -1)];
  const count = el("b");
  const element = el(
    "li",
    {},
    el("div", { onclick: () => add.click() }, face(card)),
    el("div", { class: "stepper" }, remove, el("span", {}, count, el("small", {}, card.code)), add),
  );
  return { card, element, count, add, remove };
}
