// Which saps are legal, looked up in the engine's answer to the question "saps".

/** @import { Position, Unit } from "./world.js" */

export class LegalSaps {
  #answer;

  /** @param {{ min_energy: number, areas: number[][][] }} answer It holds for the whole episode. */
  constructor(answer) {
    this.#answer = answer;
  }

  /** @param {Unit} unit */
  affordable(unit) {
    return unit.energy >= this.#answer.min_energy;
  }

  /**
   * @param {Position} from
   * @param {Position} to
   */
  reaches(from, { x, y }) {
    const [left, top, right, bottom] = this.#answer.areas[from.x][from.y];
    return x >= left && x <= right && y >= top && y <= bottom;
  }
}
