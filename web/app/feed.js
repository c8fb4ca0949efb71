import { Refusal, getFrames, ignoreAbort, persistently } from "./api.js";
import { connect } from "./socket.js";

/** @import { Message } from "./socket.js" */
/** @import { Frame, Match, Viewer } from "./types.js" */

// A short first page brings the first picture sooner.
const FIRST_PAGE = 40;
const PAGE = 200;

/** One viewer's frames of one match, in order and without gaps: the past by HTTP, then the socket. */
export class Feed {
  /** @type {Frame[]} */
  frames = [];
  /** The frames that existed when the feed was opened have all come. */
  caughtUp = false;
  /** @type {Refusal | null} */
  refusal = null;

  #id;
  #signal;
  #onChange;
  #closed = new AbortController();
  #ended = new AbortController();
  #fetching = false;
  #httpDown = false;
  #socketDown = false;
  /** @type {Map<number, Frame>} Frames from the socket that wait for a gap before them to fill. */
  #early = new Map();
  /** @type {(() => void)[]} */
  #waiting = [];

  /**
   * @param {Match} match
   * @param {Viewer} viewer
   * @param {AbortSignal} signal
   * @param {() => void} onChange
   */
  constructor(match, viewer, signal, onChange) {
    this.#id = match.id;
    this.#signal = AbortSignal.any([signal, this.#closed.signal]);
    this.#onChange = onChange;
    this.viewer = viewer;
    this.openedLive = match.status === "live";
    if (!this.openedLive) this.#ended.abort();
    this.#load();
  }

  get ended() {
    return this.#ended.signal.aborted;
  }

  /** No further frame will come. */
  get complete() {
    return this.ended && this.caughtUp && !this.#fetching;
  }

  get reachable() {
    return !this.#httpDown && !this.#socketDown;
  }

  close() {
    this.#closed.abort();
  }

  /**
   * Waits until `ready` holds, or until more waiting would not help.
   * @param {() => boolean} ready
   */
  async loadedUntil(ready) {
    while (!ready() && !this.caughtUp && !this.refusal) {
      await new Promise((resolve) => this.#waiting.push(() => resolve(undefined)));
    }
  }

  /**
   * The step of the whole game at which a frame arose, where this visitor may know it.
   * @param {number} from
   */
  async stepOf(from) {
    const known = this.frames[from]?.step;
    if (typeof known === "number") return known;
    const { frames } = await this.#page(from, 1);
    return frames[0]?.step ?? null;
  }

  /**
   * The frame that this viewer had before them at a step of the whole game.
   * @param {number} step
   */
  async frameAt(step) {
    await this.loadedUntil(() => (this.frames.at(-1)?.step ?? -1) >= step);
    return this.frames.findLast((frame) => (frame.step ?? Infinity) <= step)?.frame ?? 0;
  }

  async #load() {
    await this.#fetchMissing();
    if (this.refusal || this.#signal.aborted) return;
    this.caughtUp = true;
    if (!this.ended) this.#watch();
    this.#changed();
  }

  /**
   * @param {number} from
   * @param {number} limit
   */
  #page(from, limit) {
    const request = () => getFrames(this.#id, { viewer: this.viewer, from, limit }, this.#signal);
    return persistently(request, this.#signal, (reachable) => {
      this.#httpDown = !reachable;
      this.#changed();
    });
  }

  async #fetchMissing() {
    if (this.#fetching) return;
    this.#fetching = true;
    try {
      for (let more = true; more; ) {
        const from = this.frames.length;
        const { frames, next } = await this.#page(from, from === 0 ? FIRST_PAGE : PAGE);
        for (const frame of frames) this.#accept(frame);
        more = next !== null || (this.#early.size > 0 && this.frames.length > from);
        this.#changed();
      }
    } catch (error) {
      if (error instanceof Refusal) this.refusal = error;
      else ignoreAbort(error);
    }
    this.#fetching = false;
    this.#changed();
  }

  /** @param {Frame} frame */
  #accept(frame) {
    if (frame.frame >= this.frames.length) this.#early.set(frame.frame, frame);
    for (let next; (next = this.#early.get(this.frames.length)); ) {
      this.#early.delete(next.frame);
      this.frames.push(next);
    }
  }

  #watch() {
    const send = connect({
      signal: AbortSignal.any([this.#signal, this.#ended.signal]),
      onMessage: (message) => {
        if (message.type !== "welcome") this.#receive(message);
        else send({ type: "watch", match: this.#id, viewer: this.viewer });
      },
      onDrop: () => {
        this.#socketDown = true;
        this.#changed();
      },
    });
  }

  /** @param {Message} message */
  #receive({ type, match, frame, view, code, message }) {
    if (match !== this.#id) return;
    this.#socketDown = false;
    if (type === "error") this.refusal = new Refusal(code, message);
    if (view) this.#accept({ frame, view });
    if (this.#early.size > 0) this.#fetchMissing();
    if (type === "end") this.#ended.abort();
    this.#changed();
  }

  #changed() {
    if (this.#signal.aborted) return;
    for (const wake of this.#waiting.splice(0)) wake();
    this.#onChange();
  }
}
