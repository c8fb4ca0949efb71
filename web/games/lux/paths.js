// The cheapest ways across the map, as far as a seat knows it.

import { ASTEROID, NEBULA, TILES, cellOf, onMap } from "./world.js";

/** @import { Memory } from "./memory.js" */
/** @import { Position } from "./world.js" */

/** In the order of the action kinds 1 to 4. */
export const MOVES = [
  { x: 0, y: -1 },
  { x: 1, y: 0 },
  { x: 0, y: 1 },
  { x: -1, y: 0 },
];

const [STEP_COST, NEBULA_COST, ASTEROID_COST] = [10, 8, 400];
// Terrain drifts, so what was seen counts for less and less.
const HALF_LIFE_STEPS = 15;

const NEIGHBOURS = TILES.map(({ x, y }) =>
  MOVES.map((move) => ({ x: x + move.x, y: y + move.y }))
    .filter(onMap)
    .map(cellOf),
);

/** Routes on one step's memory. */
export class Pathfinder {
  #memory;
  #costs;
  /** @type {Map<number, Int16Array>} For each goal, each tile's next one on the way there. */
  #nextCells = new Map();

  /** @param {Memory} memory */
  constructor(memory) {
    const { step, seenAt, terrain, energy } = (this.#memory = memory);
    this.#costs = TILES.map((_, cell) => {
      if (seenAt[cell] < 0) return STEP_COST + 1;
      const penalty = { [NEBULA]: NEBULA_COST, [ASTEROID]: ASTEROID_COST }[terrain[cell]] ?? 0;
      const trust = 0.5 ** ((step - seenAt[cell]) / HALF_LIFE_STEPS);
      return STEP_COST + trust * (penalty - energy[cell] / 2);
    });
  }

  /**
   * Whether an asteroid is in sight there.
   * @param {Position} tile
   */
  blocked(tile) {
    const { step, seenAt, terrain } = this.#memory;
    return seenAt[cellOf(tile)] === step && terrain[cellOf(tile)] === ASTEROID;
  }

  /**
   * Both ends included. It leads through asteroids only where it must wait for them to drift.
   * @param {Position} from
   * @param {Position} to
   */
  route(from, to) {
    const goal = cellOf(to);
    const next = this.#nextCells.get(goal) ?? this.#search(goal);
    this.#nextCells.set(goal, next);
    const cells = [cellOf(from)];
    for (let cell = cells[0]; cell !== goal;) cells.push((cell = next[cell]));
    return cells.map((cell) => TILES[cell]);
  }

  /** @param {number} goal */
  #search(goal) {
    const next = new Int16Array(TILES.length);
    const left = new Float64Array(TILES.length).fill(Infinity);
    left[goal] = 0;
    // A tile is queued again whenever a cheaper way is found, which on this small map is quick.
    const queue = [goal];
    for (const cell of queue) {
      const through = left[cell] + this.#costs[cell];
      for (const neighbour of NEIGHBOURS[cell]) {
        if (through >= left[neighbour]) continue;
        [left[neighbour], next[neighbour]] = [through, cell];
        queue.push(neighbour);
      }
    }
    return next;
  }
}
