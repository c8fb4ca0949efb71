import { Refusal, getFrames, ignoreAbort, sleep } from "../api.js";

/** @import { Frame, Viewer } from "../types.js" */

// A short first page brings the first picture sooner.
const FIRST_PAGE = 40;
const PAGE = 500;
// An onlooker's requests count for more against their rate limit than a player's own.
const ONLOOKER_PAUSE_MS = 1000;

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
  #deduces;
  #deducing = false;
  /** @type {Map<number, Frame>} Frames from the socket that wait for a gap before them to fill. */
  #early = new Map();
  /** @type {(() => void)[]} */
  #waiting = [];

  /**
   * @param {string} id
   * @param {Viewer} viewer
   * @param {AbortSignal} signal
   * @param {() => void} onChange
   * @param {boolean} deduces Whether frames are to have what the engine works out for the seat.
   */
  constructor(id, viewer, signal, onChange, deduces = false) {
    this.#deduces = deduces;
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
  async #page(from, limit) {
    const deduced = this.#deduces ? "true" : undefined;
    const page = await getFrames(this.#id, { viewer: this.viewer, from, limit, deduced }, this.#signal);
    for (const frame of page.frames) frame.deduced ??= null;
    return page;
  }

  /** The socket brings views alone, so what is worked out from them is fetched afterwards. */
  async #fetchDeductions() {
    this.#deducing = true;
    for (let from; (from = this.frames.findIndex(({ deduced }) => deduced === undefined)) >= 0;) {
      const lacking = this.frames.slice(from, from + PAGE);
      const { frames } = await this.#page(from, lacking.length).catch((error) => {
        if (!(error instanceof Refusal)) throw error;
        return { frames: /** @type {Frame[]} */ ([]) };
      });
      lacking.forEach((frame, index) => (frame.deduced = frames[index]?.deduced ?? null));
      this.#changed();
      // Only those who may see everything are told the steps of a live match.
      if (typeof frames[0]?.step === "number") await sleep(ONLOOKER_PAUSE_MS, this.#signal);
    }
    this.#deducing = false;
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
    if (this.#deduces && !this.#deducing) this.#fetchDeductions().catch(ignoreAbort);
  }
}
