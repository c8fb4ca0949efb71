// The hands, and the Advisor's notes on cards and slots.

import { classes, el, fill } from "../../app/dom.js";
import { face, showCard, strip } from "./cards.js";
import { figure, sign } from "./symbols.js";

/** @import { Choice } from "./choice.js" */
/** @import { Half } from "./side.js" */

const MAX_BACKS = 12;

/** @param {Half} half */
export function handCards({ info, view, seat, fresh, choice }) {
  const { hand, hand_size } = view.seats[seat];
  if (hand_size === 0) return [el("p", { class: "muted" }, "No cards in hand")];
  if (!hand) {
    const length = Math.min(hand_size, MAX_BACKS);
    return Array.from({ length }, () => el("span", { class: "back" }));
  }
  const drawn = fresh.filter((event) => event.seat === seat && event.type === "draw").length;
  return hand.map((id, position) => {
    const card = info.cards[id];
    const toggle = () => choice?.pick(choice.position === position ? null : position);
    return el(
      "button",
      {
        class: classes("holder", position >= hand_size - drawn && "just-play"),
        "data-key": `hand ${position}`,
        onclick: choice ? toggle : () => showCard(card),
        ondragstart: (event) => {
          event.dataTransfer.setData("text/plain", card.code);
          choice?.pick(position);
        },
      },
      face(card),
      choice && card.type === "live" && el("span", { "data-note": `hand ${position}` }),
    );
  });
}

/**
 * The other hand, for a viewer who sees everything.
 * @param {Half} half
 */
export const farCards = ({ info, view, seat }) =>
  view.seats[seat].hand?.map((id) =>
    el("button", { onclick: () => showCard(info.cards[id]) }, strip(info.cards[id])),
  );

/**
 * Changes the cards in place, since one that is replaced loses the drag or click in progress.
 * @param {HTMLElement} hand
 * @param {Choice} choice
 */
export function markHand(hand, choice) {
  for (const [position, button] of hand.querySelectorAll("button").entries()) {
    const picked = position === choice.position;
    const usable = choice.canUse(position);
    button.classList.toggle("legal", usable);
    button.classList.toggle("idle", choice.knowsIds && !usable);
    button.draggable = usable || !choice.knowsIds;
    button.classList.toggle("chosen", picked);
    button.ariaPressed = String(picked);
    if (picked) button.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}

/**
 * Fills in each `data-note`, which is a kind and a position.
 * @param {HTMLElement} table
 * @param {Choice} choice
 */
export function annotate(table, { advice, position }) {
  if (!advice) return;
  for (const note of table.querySelectorAll("[data-note]")) {
    const [kind, place] = note.getAttribute("data-note")?.split(" ") ?? [];
    if (kind === "price") {
      const price = advice.hand[position ?? 0].prices?.[Number(place)];
      fill(note, figure("price", `for ${price} energy`, sign("energy"), price));
      continue;
    }
    const missing = (kind === "hand" ? advice.hand : advice.lives)[Number(place)].missing_in_order;
    note.className = classes("coverage", missing === 0 && "covered");
    note.setAttribute("title", "Before the cheer, once the lives ahead of it have taken their hearts");
    fill(note, missing ? `${missing} short` : "Covered");
  }
}
