export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];

// After a hidden tab or a stall, playback carries on from where it was.
const LONGEST_TICK_MS = 250;

/** The position in a list of frames that may still be growing, and how it moves with time. */
export class Playback {
  position = 0;
  last = 0;
  /** No frame will come after `last`. */
  complete = false;
  playing = false;
  /** Stays on the newest frame, however fast they come. */
  pinned = false;
  speed = 1;

  #framesPerSecond;
  #onChange;
  /** Frames that are due, with the fraction of the next. */
  #due = 0;

  /**
   * @param {number} framesPerSecond
   * @param {() => void} onChange
   */
  constructor(framesPerSecond, onChange) {
    this.#framesPerSecond = framesPerSecond;
    this.#onChange = onChange;
  }

  /**
   * @param {number} length
   * @param {boolean} complete
   */
  setExtent(length, complete) {
    this.last = Math.max(length - 1, 0);
    this.complete = complete;
    this.#moveTo(this.pinned ? this.last : this.position);
  }

  /** @param {number} position */
  seek(position) {
    this.pinned = false;
    this.#due = 0;
    this.#moveTo(position);
  }

  /** @param {number} frames */
  step(frames) {
    this.playing = false;
    this.seek(this.position + frames);
  }

  toggle() {
    this.playing = !this.playing;
    this.seek(this.playing && this.#finished ? 0 : this.position);
  }

  pin() {
    this.playing = this.pinned = true;
    this.#moveTo(this.last);
  }

  /** @param {number} speed */
  setSpeed(speed) {
    this.speed = speed;
    this.#onChange();
  }

  /** @param {1 | -1} notches */
  shiftSpeed(notches) {
    this.setSpeed(SPEEDS[SPEEDS.indexOf(this.speed) + notches] ?? this.speed);
  }

  /** @param {number} elapsedMs */
  advance(elapsedMs) {
    if (!this.playing || this.position === this.last) return;
    this.#due += (Math.min(elapsedMs, LONGEST_TICK_MS) / 1000) * this.#framesPerSecond * this.speed;
    const frames = Math.floor(this.#due);
    this.#due -= frames;
    if (frames > 0) this.#moveTo(this.position + frames);
  }

  get #finished() {
    return this.complete && this.position === this.last;
  }

  /** @param {number} position */
  #moveTo(position) {
    this.position = Math.max(0, Math.min(position, this.last));
    if (this.#finished) this.playing = this.pinned = false;
    this.#onChange();
  }
}
