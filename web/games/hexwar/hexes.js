// Where axial hexes lie on the drawing.

/** @typedef {[q: number, r: number]} Hex */

export const RADIUS = 20;
const WIDTH = Math.sqrt(3) * RADIUS;

/** @type {Hex[]} */
const DIRECTIONS = [[1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, -1]];

/** @param {Hex} hex */
export const centre = ([q, r]) => [WIDTH * (q + r / 2), 1.5 * RADIUS * r];

/**
 * @param {number} x
 * @param {number} y
 * @returns {Hex}
 */
export function hexAt(x, y) {
  const r = Math.round(y / (1.5 * RADIUS));
  /** @type {Hex} */
  const guess = [Math.round(x / WIDTH - r / 2), r];
  const away = (/** @type {Hex} */ hex) => Math.hypot(centre(hex)[0] - x, centre(hex)[1] - y);
  return neighbours(guess).reduce((best, hex) => (away(hex) < away(best) ? hex : best), guess);
}

/**
 * @param {Hex} hex
 * @returns {Hex[]}
 */
export const neighbours = ([q, r]) => DIRECTIONS.map(([dq, dr]) => [q + dq, r + dr]);

/**
 * @param {Hex} from
 * @param {Hex} to
 */
export function distance(from, to) {
  const [dq, dr] = [from[0] - to[0], from[1] - to[1]];
  return Math.max(Math.abs(dq), Math.abs(dr), Math.abs(dq + dr));
}

/**
 * @param {Hex | null | undefined} one
 * @param {Hex | null | undefined} other
 */
export const same = (one, other) => !!one && !!other && distance(one, other) === 0;

/**
 * Where an arrow key leads, past any hole in the map. Up and down zigzag, to keep their column.
 * @param {Hex[]} hexes
 * @param {Hex} from
 * @param {number} across
 * @param {number} down
 */
export function stepOn(hexes, from, across, down) {
  const column = (/** @type {Hex} */ [q, r]) => q + Math.floor(r / 2);
  const rowsAway = (/** @type {Hex} */ hex) => Math.abs(hex[1] - from[1]);
  const columnsAway = (/** @type {Hex} */ hex) => Math.abs(column(hex) - column(from));
  const ahead = hexes.filter(
    ([q, r]) => Math.sign(r - from[1]) === down && (!across || Math.sign(q - from[0]) === across),
  );
  ahead.sort((a, b) => rowsAway(a) - rowsAway(b) || columnsAway(a) - columnsAway(b));
  return ahead[0] ?? from;
}

/** @param {number[]} point */
const spelt = (point) => point.map((part) => part.toFixed(1)).join(" ");

/**
 * The side that faces direction n runs from corner n to the next.
 * @param {Hex} hex
 * @param {number} n
 */
function corner(hex, n, scale = 1) {
  const [[x, y], angle] = [centre(hex), ((n - 0.5) * Math.PI) / 3];
  return spelt([x + scale * RADIUS * Math.cos(angle), y + scale * RADIUS * Math.sin(angle)]);
}

/** @param {Hex} hex */
export const outline = (hex, scale = 1) =>
  `M${DIRECTIONS.map((_, n) => corner(hex, n, scale)).join("L")}z`;

/** @param {Hex[]} hexes */
export const area = (hexes) => hexes.map((hex) => outline(hex)).join("");

/**
 * The edge of a region.
 * @param {Hex[]} hexes
 */
export function border(hexes) {
  const inside = new Set(hexes.map(String));
  const sides = hexes.flatMap((hex) =>
    neighbours(hex).map((next, n) =>
      inside.has(String(next)) ? "" : `M${corner(hex, n)}L${corner(hex, n + 1)}`,
    ),
  );
  return sides.join("");
}

/**
 * A line through the hexes' centres.
 * @param {Hex[]} hexes
 */
export const through = (hexes) => `M${hexes.map((hex) => spelt(centre(hex))).join("L")}`;

/**
 * A `transform` that puts the origin on a hex.
 * @param {Hex} hex
 */
export const placed = (hex) => `translate(${spelt(centre(hex))})`;
