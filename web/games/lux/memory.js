// What a seat can remember and work out from its own views: terrain, relics and point tiles.

import { RELIC_REACH, TILES, cellOf, chebyshev, mirror, relicsOf, unitsOf } from "./world.js";

/** @import { Scene } from "../../app/types.js" */
/** @import { SeatView, Position, View } from "./world.js" */

export const [NO_POINTS, POSSIBLE, CERTAIN] = [0, 1, 2];

const MAX_CLUES = 60;

/** @typedef {{ cells: number[], points: number }} Clue That many of these tiles score. */

/**
 * The arrays are indexed by `cellOf`.
 * @typedef {object} Memory
 * @property {number} step
 * @property {Int16Array} seenAt The step at which a tile was last seen, or −1.
 * @property {Int8Array} terrain
 * @property {Int8Array} energy
 * @property {Position[]} relics
 * @property {Uint8Array} points
 * @property {Clue[]} clues Those that settle nothing yet.
 */

/** Each seat's memory at each frame, kept so that seeking costs nothing. */
export class Memories {
  /** @type {Memory[][]} */
  #byTeam = [[], []];

  /**
   * @param {Scene<View>} scene
   * @param {number} team
   */
  at({ view, frame, earlier }, team) {
    const memories = this.#byTeam[team];
    for (let next = memories.length; next <= frame; next++) {
      const seen = /** @type {SeatView} */ (earlier(next) ?? view);
      const gained = seen.team_points[team] - (earlier(next - 1)?.team_points[team] ?? 0);
      memories.push(remember(memories.at(-1), seen, team, gained));
    }
    return memories[frame];
  }
}

/**
 * @param {Memory | undefined} before
 * @param {SeatView} view
 * @param {number} team
 * @param {number} gained
 */
function remember(before, view, team, gained) {
  /** @type {Memory} */
  const memory = {
    step: view.steps,
    seenAt: before?.seenAt.slice() ?? new Int16Array(TILES.length).fill(-1),
    terrain: before?.terrain.slice() ?? new Int8Array(TILES.length),
    energy: before?.energy.slice() ?? new Int8Array(TILES.length),
    points: before?.points.slice() ?? new Uint8Array(TILES.length),
    relics: before?.relics ?? [],
    clues: before?.clues ?? [],
  };
  TILES.forEach(({ x, y }, cell) => {
    if (!view.sensor_mask[x][y]) return;
    memory.seenAt[cell] = view.steps;
    memory.terrain[cell] = view.map_features.tile_type[x][y];
    memory.energy[cell] = view.map_features.energy[x][y];
  });
  for (const relic of relicsOf(view)) {
    if (!memory.relics.some((known) => chebyshev(known, relic) === 0)) noteRelic(memory, relic);
  }
  // A match's closing points are never shown, and a dying unit scores under one rule set only.
  const own = unitsOf(view).filter((unit) => unit.team === team);
  if (view.match_steps > 0 && own.every((unit) => unit.energy >= 0)) {
    deduce(memory, { cells: [...new Set(own.map(cellOf))], points: gained });
  }
  return memory;
}

/**
 * @param {Memory} memory
 * @param {number} cell
 * @param {number} belief
 */
function setBelief({ points }, cell, belief) {
  points[cell] = points[cellOf(mirror(TILES[cell]))] = belief;
}

/**
 * A relic may have only just appeared, so tiles around it that gave nothing may do so now.
 * @param {Memory} memory
 * @param {Position} relic
 */
function noteRelic(memory, relic) {
  const twins = chebyshev(relic, mirror(relic)) === 0 ? [relic] : [relic, mirror(relic)];
  memory.relics = [...memory.relics, ...twins];
  memory.clues = [];
  TILES.forEach((tile, cell) => {
    const near = chebyshev(tile, relic) <= RELIC_REACH;
    if (near && memory.points[cell] === NO_POINTS) setBelief(memory, cell, POSSIBLE);
  });
}

/**
 * @param {Memory} memory
 * @param {Clue} latest
 */
function deduce(memory, latest) {
  const { points } = memory;
  // Points from a relic that is still unseen can mislead, which shows when they fail to come.
  const trusted = latest.cells.filter((cell) => points[cell] === CERTAIN);
  if (trusted.length > latest.points) for (const cell of trusted) setBelief(memory, cell, POSSIBLE);

  let clues = [...memory.clues, latest];
  for (let before = Infinity; clues.length < before;) {
    before = clues.length;
    clues = clues.filter((clue) => {
      const open = clue.cells.filter((cell) => points[cell] === POSSIBLE);
      const left = clue.points - clue.cells.filter((cell) => points[cell] === CERTAIN).length;
      if (left === 0) for (const cell of open) setBelief(memory, cell, NO_POINTS);
      else if (left === open.length) for (const cell of open) setBelief(memory, cell, CERTAIN);
      return left > 0 && left < open.length;
    });
  }
  memory.clues = clues.slice(-MAX_CLUES);
}
