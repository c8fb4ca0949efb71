// The hands, and the Advisor's notes on cards and slots.

import { classes, el, fill } from "../../app/dom.js";
import { face, showCard, strip } from "./cards.js";
import { figure, sign } from "./symbols.js";

/** @import { Choice } from "./choice.js" */
/** @import { Half } from "./side.js" */

const MOST_BACKS = 12;

/** @param {Half} half */
export function handCards({ cast, view, seat, fresh, choice }) {
  const { hand, hand_size } = view.seats[seat];
  if (hand_size === 0) return [el("p", { class: "muted" }, "No cards in hand")];
  if (!hand) {
    const length = Math.min(hand_size, MOST_BACKS);
    return Array.from({ length }, () => el("span", { class: "back" }));
  }
  const drawn = fresh.filter((event) => event.seat === seat && event.type === "draw").length;
  return hand.map((id, position) => {
    const card = cast.cards[id];
    const usable = !!choice?.canUse(position);
    const state = choice && (usable ? "legal" : "idle");
    const toggle = () => choice?.pick(choice.position === position ? null : position);
    return el(
      "button",
      {
        class: classes("holder", state, position >= hand_size - drawn && "just-play"),
        "data-key": `hand ${position}`,
        draggable: String(usable),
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
export const farCards = ({ cast, view, seat }) =>
  view.seats[seat].hand?.map((id) =>
    el("button", { onclick: () => showCard(cast.cards[id]) }, strip(cast.cards[id])),
  );

/**
 * Changes the cards in place, since one that is replaced loses the drag or click in progress.
 * @param {HTMLElement} hand
 * @param {Choice} choice
 */
export function markPicked(hand, choice) {
  for (const [position, button] of hand.querySelectorAll("button").entries()) {
    const picked = position === choice.position;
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
export function annotate(table, { outlook, position }) {
  if (!outlook) return;
  for (const note of table.querySelectorAll("[data-note]")) {
    const [kind, place] = note.getAttribute("data-note")?.split(" ") ?? [];
    if (kind === "price") {
      const price = outlook.hand[position ?? 0].prices?.[Number(place)];
      fill(note, figure("price", `for ${price} energy`, sign("energy"), price));
      continue;
    }
    const { missing } = (kind === "hand" ? outlook.hand : outlook.lives)[Number(place)];
    note.className = classes("outlook", missing === 0 && "covered");
    note.setAttribute("title", "For this live alone, before the cheer");
    fill(note, missing ? `${missing} short` : "Covered");
  }
}
