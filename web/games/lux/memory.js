// What a seat has seen of terrain and relics, and the engine's marks on point tiles.

import { TILES, chebyshev, mirror, relicsOf } from "./world.js";

/** @import { Scene } from "../../app/types.js" */
/** @import { SeatView, Position, View } from "./world.js" */

export const [NO_POINTS, POSSIBLE, CERTAIN] = [0, 1, 2];

/**
 * The arrays are indexed by `cellOf`.
 * @typedef {object} Memory
 * @property {number} step
 * @property {Int16Array} seenAt The step at which a tile was last seen, or −1.
 * @property {Int8Array} terrain
 * @property {Int8Array} energy
 * @property {Position[]} relics
 * @property {Uint8Array} points
 * @property {boolean} marked Whether `points` are this step's. If not, they are the last that came.
 */

/** Each seat's memory at each frame, kept so that seeking costs nothing. */
export class Memories {
  /** @type {Memory[][]} */
  #byTeam = [[], []];

  /**
   * @param {Scene<View>} scene
   * @param {number} team
   */
  at({ view, frame, earlier, deduced }, team) {
    const memories = this.#byTeam[team];
    for (let next = memories.length; next <= frame; next++) {
      memories.push(remember(memories.at(-1), /** @type {SeatView} */ (earlier(next) ?? view)));
    }
    const memory = memories[frame];
    if (deduced && !memory.marked) {
      [memory.points, memory.marked] = [marks(deduced), true];
      for (const later of memories.slice(frame + 1)) if (!later.marked) later.points = memory.points;
    }
    return memory;
  }
}

/** @param {{ proven: number[], may_score: number[] }} deduced */
function marks({ proven, may_score }) {
  const points = new Uint8Array(TILES.length).fill(NO_POINTS);
  for (const cell of may_score) points[cell] = POSSIBLE;
  for (const cell of proven) points[cell] = CERTAIN;
  return points;
}

/**
 * @param {Memory | undefined} before
 * @param {SeatView} view
 */
function remember(before, view) {
  /** @type {Memory} */
  const memory = {
    step: view.steps,
    seenAt: before?.seenAt.slice() ?? new Int16Array(TILES.length).fill(-1),
    terrain: before?.terrain.slice() ?? new Int8Array(TILES.length),
    energy: before?.energy.slice() ?? new Int8Array(TILES.length),
    points: before?.points ?? new Uint8Array(TILES.length),
    marked: false,
    relics: before?.relics ?? [],
  };
  TILES.forEach(({ x, y }, cell) => {
    if (!view.sensor_mask[x][y]) return;
    memory.seenAt[cell] = view.steps;
    memory.terrain[cell] = view.map_features.tile_type[x][y];
    memory.energy[cell] = view.map_features.energy[x][y];
  });
  for (const relic of relicsOf(view).flatMap((seen) => [seen, mirror(seen)])) {
    const isKnown = memory.relics.some((known) => chebyshev(known, relic) === 0);
    if (!isKnown) memory.relics = [...memory.relics, relic];
  }
  return memory;
}
