export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];

// After a hidden tab or a stall, playback carries on from where it was.
const MAX_TICK_MS = 250;
// With more frames than this still to show, a live match is hurried along.
const MAX_BACKLOG = 16;

/** The position in a list of frames that may still be growing, and how it moves with time. */
export class Playback {
  position = 0;
  last = 0;
  /** No frame will come after `last`. */
  complete = false;
  /** The match goes on, as opposed to a replay that is still loading. */
  live = false;
  playing = false;
  /** Hurries when it falls behind, until the person takes the controls. */
  following = false;
  speed = 1;

  #holdMs;
  #onChange;
  /** How long the current frame has been shown, at 1×. */
  #heldMs = 0;

  /**
   * @param {(position: number) => number} holdMs
   * @param {() => void} onChange
   */
  constructor(holdMs, onChange) {
    this.#holdMs = holdMs;
    this.#onChange = onChange;
  }

  get pace() {
    const backlog = this.following ? this.last - this.position : 0;
    return this.speed * Math.max(1, backlog / MAX_BACKLOG);
  }

  get finished() {
    return this.complete && this.position === this.last;
  }

  /**
   * @param {number} length
   * @param {boolean} complete
   */
  setExtent(length, complete) {
    this.last = Math.max(length - 1, 0);
    this.complete = complete;
    this.#moveTo(this.position);
  }

  /** @param {number} position */
  seek(position) {
    this.following = false;
    this.#heldMs = 0;
    this.#moveTo(position);
    // Whoever comes to the edge of a live match wants to see what happens next.
    if (this.live && this.position === this.last) this.playing = this.following = true;
  }

  /** @param {number} frames */
  step(frames) {
    this.playing = false;
    this.seek(this.position + frames);
  }

  toggle() {
    this.playing = !this.playing;
    this.following = false;
    if (this.playing && this.finished) this.seek(0);
    this.#onChange();
  }

  /** The person has answered the current frame, so the next may come at once. */
  release() {
    this.playing = this.following = true;
    this.#heldMs = this.#holdMs(this.position);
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
    if (!this.playing) return;
    let position = this.position;
    let due = Math.min(elapsedMs, MAX_TICK_MS) * this.pace;
    while (position < this.last && this.#heldMs + due >= this.#holdMs(position)) {
      due -= Math.max(this.#holdMs(position) - this.#heldMs, 0);
      this.#heldMs = 0;
      position += 1;
    }
    this.#heldMs += due;
    if (position !== this.position) this.#moveTo(position);
  }

  /** @param {number} position */
  #moveTo(position) {
    this.position = Math.max(0, Math.min(position, this.last));
    if (this.finished) this.playing = this.following = false;
    this.#onChange();
  }
}
