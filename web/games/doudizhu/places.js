// Where a bot's marks go: on cards in its hand, written as a move is, such as "K" or "33355".

import { byRank } from "./cards.js";
import { seatsFrom } from "./view.js";

/** @import { Places } from "../../app/notes/types.js" */
/** @import { View } from "./view.js" */

const HANDS = [".near-hand", ".right .held", ".far .held", ".left .held"];

/**
 * @param {HTMLElement} root
 * @param {View} view
 * @param {number} seat
 * @returns {Places}
 */
export function places(root, view, seat) {
  const hand = root.querySelector(HANDS[seatsFrom(view.seat ?? 0).indexOf(seat)]);
  const faces = [...(hand?.querySelectorAll("[data-rank]") ?? [])];
  return {
    cards: (cards) =>
      byRank([...cards].sort().join("")).flatMap((alike) =>
        faces.filter((face) => face.getAttribute("data-rank") === alike[0]).slice(0, alike.length),
      ),
  };
}
