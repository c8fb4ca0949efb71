import { el, fill, seatMark } from "../../app/dom.js";
import { signed } from "../../app/wording.js";
import { CERTAIN, POSSIBLE } from "./memory.js";
import { Painter } from "./paint.js";
import { SIZE, TEAMS, cellOf, onMap } from "./world.js";

/** @import { Memory } from "./memory.js" */
/** @import { Layers, Marks } from "./paint.js" */
/** @import { Context } from "./sprites.js" */
/** @import { Position, World } from "./world.js" */

const TERRAIN = ["Empty space", "Nebula", "Asteroid"];
// Any quicker, a glide would last less than a few screen refreshes.
const MIN_GLIDE_MS = 50;

/** Two canvases, the ground and what moves on it, and the tooltip of the tile under the pointer. */
export class Board {
  /** @type {Layers} */
  layers = { energy: true, vision: true, memory: false };
  surface = el("canvas", { role: "img", "aria-label": "The board" });

  #names;
  #ground = el("canvas");
  #tooltip = el("div", { class: "tooltip", hidden: true });
  #groundPainter = new Painter(
    /** @type {Context} */ (this.#ground.getContext("2d", { alpha: false })),
  );
  #figurePainter = new Painter(/** @type {Context} */ (this.surface.getContext("2d")));
  /** @type {World | null} */
  #world = null;
  /** @type {Memory | null} */
  #memory = null;
  /** @type {Marks | null} */
  #marks = null;
  /** @type {Position | null} */
  #hovered = null;
  #glide = { since: 0, ms: 0 };
  #nextPaint = 0;

  element = el("div", { class: "board" }, this.#ground, this.surface, this.#tooltip);

  /**
   * @param {string[]} names
   * @param {AbortSignal} signal
   */
  constructor(names, signal) {
    this.#names = names;
    const { surface } = this;
    /** @param {PointerEvent} event */
    const point = (event) => this.#hover(this.tileAt(event));
    surface.addEventListener("pointermove", point);
    surface.addEventListener("pointerdown", point);
    // A finger leaves at the end of each tap, so its tooltip stays until a tap elsewhere.
    surface.onpointerleave = ({ pointerType }) => pointerType !== "touch" && this.#hover(null);
    addEventListener("pointerdown", ({ target }) => target !== surface && this.#hover(null), {
      signal,
    });

    const observer = new ResizeObserver(() => this.repaint());
    observer.observe(surface);
    signal.addEventListener("abort", () => observer.disconnect());
    // Zooming changes the pixel density, and not always the canvas's size.
    addEventListener("resize", () => this.repaint(), { signal });
  }

  /**
   * Where a pointer is, in tiles and their fractions.
   * @param {MouseEvent} event
   */
  placeOf({ clientX, clientY }) {
    const { left, top, width } = this.surface.getBoundingClientRect();
    return { x: ((clientX - left) / width) * SIZE, y: ((clientY - top) / width) * SIZE };
  }

  /** @param {MouseEvent} event */
  tileAt(event) {
    const { x, y } = this.placeOf(event);
    const tile = { x: Math.floor(x), y: Math.floor(y) };
    return onMap(tile) ? tile : null;
  }

  /**
   * @param {World | null} world
   * @param {Memory | null} memory
   * @param {number | null} glideMs How long units take to come from where they were.
   */
  show(world, memory, glideMs) {
    // The same step is shown again when its turn opens, and then glides on.
    if (memory !== null && memory === this.#memory) return;
    const still = matchMedia("(prefers-reduced-motion)").matches;
    const ms = still || glideMs === null || glideMs < MIN_GLIDE_MS ? 0 : glideMs;
    this.#glide = { since: performance.now(), ms };
    [this.#world, this.#memory] = [world, memory];
    this.element.hidden = !world;
    this.repaint();
  }

  /** @param {Marks | null} marks */
  mark(marks) {
    this.#marks = marks;
    this.#paintFigures();
  }

  repaint() {
    if (!this.#world) return;
    const pixels = Math.round(this.surface.clientWidth * devicePixelRatio);
    for (const canvas of [this.#ground, this.surface]) {
      if (canvas.width !== pixels || canvas.height !== pixels)
        canvas.width = canvas.height = pixels;
    }
    this.#groundPainter.ground(this.#world, this.#remembered, this.layers);
    this.#paintFigures();
    this.#explain();
  }

  get #remembered() {
    return this.layers.memory ? this.#memory : null;
  }

  #paintFigures() {
    cancelAnimationFrame(this.#nextPaint);
    if (!this.#world) return;
    const { since, ms } = this.#glide;
    const progress = ms > 0 ? Math.min((performance.now() - since) / ms, 1) : 1;
    this.#figurePainter.figures(this.#world, progress, this.#marks, this.#hovered);
    if (progress < 1) this.#nextPaint = requestAnimationFrame(() => this.#paintFigures());
  }

  /** @param {Position | null} tile */
  #hover(tile) {
    if (tile?.x === this.#hovered?.x && tile?.y === this.#hovered?.y) return;
    this.#hovered = tile;
    this.#paintFigures();
    this.#explain();
  }

  #explain() {
    const [world, tile] = [this.#world, this.#hovered];
    this.#tooltip.hidden = !tile;
    if (!world || !tile) return;
    fill(this.#tooltip, describeTile(world, this.#remembered, tile, this.#names));
    placeBeside(this.#tooltip, tile);
  }
}

/**
 * On the side of the tile that faces the middle of the board, where there is room.
 * @param {HTMLElement} tooltip
 * @param {Position} tile
 */
function placeBeside(tooltip, { x, y }) {
  /** @param {number} tiles */
  const offset = (tiles) => (tiles < SIZE / 2 ? `${((tiles + 1.2) / SIZE) * 100}%` : "auto");
  tooltip.style.inset = [y, SIZE - 1 - x, SIZE - 1 - y, x].map(offset).join(" ");
}

/**
 * @param {World} world
 * @param {Memory | null} memory
 * @param {Position} tile
 * @param {string[]} names
 */
function describeTile(world, memory, { x, y }, names) {
  const cell = cellOf({ x, y });
  const lastSeen = memory && memory.seenAt[cell] >= 0 && TERRAIN[memory.terrain[cell]];
  /** @param {Position} tile */
  const here = (tile) => tile.x === x && tile.y === y;
  const seen = world.seen(x, y);
  const energy = world.energy[x][y];
  const watchers = names.filter((_, team) => world.vision[team]?.[x][y]);
  const notes = [
    seen && `Energy ${signed(energy)} a step`,
    !seen && lastSeen && `${lastSeen}, when last seen`,
    (memory?.relics ?? world.relics).some(here) && "Relic",
    memory?.points[cell] === CERTAIN && "Has scored",
    memory?.points[cell] === POSSIBLE && "May score",
    world.pointTiles?.[x][y] && "Point tile",
    world.energyNodes.some(here) && "Energy node",
    watchers.length > 0 && `Seen by ${watchers.join(" and ")}`,
  ];
  const fleets = TEAMS.flatMap((team) => {
    const units = world.units.filter((unit) => unit.team === team && here(unit));
    const rows = units.map(({ id, energy }) => `Unit ${id}: ${energy} energy`);
    if (world.saps.some((sap) => sap.team === team && here(sap.to))) rows.push("Sapped this tile");
    if (rows.length === 0) return [];
    const heading = el("b", {}, seatMark(team), names[team]);
    return [heading, ...rows.map((row) => el("span", {}, row))];
  });
  return [
    el("b", {}, `${seen ? TERRAIN[world.terrain[x][y]] : "Fog"} (${x}, ${y})`),
    ...notes.map((note) => note && el("span", {}, note)),
    ...fleets,
  ];
}
