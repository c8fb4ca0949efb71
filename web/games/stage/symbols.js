// Hearts, blades and the other small signs. Each has a name for those who cannot see it.

import { el, svg } from "../../app/dom.js";
import { counted } from "../../app/wording.js";

/** @import { Hearts } from "./types.js" */

const HEART =
  "M10 18.5C3 13 .8 10 .8 6.6A4.8 4.8 0 0 1 10 4.7a4.8 4.8 0 0 1 9.2 1.9C19.2 10 17 13 10 18.5z";
const SIGNS = {
  energy: "M12 1 3.5 11.5H9L8 19l8.5-10.5H11z",
  blade: "M14.5 1.5a2.6 2.6 0 0 1 4 3.4l-8 8.2-3.6-3.6zM5.8 10.8l3.4 3.4-4.8 4.8L1 15.6z",
  star: "m10 1 2.7 6 6.5.6-4.9 4.4 1.4 6.4L10 15l-5.7 3.4L5.7 12 .8 7.6 7.3 7z",
};

/** Each colour has a mark of its own inside the heart, so that hue is never the only clue. */
const MARKS = {
  pink: "M10 7.5a2.6 2.6 0 1 0 0 5.2 2.6 2.6 0 0 0 0-5.2z",
  red: "m10 6.8 3.2 5.4H6.8z",
  yellow: "M7.7 7.7h4.6v4.6H7.7z",
  green: "m10 6.7 3.3 3.4-3.3 3.4-3.3-3.4z",
  blue: "M6 8.7h8v2.5H6z",
  purple: "M9 7h2v2.2h2.2v2H11v2.2H9v-2.2H6.8v-2H9z",
  any: "",
};
export const COLOURS = Object.keys(MARKS);
const MAX_HEARTS_DRAWN = 5;

/**
 * @param {string} kind
 * @param {string[]} paths
 */
const drawing = (kind, ...paths) =>
  svg(
    "svg",
    { viewBox: "0 0 20 20", class: kind, "aria-hidden": true },
    paths.map((d) => svg("path", { d })),
  );

/** @param {keyof typeof SIGNS} name */
export const sign = (name) => drawing(`sign ${name}`, SIGNS[name]);

/** @param {string} colour */
export const heart = (colour) =>
  drawing(`sign heart ${colour}`, HEART, MARKS[/** @type {keyof typeof MARKS} */ (colour)]);

/**
 * @param {string} kind
 * @param {string} words
 * @param {import("../../app/dom.js").Child[]} parts
 */
export const figure = (kind, words, ...parts) =>
  el("span", { class: kind, role: "img", "aria-label": words, title: words }, parts);

/**
 * @param {Hearts} amounts
 * @param {boolean} needed A live's `any` asks for any colour, where a member's is wild.
 */
export function hearts(amounts, needed = false) {
  const colours = COLOURS.filter((colour) => amounts[colour] > 0);
  const few = colours.reduce((sum, colour) => sum + amounts[colour], 0) <= MAX_HEARTS_DRAWN;
  const any = needed ? "of any colour" : "wild";
  const listed = colours.map((colour) => `${amounts[colour]} ${colour === "any" ? any : colour}`);
  const parts = colours.flatMap((colour) =>
    few
      ? Array.from({ length: amounts[colour] }, () => heart(colour))
      : /** @type {Element[]} */ ([el("span", {}, heart(colour), amounts[colour])]),
  );
  const words = `${needed ? "Needs" : "Hearts"}: ${listed.join(", ") || "none"}`;
  return figure("hearts", words, ...parts);
}

/** @param {Hearts[]} parts */
export const added = (parts) =>
  Object.fromEntries(
    COLOURS.map((colour) => [colour, parts.reduce((sum, part) => sum + (part[colour] ?? 0), 0)]),
  );

/** @param {number} amount */
export const blades = (amount) => figure("blades", counted(amount, "blade"), sign("blade"), amount);
