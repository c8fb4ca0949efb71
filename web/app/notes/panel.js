// The card that shows one turn's notes.

import { el, fill, icon, seatMark, setText } from "../dom.js";
import { cellsOf, colourOf, rangeOf } from "./drawing.js";

/** @import { Cell, Heat, Mark, SeatNotes, TurnNotes } from "./types.js" */

/**
 * What the reader has chosen.
 * @typedef {{ seat: number, onBoard: boolean, heat: string | null | undefined }} Choices
 *   `heat` is a name, null for none, and undefined for whichever comes first.
 */

const MAX_LISTED = 100;

/** @param {number} value */
export const figure = (value) => String(Number(value.toPrecision(6))).replace(/^-/, "−");

/** @param {Cell} cell */
const spelt = (cell) => `(${cell.join(", ")})`;

/**
 * @param {SeatNotes[]} seats
 * @param {string[]} names
 * @param {{ choose: (choice: Partial<Choices>) => void, jump: (by: -1 | 1) => void }} on
 */
export function notesPanel(seats, names, on) {
  /** @type {(label: string, picture: "back" | "forward", by: -1 | 1) => HTMLElement} */
  const jumper = (label, picture, by) =>
    el(
      "button",
      { class: "button quiet", "aria-label": label, title: label, onclick: () => on.jump(by) },
      icon(picture),
    );
  const [earlier, later] = [jumper("Earlier notes", "back", -1), jumper("Later notes", "forward", 1)];
  const whose = el(
    "select",
    { "aria-label": "Whose notes", onchange: ({ target }) => on.choose({ seat: +target.value }) },
    seats.map(({ seat }) => el("option", { value: seat }, names[seat])),
  );
  const onBoard = el("input", {
    type: "checkbox",
    checked: true,
    onchange: ({ target }) => on.choose({ onBoard: target.checked }),
  });
  const heatNames = [...new Set(seats.flatMap(everyHeatName))];
  const heatMenu = el(
    "select",
    {
      "aria-label": "Heat map",
      onchange: ({ target }) => on.choose({ heat: heatNames[target.selectedIndex] ?? null }),
    },
    [...heatNames, "No heat map"].map((name) => el("option", {}, name)),
  );
  const [when, low, high, pointed] = [el("p"), el("span"), el("span"), el("small")];
  const scale = el("div", { class: "heat-scale" }, low, el("i"), high);
  const body = el("div", { class: "body", tabindex: 0, role: "group", "aria-label": "This turn" });
  const hasMarks = seats.some(({ turns }) => turns.some(({ marks }) => marks));
  const element = el(
    "section",
    { class: "card bot-notes", "aria-label": "Notes" },
    el(
      "header",
      {},
      el("h2", {}, "Notes"),
      seats.length > 1 ? whose : el("span", {}, seatMark(seats[0].seat), names[seats[0].seat]),
    ),
    el("div", { class: "when" }, when, earlier, later),
    body,
    heatNames.length > 0 && el("div", { class: "heat" }, heatMenu, scale, pointed),
    hasMarks && el("label", {}, onBoard, "Marks on the board"),
    el("small", {}, "Opponents and spectators never see these."),
  );

  /**
   * @param {object} shown
   * @param {number} shown.seat
   * @param {TurnNotes | undefined} shown.notes The latest up to the frame on screen.
   * @param {boolean} shown.isNow Whether they are of that very frame.
   * @param {Heat | undefined} shown.heat
   * @param {Set<Mark>} shown.missed
   * @param {boolean} shown.hasEarlier
   * @param {boolean} shown.hasLater
   */
  function show({ seat, notes, isNow, heat, missed, hasEarlier, hasLater }) {
    whose.value = String(seat);
    earlier.ariaDisabled = String(!hasEarlier);
    later.ariaDisabled = String(!hasLater);
    const step = typeof notes?.step === "number" ? ` · step ${notes.step}` : "";
    setText(when, notes ? `${isNow ? "Turn" : "Earlier, at turn"} ${notes.turn}${step}` : "None yet");
    element.classList.toggle("earlier", !isNow);
    fill(body, notes && contents(notes, missed));
    body.scrollTop = 0;
    const cells = heat ? cellsOf(heat) : [];
    scale.classList.toggle("blank", cells.length === 0);
    setText(low, cells.length > 0 ? figure(rangeOf(cells).low) : "");
    setText(high, cells.length > 0 ? figure(rangeOf(cells).high) : "");
    if (heat) heatMenu.selectedIndex = heatNames.indexOf(heat.name);
  }

  /**
   * @param {Heat | undefined} heat
   * @param {Cell | undefined} cell The one under the pointer.
   */
  function point(heat, cell) {
    const value = heat && cell && heat.values[cell[0] - heat.origin[0]]?.[cell[1] - heat.origin[1]];
    setText(pointed, cell && typeof value === "number" ? `At ${spelt(cell)}: ${figure(value)}` : "");
  }

  return { element, show, point };
}

/** @param {SeatNotes} own */
const everyHeatName = ({ turns }) => turns.flatMap(({ heat }) => heat?.map(({ name }) => name) ?? []);

/**
 * @param {TurnNotes} notes
 * @param {Set<Mark>} missed
 */
function contents({ text, printed, plots = {}, marks = [], cut }, missed) {
  const values = Object.entries(plots).map(([name, value]) =>
    el("li", {}, el("span", {}, name), el("b", {}, figure(value))),
  );
  const listed = marks.slice(0, MAX_LISTED).map((mark) => markLine(mark, missed.has(mark)));
  const more = marks.length - listed.length;
  return [
    cut && el("p", { class: "problem" }, "Some of these notes were past a cap, and are left out."),
    text && el("pre", {}, text),
    values.length > 0 && el("ul", { class: "values" }, values),
    printed && el("h3", {}, "Printed"),
    printed && el("pre", { class: "printed" }, printed),
    listed.length > 0 && el("h3", {}, "Marks"),
    listed.length > 0 && el("ul", {}, listed, more > 0 && el("li", {}, `and ${more} more`)),
  ];
}

/**
 * @param {Mark} mark
 * @param {boolean} isMissed
 */
function markLine(mark, isMissed) {
  const { tile, hex, unit, card, to, label } = mark;
  const cell = tile ?? hex;
  const place = cell ? spelt(cell) : unit === undefined ? `Card ${card}` : `Unit ${unit}`;
  return el(
    "li",
    {},
    el("i", { class: "swatch", style: { "--mark": colourOf(mark) } }),
    el("span", {}, place, to && ` → ${spelt(to)}`, label && ": ", label && el("b", {}, label)),
    isMissed && el("small", {}, "not on this board"),
  );
}
