import { el, fill, seatMark } from "../../app/dom.js";
import { signed } from "../../app/wording.js";
import { zoomPane } from "../shared/zoom.js";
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
// In pixels a tile.
const CLOSEST = 56;
const EASY_TO_HIT = 32;
const TOO_SMALL = 24;
// A zoomed board on a dense screen would be slow to paint at every step.
const MAX_CANVAS_PIXELS = 2048;

export const byTouch = () => matchMedia("(pointer: coarse)").matches;

/** Two canvases that zoom, the ground and what moves on it, and the tooltip of a tile. */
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
  /** @type {Uint8Array | undefined} The marks on screen. A live step's come after its view. */
  #points;
  /** @type {Marks | null} */
  #marks = null;
  /** @type {Position | null} */
  #hovered = null;
  #glide = { since: 0, ms: 0 };
  #nextPaint = 0;

  /**
   * @param {string[]} names
   * @param {AbortSignal} signal
   */
  constructor(names, signal) {
    this.#names = names;
    const { surface } = this;
    const canvases = el("div", { class: "board" }, this.#ground, surface);
    const facts = { label: "Map", width: SIZE, height: SIZE, closest: CLOSEST };
    this.pane = zoomPane(canvases, facts, () => this.#hover(null), signal);
    this.pane.element.append(this.#tooltip);
    this.pane.scroller.onscroll = () => this.#hover(null);
    this.strip = el("div", { class: "strip" }, this.pane.buttons);
    this.element = el("div", { class: "card map" }, this.strip, this.pane.element);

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
   * Zooms in on a tile, if the whole board's tiles are too small for a finger.
   * @param {Position} tile
   */
  closeIn(tile) {
    const cramped = this.pane.element.clientHeight < TOO_SMALL * SIZE;
    if (cramped && byTouch()) this.pane.show(middleOf(tile), EASY_TO_HIT);
  }

  /** @param {Position} tile */
  reveal(tile) {
    this.pane.reveal(middleOf(tile), 1.5);
  }

  /** @param {MouseEvent} event */
  tileAt(event) {
    const { x, y } = this.pane.placeUnder(event);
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
    const [sameStep, newMarks] = [memory === this.#memory, memory?.points !== this.#points];
    this.#points = memory?.points;
    if (memory !== null && sameStep) return newMarks ? this.repaint() : undefined;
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
    const sharp = Math.round(this.surface.clientWidth * devicePixelRatio);
    const pixels = Math.min(sharp, MAX_CANVAS_PIXELS);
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
    const [near, far] = [-0.2, 1.2].map((by) => this.pane.onScreen({ x: tile.x + by, y: tile.y + by }));
    placeBeside(this.#tooltip, near, far, this.pane.element.getBoundingClientRect());
  }
}

/** @param {Position} tile */
const middleOf = ({ x, y }) => ({ x: x + 0.5, y: y + 0.5 });

/**
 * On the side of a tile that faces the middle of the window, where there is room.
 * @param {HTMLElement} tooltip
 * @param {Position} from The tile's top left corner on the screen.
 * @param {Position} to The opposite one.
 * @param {DOMRect} room
 */
function placeBeside(tooltip, from, to, { top, right, bottom, left }) {
  const [below, toRight] = [from.y + to.y < top + bottom, from.x + to.x < left + right];
  const insets = [
    below && to.y - top,
    !toRight && right - from.x,
    !below && bottom - from.y,
    toRight && to.x - left,
  ];
  tooltip.style.inset = insets.map((inset) => (inset === false ? "auto" : `${inset}px`)).join(" ");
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
