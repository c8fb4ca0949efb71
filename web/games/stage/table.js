import { el, fill, onKeys, setText } from "../../app/dom.js";
import { ActionIds } from "../shared/ids.js";
import { showCard } from "./cards.js";
import { Choice, SLOTS } from "./choice.js";
import { annotate, farCards, handCards, markHand } from "./hand.js";
import { hasShow, showPanel } from "./show.js";
import { plate, zones } from "./side.js";
import { headline } from "./log.js";

/** @import { Scene, Table } from "../../app/types.js" */
/** @import { Half } from "./side.js" */
/** @import { MatchInfo, GameEvent, Ids, View } from "./types.js" */

/** Lays out the two halves, the hand and the performance, and ties them to the person's turn. */
export class Board {
  #table;
  #info;
  /** @type {ActionIds<Ids>} */
  #ids;
  /** @type {Scene<View>} */
  #scene = /** @type {any} */ (null);
  /** @type {Choice | null} Outlives a refusal, which closes the turn and opens it again. */
  #latestChoice = null;
  /** @type {ReturnType<typeof showPanel> | null} */
  #show = null;

  #plates = [el("div"), el("div")];
  #zones = [el("div", { class: "far" }), el("div", { class: "near" })];
  #hand = el("div", { class: "hand", role: "group", "aria-label": "Hand" });
  #farHand = el("div", { class: "far-hand", role: "group", "aria-label": "Opposing hand" });
  #round = el("b", { class: "round" });
  #headline = el("p", { "aria-live": "polite" });
  #read = el("button", { class: "button", onclick: () => this.#readPicked() }, "Read");
  #review = el("button", { class: "button", onclick: () => this.#reviewShow() }, "Last show");
  #pass = el("button", { class: "button pass", onclick: () => this.#choice?.pass() }, "Pass");
  #floor = el(
    "div",
    { class: "floor" },
    this.#zones[0],
    el("div", { class: "apron" }, this.#round, this.#headline, this.#read, this.#review, this.#pass),
    this.#zones[1],
  );
  #middle = el("div", { class: "middle" }, this.#floor);
  element = el(
    "div",
    { class: "stage table" },
    this.#farHand,
    this.#plates[0],
    this.#middle,
    this.#plates[1],
    this.#hand,
  );

  /**
   * @param {Table} table
   * @param {MatchInfo} info
   */
  constructor(table, info) {
    this.#table = table;
    this.#info = info;
    this.#ids = new ActionIds(table.ask, () => this.#drawChoice(this.#halves([])));
    /** @param {(choice: Choice) => void} command */
    const unlessShowing = (command) => () =>
      this.#show ? this.#show.proceed() : this.#choice && command(this.#choice);
    const slots = SLOTS.map((_, slot) => [slot + 1, unlessShowing((it) => it.useSlot(slot))]);
    onKeys(table.signal, () => this.#scene?.playing, {
      ...Object.fromEntries(slots),
      arrowleft: () => this.#pickNext(-1),
      arrowright: () => this.#pickNext(1),
      escape: unlessShowing((choice) => choice.pick(null)),
      s: unlessShowing((choice) => choice.set()),
      p: unlessShowing((choice) => choice.pass()),
      r: () => this.#readPicked(),
    });
  }

  /** @param {Scene<View>} scene */
  draw(scene) {
    const { view, turn, frame, viewer, advanced } = scene;
    const moved = frame !== this.#scene?.frame || viewer !== this.#scene.viewer;
    this.#scene = scene;
    if (turn) this.#ids.load(turn.number);
    if (turn && turn.number !== this.#latestChoice?.number) this.#beginTurn(turn);
    if (moved) this.#setShow(hasShow(view) ? view : null, advanced ? scene.speed : null);

    const halves = this.#halves(advanced ? view.events : []);
    halves.forEach((half, n) => fill(this.#plates[n], plate(half)));
    fill(this.#hand, handCards(halves[1]));
    fill(this.#farHand, farCards(halves[0]));
    this.#farHand.hidden = viewer !== "full";
    setText(this.#round, view.to_act === null ? "The end" : `Round ${view.round}`);
    setText(this.#headline, headline(this.#info, view));
    this.#pass.hidden = !scene.playing;
    this.#pass.ariaDisabled = String(!turn);
    this.#pass.classList.toggle("primary", !!this.#choice?.onlyPass);
    this.#drawChoice(halves);
  }

  get #choice() {
    return this.#scene.turn && this.#latestChoice;
  }

  /** The seat at the foot of the table. */
  get #near() {
    return typeof this.#scene.viewer === "number" ? this.#scene.viewer : 0;
  }

  /**
   * @param {GameEvent[]} fresh
   * @returns {Half[]}
   */
  #halves(fresh) {
    const shared = { info: this.#info, view: this.#scene.view, fresh };
    return [
      { ...shared, seat: 1 - this.#near, choice: null },
      { ...shared, seat: this.#near, choice: this.#choice },
    ];
  }

  /** @param {import("../../app/types.js").Turn} turn */
  #beginTurn(turn) {
    const side = this.#scene.view.seats[this.#near];
    this.#latestChoice = new Choice(turn, side, this.#info, this.#table, this.#ids, {
      onPick: () => {
        this.#setShow(null);
        this.#drawChoice(this.#halves([]));
      },
      onAdvice: () => this.#choice && annotate(this.element, this.#choice),
    });
  }

  /** @param {Half[]} halves */
  #drawChoice(halves) {
    const choice = this.#choice;
    halves.forEach((half, n) => fill(this.#zones[n], zones(half)));
    this.#read.hidden = !choice?.card;
    this.#review.hidden = !this.#read.hidden || !this.#lastShow();
    if (!choice) return;
    markHand(this.#hand, choice);
    annotate(this.element, choice);
    this.#table.prompt(choice.prompt);
  }

  /** @param {1 | -1} step */
  #pickNext(step) {
    this.#choice?.pickNext(step);
    /** @type {HTMLElement | null} */ (this.#hand.querySelector(".chosen"))?.focus();
  }

  #readPicked() {
    if (this.#choice?.card) showCard(this.#choice.card);
  }

  /** The view in which this round began, if anyone had performed. */
  #lastShow() {
    const { view, frame, earlier } = this.#scene;
    let opening = view;
    for (let at = frame - 1; earlier(at)?.round === view.round; at--) opening = earlier(at) ?? view;
    return hasShow(opening) ? opening : null;
  }

  #reviewShow() {
    this.#setShow(this.#lastShow());
    this.#show?.button.focus();
  }

  /**
   * @param {View | null} view
   * @param {number | null} speed
   */
  #setShow(view, speed = null) {
    const hadFocus = this.#middle.contains(document.activeElement) && !!(view || this.#show);
    this.#show?.element.remove();
    this.#show = view && showPanel(this.#info, view, speed, () => this.#setShow(null));
    this.#floor.inert = this.#show !== null;
    if (this.#show) this.#middle.append(this.#show.element);
    // Not back to Pass, where one more press of the key would cost a whole turn.
    const successor = this.#show?.button ?? this.#review;
    if (hadFocus && this.#scene.playing) successor.focus({ preventScroll: true });
  }
}
