// Which unit is selected, and what the engine says that it can do.

import { Refusal } from "../../app/api.js";
import { same } from "./hexes.js";
import { onMap, unitAt, unitCalled } from "./world.js";

/** @import { Scene, Table } from "../../app/types.js" */
/** @import { Hex } from "./hexes.js" */
/** @import { Choice, Unit, View } from "./world.js" */

const NO_RELEASE = "A passenger must be ready, and have a free hex beside it that it can enter.";

export class Orders {
  /** @type {Choice[]} The selected unit's legal actions, once the engine has answered. */
  choices = [];
  /** Whether that answer is still to come. */
  asking = false;
  /** @type {number | null} The position of the passenger that is to be released. */
  releasing = null;

  #table;
  #onChange;
  /** @type {Scene<View> | undefined} */
  #scene;
  /** @type {string | undefined} */
  #selectedId;
  #questions = 0;

  /**
   * @param {Table} table
   * @param {() => void} onChange
   */
  constructor(table, onChange) {
    this.#table = table;
    this.#onChange = onChange;
  }

  get selected() {
    return unitCalled(this.#scene?.view, this.#selectedId);
  }

  /** The units that may be given an order now. */
  get ready() {
    if (!this.#scene?.turn) return [];
    const { view } = this.#scene;
    return onMap(view).filter((unit) => unit.team_id === view.team_id && !unit.commenced_action);
  }

  /** @returns {Unit | undefined} */
  get nextReady() {
    const { ready, selected } = this;
    return ready[(ready.findIndex((unit) => unit === selected) + 1) % ready.length];
  }

  /** @param {Unit} unit */
  canFire = (unit) => {
    const [, first, end] = this.#scene?.view.action_blocks?.[unit.agent_id] ?? [];
    return this.#scene?.turn?.legal?.some((id) => first <= id && id < end) ?? false;
  };

  /** What a click on a hex does. Boarding is not here, so that a click on a carrier selects it. */
  get onHexes() {
    return this.choices
      .filter((choice) => choice.action_type !== "SWITCH_WEAPON")
      .filter((choice) =>
        choice.action_type === "RELEASE"
          ? choice.target_id === this.releasing
          : this.releasing === null && !boards(choice),
      );
  }

  /** One way onto each carrier in reach. From beside it, the way that takes no fuel. */
  get boardings() {
    const ways = this.choices.filter(boards);
    return ways.filter((way) => way === ways.findLast((other) => same(other.des, way.des)));
  }

  /** @param {number} position */
  canRelease(position) {
    return this.choices.some((it) => it.action_type === "RELEASE" && it.target_id === position);
  }

  /** @param {Hex | null} hex */
  choiceAt(hex) {
    return this.onHexes.find((choice) => same(choice.des, hex));
  }

  /**
   * Goes round the selected unit's targets or, if it has none, the other hexes that are marked.
   * @param {Hex | null} hex
   */
  hexAfter(hex) {
    const targets = this.onHexes.filter((choice) => choice.action_type === "ATTACK");
    const round = targets.length > 0 ? targets : this.onHexes;
    return round.at((round.findIndex(({ des }) => same(des, hex)) + 1) % round.length)?.des;
  }

  /** @param {Scene<View>} scene */
  follow(scene) {
    this.#scene = scene;
    this.select(this.selected);
  }

  /** @param {Unit | undefined} unit */
  async select(unit) {
    const question = ++this.#questions;
    this.#selectedId = unit?.agent_id;
    [this.choices, this.releasing] = [[], null];
    this.asking = unit !== undefined && this.ready.includes(unit);
    this.#onChange();
    if (!this.asking) return;
    const choices = await this.#table.ask({ agent_id: this.#selectedId }).catch((error) => {
      if (this.#table.signal.aborted) return [];
      if (!(error instanceof Refusal)) throw error;
      this.#table.refuse(error.message);
      return [];
    });
    if (question !== this.#questions) return;
    [this.choices, this.asking] = [choices, false];
    this.#onChange();
  }

  /** @param {Hex} hex */
  pick(hex) {
    const choice = this.choiceAt(hex);
    const unit = this.#scene && unitAt(this.#scene.view, hex);
    if (choice) this.give(choice);
    else if (unit || !this.asking) this.select(unit === this.selected ? undefined : unit);
  }

  /** @param {number | null} position */
  release(position) {
    if (position === null || this.canRelease(position)) this.releasing = position;
    else this.#table.refuse(NO_RELEASE);
    this.#onChange();
  }

  cancel() {
    if (this.releasing === null) this.select(undefined);
    else this.release(null);
  }

  /** @param {Choice} choice */
  give({ id, action_type }) {
    // Only a release leaves the unit with more to do.
    if (action_type !== "RELEASE") this.#selectedId = undefined;
    this.#table.act(id);
  }

  endTurn() {
    if (!this.#scene?.turn) return;
    this.#selectedId = undefined;
    this.#table.act({ action_type: "END_OF_TURN" });
  }
}

/** @param {Choice} choice */
export const boards = (choice) =>
  choice.action_type === "INTERACT" || (choice.action_type === "MOVE" && choice.boards);
