// Narrowing down a set's cards.

import { field, menu } from "../../../app/controls.js";
import { el } from "../../../app/dom.js";
import { sentence } from "../../../app/wording.js";
import { COLOURS } from "../symbols.js";

/** @import { Card, CardSet } from "../types.js" */

/** @param {string} text */
const lettersOf = (text) => text.normalize("NFKD").toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** @param {Card} card */
const wordsOf = ({ name, code, text }) => [name, code, ...Object.values(text ?? {})].map(lettersOf);

/**
 * @param {CardSet} set
 * @param {() => void} changed
 */
export function filters(set, changed) {
  /** @type {(choices: [string, string][]) => HTMLSelectElement} */
  const anyOf = (choices) => menu([["", "All"], ...choices], "", { onchange: changed });
  /** @param {"cost" | "group"} key */
  function numbers(key) {
    const values = [...new Set(set.cards.flatMap((card) => card[key] ?? []))];
    return anyOf(values.sort((a, b) => a - b).map((it) => [`${it}`, `${it}`]));
  }
  const search = el("input", { type: "search", placeholder: "Name, code or ability", oninput: changed });
  const show = anyOf([
    ["member", "Members"],
    ["live", "Lives"],
    ["held", "In the deck"],
  ]);
  const colour = anyOf(COLOURS.map((it) => [it, it === "any" ? "Wild" : sentence(it)]));
  const [cost, group] = [numbers("cost"), numbers("group")];
  const words = new Map(set.cards.map((card) => [card, wordsOf(card)]));
  const controls = { Search: search, Show: show, Hearts: colour, Cost: cost, Group: group };
  const fields = Object.entries(controls).map(([label, control]) => field(label, control));
  return {
    element: el("div", { class: "card-filters", role: "search", "aria-label": "Cards" }, fields),
    /**
     * @param {Card} card
     * @param {number} held
     */
    passes: (card, held) =>
      (show.value === "held" ? held > 0 : ["", card.type].includes(show.value)) &&
      (!colour.value || colour.value in (card.hearts ?? card.needs ?? {})) &&
      ["", String(card.cost)].includes(cost.value) &&
      ["", String(card.group)].includes(group.value) &&
      Boolean(words.get(card)?.some((it) => it.includes(lettersOf(search.value)))),
  };
}
