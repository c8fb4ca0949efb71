// The pairings that a tab shows, and no others: all of a large tournament's take megabytes.

import { get } from "../../api.js";

/** @import { Pairing, Selection, Tournament } from "../types.js" */

const PAGE_SIZE = 2000;

export class PairingFeed {
  /** @type {Pairing[]} In the server's order. */
  pairings = [];
  /** How many there are on all pages. */
  total = 0;
  revision = 0;
  #key = "";
  #path;
  #signal;

  /**
   * @param {string} path
   * @param {AbortSignal} signal
   */
  constructor(path, signal) {
    this.#path = path;
    this.#signal = signal;
  }

  /**
   * A selection with a `limit` is one page. Any other is fetched whole, and then only its changes.
   * @param {Tournament} tournament
   * @param {Selection} selection
   */
  async follow(tournament, selection) {
    const key = JSON.stringify([selection, tournament.entrants.map(({ name }) => name)]);
    if (key === this.#key && this.revision >= tournament.revision) return;
    const known = key === this.#key && !selection.limit ? this.pairings : [];
    const since = known.length > 0 ? this.revision : 0;
    const first = await this.#page({ since, limit: PAGE_SIZE, ...selection });
    const fetched = [...first.pairings];
    for (let page = first; page.next !== null && !selection.limit; ) {
      page = await this.#page({ ...selection, since, limit: PAGE_SIZE, offset: page.next });
      fetched.push(...page.pairings);
    }
    if (key === this.#key && first.revision < this.revision) return; // a later call was quicker
    this.pairings = [...new Map([...known, ...fetched].map((it) => [it.number, it])).values()];
    [this.#key, this.revision, this.total] = [key, first.revision, first.total];
  }

  /**
   * @param {Selection} selection
   * @returns {Promise<{ revision: number, total: number, next: number | null, pairings: Pairing[] }>}
   */
  #page(selection) {
    const query = Object.entries(selection).flatMap(([name, values]) =>
      [values].flat().map((value) => [name, String(value)]),
    );
    return get(`${this.#path}/pairings?${new URLSearchParams(query)}`, this.#signal);
  }
}
