// The buttons under the map, and the words that say what a click would do.

import { classes, el } from "../../app/dom.js";
import { counted, number, spelledOut } from "../../app/wording.js";
import { portrait } from "./counters.js";
import { boards } from "./orders.js";
import { unitAt, unitCalled } from "./world.js";

/** @import { Attributes } from "../../app/dom.js" */
/** @import { Hex } from "./hexes.js" */
/** @import { Orders } from "./orders.js" */
/** @import { Choice, Unit, View } from "./world.js" */

/**
 * @param {string} key
 * @param {string} text
 * @param {() => unknown} onclick
 * @param {Attributes} [more]
 */
const button = (key, text, onclick, more) =>
  el("button", { class: "button", "data-key": key, onclick, ...more }, el("span", {}, text));

/**
 * @param {Orders} orders
 * @param {Unit} unit
 * @param {View} view
 * @param {(choice?: Choice) => void} preview
 */
function unitButtons(orders, unit, view, preview) {
  const boardings = orders.boardings.map((choice) => {
    const text = `Board ${unitAt(view, choice.des)?.name}`;
    const hover = { onpointerenter: () => preview(choice), onpointerleave: () => preview() };
    return button(`board ${choice.des}`, text, () => orders.give(choice), hover);
  });
  const passengers = orders.ready.includes(unit) && !orders.asking ? unit.passengers : [];
  const releases = (passengers ?? []).map((id, position) => {
    const pressed = orders.releasing === position;
    const toggle = () => orders.release(pressed ? null : position);
    return button(`release ${id}`, `Release ${unitCalled(view, id)?.name}`, toggle, {
      "aria-pressed": pressed,
      "aria-disabled": !orders.canRelease(position),
    });
  });
  const switches = orders.choices
    .filter((choice) => choice.action_type === "SWITCH_WEAPON")
    .map((choice) => {
      const text = `Switch to ${unit.switchable_weapons?.[choice.weapon_idx].name}`;
      return button(`switch ${choice.id}`, text, () => orders.give(choice));
    });
  return [...boardings, ...releases, ...switches];
}

/**
 * @param {Orders} orders
 * @param {View} view
 * @param {boolean} open Whether the person may act.
 * @param {{ next: () => void, preview: (choice?: Choice) => void }} on
 */
export function orderBar(orders, view, open, on) {
  const { selected, ready } = orders;
  const tally = open && el("span", { class: "muted" }, `${counted(ready.length, "unit")} ready`);
  const chosen = selected && [
    portrait(selected),
    el("b", {}, selected.name),
    ...unitButtons(orders, selected, view, on.preview),
  ];
  return [
    el("div", { class: "unit-orders" }, chosen ?? tally),
    button("next", "Next unit", on.next, { "aria-disabled": ready.length === 0 }),
    button("end", "End turn", () => orders.endTurn(), {
      class: classes("button primary", open && ready.length === 0 && "chosen"),
      "aria-disabled": !open,
    }),
  ];
}

/**
 * What to do now.
 * @param {Orders} orders
 */
export function promptFor({ selected, ready, releasing, onHexes, asking, canFire }) {
  if (ready.length === 0) return "Every unit has acted. End your turn.";
  if (releasing !== null) return "Pick a marked hex for the passenger.";
  if (selected && ready.includes(selected)) {
    if (canFire(selected)) return "Pick a target, or a hex to move to.";
    return asking || onHexes.length > 0 ? "Pick a hex to move to." : "This unit cannot move.";
  }
  const armed = ready.filter(canFire).length;
  return armed > 0 ? `Pick a unit. ${armed} can fire.` : "Pick a unit, or end your turn.";
}

/**
 * @param {View} view
 * @param {Hex} hex
 * @param {string} terrain
 * @param {Choice | undefined} choice
 */
export function readoutFor(view, hex, terrain, choice) {
  const name = unitAt(view, hex)?.name;
  const ground = `${spelledOut(terrain)} (${hex.join(", ")})`;
  const fuel = choice?.action_type === "MOVE" ? ` for ${number(choice.cost)} fuel` : "";
  if (!choice) return name ? `${name} · ${ground}` : ground;
  if (boards(choice)) return `Board ${name}${fuel}`;
  if (choice.action_type !== "ATTACK") return `${fuel ? `Move${fuel}` : "Release"} · ${ground}`;
  return choice.destroys ? `Destroy ${name}` : `Hit ${name} for ${number(choice.damage)}`;
}
