import { Refusal, getFrames, ignoreAbort } from "../api.js";

/** @import { Frame, Viewer } from "../types.js" */

// A short first page brings the first picture sooner.
const FIRST_PAGE = 40;
const PAGE = 500;

/** One viewer's frames of one match, in order and without gaps, however they arrive. */
export class Feed {
  /** @type {Frame[]} */
  frames = [];
  /** @type {Refusal | null} */
  refusal = null;
  fetching = false;

  #id;
  #signal;
  #onChange;
  /** @type {Map<number, Frame>} Frames from the socket that wait for a gap before them to fill. */
  #early = new Map();
  /** @type {(() => void)[]} */
  #waiting = [];

  /**
   * @param {string} id
   * @param {Viewer} viewer
   * @param {AbortSignal} signal
   * @param {() => void} onChange
   */
  constructor(id, viewer, signal, onChange) {
    this.#id = id;
    this.#signal = signal;
    this.#onChange = onChange;
    this.viewer = viewer;
    this.fetchFrom(0);
  }

  /**
   * Takes a frame from the socket.
   * @param {Frame} frame
   */
  push(frame) {
    this.#accept(frame);
    if (this.#early.size > 0 && !this.fetching) this.fetchFrom(this.frames.length);
    this.#changed();
  }

  /**
   * Waits until `ready` holds, or until nothing more is being fetched.
   * @param {() => boolean} ready
   */
  async loadedUntil(ready = () => false) {
    while (!ready() && this.fetching) {
      await new Promise((resolve) => this.#waiting.push(() => resolve(undefined)));
    }
  }

  /**
   * The step of the whole match at which a frame arose, where this visitor may know it.
   * @param {number} from
   */
  async stepOf(from) {
    return this.frames[from]?.step ?? (await this.#page(from, 1)).frames[0]?.step ?? null;
  }

  /**
   * The frame that this viewer had before them at a step of the whole match.
   * @param {number} step
   */
  async frameAt(step) {
    await this.loadedUntil(() => (this.frames.at(-1)?.step ?? -1) >= step);
    return this.frames.findLast((frame) => (frame.step ?? Infinity) <= step)?.frame ?? 0;
  }

  /** @param {number} first */
  async fetchFrom(first) {
    this.fetching = true;
    try {
      for (let from = /** @type {number | null} */ (first); from !== null;) {
        const { frames, next } = await this.#page(from, this.frames.length ? PAGE : FIRST_PAGE);
        for (const frame of frames) this.#accept(frame);
        const gap = this.#early.size > 0 && frames.length > 0;
        from = next ?? (gap ? this.frames.length : null);
        this.#changed();
      }
    } catch (error) {
      if (error instanceof Refusal) this.refusal = error;
      else ignoreAbort(error);
    }
    this.fetching = false;
    this.#changed();
  }

  /**
   * @param {number} from
   * @param {number} limit
   */
  #page(from, limit) {
    return getFrames(this.#id, { viewer: this.viewer, from, limit }, this.#signal);
  }

  /** @param {Frame} frame */
  #accept(frame) {
    if (frame.frame < this.frames.length) this.frames[frame.frame].step ??= frame.step;
    else this.#early.set(frame.frame, frame);
    for (let next; (next = this.#early.get(this.frames.length));) {
      this.#early.delete(next.frame);
      this.frames.push(next);
    }
  }

  #changed() {
    if (this.#signal.aborted) return;
    for (const wake of this.#waiting.splice(0)) wake();
    this.#onChange();
  }
}
