// A card in full, a card on one line, and a dialog of cards to read.

import { dialog } from "../../app/controls.js";
import { el } from "../../app/dom.js";
import { art } from "./art.js";
import { COLOURS, blades, figure, heart, hearts, sign } from "./symbols.js";

/** @import { Child } from "../../app/dom.js" */
/** @import { Card } from "./types.js" */

/**
 * The colour that a card has, or needs, most of.
 * @param {Card} card
 */
function hue(card) {
  const amounts = { ...(card.hearts ?? card.needs), any: 0.5 };
  const amount = (/** @type {string} */ colour) => Reflect.get(amounts, colour) ?? 0;
  return COLOURS.reduce((best, colour) => (amount(colour) > amount(best) ? colour : best));
}

/** @param {Card} card */
const corner = ({ type, cost, score }) =>
  type === "live"
    ? figure("corner score", `Live, score ${score}`, sign("star"), score)
    : figure("corner cost", `Cost ${cost}`, cost);

/** @param {Card} card */
const name = (card) => el("b", { class: "name", dir: "auto" }, card.name);

/** @param {Card} card */
export const cheerOf = ({ cheer }) =>
  cheer && figure("cheer", `Cheers a ${cheer === "any" ? "wild" : cheer} heart`, heart(cheer));

/**
 * @param {string} trigger
 * @param {string | undefined} text
 */
const ability = (trigger, text) => text && el("span", {}, el("em", {}, trigger), " ", text);

/**
 * Made of spans alone, so that it may lie in a button.
 * @param {Card} card
 */
export function face(card) {
  const live = card.type === "live";
  const body = live
    ? [el("span", {}, el("em", {}, "Needs")), hearts(card.needs ?? {}, true)]
    : [ability("Play", card.text?.on_play), ability("Activate", card.text?.on_activate)];
  return el(
    "span",
    { class: `face ${card.type} ${hue(card)}`, "data-card": card.id },
    el("span", { class: "title" }, corner(card), name(card)),
    el("span", { class: "art" }, art(card)),
    !live && el("span", { class: "printed" }, hearts(card.hearts ?? {}), blades(card.blades ?? 0)),
    el("span", { class: "text" }, body),
    el(
      "span",
      { class: "foot" },
      el("span", {}, live ? "Live" : `Group ${card.group}`),
      card.cheer && el("span", {}, "Cheer", cheerOf(card)),
    ),
  );
}

/**
 * @param {Card} card
 * @param {Child[]} more
 */
export const strip = (card, ...more) =>
  el(
    "span",
    { class: `strip ${card.type} ${hue(card)}`, "data-card": card.id },
    el("span", { class: "title" }, corner(card), name(card)),
    el("span", { class: "detail" }, hearts(card.needs ?? card.hearts ?? {}, !!card.needs), more),
  );

export const faceDown = () => el("span", { class: "strip back" }, "Face down");

/**
 * @param {Card[]} cards
 * @returns {[Card, number][]} Each card once, with its copies: members by cost, then lives.
 */
export function tallied(cards) {
  /** @type {Map<Card, number>} */
  const copies = new Map();
  for (const card of cards) copies.set(card, (copies.get(card) ?? 0) + 1);
  const rank = (/** @type {Card} */ card) => card.cost ?? 100 + (card.score ?? 0);
  return [...copies].sort(([a], [b]) => rank(a) - rank(b) || a.id - b.id);
}

/**
 * @param {string} heading
 * @param {[Card, number][]} entries
 */
export function showCards(heading, entries) {
  const items = entries.map(([card, copies]) =>
    el("li", {}, face(card), el("small", {}, card.code, copies > 1 && el("b", {}, ` × ${copies}`))),
  );
  const size = entries.length > 1 ? "many" : "one";
  dialog(heading, (done) => [
    items.length > 0
      ? el("ul", { class: `stage gallery ${size}`, tabindex: 0, "aria-label": "Cards" }, items)
      : el("p", { class: "muted" }, "No cards."),
    el(
      "div",
      { class: "row end" },
      el("button", { class: "button", autofocus: true, onclick: done }, "Close"),
    ),
  ]);
}

/** @param {Card} card */
export const showCard = (card) => showCards(card.type === "live" ? "Live" : "Member", [[card, 1]]);
