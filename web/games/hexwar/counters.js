// A unit as a counter. Its outline tells its faction, and a mark tells allies apart.

import { classes, seatClass, svg } from "../../app/dom.js";
import { number } from "../../app/wording.js";

/** @import { Unit } from "./world.js" */

const wheels = (/** @type {number[]} */ ...xs) =>
  xs.map((x) => `M${x} 14a2.6 2.6 0 1 0 .01 0z`).join("");
const TRACKS = "M4.5 14h15a2.5 2.5 0 0 1 0 5h-15a2.5 2.5 0 0 1 0-5z";

/** On a square of 24, facing east. */
const FIGURES = {
  tank: `${TRACKS}M3 13.2l1.5-2h14l2.5 2zM6.5 10.5l1.5-4h6l1 1.2h8v1.5h-7.5l.3 1.3z`,
  scout: `M2 13.3V10l3-1.5h11l6 3v1.8zM9 8l1-2.5h4l.5 1H19v1h-4V8zM4.5 3h.9v6h-.9z${wheels(6, 12, 18)}`,
  truck: `M1.5 6H14v7.3H1.5zM15 8h4.5l3 3.5v3.5l-3-1.7H15z${wheels(5.5, 17.5)}`,
  artillery: `${TRACKS}M4 13.2V9h6L20.5 2.5l1.2 1.9L13 10v3.2z`,
  flak: `${TRACKS}M6 13.2 7.5 10h8l1.5 3.2zM8 9.3 13 2l1.5 1-4.3 6.3zM12 9.3 17 2l1.5 1-4.3 6.3z`,
  infantry:
    "M11 1.5a2.5 2.5 0 1 0 .01 0zM8.5 7h4.5l1.5 2L21 7.2l.4 1.4-7.9 3v2.4l2.5 3v4h-2.5v-3.2L11 15.5 8 21H5.3l3.2-7z",
  helicopter:
    "M5 4.5h18v1.3h-8.3V8h-1.4V5.8H5zM1 7.5h1.5L4 10h6l1.5-2H17q5 1 5 5 0 2-3 2h-7l-3-3H2zM10 17h12v1.3H10zM13 15h1.2v2H13zM18 15h1.2v2H18z",
  plane: "M2 7h2l2 3.5h4L8 3h2.5l5 7.5H20L23 12l-3 1.5h-4.5l-5 7.5H8l2-7.5H6L4 17H2l1-5z",
  destroyer: "M1 13.5h22L19.5 18H3zM6 12.7V9.5h3V7h2V3.5h1.2V7H14v5.7zM15.5 12.7v-2h2l4-1.5.4 1-3.4 1.3v1.2z",
  carrier: "M.5 11.5h23v1.8h-2L19.5 18h-15L3 13.3H.5zM7 10.7V7h1.5V4h1.2v3H12v3.7zM15 10.7V8.5l1.5 1.2H20l1 1z",
  lander: "M2 12.5h15l5-5 1.2 1.2L18 17.5H3.5zM3 11.7V7h5v4.7zM9.5 9h6v2.7h-6z",
  submarine: "M1 10l3 2.2q2-1.2 5-1.2l.7-4H11V4h3v1h-2v2h2.3l.7 4h4a3 3 0 0 1 0 6H9q-3 0-5-1.2L1 18z",
};

/** A type with no figure of its own takes its move type's. */
const FIGURE_OF = new Map([
  ...Object.entries(FIGURES),
  ...Object.entries({
    foot: FIGURES.infantry,
    wheel: FIGURES.truck,
    track: FIGURES.tank,
    air: FIGURES.plane,
    ship: FIGURES.destroyer,
    sub: FIGURES.submarine,
  }),
]);

const FACTION_SHAPES = [
  "M0-14.5a14.5 14.5 0 1 0 .01 0z",
  "M-10-13h20l3 3v20l-3 3h-20l-3-3v-20z",
  "M-13-13h26v15q0 9-13 14-13-5-13-14z",
  "M0-16 15-5 10 13h-20L-15-5z",
  "M-8-13H8l8 13-8 13H-8l-8-13z",
  "M-9-13H9l6 26h-30z",
  "M-15-13h30L9 13H-9z",
  "M-9-13h24L9 13h-24z",
];

/** The shapes of `seatMark`. */
const SEAT_MARKS = [
  "M0-3a3 3 0 1 0 .01 0z",
  "M0-3.8 3.8 0 0 3.8-3.8 0z",
  "M0-3.6 3.4 2.5h-6.8z",
  "M-2.6-2.6h5.2v5.2h-5.2z",
  "M0 3.6 3.4-2.5h-6.8z",
  "M-1-3.4h2V-1h2.4v2H1v2.4h-2V1h-2.4v-2H-1z",
  "M-3-3h6l-6 6h6z",
  "M-3.6-1.6h7.2v3.2h-7.2z",
];

/** @param {Unit} unit */
function figure({ agent_type, move_type, faction_id }) {
  const d = FIGURE_OF.get(agent_type) ?? FIGURE_OF.get(move_type);
  if (!d) return svg("text", { class: "figure", y: -1 }, [...agent_type].slice(0, 2).join(""));
  const transform = `scale(${faction_id % 2 ? -0.92 : 0.92} 0.92) translate(-12 -13)`;
  return svg("path", { class: "figure", d, transform });
}

/**
 * @param {string} kind
 * @param {number} x
 * @param {number} y
 * @param {string} text
 */
export function tag(kind, x, y, text) {
  const width = 5.5 + 4.8 * text.length;
  return svg(
    "g",
    { class: `tag ${kind}`, transform: `translate(${x} ${y})` },
    svg("rect", { x: -width / 2, y: -5, width, height: 10, rx: 5 }),
    svg("text", {}, text),
  );
}

/**
 * Drawn around the origin.
 * @param {Unit} unit
 */
export function counter(unit) {
  const hurt = unit.endurance <= (unit.max_endurance ?? 0) / 2;
  const aboard = unit.passengers?.length ?? 0;
  return svg(
    "g",
    { class: classes("counter", seatClass(unit.team_id), unit.commenced_action && "spent") },
    svg("path", { class: "token", d: FACTION_SHAPES[unit.faction_id] }),
    figure(unit),
    svg(
      "g",
      { class: "pip", transform: "translate(-11 -11)" },
      svg("circle", { r: 4.8 }),
      svg("path", { d: SEAT_MARKS[unit.team_id % SEAT_MARKS.length] }),
    ),
    tag(hurt ? "hurt" : "endurance", 0, 13, number(unit.endurance)),
    aboard > 0 && tag("aboard", 10, -12, `+${aboard}`),
  );
}

/**
 * A counter for use among text.
 * @param {Unit} unit
 */
export const portrait = (unit) =>
  svg("svg", { class: "portrait", viewBox: "-19 -18 38 38", "aria-hidden": true }, counter(unit));
