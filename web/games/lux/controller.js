// Playing Lux: which units are chosen, their orders, and when the next step is sent.

import { Refusal } from "../../app/api.js";
import { el, fold, keyList, onKeys, seatClass } from "../../app/dom.js";
import { counted } from "../../app/wording.js";
import { byTouch } from "./board.js";
import { DEFAULT_PACE, fleetControls } from "./controls.js";
import { Fleet } from "./orders.js";
import { MOVES } from "./paths.js";
import { followPointer } from "./pointer.js";
import { LegalSaps } from "./saps.js";
import { SavedOrders } from "./saved-orders.js";
import { SIZE, cellOf, onMap, progressOf } from "./world.js";

/** @import { Scene, Table } from "../../app/types.js" */
/** @import { Board } from "./board.js" */
/** @import { Aim } from "./controls.js" */
/** @import { Memory } from "./memory.js" */
/** @import { Order, Plan, StandingOrders } from "./orders.js" */
/** @import { Position, View, World } from "./world.js" */

/** @type {[string, ...string[]][]} */
const KEYS = [
  ["Run or pause", "Space"],
  ["One step", "N"],
  ["Select; add with Shift", "Click", "Drag"],
  ["Select all, or none", "A", "Esc"],
  ["Previous or next unit", "Q", "W"],
  ["Go there; on an enemy, sap", "Click"],
  ["Go there, whatever is there", "Right click"],
  ["Shift the goal", "←", "↑", "→", "↓"],
  ["Explore, collect, sap, hold", "E", "C", "S", "H"],
  ["Where new units go", "R"],
  ["Zoom", "+", "−"],
];

const NO_ORDERS = "This browser had no orders for your units, so they all explore.";

export class Controller {
  help = fold("Controls", keyList(KEYS));

  #table;
  #team;
  #board;
  #controls;
  #welcome;
  #disposed = new AbortController();
  #saved;
  #standing;
  /** @type {Fleet | null} As of the newest step. */
  #fleet = null;
  /** @type {Plan[]} */
  #plans = [];
  /** @type {Scene<View> | null} */
  #scene = null;
  /** @type {Position[]} */
  #enemies = [];
  #newest = { frame: -1, relics: 0 };
  /** @type {Set<number>} */
  #chosen = new Set();
  /** @type {Aim} */
  #aim = null;
  /** @type {[Position, Position] | null} */
  #box = null;
  /** @type {LegalSaps | null} */
  #saps = null;
  /** The last turn in which the engine was asked for them, and did not refuse. */
  #askedInTurn = -1;
  /** A step is to be sent once they are known. */
  #stepPending = false;
  #notice = "";
  #running = false;
  #stepMs = 1000 / DEFAULT_PACE;
  #sentAt = 0;
  #timer = 0;

  /**
   * @param {Table} table
   * @param {number} team
   * @param {Board} board
   */
  constructor(table, team, board) {
    this.#table = table;
    this.#team = team;
    this.#board = board;
    const signal = AbortSignal.any([table.signal, this.#disposed.signal]);
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
    this.#saved = new SavedOrders(table.match.id, team, () => this.#showOrders(), signal);
    this.#standing = this.#saved.standing;

    this.#controls = fleetControls({
      run: () => this.#toggleRunning(),
      step: () => this.#stepOnce(),
      pace: (stepsPerSecond) => (this.#stepMs = 1000 / stepsPerSecond),
      choose: (id, adding) => this.#chooseUnit(id, adding),
      chooseAll: () => this.#choose(this.#ids, false),
      chooseNone: () => this.#choose([], false),
      order: (kind) => this.#order({ kind }),
      aim: (aim) => this.#takeAim(aim),
      orderNewUnits: (kind) => this.#changeOrders({ forNewUnits: { kind } }),
      fireAtWill: (fireAtWill) => this.#changeOrders({ fireAtWill }),
    });
    this.element = this.#controls.element;
    this.element.classList.add(seatClass(team));

    // Before the first step there is nothing but fog to look at.
    const launch = () => this.#toggleRunning();
    this.#welcome = el(
      "div",
      { class: "card welcome", hidden: true },
      el("p", {}, `Your fleet sets out from the ${team ? "bottom right" : "top left"} corner.`),
      el("button", { class: "button primary large", onclick: launch }, "Launch"),
    );
    board.pane.element.append(this.#welcome);

    followPointer(board, signal, {
      click: (tile, how) => this.#click(tile, how),
      box: (inside, adding) => this.#choose(this.#idsWhere(inside), adding),
      drag: (box) => {
        this.#box = box;
        this.#draw();
      },
    });
    onKeys(signal, () => true, {
      " ": () => this.#toggleRunning(),
      n: () => this.#stepOnce(),
      a: () => this.#choose(this.#ids, false),
      escape: () => (this.#aim ? this.#takeAim(null) : this.#choose([], false)),
      q: () => this.#cycle(-1),
      w: () => this.#cycle(1),
      e: () => this.#order({ kind: "explore" }),
      c: () => this.#order({ kind: "collect" }),
      h: () => this.#order({ kind: "hold" }),
      s: () => this.#takeAim("sap"),
      r: () => this.#takeAim("rally"),
      arrowup: () => this.#nudge(MOVES[0]),
      arrowright: () => this.#nudge(MOVES[1]),
      arrowdown: () => this.#nudge(MOVES[2]),
      arrowleft: () => this.#nudge(MOVES[3]),
      ...board.pane.keys,
    });
  }

  /**
   * @param {Scene<View>} scene
   * @param {World} world
   * @param {Memory} memory
   */
  update(scene, world, memory) {
    if (!this.#scene) {
      const corner = this.#team * (SIZE - 1);
      const own = world.units.find(({ team }) => team === this.#team);
      this.#board.closeIn(own ?? { x: corner, y: corner });
      if (own && !this.#saved.found) this.#notice = NO_ORDERS;
    }
    const marksCame = scene.deduced && this.#scene?.deduced === undefined;
    this.#scene = scene;
    if (scene.frame > this.#newest.frame) this.#readStep(scene, world, memory);
    else if (marksCame && scene.frame === this.#newest.frame) this.#replan();
    if (!this.#saps && scene.turn) this.#askForSaps(scene.turn.number);
    this.#draw();
    this.#schedule();
  }

  dispose() {
    this.#disposed.abort();
    this.element.remove();
    this.help.remove();
    this.#welcome.remove();
    this.#board.mark(null);
    this.#board.surface.classList.remove("boxing");
    this.#saved.discard();
  }

  get #ids() {
    return this.#idsWhere(() => true);
  }

  /** @param {(tile: Position) => boolean} test */
  #idsWhere(test) {
    return (this.#fleet?.units ?? []).filter(test).map(({ id }) => id);
  }

  /**
   * @param {Scene<View>} scene
   * @param {World} world
   * @param {Memory} memory
   */
  #readStep({ view, frame, earlier }, world, memory) {
    const { match, over } = progressOf(view);
    const found = this.#newest.frame >= 0 && memory.relics.length > this.#newest.relics;
    this.#newest = { frame, relics: memory.relics.length };
    this.#fleet = new Fleet(this.#team, this.#table.match.config, this.#standing, world, memory);
    this.#enemies = world.units.filter(({ team }) => team !== this.#team);
    const survivors = this.#fleet.units.filter(({ from }) => from).map(({ id }) => id);
    this.#chosen = new Set(survivors.filter((id) => this.#chosen.has(id)));
    if (this.#aim === "sap" && this.#chosen.size === 0) this.#aim = null;
    if (found) this.#notice = "A relic! Tell some units to Collect.";
    const won = view.team_wins[this.#team] > (earlier(frame - 1)?.team_wins[this.#team] ?? 0);
    if (over) this.#notice = `Match ${match} is over: you ${won ? "won" : "lost"}. Run starts the next.`;
    if (found || over) this.#running = false;
    this.#replan();
  }

  /** @param {number} turn A question dies with its turn, so the next asks again. */
  async #askForSaps(turn) {
    if (turn === this.#askedInTurn) return;
    this.#askedInTurn = turn;
    try {
      this.#saps = new LegalSaps(await this.#table.ask("saps"));
    } catch (error) {
      if (this.#table.signal.aborted) return;
      if (!(error instanceof Refusal)) throw error;
      this.#askedInTurn = -1;
      this.#running = this.#stepPending = false;
      this.#table.refuse(error.message);
      return;
    }
    this.#replan();
    this.#draw();
    if (this.#stepPending) this.#send();
  }

  #replan() {
    this.#plans = this.#fleet?.plan(this.#saps) ?? [];
    this.#saved.save();
  }

  #toggleRunning() {
    this.#running = !this.#running;
    this.#stepPending = false;
    this.#notice = "";
    this.#draw();
    this.#schedule();
  }

  #stepOnce() {
    this.#running = false;
    this.#notice = "";
    this.#schedule();
    this.#draw();
    this.#send();
  }

  #schedule() {
    clearTimeout(this.#timer);
    // Units that collect go by the marks, which come a moment after the view.
    if (!this.#running || !this.#scene?.turn || this.#scene.deduced === undefined) return;
    this.#timer = setTimeout(() => this.#send(), this.#sentAt + this.#stepMs - performance.now());
  }

  /** @returns {Promise<void>} */
  async #send() {
    if (!this.#fleet || !this.#scene?.turn) return;
    this.#stepPending = !this.#saps;
    // Asking again covers a first question that was refused.
    if (this.#stepPending) return this.#askForSaps(this.#scene.turn.number);
    clearTimeout(this.#timer);
    this.#sentAt = performance.now();
    const accepted = await this.#table.act(this.#fleet.action(this.#plans));
    if (!accepted && this.#running) this.#toggleRunning();
  }

  /**
   * With `adding`, units that are all chosen already are deselected.
   * @param {number[]} ids
   * @param {boolean} adding
   */
  #choose(ids, adding) {
    const dropping = adding && ids.every((id) => this.#chosen.has(id));
    const kept = adding ? [...this.#chosen].filter((id) => !ids.includes(id)) : [];
    this.#chosen = new Set(dropping ? kept : [...kept, ...ids]);
    this.#aim = null;
    this.#draw();
  }

  /**
   * @param {number} id
   * @param {boolean} adding
   */
  #chooseUnit(id, adding) {
    this.#choose([id], adding);
    const unit = this.#fleet?.units.find((it) => it.id === id);
    if (unit && this.#chosen.has(id)) this.#board.reveal(unit);
  }

  /** @param {1 | -1} direction */
  #cycle(direction) {
    const ids = direction > 0 ? this.#ids : this.#ids.reverse();
    const at = ids.findLastIndex((id) => this.#chosen.has(id));
    if (ids.length > 0) this.#chooseUnit(ids[(at + 1) % ids.length], false);
  }

  /** @param {Aim} aim */
  #takeAim(aim) {
    if (aim === "sap" && this.#chosen.size === 0) return;
    this.#aim = aim === this.#aim ? null : aim;
    this.#draw();
  }

  /**
   * @param {Position} to
   * @param {{ adding: boolean, secondary: boolean }} how
   */
  #click(to, { adding, secondary }) {
    /** @param {Position} tile */
    const here = (tile) => cellOf(tile) === cellOf(to);
    const own = this.#idsWhere(here);
    if (secondary) this.#order({ kind: "go", to });
    else if (this.#aim === "box") this.#choose(own, adding);
    else if (this.#aim === "rally") this.#changeOrders({ forNewUnits: { kind: "go", to } });
    else if (this.#aim === "sap") this.#order({ kind: "sap", to });
    else if (own.length > 0) this.#choose(own, adding);
    else this.#order({ kind: this.#enemies.some(here) ? "sap" : "go", to });
  }

  /** @param {Position} move */
  #nudge(move) {
    for (const { unit, order } of this.#plans.filter(({ unit }) => this.#chosen.has(unit.id))) {
      const from = order.kind === "go" ? order.to : unit;
      const to = { x: from.x + move.x, y: from.y + move.y };
      if (onMap(to)) this.#standing.orders[unit.id] = { kind: "go", to };
    }
    this.#changeOrders({});
  }

  /** @param {Order} order */
  #order(order) {
    this.#fleet?.order(this.#chosen, order);
    this.#changeOrders({});
  }

  /** @param {Partial<StandingOrders>} change */
  #changeOrders(change) {
    this.#saved.change(change);
    this.#aim = null;
    if (this.#notice === NO_ORDERS) this.#notice = "";
    this.#showOrders();
  }

  #showOrders() {
    this.#replan();
    this.#draw();
  }

  #promptText() {
    const click = byTouch() ? "Tap" : "Click";
    if (this.#aim === "box") return "Drag a box around units.";
    if (this.#aim === "sap") return `${click} the tile to sap.`;
    if (this.#aim === "rally") return `${click} where new units should go.`;
    if (this.#notice) return this.#notice;
    if (this.#chosen.size > 0) return `${click} where ${counted(this.#chosen.size, "unit")} should go.`;
    if (!this.#running && this.#ids.length === 0) return "Press Run. New units explore by themselves.";
    return byTouch() ? "Tap a unit, or Box to pick several." : "Click a unit, or drag a box.";
  }

  #draw() {
    const [plans, chosen, standing, aim] = [this.#plans, this.#chosen, this.#standing, this.#aim];
    this.#controls.update({ plans, chosen, standing, aim, running: this.#running });
    this.#table.prompt(this.#promptText());
    this.#board.surface.classList.toggle("boxing", aim === "box");
    this.#welcome.hidden = this.#running || this.#newest.frame > 0;
    if (this.#scene?.frame !== this.#newest.frame) return this.#board.mark(null);

    const selected = plans.filter(({ unit }) => chosen.has(unit.id));
    /** @param {Position} tile */
    const covered = (tile) => selected.some(({ unit }) => this.#saps?.reaches(unit, tile));
    const axis = [...Array(SIZE).keys()];
    // The routes that units chose for themselves would only clutter the board.
    const shown = plans.filter(
      ({ unit, order }) => chosen.has(unit.id) || ["go", "sap"].includes(order.kind),
    );
    this.#board.mark({
      team: this.#team,
      chosen,
      routes: shown
        .filter(({ route }) => route.length > 1)
        .map(({ unit, route }) => ({ tiles: route, bold: chosen.has(unit.id) })),
      saps: plans.flatMap(({ unit, sap }) => (sap ? [{ from: unit, to: sap }] : [])),
      targets: plans.flatMap(({ order, sap }) => (order.kind === "sap" ? [order.to] : (sap ?? []))),
      inRange: aim === "sap" ? axis.map((x) => axis.map((y) => covered({ x, y }))) : null,
      rally: standing.forNewUnits.kind === "go" ? standing.forNewUnits.to : null,
      box: this.#box,
    });
  }
}
