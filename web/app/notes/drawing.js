// Draws one turn's marks and heat map on whatever places a game's script has.

import { el, fill, svg } from "../dom.js";

/** @import { Cell, Grid, Heat, Mark, Places } from "./types.js" */

const DEFAULT_COLOUR = "#ffd23f";
const SHADES = 24;
const MAX_LABEL = 16;

/** @param {Mark} mark */
export const colourOf = ({ colour }) =>
  colour && CSS.supports("color", colour) ? colour : DEFAULT_COLOUR;

/** @param {string} label The panel has all of it. */
const shortened = (label) =>
  [...label].length > MAX_LABEL ? `${[...label].slice(0, MAX_LABEL - 1).join("")}…` : label;

/**
 * @param {Heat} heat
 * @returns {{ cell: Cell, value: number }[]}
 */
export const cellsOf = ({ values, origin }) =>
  values.flatMap((column, a) =>
    column.flatMap((value, b) =>
      value === null ? [] : [{ cell: /** @type {Cell} */ ([origin[0] + a, origin[1] + b]), value }],
    ),
  );

/** @param {{ value: number }[]} cells */
export const rangeOf = (cells) => ({
  low: cells.reduce((least, { value }) => Math.min(least, value), Infinity),
  high: cells.reduce((most, { value }) => Math.max(most, value), -Infinity),
});

/**
 * @param {Places} places
 * @param {Mark[]} marks
 * @param {Heat | undefined} heat
 * @returns {{ missed: Set<Mark>, erase: () => void }} `missed` have no place in this scene.
 */
export function draw({ grid, unit, cards }, marks, heat) {
  const missed = new Set();
  /** @type {Element[]} */
  const onCards = [];
  /** @type {SVGElement[][]} Outlines lie under arrows, and those under labels. */
  const [outlines, arrows, labels] = [[], [], []];
  /** @type {Map<string, number>} */
  const labelsAt = new Map();

  for (const mark of marks) {
    const style = { "--mark": colourOf(mark) };
    const cell = mark.tile ?? mark.hex ?? (mark.unit === undefined ? null : unit?.(mark.unit));
    const faces = mark.card === undefined ? [] : (cards?.(mark.card) ?? []);
    for (const face of faces) {
      const label = mark.label && el("span", {}, shortened(mark.label));
      onCards.push(face.appendChild(el("span", { class: "card-mark", style }, label)));
    }
    if (!cell || !grid?.has(cell)) {
      if (faces.length === 0) missed.add(mark);
      continue;
    }
    const [x, y] = grid.centre(cell);
    outlines.push(
      mark.unit === undefined
        ? svg("path", { class: "outline", d: grid.outline(cell), style })
        : svg("circle", { class: "outline", cx: x, cy: y, r: 0.56 * grid.size, style }),
    );
    const shaft = mark.to && arrow(grid, cell, mark.to);
    if (shaft) {
      arrows.push(svg("path", { class: "halo", d: shaft }));
      arrows.push(svg("path", { class: "arrow", d: shaft, style }));
    }
    if (mark.label) {
      const above = labelsAt.get(String(cell)) ?? 0;
      labelsAt.set(String(cell), above + 1);
      const where = { x, y: y + 0.46 * grid.size * (above + (mark.unit === undefined ? 0 : 1.7)) };
      labels.push(svg("text", where, shortened(mark.label)));
    }
  }

  if (grid) {
    const style = { "--cell": `${grid.size}px` };
    fill(grid.over, svg("g", { class: "bot-marks", style }, outlines, arrows, labels));
    fill(grid.under, heat && svg("g", { class: "bot-heat" }, shading(grid, heat)));
  }
  const erase = () => {
    for (const mark of onCards) mark.remove();
    for (const layer of grid ? [grid.over, grid.under] : []) fill(layer);
  };
  return { missed, erase };
}

/**
 * @param {Grid} grid
 * @param {Cell} from
 * @param {Cell} to
 */
function arrow({ centre, size }, from, to) {
  const [[x0, y0], [x1, y1]] = [centre(from), centre(to)];
  if (x0 === x1 && y0 === y1) return null;
  const angle = Math.atan2(y1 - y0, x1 - x0);
  /** @type {(x: number, y: number, turn: number, length: number) => string} */
  const away = (x, y, turn, length) =>
    `${x + length * size * Math.cos(angle + turn)} ${y + length * size * Math.sin(angle + turn)}`;
  const [left, right] = [away(x1, y1, 2.65, 0.36), away(x1, y1, -2.65, 0.36)];
  return `M${away(x0, y0, 0, 0.35)}L${x1} ${y1}M${left}L${x1} ${y1}L${right}`;
}

/**
 * A path for each shade, since a board may have thousands of cells.
 * @param {Grid} grid
 * @param {Heat} heat
 */
function shading(grid, heat) {
  const cells = cellsOf(heat).filter(({ cell }) => grid.has(cell));
  const { low, high } = rangeOf(cells);
  const paths = Array.from({ length: SHADES + 1 }, () => "");
  for (const { cell, value } of cells) {
    const share = high > low ? (value - low) / (high - low) : Number(value !== 0);
    paths[Math.round(SHADES * share)] += grid.outline(cell);
  }
  return paths.map((d, shade) => d && svg("path", { d, style: { "--share": shade / SHADES } }));
}
