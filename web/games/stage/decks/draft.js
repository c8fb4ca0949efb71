// A deck in the making. Its list is the whole truth: the server reads that, and finds its faults.

import { ignoreAbort, sleep } from "../../../app/api.js";
import { afterClick } from "../../../app/controls.js";
import { tallied } from "../cards.js";

/** @import { SetupDesk } from "../../../app/types.js" */
/** @import { Card, CardSet } from "../types.js" */

/** @typedef {Record<string, number>} Copies By code. */

const PAUSE_MS = 200;

/**
 * @param {CardSet} set
 * @param {Copies} copies
 * @returns {[Card, number][]} Members by cost, then lives.
 */
export const cardsOf = (set, copies) =>
  tallied(set.cards.filter(({ code }) => copies[code] > 0)).map(([card]) => [card, copies[card.code]]);

/**
 * A name follows as a comment, so that no name can be mistaken for a count or a code.
 * @param {CardSet} set
 * @param {Copies} copies
 */
export const listOf = (set, copies) =>
  cardsOf(set, copies).map(([{ code, name }, count]) => `${count}x ${code}  # ${name}`);

export class Draft {
  /** @type {Copies} */
  copies = {};
  /** @type {string[] | null} Null until the list has first been read. */
  faults = null;
  /** @type {string[]} */
  #unread = [];
  /** Whether `copies` have yet to catch up with what was typed. */
  #isBehind = false;
  #reading = Promise.resolve();
  #latest = new AbortController();
  #desk;
  #changed;

  /**
   * @param {SetupDesk} desk Its `memory` holds the list.
   * @param {() => void} changed
   */
  constructor(desk, changed) {
    this.#desk = desk;
    this.#changed = changed;
  }

  /** @returns {string} */
  get list() {
    return this.#desk.memory.list ?? "";
  }

  set list(text) {
    this.#desk.memory.list = text;
    this.#isBehind = true;
    this.#reread();
  }

  /**
   * @param {Copies} copies
   * @param {string[]} [unread] Lines to keep above them.
   */
  take(copies, unread = []) {
    [this.copies, this.#unread, this.#isBehind] = [copies, unread, false];
    this.#desk.memory.list = [...unread, ...listOf(this.#desk.config.cards, copies)].join("\n");
    this.#reread();
    this.#changed();
  }

  /**
   * @param {Card} card
   * @param {1 | -1} change
   */
  async add({ code }, change) {
    if (this.#isBehind) await this.#reading;
    // Writing the list anew would lose what could not be read yet.
    if (this.#isBehind) return this.#reread();
    const count = (Number(this.copies[code]) || 0) + change;
    if (count < 0 || (change > 0 && count > this.#desk.config.cards.max_copies)) return;
    this.take({ ...this.copies, [code]: count }, this.#unread);
  }

  #reread() {
    this.#latest.abort();
    this.#latest = new AbortController();
    const wanted = AbortSignal.any([this.#desk.signal, this.#latest.signal]);
    this.#reading = this.#read(wanted).catch(ignoreAbort);
  }

  /** @param {AbortSignal} wanted */
  async #read(wanted) {
    await sleep(PAUSE_MS, wanted);
    const { review, config } = this.#desk;
    const { setup, faults, unread } = await review(this.list, { cards: config.cards }).catch(
      (error) => ({ setup: null, faults: [String(error.message)], unread: [] }),
    );
    await afterClick();
    wanted.throwIfAborted();
    if (setup) [this.copies, this.#unread, this.#isBehind] = [setup, unread, false];
    this.faults = faults;
    this.#changed();
  }
}
