import { Refusal } from "../api.js";
import { listen, request } from "../socket.js";
import { sentence } from "../wording.js";

/** @import { Message } from "../socket.js" */
/** @import { Turn } from "../types.js" */

/** The person's own seat in a live match: their turn, their clock, and what they send. */
export class Seat {
  /** @type {(Turn & { frame: number }) | null} The turn that waits for an action. */
  turn = null;
  prompt = "";
  refusal = "";
  /** @type {string | null} Why the person is out of a match that may go on without them. */
  forfeit = null;
  /** How many of the latest turns were lost on time. */
  timeouts = 0;
  /** @type {{ frame: number, action: unknown } | null} The latest answer that this page sent. */
  sent = null;

  #match;
  #signal;
  #onChange;
  /** Aborts when the turn passes. */
  #passed = new AbortController();
  /** The number of the last turn that was answered, or is being answered. */
  #answered = -1;
  /** @type {{ moveMs: number, bankMs: number, since: number | null } | null} */
  #clock = null;

  /**
   * @param {string} match
   * @param {number} number
   * @param {AbortSignal} signal
   * @param {() => void} onChange
   */
  constructor(match, number, signal, onChange) {
    this.#match = match;
    this.number = number;
    this.#signal = signal;
    this.#onChange = onChange;
    listen(signal, (message) => message.match === match && this.#receive(message));
  }

  /** What is left for this move and in the bank. Null until the first turn. */
  get timeLeft() {
    if (!this.#clock) return null;
    const { moveMs, bankMs, since } = this.#clock;
    const left = moveMs - (since === null ? 0 : performance.now() - since);
    return { moveMs: Math.max(left, 0), bankMs: Math.max(bankMs + Math.min(left, 0), 0) };
  }

  /** @param {unknown} action */
  async act(action) {
    const { turn } = this;
    const clock = this.#clock;
    if (!turn) return false;
    this.#answered = turn.number;
    this.sent = { frame: turn.frame, action };
    this.refusal = "";
    this.#close();
    try {
      const message = { type: "act", match: this.#match, turn: turn.number, action };
      await request(message, "ack", this.#signal);
      return true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.sent = null;
      const stillOpen = !["stale_turn", "not_your_turn"].includes(error.code);
      if (stillOpen && !this.turn) {
        [this.turn, this.#clock, this.#answered] = [turn, clock, turn.number - 1];
      }
      this.refuse(stillOpen ? error.message : "That came too late: the turn was already over.");
      return false;
    }
  }

  /**
   * @param {unknown} question
   * @param {"text"} [to] By default, the game's Advisor.
   */
  async ask(question, to) {
    if (!this.turn) throw new Refusal("not_your_turn", "you are not to act now");
    const wanted = AbortSignal.any([this.#signal, this.#passed.signal]);
    const message = { type: "ask", match: this.#match, question, to };
    return (await request(message, "answer", wanted)).answer;
  }

  async resign() {
    await request({ type: "resign", match: this.#match }, "ack", this.#signal);
    this.forfeit = "resigned";
    this.refusal = "";
    this.#close();
  }

  /** @param {string} text */
  refuse(text) {
    this.refusal = sentence(text);
    this.#onChange();
  }

  /** @param {Message} message */
  #receive({ type, viewer, turn, frame, legal, move_ms, bank_ms, timeouts, forfeit }) {
    const ownView = type === "view" && viewer === this.number;
    if (ownView || type === "turn") this.timeouts = timeouts ?? 0;
    this.forfeit ??= forfeit ?? null;
    if (ownView || type === "end") this.#close();
    // A turn comes again after a reconnection, while its answer is being sent again.
    if (type !== "turn" || turn <= this.#answered) return;
    if (turn !== this.turn?.number) {
      if (timeouts) this.refusal = "";
      this.#close();
      this.prompt = "";
      this.turn = { number: turn, legal: legal ?? null, frame };
    }
    this.#clock = { moveMs: move_ms, bankMs: bank_ms, since: performance.now() };
    this.#onChange();
  }

  #close() {
    const left = this.timeLeft;
    this.#clock = left && { ...left, since: null };
    this.turn = null;
    this.#passed.abort();
    this.#passed = new AbortController();
    this.#onChange();
  }
}
