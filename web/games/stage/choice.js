/** @import { Table, Turn } from "../../app/types.js" */
/** @import { Cast, Outlook, Side } from "./types.js" */

export const SLOTS = ["left", "centre", "right"];
const [PASS, PLAY, ACTIVATE, SET_LIVE] = [0, 1, 200, 400];

/** The person's turn: the card that they have picked up, and what they may do with it. */
export class Choice {
  /** @type {number | null} A position in the hand. */
  position = null;
  /** @type {Outlook | null} */
  outlook = null;

  #stage;
  #legal;
  #table;
  #asked;
  #onPick;

  /**
   * @param {Turn} turn
   * @param {Side} side
   * @param {Cast} cast
   * @param {Table} table
   * @param {{ onPick: () => void, onOutlook: () => void }} listeners
   */
  constructor(turn, side, cast, table, { onPick, onOutlook }) {
    this.number = turn.number;
    this.hand = side.hand?.map((id) => cast.cards[id]) ?? [];
    this.#stage = side.stage;
    this.#legal = new Set(turn.legal);
    this.#table = table;
    this.#onPick = onPick;
    // Prices and reasons are a help, and the turn can be played without them.
    this.#asked = table.ask("outlook").then(
      (outlook) => {
        this.outlook = outlook;
        onOutlook();
      },
      () => {},
    );
  }

  get card() {
    return this.position === null ? null : this.hand[this.position];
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
    return position !== null && this.#legal.has(playId(position, slot));
  }

  canSet(position = this.position) {
    return position !== null && this.#legal.has(SET_LIVE + position);
  }

  /** @param {number} slot */
  canActivate(slot) {
    return this.#legal.has(ACTIVATE + slot);
  }

  /** @param {number | null} position */
  pick(position) {
    this.position = position;
    this.#table.refuse("");
    this.#onPick();
    if (position === null || this.canUse(position)) return;
    this.#explain(({ hand }) => {
      const { refusals, prices = [0] } = hand[position];
      // The nearest miss says most: the cheapest slot that is still open this round.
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
    if (position === null) this.#try(ACTIVATE + slot, ({ activations }) => activations[slot]);
    else if (this.card?.type === "live") this.#table.refuse("A live is set, not played to a slot.");
    else this.#try(playId(position, slot), ({ hand }) => hand[position].refusals[slot]);
  }

  set() {
    const { position } = this;
    if (position === null || this.card?.type !== "live") this.#table.refuse("Pick a live first.");
    else this.#try(SET_LIVE + position, ({ hand }) => hand[position].refusals[0]);
  }

  pass() {
    this.#table.act(PASS);
  }

  /**
   * @param {number} action
   * @param {(outlook: Outlook) => string | null} reason
   */
  #try(action, reason) {
    if (this.#legal.has(action)) this.#table.act(action);
    else this.#explain(reason);
  }

  /** @param {(outlook: Outlook) => string | null} reason */
  async #explain(reason) {
    const { position } = this;
    await this.#asked;
    if (position !== this.position) return;
    this.#table.refuse(`${(this.outlook && reason(this.outlook)) ?? "you cannot do that now"}.`);
  }
}

/**
 * @param {number} position
 * @param {number} slot
 */
const playId = (position, slot) => PLAY + SLOTS.length * position + slot;
