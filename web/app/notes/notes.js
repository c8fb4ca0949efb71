// The notes of the reader's own bots, in a match that is over: the panel, the board and the graphs.

import { ignoreAbort, inArchive, matchPath } from "../api.js";
import { read } from "../contests/tournament/organizer.js";
import { el, fill } from "../dom.js";
import { graph, lines } from "../match/graphs.js";
import { seatNames } from "../wording.js";
import { draw } from "./drawing.js";
import { figure, notesPanel } from "./panel.js";

/** @import { Feed } from "../match/feed.js" */
/** @import { GameScript, Match } from "../types.js" */
/** @import { Choices } from "./panel.js" */
/** @import { Grid, Heat, SeatNotes, TurnNotes } from "./types.js" */

const MAX_GRAPHS = 32;
// The last turn's notes follow the end, and another node of a cluster stores them a little later.
const SETTLING_MS = 4000;

export class Notes {
  panelSlot = el("div", { class: "slot" });
  graphSlot = el("div", { class: "bot-plots", hidden: true });

  #script;
  #match;
  #names;
  #board;
  #seek;
  /** @type {SeatNotes[]} */
  #seats = [];
  /** @type {Choices} */
  #choices = { seat: 0, onBoard: true, heat: undefined };
  /** @type {ReturnType<typeof notesPanel> | undefined} */
  #panel;
  /** @type {Map<string, ReturnType<typeof graph>>} */
  #graphs = new Map();
  /** @type {{ feed: Feed, position: number } | undefined} */
  #moment;
  /** @type {{ inputs: unknown[], frames: Map<TurnNotes, number> }} */
  #placed = { inputs: [], frames: new Map() };
  /** @type {{ grid?: Grid, heat?: Heat, erase?: () => void }} */
  #drawn = {};

  /**
   * @param {GameScript} script
   * @param {Match} match
   * @param {HTMLElement} board
   * @param {(frame: number) => void} seek
   */
  constructor(script, match, board, seek) {
    this.#script = script;
    this.#match = match;
    this.#names = seatNames(match);
    this.#board = board;
    this.#seek = seek;
    board.addEventListener("pointermove", (event) => this.#point(event));
  }

  /** @param {AbortSignal} signal */
  load(signal) {
    if (inArchive()) return;
    const { id, result } = this.#match;
    const fetchAll = async () => this.#take((await read(`${matchPath(id)}/notes`, signal)).seats);
    const hasJustEnded = !result; // the page was opened while it was live
    fetchAll().catch(ignoreAbort);
    if (hasJustEnded) setTimeout(() => signal.aborted || fetchAll().catch(ignoreAbort), SETTLING_MS);
  }

  /**
   * Call it after the game's script has drawn, since that may have replaced what was marked.
   * @param {Feed} feed
   * @param {number} position
   */
  show(feed, position) {
    if (feed !== this.#moment?.feed) this.#follow(feed);
    this.#moment = { feed, position };
    this.#render();
  }

  /** @param {SeatNotes[]} seats */
  #take(seats) {
    if (seats.length === 0) return;
    this.#seats = seats;
    this.#choices = { seat: seats[0].seat, onBoard: true, heat: undefined };
    if (this.#moment) this.#follow(this.#moment.feed);
    this.#panel = notesPanel(seats, this.#names, {
      choose: (choice) => (Object.assign(this.#choices, choice), this.#render()),
      jump: (by) => this.#jump(by),
    });
    const plotted = seats.flatMap(({ turns }) => turns.flatMap(({ plots }) => Object.keys(plots ?? {})));
    const headings = [...new Set(plotted)].slice(0, MAX_GRAPHS);
    this.#graphs = new Map(
      headings.map((name) => [name, graph(name, this.#names, figure, lines, this.#seek, true)]),
    );
    fill(this.panelSlot, this.#panel.element);
    fill(this.graphSlot, [...this.#graphs.values()].map(({ element }) => element));
    this.graphSlot.hidden = headings.length === 0;
    this.#render();
  }

  /** @param {Feed} feed A seat's viewpoint shows that seat's notes. */
  #follow({ viewer }) {
    this.#choices.seat = this.#seats.find(({ seat }) => seat === viewer)?.seat ?? this.#choices.seat;
  }

  /** The chosen seat's noted turns, each with its frame in the feed on screen. */
  get #turns() {
    const own = this.#seats.find(({ seat }) => seat === this.#choices.seat)?.turns ?? [];
    return own.flatMap((notes) => {
      const frame = this.#placed.frames.get(notes);
      return frame === undefined ? [] : [{ notes, frame }];
    });
  }

  /** @param {-1 | 1} by */
  #jump(by) {
    const position = this.#moment?.position ?? 0;
    const beyond = this.#turns.filter(({ frame }) => by * (frame - position) > 0);
    const nearest = beyond.at(by > 0 ? 0 : -1);
    if (nearest) this.#seek(nearest.frame);
  }

  #render() {
    if (!this.#panel || !this.#moment) return;
    const { feed, position } = this.#moment;
    this.#place(feed);
    const { seat, onBoard, heat: wanted } = this.#choices;
    const turns = this.#turns;
    const latest = turns.findLast(({ frame }) => frame <= position);
    const now = latest?.frame === position ? latest.notes : undefined;
    const heat = now?.heat?.find(({ name }) => wanted === undefined || name === wanted);
    const view = feed.frames[position]?.view;

    this.#drawn.erase?.();
    const places = (now && view ? this.#script.places?.(this.#board, view, seat, this.#match) : null) ?? {};
    const { missed, erase } = draw(places, onBoard ? (now?.marks ?? []) : [], heat);
    this.#drawn = { grid: places.grid, heat, erase };
    this.#panel.show({
      seat,
      notes: latest?.notes,
      isNow: now !== undefined,
      heat,
      missed,
      hasEarlier: turns.some(({ frame }) => frame < position),
      hasLater: turns.some(({ frame }) => frame > position),
    });
    this.#panel.point(undefined, undefined);
    for (const each of this.#graphs.values()) each.point(position);
  }

  /**
   * Finds each turn's frame: its own for its seat's viewpoint, and by its step for any other.
   * @param {Feed} feed
   */
  #place({ viewer, frames }) {
    const inputs = [this.#seats, frames, frames.length, frames.at(-1)?.step];
    if (inputs.every((input, index) => input === this.#placed.inputs[index])) return;
    this.#placed = { inputs, frames: new Map() };
    const lastStep = frames.at(-1)?.step ?? -1;
    for (const { seat, turns } of this.#seats) {
      let frame = 0;
      for (const notes of turns) {
        const { step } = notes;
        if (seat === viewer) frame = notes.frame;
        else if (step === null || step > lastStep) break;
        else while ((frames[frame + 1]?.step ?? Infinity) <= step) frame++;
        if (frame < frames.length) this.#placed.frames.set(notes, frame);
      }
    }
    for (const [name, { plot }] of this.#graphs) plot(this.#samples(name, frames.length));
  }

  /**
   * @param {string} name
   * @param {number} length
   */
  #samples(name, length) {
    /** @type {((number | null)[] | null)[]} */
    const samples = Array(length).fill(null);
    for (const { seat, turns } of this.#seats) {
      for (const notes of turns) {
        const frame = this.#placed.frames.get(notes);
        if (frame === undefined || !notes.plots || !Object.hasOwn(notes.plots, name)) continue;
        (samples[frame] ??= this.#names.map(() => null))[seat] = notes.plots[name];
      }
    }
    return samples;
  }

  /** @param {PointerEvent} event */
  #point({ clientX, clientY }) {
    const { grid, heat } = this.#drawn;
    const toScreen = heat && grid?.over instanceof SVGGraphicsElement && grid.over.getScreenCTM();
    if (!grid || !toScreen) return;
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toScreen.inverse());
    this.#panel?.point(heat, grid.cellAt(x, y));
  }
}
