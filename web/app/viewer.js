import { getMatch, ignoreAbort, persistently } from "./api.js";
import { el, fill, setText } from "./dom.js";
import { factCards, headline } from "./facts.js";
import { Feed } from "./feed.js";
import { Playback } from "./playback.js";
import { matchLink, remember } from "./routes.js";
import { loadScript } from "./scripts.js";
import { transport } from "./transport.js";
import { allViewpoints, viewpointChooser } from "./viewpoints.js";
import { UNREACHABLE, lineup } from "./wording.js";

/** @import { Visit } from "./routes.js" */
/** @import { GameScript, Match, Viewer } from "./types.js" */

// Browsers limit how often a page may rewrite its address.
const ADDRESS_INTERVAL_MS = 350;

/**
 * @param {Visit} visit
 * @param {string} id
 */
export async function showViewer(visit, id) {
  const { root, signal } = visit;
  const notice = el("p", { class: "notice", role: "status" });
  fill(root, notice);
  const match = await persistently(
    () => getMatch(id, signal),
    signal,
    (reachable) => setText(notice, reachable ? "" : UNREACHABLE),
  );
  const script = await loadScript(match.game);
  signal.throwIfAborted();
  await new ViewerPage(visit, match, script).open(visit.query);
}

/** Ties a match's feeds to the playback, the controls and the game's script. */
class ViewerPage {
  #match;
  #script;
  #signal;
  #playback;
  #controls;
  #chooser;
  #draw;
  #headline = el("div", { class: "headline" });
  #notice = el("p", { class: "notice", role: "status" });
  #stage = el("div", { class: "stage", "aria-busy": "true" });
  #facts = el("div", { class: "facts" });

  /** @type {Map<Viewer, Feed>} */
  #feeds = new Map();
  /** @type {Feed | undefined} The feed on screen. */
  #shown;
  /** @type {Feed | undefined} The feed last asked for, which is shown once it has loaded enough. */
  #wanted;
  #stale = true;
  #drawn = "";
  #hint = "";
  #askedForResult = false;

  /**
   * @param {Visit} visit
   * @param {Match} match
   * @param {GameScript} script
   */
  constructor({ root, signal }, match, script) {
    this.#match = match;
    this.#script = script;
    this.#signal = signal;
    this.#playback = new Playback(script.framesPerSecond, () => (this.#stale = true));
    this.#controls = transport(this.#playback, () => this.#nextViewpoint(), signal);
    this.#chooser = viewpointChooser(match, (viewer) => this.#switchTo(viewer).catch(ignoreAbort));
    const head = el("header", { class: "page-head" }, this.#headline, this.#chooser.element);
    const theatre = el("div", {}, this.#stage, this.#controls.element);
    fill(root, head, this.#notice, theatre, this.#facts);
    document.title = `${lineup(match)} · ${script.title} · Fogline`;
    this.#draw = script.mount({ root: this.#stage, match, signal });
  }

  /** @param {URLSearchParams} query */
  async open(query) {
    const asked = allViewpoints(this.#match).find((it) => String(it) === query.get("viewer"));
    const viewer = this.#openViewpoints.find((it) => it === asked) ?? this.#openViewpoints[0];
    const closed = asked !== undefined && asked !== viewer;
    if (closed) this.#hint = "That viewpoint opens when the match ends.";
    const linked = !closed && /^\d+$/.test(query.get("frame") ?? "");
    const frame = linked ? Number(query.get("frame")) : 0;

    const feed = this.#want(viewer);
    this.#animate();
    await feed.loadedUntil(() => feed.frames.length > frame);
    if (this.#wanted !== feed) return;
    this.#playback.playing = !linked;
    this.#show(feed, frame);
    if (linked || !feed.openedLive) return;
    await feed.loadedUntil(() => feed.caughtUp);
    if (this.#wanted === feed && this.#playback.playing) this.#playback.seek(this.#playback.last);
  }

  get #openViewpoints() {
    return allViewpoints(this.#match).filter((viewer) => this.#match.viewers.includes(viewer));
  }

  #nextViewpoint() {
    const open = this.#openViewpoints;
    const index = open.findIndex((viewer) => viewer === this.#wanted?.viewer);
    this.#switchTo(open[(index + 1) % open.length]).catch(ignoreAbort);
  }

  /** @param {Viewer} viewer */
  async #switchTo(viewer) {
    if (viewer === this.#wanted?.viewer) return;
    this.#hint = "";
    const feed = this.#want(viewer);
    const { position } = this.#playback;
    if (feed === this.#shown) return;
    const step = (await this.#shown?.stepOf(position)) ?? 0;
    const frame = await feed.frameAt(step);
    if (this.#wanted === feed) this.#show(feed, frame);
  }

  /** @param {Viewer} viewer */
  #want(viewer) {
    const feed =
      this.#feeds.get(viewer) ??
      new Feed(this.#match, viewer, this.#signal, () => this.#feedChanged());
    this.#feeds.set(viewer, feed);
    this.#wanted = feed;
    this.#dropIdleFeeds();
    this.#describe();
    return feed;
  }

  /**
   * @param {Feed} feed
   * @param {number} frame
   */
  #show(feed, frame) {
    const { pinned, playing } = this.#playback;
    this.#shown = feed;
    this.#dropIdleFeeds();
    this.#feedChanged();
    this.#playback.playing = playing;
    if (pinned) this.#playback.pin();
    else this.#playback.seek(frame);
  }

  /** A replay's feeds are kept, to switch back at once. A live one costs a socket. */
  #dropIdleFeeds() {
    for (const feed of this.#feeds.values()) {
      if (feed === this.#shown || feed === this.#wanted) continue;
      if (!feed.openedLive && !feed.refusal) continue;
      feed.close();
      this.#feeds.delete(feed.viewer);
    }
  }

  #feedChanged() {
    this.#stale = true;
    const feed = this.#shown;
    if (!feed) return;
    this.#playback.setExtent(feed.frames.length, feed.complete);
    if (feed.ended && this.#match.status === "live" && !this.#askedForResult) {
      this.#askedForResult = true;
      this.#fetchResult().catch(ignoreAbort);
    }
  }

  async #fetchResult() {
    const request = () => getMatch(this.#match.id, this.#signal);
    this.#match = await persistently(request, this.#signal, () => {});
    this.#hint = "";
    this.#describe();
  }

  #describe() {
    fill(this.#headline, headline(this.#match, this.#script.title));
    fill(this.#facts, factCards(this.#match));
    if (this.#wanted) this.#chooser.update(this.#match.viewers, this.#wanted.viewer);
    this.#stale = true;
  }

  /** Draws at most once per screen refresh, however fast frames come. */
  #animate() {
    let before = performance.now();
    /** @param {number} now */
    const tick = (now) => {
      if (this.#signal.aborted) return;
      requestAnimationFrame(tick);
      if (this.#shown === this.#wanted) this.#playback.advance(Math.max(now - before, 0));
      before = now;
      if (!this.#stale) return;
      this.#stale = false;
      this.#render();
    };
    requestAnimationFrame(tick);
    const timer = setInterval(() => this.#writeAddress(), ADDRESS_INTERVAL_MS);
    this.#signal.addEventListener("abort", () => clearInterval(timer));
  }

  #render() {
    const wanted = this.#wanted;
    const trouble = wanted?.reachable ? wanted.refusal?.message : UNREACHABLE;
    setText(this.#notice, trouble ?? this.#hint);

    const frame = this.#playback.position;
    const feed = this.#shown;
    const view = feed?.frames[frame]?.view;
    this.#stage.ariaBusy = String(feed !== wanted);
    this.#controls.update({
      caption: view ? (this.#script.caption?.(view) ?? `Frame ${frame}`) : "Loading…",
      live: this.#match.status === "live",
      loading: !feed?.caughtUp,
    });
    if (!feed || !view || this.#drawn === `${feed.viewer} ${frame}`) return;
    this.#drawn = `${feed.viewer} ${frame}`;
    /** @param {number} index */
    const earlier = (index) => (index < frame ? feed.frames[index]?.view : undefined);
    this.#draw({ viewer: feed.viewer, view, frame, earlier });
  }

  #writeAddress() {
    // The address changes a moment before the page is told to leave.
    if (!this.#shown || !location.hash.startsWith(matchLink(this.#match.id))) return;
    const { playing, position } = this.#playback;
    const frame = playing && this.#match.status === "live" ? null : position;
    remember(matchLink(this.#match.id, { viewer: this.#shown.viewer, frame }));
  }
}
