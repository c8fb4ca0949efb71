import { el, fill } from "../../app/dom.js";
import { Painter } from "./paint.js";
import { teamMark } from "./panels.js";
import { SIZE, TEAMS, onMap } from "./world.js";

/** @import { Layers } from "./paint.js" */
/** @import { Pen } from "./sprites.js" */
/** @import { Spot, World } from "./world.js" */

const TERRAIN = ["Empty space", "Nebula", "Asteroid"];

/**
 * The canvas, and the tooltip of the tile under the pointer.
 * @param {string[]} names
 * @param {Layers} layers
 * @param {AbortSignal} signal
 */
export function board(names, layers, signal) {
  const canvas = el("canvas", { role: "img", "aria-label": "The board" });
  const tooltip = el("div", { class: "tooltip", role: "tooltip", hidden: true });
  const painter = new Painter(/** @type {Pen} */ (canvas.getContext("2d", { alpha: false })));
  /** @type {World | null} */
  let world = null;
  /** @type {Spot | null} */
  let hovered = null;

  function repaint() {
    if (!world) return;
    const pixels = Math.round(canvas.getBoundingClientRect().width * devicePixelRatio);
    if (canvas.width !== pixels || canvas.height !== pixels) canvas.width = canvas.height = pixels;
    painter.paint(world, layers, hovered);
    tooltip.hidden = !hovered;
    if (!hovered) return;
    fill(tooltip, describeTile(world, hovered, names));
    placeBeside(tooltip, hovered);
  }

  /** @param {Spot | null} tile */
  function hover(tile) {
    if (tile?.x === hovered?.x && tile?.y === hovered?.y) return;
    hovered = tile;
    repaint();
  }

  canvas.onpointermove = canvas.onpointerdown = ({ offsetX, offsetY }) => {
    const side = canvas.getBoundingClientRect().width / SIZE;
    const tile = { x: Math.floor(offsetX / side), y: Math.floor(offsetY / side) };
    hover(onMap(tile) ? tile : null);
  };
  // A finger leaves at the end of each tap, so its tooltip stays until a tap elsewhere.
  canvas.onpointerleave = ({ pointerType }) => pointerType !== "touch" && hover(null);
  addEventListener("pointerdown", ({ target }) => target !== canvas && hover(null), { signal });

  const observer = new ResizeObserver(repaint);
  observer.observe(canvas);
  signal.addEventListener("abort", () => observer.disconnect());
  // Zooming changes the pixel density, and not always the canvas's size.
  addEventListener("resize", repaint, { signal });

  /** @param {World | null} next */
  function show(next) {
    world = next;
    element.hidden = !world;
    repaint();
  }

  const element = el("div", { class: "board" }, canvas, tooltip);
  return { element, show, repaint };
}

/**
 * On the side of the tile that faces the middle of the board, where there is room.
 * @param {HTMLElement} tooltip
 * @param {Spot} tile
 */
function placeBeside(tooltip, { x, y }) {
  /** @param {number} tiles */
  const offset = (tiles) => (tiles < SIZE / 2 ? `${((tiles + 1.2) / SIZE) * 100}%` : "auto");
  tooltip.style.inset = [y, SIZE - 1 - x, SIZE - 1 - y, x].map(offset).join(" ");
}

/**
 * @param {World} world
 * @param {Spot} tile
 * @param {string[]} names
 */
function describeTile(world, { x, y }, names) {
  /** @param {Spot} spot */
  const here = (spot) => spot.x === x && spot.y === y;
  const seen = world.seen(x, y);
  const energy = world.energy[x][y];
  const watchers = names.filter((_, team) => world.vision[team]?.[x][y]);
  const notes = [
    seen && `Energy ${energy > 0 ? "+" : ""}${energy} a step`,
    world.relics.some(here) && "Relic",
    world.pointTiles?.[x][y] && "Point tile",
    world.energyNodes.some(here) && "Energy node",
    watchers.length > 0 && `Seen by ${watchers.join(" and ")}`,
  ];
  const fleets = TEAMS.flatMap((team) => {
    const units = world.units.filter((unit) => unit.team === team && here(unit));
    const rows = units.map(({ id, energy }) => `Unit ${id}: ${energy} energy`);
    if (world.saps.some((sap) => sap.team === team && here(sap.to))) rows.push("Sapped this tile");
    if (rows.length === 0) return [];
    const heading = el("b", {}, teamMark(team), names[team]);
    return [heading, ...rows.map((row) => el("span", {}, row))];
  });
  return [
    el("b", {}, `${seen ? TERRAIN[world.terrain[x][y]] : "Fog"} (${x}, ${y})`),
    ...notes.map((note) => note && el("span", {}, note)),
    ...fleets,
  ];
}
