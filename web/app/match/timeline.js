import { Refusal, getMatch, ignoreAbort } from "../api.js";
import { listen, send } from "../socket.js";
import { Feed } from "./feed.js";
import { Playback } from "./playback.js";

/** @import { Message } from "../socket.js" */
/** @import { GameScript, Match, Viewer } from "../types.js" */

/** A match as this visitor sees it: its summary, the chosen viewer's frames, and a position in them. */
export class Timeline {
  /** @type {Feed | undefined} The feed on screen. */
  shown;
  /** @type {Feed | undefined} The feed last asked for, which is shown once it has loaded enough. */
  wanted;

  #signal;
  #onChange;
  /** @type {Map<Viewer, Feed>} */
  #feeds = new Map();
  #ended;
  #deduces;
  #dropped = false;
  #heardSinceDrop = false;
  /**
   * Where the last change of viewpoint led, and the step that it was for. That viewer may have no
   * frame of that step, so going on from the frame's own would drift backwards.
   * @type {{ feed: Feed, frame: number, step: number } | null}
   */
  #moment = null;

  /**
   * @param {Match} match
   * @param {GameScript} script
   * @param {AbortSignal} signal
   * @param {() => void} onChange
   */
  constructor(match, script, signal, onChange) {
    this.match = match;
    this.#signal = signal;
    this.#onChange = onChange;
    this.#deduces = script.deduces ?? false;
    this.#ended = match.status !== "live";
    this.playback = new Playback((at) => script.holdMs(this.shown?.frames[at].view), onChange);
  }

  /** From the loss of the connection until everything missed has come. */
  get reconnecting() {
    return this.#dropped && !this.#ended;
  }

  /**
   * @param {Viewer} viewer
   * @param {number} frame
   * @param {boolean} playing
   */
  async open(viewer, frame, playing) {
    const feed = this.#want(viewer);
    if (!this.#ended) {
      listen(this.#signal, (message) => this.#receive(message));
      this.#signal.addEventListener("abort", () => {
        if (!this.#ended) send({ type: "unwatch", match: this.match.id });
      });
    }
    await feed.loadedUntil(() => feed.frames.length > frame);
    if (this.wanted !== feed || feed.frames.length === 0) return;
    this.playback.playing = playing;
    this.#show(feed, frame);
  }

  /**
   * Shows the same moment from another viewpoint.
   * @param {Viewer} viewer
   */
  async switchTo(viewer) {
    if (viewer === this.wanted?.viewer) return;
    const feed = this.#want(viewer);
    this.#watch();
    if (feed === this.shown) return;
    const step = this.playback.following ? null : await this.#shownStep();
    const frame = await feed.frameAt(step ?? Infinity);
    if (this.wanted !== feed || feed.frames.length === 0) return;
    this.#moment = typeof step === "number" ? { feed, frame, step } : null;
    this.#show(feed, this.#moment ? frame : Infinity);
  }

  async #shownStep() {
    const [moment, { position }] = [this.#moment, this.playback];
    const unmoved = moment && moment.feed === this.shown && moment.frame === position;
    return unmoved ? moment.step : this.shown?.stepOf(position);
  }

  /** @param {Viewer} viewer */
  #want(viewer) {
    const deduces = this.#deduces && typeof viewer === "number";
    const feed =
      this.#feeds.get(viewer) ??
      new Feed(this.match.id, viewer, this.#signal, () => this.#feedChanged(), deduces);
    // A live match's feed falls behind while another is watched, so only a replay's are kept.
    if (this.#ended) this.#feeds.set(viewer, feed);
    this.wanted = feed;
    this.#onChange();
    return feed;
  }

  /**
   * @param {Feed} feed
   * @param {number} frame
   */
  #show(feed, frame) {
    const { playing } = this.playback;
    this.shown = feed;
    this.#feedChanged();
    this.playback.playing = playing;
    this.playback.seek(frame);
  }

  #watch() {
    if (!this.#ended) send({ type: "watch", match: this.match.id, viewer: this.wanted?.viewer });
  }

  /** @param {Message} message */
  #receive({ type, match, viewer, frame, view, id, code, message }) {
    const feed = this.wanted;
    if (this.#ended || !feed) return;
    if (type === "welcome") this.#watch();
    if (type === "drop") [this.#dropped, this.#heardSinceDrop] = [true, false];
    if (match === this.match.id) {
      if (type === "error" && id === undefined) feed.refusal = new Refusal(code, message);
      // The `end` of a match whose engine failed has no viewer, and no view to show.
      if (view && viewer === feed.viewer) {
        this.#heardSinceDrop = true;
        feed.push({ frame, view });
      }
      if (type === "end" && (viewer ?? feed.viewer) === feed.viewer) {
        this.#end(feed).catch(ignoreAbort);
      }
    }
    this.#feedChanged();
  }

  /** @param {Feed} feed */
  async #end(feed) {
    this.#ended = true;
    this.match = await getMatch(this.match.id, this.#signal);
    this.#feedChanged();
    await feed.loadedUntil();
    // Steps, which line frames up with moves and other viewpoints, are no secret any more.
    const stepless = feed.frames.findIndex(({ step }) => typeof step !== "number");
    if (stepless >= 0) await feed.fetchFrom(stepless);
  }

  #feedChanged() {
    if (this.#heardSinceDrop && !this.wanted?.fetching) this.#dropped = false;
    this.playback.live = !this.match.result;
    if (this.shown) {
      const { frames, fetching } = this.shown;
      const complete = this.playback.complete && frames.length - 1 === this.playback.last;
      this.playback.setExtent(frames.length, complete || (!!this.match.result && !fetching));
    }
    this.#onChange();
  }
}
