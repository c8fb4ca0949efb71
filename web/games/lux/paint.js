import * as sprites from "./sprites.js";
import { COLOURS } from "./sprites.js";
import { ASTEROID, NEBULA, RELIC_REACH, SIZE } from "./world.js";

/** @import { Pen } from "./sprites.js" */
/** @import { Mask, Spot, Unit, World } from "./world.js" */

/** @typedef {{ energy: boolean, vision: boolean }} Layers */

const TILES = Array.from({ length: SIZE * SIZE }, (_, index) => ({
  x: index % SIZE,
  y: Math.floor(index / SIZE),
}));

/** Paints the board. Tiles begin and end on whole device pixels, so they are crisp at any size. */
export class Painter {
  #pen;

  /** @param {Pen} pen */
  constructor(pen) {
    this.#pen = pen;
  }

  /**
   * @param {World} world
   * @param {Layers} layers
   * @param {Spot | null} hovered
   */
  paint(world, layers, hovered) {
    const pen = this.#pen;
    pen.fillStyle = COLOURS.space;
    pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
    for (const tile of TILES) this.#within(tile, () => this.#ground(world, tile, layers));
    this.#grid();
    if (layers.vision) world.vision.forEach((mask, team) => this.#visionEdge(mask, team));
    for (const relic of world.relics) this.#relicReach(relic);
    for (const node of world.energyNodes) this.#within(node, () => sprites.energyNode(pen));
    for (const relic of world.relics) this.#within(relic, () => sprites.relic(pen));
    for (const { from, to, team } of world.saps) this.#beam(from, to, team);
    this.#fleets(world.units);
    for (const { to, team } of world.saps) this.#within(to, () => sprites.sapTarget(pen, team));
    if (hovered) this.#stroke(this.#box(hovered, 0), "#ffffff", 0.07);
  }

  /**
   * The device pixel at a coordinate in tiles.
   * @param {number} coordinate
   */
  #pixel(coordinate) {
    return Math.round((coordinate * this.#pen.canvas.width) / SIZE);
  }

  /**
   * Draws with one tile as the unit square.
   * @param {Spot} tile
   * @param {() => void} draw
   */
  #within({ x, y }, draw) {
    const [left, top] = [this.#pixel(x), this.#pixel(y)];
    this.#pen.setTransform(this.#pixel(x + 1) - left, 0, 0, this.#pixel(y + 1) - top, left, top);
    draw();
    this.#pen.resetTransform();
  }

  /**
   * @param {Path2D} path
   * @param {string} colour
   * @param {number} width In tiles, as are the dashes.
   * @param {number[]} [dashes]
   */
  #stroke(path, colour, width, dashes = []) {
    const pen = this.#pen;
    pen.strokeStyle = colour;
    pen.lineWidth = Math.max(1, this.#pixel(width));
    pen.setLineDash(dashes.map((length) => this.#pixel(length)));
    // A line of odd width is sharp only when it runs through the middle of pixels.
    const nudge = (pen.lineWidth % 2) / 2;
    pen.translate(nudge, nudge);
    pen.stroke(path);
    pen.resetTransform();
    pen.setLineDash([]);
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
   * @param {Spot} centre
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
   * @param {Spot} tile
   * @param {Layers} layers
   */
  #ground(world, { x, y }, layers) {
    const pen = this.#pen;
    if (!world.seen(x, y)) return sprites.fog(pen);
    if (world.terrain[x][y] === NEBULA) sprites.nebula(pen);
    if (layers.energy) sprites.energy(pen, world.energy[x][y]);
    if (world.pointTiles?.[x][y]) sprites.pointTile(pen);
    if (world.terrain[x][y] === ASTEROID) sprites.asteroid(pen);
  }

  #grid() {
    const path = new Path2D();
    for (let line = 1; line < SIZE; line++) {
      this.#line(path, line, 0, line, SIZE);
      this.#line(path, 0, line, SIZE, line);
    }
    this.#stroke(path, COLOURS.grid, 0);
  }

  /**
   * Team 0's edge is solid and team 1's dashed.
   * @param {Mask} mask
   * @param {number} team
   */
  #visionEdge(mask, team) {
    const path = new Path2D();
    for (const { x, y } of TILES) {
      if (x > 0 && mask[x][y] !== mask[x - 1][y]) this.#line(path, x, y, x, y + 1);
      if (y > 0 && mask[x][y] !== mask[x][y - 1]) this.#line(path, x, y, x + 1, y);
    }
    this.#stroke(path, `${COLOURS.teams[team]}b0`, 0.055, team === 0 ? [] : [0.3, 0.2]);
  }

  /** @param {Spot} relic */
  #relicReach(relic) {
    this.#stroke(this.#box(relic, RELIC_REACH), `${COLOURS.gold}90`, 0.04, [0.08, 0.14]);
  }

  /**
   * @param {Spot} from
   * @param {Spot} to
   * @param {number} team
   */
  #beam(from, to, team) {
    this.#pen.fillStyle = `${COLOURS.teams[team]}24`;
    this.#pen.fill(this.#box(to, 1));
    const path = new Path2D();
    this.#line(path, from.x + 0.5, from.y + 0.5, to.x + 0.5, to.y + 0.5);
    this.#stroke(path, COLOURS.teams[team], 0.09);
  }

  /** @param {Unit[]} units */
  #fleets(units) {
    /** @type {Map<string, Unit[]>} */
    const stacks = new Map();
    for (const unit of units) {
      const key = `${unit.x} ${unit.y} ${unit.team}`;
      stacks.set(key, [...(stacks.get(key) ?? []), unit]);
    }
    for (const stack of stacks.values()) {
      const { x, y, team } = stack[0];
      const energies = stack.map((unit) => unit.energy);
      this.#within({ x, y }, () => {
        // A unit that spawns under an enemy shares its tile for one step.
        if (stacks.has(`${x} ${y} ${1 - team}`)) {
          this.#pen.transform(0.65, 0, 0, 0.65, 0.35 * team, 0.35 * team);
        }
        sprites.fleet(this.#pen, team, energies);
      });
    }
  }
}
