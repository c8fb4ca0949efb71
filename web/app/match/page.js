// One page plays a match, watches it and replays it.

import { getGame, getMatch, getMoves, ignoreAbort } from "../api.js";
import { el, fill, fold, onKeys, setText } from "../dom.js";
import { Notes } from "../notes/notes.js";
import { absolute, matchLink, remember } from "../routes.js";
import { loadScript } from "../scripts.js";
import { myName } from "../session.js";
import { lineup, seatNames, sentence } from "../wording.js";
import { aboutMatch, matchPlace, standings, whenItOpens } from "./details.js";
import { graphs } from "./graphs.js";
import { blurAfterPointer, dropRepeatsAcrossTurns } from "./input.js";
import { showLogs } from "./logs.js";
import { moveList } from "./moves.js";
import { Timeline } from "./timeline.js";
import { Seat } from "./seat.js";
import { showSeries } from "./series.js";
import { CLOCK_RULE, statusCard } from "./status.js";
import { playbackBar } from "./playback-bar.js";
import { allViewpoints, viewpointChooser } from "./viewpoints.js";

/** @import { PageContext } from "../routes.js" */
/** @import { GameFacts, GameScript, Match, Move, Table, Viewer } from "../types.js" */
/** @import { Feed } from "./feed.js" */
/** @import { Phase } from "./status.js" */

// Browsers limit how often a page may rewrite its address.
const ADDRESS_INTERVAL_MS = 350;

/**
 * @param {PageContext} context
 * @param {string} id
 */
export async function showMatch(context, id) {
  const match = await getMatch(id, context.signal);
  const game = await getGame(match.game, context.signal);
  if (match.games) return showSeries(context, match, game);
  const script = await loadScript(game);
  context.signal.throwIfAborted();
  await new MatchPage(context, match, game, script).open(context.query);
}

/** Ties the timeline and the person's seat to the controls and the game's script. */
class MatchPage {
  #game;
  #script;
  #signal;
  #title;
  #timeline;
  #seat;
  #status;
  #playbackBar;
  #chooser;
  #graphs;
  #moveList;
  #notes;
  #draw;
  #element = el("div", { class: "match" });
  #notice = el("p", { class: "notice floating", role: "status" });
  #board = el("div", { class: "board-area", "aria-busy": true });
  #standings = el("div", { class: "slot" });
  #logs = el("div", { class: "slot" });
  #about = el("div", { class: "slot" });

  /** @type {Move[] | null} */
  #moves = null;
  /** The result is kept back until the frames that lead to it have been shown. */
  #over = false;
  #hint = "";
  #stale = true;
  /** @type {{ feed?: Feed, frame?: number, state?: string }} */
  #drawn = {};

  /**
   * @param {PageContext} context
   * @param {Match} match
   * @param {GameFacts} game
   * @param {GameScript} script
   */
  constructor({ root, signal }, match, game, script) {
    const changed = () => void (this.#stale = true);
    const names = seatNames(match);
    const own = match.status === "live" ? match.players.indexOf(myName() ?? "") : -1;
    this.#game = game;
    this.#script = script;
    this.#signal = signal;
    this.#title = `${lineup(match)} · ${game.title} · Fogline`;
    this.#timeline = new Timeline(match, script, signal, changed);
    this.#seat = own < 0 ? null : new Seat(match.id, own, signal, () => this.#seatChanged());

    const { playback } = this.#timeline;
    this.#status = statusCard(match, script, this.#seat, () => playback.step(Infinity), signal);
    this.#playbackBar = playbackBar(playback, () => !this.#playing, signal);
    this.#chooser = viewpointChooser(match, (viewer) => this.#switchTo(viewer));
    this.#graphs = graphs(script, match, (frame) => playback.step(frame - playback.position));
    this.#moveList = moveList(
      match,
      (frame) => playback.step(frame - playback.position),
      () => this.#switchTo("full"),
    );
    this.#notes = new Notes(script, match, this.#board, (to) => playback.step(to - playback.position));
    onKeys(signal, () => !this.#playing, { v: () => this.#nextViewpoint() });

    const side = el("div", { class: "slot side-area" });
    blurAfterPointer(this.#element, signal);
    if (this.#seat && !script.rapid) {
      dropRepeatsAcrossTurns([this.#board, side], () => this.#turn?.number, signal);
    }
    const rules = [...script.rules, CLOCK_RULE].map((rule) => el("li", {}, rule));
    const heading = el("h1", {}, game.title, " ", el("small", {}, lineup(match)));
    const wide = [this.#board, this.#playbackBar.element, this.#notes.graphSlot, this.#graphs.element];
    const narrow = [
      this.#status.element,
      this.#notes.panelSlot,
      this.#logs,
      side,
      this.#standings,
      this.#moveList.element,
      fold("How to play", el("ul", { class: "rules" }, rules), !match.result),
      this.#about,
    ];
    fill(
      this.#element,
      el("header", { class: "page-head" }, match.tournament ? el("div", {}, heading, matchPlace(match)) : heading, this.#chooser.element),
      this.#notice,
      el("div", { class: "wide" }, wide),
      el("div", { class: "narrow" }, narrow),
    );
    fill(root, this.#element);
    this.#describe();
    this.#draw = script.mount({
      root: this.#board,
      side,
      match,
      names,
      signal,
      ...this.#seatActions(),
    });
  }

  /** @param {URLSearchParams} query */
  async open(query) {
    const { match } = this.#timeline;
    const asked = allViewpoints(match).find((it) => String(it) === query.get("viewer"));
    const viewer = this.#openViewpoints.find((it) => it === asked) ?? this.#openViewpoints[0];
    const closed = asked !== undefined && asked !== viewer;
    if (closed) this.#hint = `That viewpoint opens ${whenItOpens(match)}.`;
    const linked = !closed && !this.#seat && /^\d+$/.test(query.get("frame") ?? "");
    if (match.result) this.#conclude();
    this.#animate();
    const fromStart = query.get("from") === "start" || match.result !== null;
    const frame = linked ? Number(query.get("frame")) : fromStart ? 0 : Infinity;
    await this.#timeline.open(viewer, frame, !linked);
    if (fromStart) this.#timeline.playback.following = false;
  }

  get #playing() {
    return this.#seat !== null && !this.#over;
  }

  get #openViewpoints() {
    const { match } = this.#timeline;
    if (this.#seat && !this.#over) return [this.#seat.number];
    return allViewpoints(match).filter((viewer) => match.viewers.includes(viewer));
  }

  /** The turn, if it is the one on screen. */
  get #turn() {
    const turn = this.#seat?.turn;
    return turn && this.#timeline.shown && turn.frame === this.#timeline.playback.position
      ? turn
      : null;
  }

  /** @returns {Phase} */
  get #phase() {
    if (this.#over) return "over";
    if (!this.#seat) return "watching";
    return this.#turn ? "turn" : this.#seat.turn ? "behind" : "waiting";
  }

  /** @returns {Pick<Table, "act" | "ask" | "askText" | "prompt" | "refuse">} */
  #seatActions() {
    const seat = this.#seat;
    return {
      act: async (action) => {
        if (!seat || !this.#turn) return false;
        this.#timeline.playback.release();
        return seat.act(action);
      },
      ask: async (question) => seat?.ask(question),
      askText: async (question) => seat?.ask(question, "text"),
      prompt: (text) => {
        if (!seat || seat.prompt === text) return;
        seat.prompt = text;
        this.#stale = true;
      },
      refuse: (text) => seat?.refuse(text),
    };
  }

  /** The controls close at once when a turn is answered, so that a second click finds them closed. */
  #seatChanged() {
    this.#stale = true;
    queueMicrotask(() => this.#render());
    document.title = this.#seat?.turn ? `Your turn · ${this.#title}` : this.#title;
  }

  #nextViewpoint() {
    const open = this.#openViewpoints;
    const index = open.findIndex((viewer) => viewer === this.#timeline.wanted?.viewer);
    this.#switchTo(open[(index + 1) % open.length]);
  }

  /** @param {Viewer} viewer */
  #switchTo(viewer) {
    this.#hint = "";
    this.#timeline.switchTo(viewer).catch(ignoreAbort);
  }

  #conclude() {
    this.#over = true;
    this.#hint = "";
    this.#describe();
    this.#notes.load(this.#signal);
    showLogs(this.#logs, this.#timeline.match, this.#signal);
    if (!this.#timeline.match.viewers.includes("full")) return; // it is sealed
    getMoves(this.#timeline.match.id, this.#signal).then((moves) => {
      this.#moves = moves;
      this.#stale = true;
    }, ignoreAbort);
  }

  #describe() {
    const { match } = this.#timeline;
    document.title = this.#title;
    fill(this.#standings, standings(match));
    const linkHere = () => absolute(this.#link(true));
    fill(this.#about, aboutMatch(match, this.#game, linkHere));
  }

  /** Draws at most once per screen refresh, however fast frames come. */
  #animate() {
    let before = performance.now();
    const tick = () => {
      const { shown, wanted, playback } = this.#timeline;
      const now = performance.now();
      if (shown && shown === wanted) playback.advance(now - before);
      before = now;
      this.#render();
    };
    const onRefresh = () => {
      if (this.#signal.aborted) return;
      requestAnimationFrame(onRefresh);
      tick();
    };
    requestAnimationFrame(onRefresh);
    const timer = setInterval(() => {
      // A hidden tab has no refreshes, but its clock runs, and its standing orders must too.
      if (document.hidden && this.#playing) tick();
      this.#writeAddress();
    }, ADDRESS_INTERVAL_MS);
    this.#signal.addEventListener("abort", () => clearInterval(timer));
  }

  #render() {
    if (!this.#stale || this.#signal.aborted) return;
    const { match, shown, wanted, playback, reconnecting } = this.#timeline;
    if (match.result && !this.#over) {
      if (this.#seat?.forfeit) playback.step(Infinity);
      if (!playback.following) this.#conclude();
    }
    this.#stale = false;
    if (shown) this.#drawScene(shown);

    const view = shown?.frames[playback.position]?.view;
    const trouble = reconnecting ? "Reconnecting…" : wanted?.refusal?.message;
    setText(this.#notice, sentence(trouble ?? this.#hint));
    this.#board.ariaBusy = String(shown !== wanted || reconnecting);
    this.#chooser.element.hidden = this.#playing;
    if (wanted) this.#chooser.update(this.#openViewpoints, wanted.viewer);
    const lookingBack = !playback.playing;
    const present = lookingBack ? shown?.frames.at(-1)?.view : view;
    const toAct = present ? (this.#script.toAct?.(present) ?? []) : [];
    this.#status.update(match, { phase: this.#phase, toAct, lookingBack });
    this.#playbackBar.update({
      caption: view ? (this.#script.caption?.(view) ?? `Frame ${playback.position}`) : "Loading…",
      live: !match.result,
      loading: !playback.complete && (shown?.fetching ?? true),
    });
    if (shown && !this.#playing) this.#graphs.update(shown.frames, this.#moves, playback.position);
    if (shown && this.#moves) this.#moveList.update(this.#moves, shown, playback.position);
    if (shown) this.#notes.show(shown, playback.position);
    this.#element.dataset.phase = this.#phase;
  }

  /** @param {Feed} feed */
  #drawScene(feed) {
    const { playback, match } = this.#timeline;
    const frame = playback.position;
    const [turn, playing] = [this.#turn, this.#playing];
    const result = playback.finished ? match.result : null;
    const before = this.#drawn;
    const sent = playing && this.#seat?.sent?.frame === frame ? this.#seat.sent : null;
    const fullOpens = this.#openViewpoints.includes("full") ? null : whenItOpens(match);
    const { view, deduced } = feed.frames[frame];
    const state = `${turn?.number} ${playing} ${result !== null} ${sent !== null} ${fullOpens} ${deduced === undefined}`;
    if (before.feed === feed && before.frame === frame && before.state === state) return;
    this.#drawn = { feed, frame, state };
    Object.assign(this.#element.dataset, { viewer: feed.viewer, frame });
    this.#draw({
      viewer: feed.viewer,
      view,
      deduced,
      frame,
      earlier: (index) => (index < frame ? feed.frames[index]?.view : undefined),
      turn,
      sent: sent?.action,
      playing,
      fullOpens,
      advanced: before.feed === feed && before.frame === frame - 1,
      speed: playback.pace,
      result,
    });
  }

  /** @param {boolean} withFrame */
  #link(withFrame) {
    const { match, shown, playback } = this.#timeline;
    const frame = withFrame ? playback.position : null;
    return matchLink(match.id, { viewer: shown?.viewer, frame });
  }

  #writeAddress() {
    const { match, shown, playback } = this.#timeline;
    // The address changes a moment before the page is told to leave.
    if (!shown || this.#playing || !location.hash.startsWith(matchLink(match.id))) return;
    remember(this.#link(!playback.following));
  }
}
