import { CERTAIN, POSSIBLE } from "./memory.js";
import * as sprites from "./sprites.js";
import { COLOURS } from "./sprites.js";
import { ASTEROID, NEBULA, RELIC_REACH, SIZE, TILES, cellOf } from "./world.js";

/** @import { Memory } from "./memory.js" */
/** @import { Context } from "./sprites.js" */
/** @import { Mask, Position, Unit, World } from "./world.js" */

/** @typedef {{ energy: boolean, vision: boolean, memory: boolean }} Layers */

/**
 * What the person's orders and pointer add to the board.
 * @typedef {object} Marks
 * @property {number} team
 * @property {Set<number>} chosen
 * @property {{ tiles: Position[], bold: boolean }[]} routes
 * @property {{ from: Position, to: Position }[]} saps Those of the coming step.
 * @property {Position[]} targets
 * @property {Mask | null} inRange
 * @property {Position | null} rally
 * @property {[Position, Position] | null} box Opposite corners, in tiles and their fractions.
 */

const FOG_OVER_MEMORY = 0.62;

/** Paints the board. Tiles begin and end on whole device pixels, so they are crisp at any size. */
export class Painter {
  #ctx;

  /** @param {Context} ctx */
  constructor(ctx) {
    this.#ctx = ctx;
  }

  /**
   * All that stands still during a step.
   * @param {World} world
   * @param {Memory | null} memory
   * @param {Layers} layers
   */
  ground(world, memory, layers) {
    const ctx = this.#ctx;
    ctx.fillStyle = COLOURS.space;
    ctx.fillRect(0, 0, ctx.canvas.width, ctx.canvas.height);
    for (const tile of TILES) this.#within(tile, () => this.#tile(world, memory, tile, layers));
    this.#grid();
    if (layers.vision) {
      // Team 0's edge is solid and team 1's dashed.
      world.vision.forEach((mask, team) => {
        this.#stroke(this.#edge(mask), `${COLOURS.teams[team]}b0`, 0.055, team ? [0.3, 0.2] : []);
      });
    }
    const relics = memory?.relics ?? world.relics;
    for (const relic of relics) this.#relicReach(relic);
    for (const node of world.energyNodes) this.#within(node, () => sprites.energyNode(ctx));
    for (const relic of relics) {
      ctx.globalAlpha = world.seen(relic.x, relic.y) ? 1 : 0.6;
      this.#within(relic, () => sprites.relic(ctx));
    }
    ctx.globalAlpha = 1;
  }

  /**
   * @param {World} world
   * @param {number} progress How far the units have come from where they were, from 0 to 1.
   * @param {Marks | null} marks
   * @param {Position | null} hovered
   */
  figures(world, progress, marks, hovered) {
    const ctx = this.#ctx;
    ctx.clearRect(0, 0, ctx.canvas.width, ctx.canvas.height);
    if (marks) this.#plans(marks);
    for (const { from, to, team } of world.saps) this.#beam(from, to, team);
    this.#fleets(world.units, progress, marks);
    for (const { to, team } of world.saps) this.#within(to, () => sprites.sapTarget(ctx, team));
    for (const to of marks?.targets ?? []) {
      this.#within(to, () => sprites.sapTarget(ctx, marks?.team ?? 0));
    }
    if (marks?.box) this.#lasso(...marks.box);
    else if (hovered) this.#stroke(this.#box(hovered, 0), "#ffffffa0", 0.05);
  }

  /** @param {Marks} marks */
  #plans({ team, routes, saps, inRange, rally }) {
    const ctx = this.#ctx;
    const colour = COLOURS.teams[team];
    if (inRange) {
      ctx.fillStyle = `${colour}22`;
      for (const tile of TILES) if (inRange[tile.x][tile.y]) ctx.fill(this.#box(tile, 0));
      this.#stroke(this.#edge(inRange), colour, 0.05);
    }
    for (const { tiles, bold } of routes) {
      const path = new Path2D();
      for (const { x, y } of tiles) path.lineTo(this.#pixel(x + 0.5), this.#pixel(y + 0.5));
      const ink = bold ? `${COLOURS.chosen}d0` : `${colour}70`;
      this.#stroke(path, ink, 0.06, [0.16, 0.14]);
      this.#stroke(this.#box(tiles[tiles.length - 1], -0.34), ink, 0.08);
    }
    for (const { from, to } of saps) this.#beam(from, to, team);
    if (rally) this.#within(rally, () => sprites.rally(ctx, team));
  }

  /**
   * @param {Position} from
   * @param {Position} to
   */
  #lasso(from, to) {
    const [left, top] = [this.#pixel(from.x), this.#pixel(from.y)];
    const path = new Path2D();
    path.rect(left, top, this.#pixel(to.x) - left, this.#pixel(to.y) - top);
    this.#ctx.fillStyle = "#ffffff1c";
    this.#ctx.fill(path);
    this.#stroke(path, COLOURS.chosen, 0.04);
  }

  /**
   * The device pixel at a coordinate in tiles.
   * @param {number} coordinate
   */
  #pixel(coordinate) {
    return Math.round((coordinate * this.#ctx.canvas.width) / SIZE);
  }

  /**
   * Draws with one tile as the unit square.
   * @param {Position} tile
   * @param {() => void} draw
   */
  #within({ x, y }, draw) {
    const [left, top] = [this.#pixel(x), this.#pixel(y)];
    this.#ctx.setTransform(this.#pixel(x + 1) - left, 0, 0, this.#pixel(y + 1) - top, left, top);
    draw();
    this.#ctx.resetTransform();
  }

  /**
   * @param {Path2D} path
   * @param {string} colour
   * @param {number} width In tiles, as are the dashes.
   * @param {number[]} [dashes]
   */
  #stroke(path, colour, width, dashes = []) {
    const ctx = this.#ctx;
    ctx.strokeStyle = colour;
    ctx.lineWidth = Math.max(1, this.#pixel(width));
    ctx.setLineDash(dashes.map((length) => this.#pixel(length)));
    // A line of odd width is sharp only when it runs through the middle of pixels.
    const nudge = (ctx.lineWidth % 2) / 2;
    ctx.translate(nudge, nudge);
    ctx.stroke(path);
    ctx.resetTransform();
    ctx.setLineDash([]);
  }

  /**
   * @param {Path2D} path
   * @param {number[]} ends In tiles: x and y of one end, then of the other.
   */
  #line(path, ...ends) {
    const [fromX, fromY, toX, toY] = ends.map((coordinate) => this.#pixel(coordinate));
    path.moveTo(fromX, fromY);
    path.lineTo(toX, toY);
  }

  /**
   * @param {Position} centre
   * @param {number} reach
   */
  #box({ x, y }, reach) {
    const [left, top] = [this.#pixel(x - reach), this.#pixel(y - reach)];
    const path = new Path2D();
    path.rect(left, top, this.#pixel(x + reach + 1) - left, this.#pixel(y + reach + 1) - top);
    return path;
  }

  /**
   * @param {World} world
   * @param {Memory | null} memory
   * @param {Position} tile
   * @param {Layers} layers
   */
  #tile(world, memory, tile, layers) {
    const [ctx, { x, y }, cell] = [this.#ctx, tile, cellOf(tile)];
    const seen = world.seen(x, y);
    const known = seen || (memory !== null && memory.seenAt[cell] >= 0);
    const terrain = seen ? world.terrain[x][y] : memory?.terrain[cell];
    if (known) {
      if (terrain === NEBULA) sprites.nebula(ctx);
      if (layers.energy)
        sprites.energy(ctx, seen ? world.energy[x][y] : (memory?.energy[cell] ?? 0));
      if (terrain === ASTEROID) sprites.asteroid(ctx);
    }
    if (!seen) sprites.fog(ctx, known ? FOG_OVER_MEMORY : 1);
    if (world.pointTiles?.[x][y] || memory?.points[cell] === CERTAIN) sprites.pointTile(ctx);
    if (memory?.points[cell] === POSSIBLE) sprites.mayScore(ctx);
  }

  #grid() {
    const path = new Path2D();
    for (let line = 1; line < SIZE; line++) {
      this.#line(path, line, 0, line, SIZE);
      this.#line(path, 0, line, SIZE, line);
    }
    this.#stroke(path, COLOURS.grid, 0);
  }

  /** @param {Mask} mask */
  #edge(mask) {
    const path = new Path2D();
    for (const { x, y } of TILES) {
      if (x > 0 && mask[x][y] !== mask[x - 1][y]) this.#line(path, x, y, x, y + 1);
      if (y > 0 && mask[x][y] !== mask[x][y - 1]) this.#line(path, x, y, x + 1, y);
    }
    return path;
  }

  /** @param {Position} relic */
  #relicReach(relic) {
    this.#stroke(this.#box(relic, RELIC_REACH), `${COLOURS.gold}90`, 0.04, [0.08, 0.14]);
  }

  /**
   * @param {Position} from
   * @param {Position} to
   * @param {number} team
   */
  #beam(from, to, team) {
    this.#ctx.fillStyle = `${COLOURS.teams[team]}24`;
    this.#ctx.fill(this.#box(to, 1));
    const path = new Path2D();
    this.#line(path, from.x + 0.5, from.y + 0.5, to.x + 0.5, to.y + 0.5);
    this.#stroke(path, COLOURS.teams[team], 0.09);
  }

  /**
   * @param {Unit[]} units
   * @param {number} progress
   * @param {Marks | null} marks
   */
  #fleets(units, progress, marks) {
    /** @type {Map<string, Unit[]>} */
    const stacks = new Map();
    for (const unit of units) {
      const from = unit.from ?? unit;
      const x = from.x + (unit.x - from.x) * progress;
      const y = from.y + (unit.y - from.y) * progress;
      const key = `${x} ${y} ${unit.team}`;
      stacks.set(key, [...(stacks.get(key) ?? []), { ...unit, x, y }]);
    }
    for (const stack of stacks.values()) {
      const { x, y, team } = stack[0];
      const energies = stack.map((unit) => unit.energy);
      const chosen = team === marks?.team && stack.some(({ id }) => marks.chosen.has(id));
      this.#within({ x, y }, () => {
        if (chosen) sprites.chosen(this.#ctx);
        // A unit that spawns under an enemy shares its tile for one step.
        if (stacks.has(`${x} ${y} ${1 - team}`)) {
          this.#ctx.transform(0.65, 0, 0, 0.65, 0.35 * team, 0.35 * team);
        }
        sprites.fleet(this.#ctx, team, energies);
      });
    }
  }
}
