/** @import { Table } from "../../app/types.js" */

/**
 * A game's action ids, from its Advisor. They never change, so only the first turn waits for them.
 * @template Ids
 */
export class ActionIds {
  /** @type {Ids | null} */
  known = null;
  /** @type {Promise<Ids | null> | null} */
  #asked = null;
  /** @type {number | undefined} */
  #askedInTurn;
  #ask;
  #onKnown;

  /**
   * @param {Table["ask"]} ask
   * @param {() => void} onKnown
   */
  constructor(ask, onKnown) {
    this.#ask = ask;
    this.#onKnown = onKnown;
  }

  /**
   * Gives null if the question is refused. The next call then asks again, as does the next turn's,
   * since a question dies with its turn.
   * @param {number} turn The number of the seat's open turn.
   */
  async load(turn) {
    if (this.known) return this.known;
    if (turn !== this.#askedInTurn) this.#asked = null;
    this.#askedInTurn = turn;
    return (this.#asked ??= this.#ask("ids").then(
      (/** @type {Ids} */ ids) => {
        this.known = ids;
        this.#onKnown();
        return ids;
      },
      () => (this.#asked = null),
    ));
  }
}
