/** @import { Table, Turn } from "../../app/types.js" */
/** @import { ActionIds } from "../shared/ids.js" */
/** @import { MatchInfo, Ids, Advice, Side } from "./types.js" */

export const SLOTS = ["left", "centre", "right"];
/** The person's turn: the card that they have picked up, and what they may do with it. */
export class Choice {
  /** @type {number | null} A position in the hand. */
  position = null;
  /** @type {Advice | null} */
  advice = null;

  #stage;
  #legal;
  #table;
  #ids;
  #asked;
  #onPick;

  /**
   * @param {Turn} turn
   * @param {Side} side
   * @param {MatchInfo} info
   * @param {Table} table
   * @param {ActionIds<Ids>} ids
   * @param {{ onPick: () => void, onAdvice: () => void }} listeners
   */
  constructor(turn, side, info, table, ids, { onPick, onAdvice }) {
    this.number = turn.number;
    this.hand = side.hand?.map((id) => info.cards[id]) ?? [];
    this.#stage = side.stage;
    this.#legal = new Set(turn.legal);
    this.#table = table;
    this.#ids = ids;
    this.#onPick = onPick;
    // Prices and reasons are a help, and the turn can be played without them.
    this.#asked = table.ask("outlook").then(
      (advice) => {
        this.advice = advice;
        onAdvice();
      },
      () => {},
    );
  }

  get card() {
    return this.position === null ? null : this.hand[this.position];
  }

  /** Until the ids are known, nothing can be shown as legal or as illegal. */
  get knowsIds() {
    return this.#ids.known !== null;
  }

  get onlyPass() {
    return this.#legal.size === 1;
  }

  get prompt() {
    if (this.onlyPass) return "Nothing more to do: pass (P).";
    if (this.position === null || !this.canUse(this.position)) return "Pick a card, or pass (P).";
    return this.canSet() ? "Set it among your lives (S)." : "Choose a slot for it (1, 2, 3).";
  }

  /** @param {number} position */
  canUse(position) {
    return this.canSet(position) || SLOTS.some((_, slot) => this.canPlay(slot, position));
  }

  /** @param {number} slot */
  canPlay(slot, position = this.position) {
    return position !== null && this.#isLegal((ids) => ids.play[position][slot]);
  }

  canSet(position = this.position) {
    return position !== null && this.#isLegal((ids) => ids.set_live[position]);
  }

  /** @param {number} slot */
  canActivate(slot) {
    return this.#isLegal((ids) => ids.activate[slot]);
  }

  /** @param {number | null} position */
  async pick(position) {
    this.position = position;
    this.#table.refuse("");
    this.#onPick();
    if (position === null) return;
    await this.#ids.load(this.number);
    if (position !== this.position || this.canUse(position)) return;
    this.#explain(({ hand }) => {
      const { refusals, prices = [0] } = hand[position];
      // The most useful reason is that of the cheapest slot that is still open this round.
      const open = prices.map((price, slot) => (this.#stage[slot]?.played ? Infinity : price));
      return refusals[open.indexOf(Math.min(...open))];
    });
  }

  /** @param {1 | -1} step */
  pickNext(step) {
    const size = this.hand.length;
    if (size) this.pick(((this.position ?? (step > 0 ? -1 : 0)) + step + size) % size);
  }

  /**
   * Plays the picked card there or, with none, activates the member who is there.
   * @param {number} slot
   */
  useSlot(slot) {
    const { position } = this;
    if (position === null) {
      this.#try((ids) => ids.activate[slot], ({ activations }) => activations[slot]);
    } else if (this.card?.type === "live") {
      this.#table.refuse("A live is set, not played to a slot.");
    } else {
      this.#try((ids) => ids.play[position][slot], ({ hand }) => hand[position].refusals[slot]);
    }
  }

  set() {
    const { position } = this;
    if (position === null || this.card?.type !== "live") this.#table.refuse("Pick a live first.");
    else this.#try((ids) => ids.set_live[position], ({ hand }) => hand[position].refusals[0]);
  }

  pass() {
    this.#try((ids) => ids.pass, () => null);
  }

  /** @param {(ids: Ids) => number} idOf */
  #isLegal(idOf) {
    return this.#ids.known !== null && this.#legal.has(idOf(this.#ids.known));
  }

  /**
   * @param {(ids: Ids) => number} idOf
   * @param {(advice: Advice) => string | null} reason
   */
  async #try(idOf, reason) {
    const ids = await this.#ids.load(this.number);
    if (ids && this.#isLegal(idOf)) this.#table.act(idOf(ids));
    else this.#explain(reason);
  }

  /** @param {(advice: Advice) => string | null} reason */
  async #explain(reason) {
    const { position } = this;
    await this.#asked;
    if (position !== this.position) return;
    this.#table.refuse(`${(this.advice && reason(this.advice)) ?? "you cannot do that now"}.`);
  }
}
