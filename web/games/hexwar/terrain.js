// The ground: one path for each terrain, with signs that tell them apart without colour.

import { svg } from "../../app/dom.js";
import { area, border, centre, neighbours, through } from "./hexes.js";

/** @import { Hex } from "./hexes.js" */
/** @import { Config } from "./world.js" */

const tree = (/** @type {number} */ x, /** @type {number} */ y) =>
  `m${x} ${y}l4.5 7h-2.2l3.2 5h-4.7v2.5h-1.6v-2.5h-4.7l3.2-5h-2.2zm${-x} ${-y}`;

/** Relative to a hex's centre. */
const SIGNS = new Map([
  ["plain", ""],
  ["road", ""],
  ["city", "m-11 9v-9l3.5-3.5 3.5 3.5v9zm8 0v-19h7v19zm8 0v-12h6v12z"],
  ["forest", tree(-7, -4) + tree(7, -4) + tree(0, -13)],
  ["hill", "m-12 6q7-15 14 0m-2-4q6-13 12 1"],
  ["swamp", "m-11 1h10m-5 0v-7m0 7l-3.5-5m3.5 5l3.5-5m3.5 12h10m-5 0v-7m0 7l-3.5-5m3.5 5l3.5-5"],
  ["mountain", "m-13 8l10-20 6 12 3.5-6 6.5 14zm10-17l-3.2 6.5 2.2-1 1.5 2 1.2-2 1.2.5z"],
  ["shallows", "m-7-4h3m7 1h3m-9 8h3"],
  ["sea", "m-8 1q2-3 4 0t4 0 4 0 4 0"],
]);

/**
 * Each hex of the map with its terrain, by `String(hex)`.
 * @param {Config} config
 * @returns {Map<string, { hex: Hex, terrain: string }>}
 */
export function tilesOf({ map }) {
  const tiles = new Map();
  for (const [q, column] of map.grid.entries()) {
    for (const [r, code] of column.entries()) {
      if (code >= 0) tiles.set(String([q, r]), { hex: [q, r], terrain: map.terrain_types[code] });
    }
  }
  return tiles;
}

/**
 * A scenario's own terrain has a hue of its own, and its first letters for a sign.
 * @param {string} terrain
 * @param {Hex[]} hexes
 * @param {Config} config
 */
export function patch(terrain, hexes, config) {
  const ground = svg("path", { class: "ground", d: area(hexes) });
  const sign = SIGNS.get(terrain);
  if (sign !== undefined) {
    const d = hexes.map((hex) => `M${centre(hex)}${sign}`).join("");
    return svg("g", { class: `terrain ${terrain}` }, ground, svg("path", { class: "sign", d }));
  }
  const hue = (80 + 137.5 * config.map.terrain_types.indexOf(terrain)) % 360;
  const letters = [...terrain].slice(0, 2).join("");
  const labels = hexes.map(centre).map(([x, y]) => svg("text", { x, y }, letters));
  return svg("g", { class: "terrain other", style: { "--hue": hue } }, ground, labels);
}

/**
 * @param {ReturnType<typeof tilesOf>} tiles
 * @param {Config} config
 */
export function landscape(tiles, config) {
  const hexesOf = (/** @type {string[]} */ ...terrains) =>
    [...tiles.values()].filter((tile) => terrains.includes(tile.terrain)).map((tile) => tile.hex);
  const paved = (/** @type {Hex} */ hex) =>
    ["road", "city"].includes(tiles.get(String(hex))?.terrain ?? "");
  /**
   * Where three paved hexes meet, the link along their row is left out.
   * @param {Hex} hex
   */
  const links = (hex) =>
    neighbours(hex).filter(
      (next, n, all) => paved(next) && (n % 3 > 0 || ![all[n + 1], all[(n + 5) % 6]].some(paved)),
    );
  const stretch = (/** @type {Hex} */ hex) =>
    links(hex).map((next) => through([hex, next])).join("") || `M${centre(hex)}m-13 0h26`;
  const roads = hexesOf("road").map(stretch).join("");
  const others = config.map.terrain_types.filter((terrain) => terrain !== "city");
  return svg(
    "g",
    {},
    others.map((terrain) => patch(terrain, hexesOf(terrain), config)),
    svg("path", { class: "shore", d: border(hexesOf("sea", "shallows")) }),
    svg("path", { class: "verge", d: roads }),
    svg("path", { class: "lane", d: roads }),
    patch("city", hexesOf("city"), config),
  );
}
