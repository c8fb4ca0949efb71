// The cards beside the map: each team's forces, one unit in full, and the terrain.

import { classes, el, seatMark, svg } from "../../app/dom.js";
import { counted, number, spelledOut } from "../../app/wording.js";
import { portrait } from "./counters.js";
import { outline } from "./hexes.js";
import { SIGHTS } from "./map.js";
import { landscape } from "./terrain.js";
import { hasAllies, unitCalled, unitsOf } from "./world.js";

/** @import { Orders } from "./orders.js" */
/** @import { Amounts, Config, Unit, View, Weapon } from "./world.js" */

/**
 * @param {View} view
 * @param {Config} config
 * @param {string[]} names
 * @param {Orders} orders
 * @param {(unit: Unit) => void} select
 */
export function forces(view, config, names, { selected }, select) {
  const { factions } = config;

  /** @param {Unit} unit */
  function chip(unit) {
    const text = `${unit.name}, endurance ${number(unit.endurance)}`;
    const label = el("span", { class: "visually-hidden" }, text);
    const attributes = {
      class: classes(unit.carried_by && "carried"),
      "data-key": unit.agent_id,
      "aria-pressed": unit === selected,
      title: unit.name,
      onclick: () => select(unit),
    };
    return el("button", attributes, portrait(unit), label);
  }

  /** @param {number} seat */
  function team(seat) {
    const units = unitsOf(view).filter((unit) => unit.team_id === seat);
    const hostile = view.team_id !== undefined && factions[seat] !== factions[view.team_id];
    const count = hostile ? `${units.length} in sight` : counted(units.length, "unit");
    const side = hasAllies(config) && `Side ${"ABCDEFGH"[factions[seat]]}`;
    return el(
      "div",
      { class: classes("team", seat === view.to_act && "acting") },
      el(
        "p",
        {},
        seatMark(seat),
        el("b", {}, names[seat]),
        el("small", {}, [side, view.units && count].filter(Boolean).join(" · ")),
      ),
      el("div", { class: "chips" }, units.map(chip)),
    );
  }

  const seats = [...names.keys()].sort((one, other) => factions[one] - factions[other]);
  return [el("h2", { class: "visually-hidden" }, "Forces"), ...seats.map(team)];
}

/**
 * An enemy's maximum is not known.
 * @param {string} name
 * @param {number} value
 * @param {number} [most]
 */
function stat(name, value, most) {
  const gauge = most ? { class: "gauge", style: { "--full": `${(100 * value) / most}%` } } : {};
  return el(
    "div",
    gauge,
    el("dt", {}, name),
    el("dd", {}, number(value), most ? el("small", {}, ` / ${number(most)}`) : null),
  );
}

/** @param {Omit<Weapon, "max_ammo">} weapon */
const weaponFacts = ({ damage, attack_range, strike_types }) =>
  `${number(damage)} damage, range ${attack_range}. Hits ${strike_types.join(", ") || "nothing"}.`;

/** @param {Amounts} amounts */
const gifts = ({ add_endurance, add_ammo, add_fuel }) =>
  Object.entries({ endurance: add_endurance, ammo: add_ammo, fuel: add_fuel })
    .filter(([, amount]) => amount !== undefined)
    .map(([name, amount]) => (amount ? `+${number(amount)} ${name}` : `full ${name}`))
    .join(", ") || "nothing";

/**
 * @param {Unit} unit
 * @param {View} view
 * @param {string[]} names
 */
export function unitCard(unit, view, names) {
  const { current_weapon, hangar, supply, passengers = [], switchable_weapons = [] } = unit;
  const equipped = switchable_weapons.find((weapon) => weapon.name === current_weapon);
  const stowed = switchable_weapons.filter((weapon) => weapon !== equipped);
  const aboard = passengers.map((id) => unitCalled(view, id)?.name).join(", ");
  const kind = `${spelledOut(unit.agent_type)} · ${unit.move_type} · ${names[unit.team_id]}`;
  const state = unit.carried_by ? "Aboard" : unit.commenced_action && "Spent";
  const line = (/** @type {string} */ term, /** @type {string} */ text) =>
    el("p", {}, el("b", {}, term), " ", text);
  return [
    el(
      "header",
      {},
      portrait(unit),
      el("div", {}, el("h2", {}, unit.name), el("small", {}, kind)),
      state && el("span", { class: "badge" }, state),
    ),
    el(
      "dl",
      { class: "stocks" },
      stat("Endurance", unit.endurance, unit.max_endurance),
      stat("Fuel", unit.fuel, unit.max_fuel),
      current_weapon !== null && stat("Ammo", unit.ammo, equipped?.max_ammo),
    ),
    el(
      "dl",
      {},
      stat("Move", unit.mobility),
      stat("Defense", unit.defense),
      stat("Sight", unit.info_level),
      stat("Stealth", unit.stealth_level),
    ),
    current_weapon === null
      ? line("Unarmed.", "")
      : line(`${spelledOut(current_weapon)}:`, weaponFacts(unit)),
    ...stowed.map((weapon) => line(`Stowed ${weapon.name}:`, weaponFacts(weapon))),
    supply && line("Supplies", `${gifts(supply)}.`),
    hangar && line("Carries", `up to ${hangar.capacity}: ${hangar.available_types.join(", ")}.`),
    aboard !== "" && line("Aboard:", `${aboard}.`),
  ];
}

/**
 * One hex, for use among text.
 * @param {SVGElement[]} layers
 */
const swatch = (...layers) =>
  svg("svg", { class: "swatch", viewBox: "-22 -22 44 44", "aria-hidden": true }, layers);

/**
 * What the marks on the map mean. It stands in for a unit's card.
 * @param {boolean} playing
 */
export function legend(playing) {
  const hex = outline([0, 0]);
  const ground = () => svg("g", { class: "terrain" }, svg("path", { class: "ground", d: hex }));
  const entry = (/** @type {string} */ kind, /** @type {string} */ text, d = hex) =>
    el("li", {}, swatch(ground(), svg("path", { class: kind, d })), text);
  return [
    el("p", {}, "Point at a unit or pick it to see its card. Its number is its endurance."),
    el(
      "ul",
      { class: "marks" },
      playing && [
        entry("ready", "Ready to act"),
        entry("ready armed", "Can fire"),
        entry("dots", "Can move here", "M0 0h0"),
        entry("target", "Target", SIGHTS),
      ],
      entry("range", "Weapon range"),
      entry("fog", "Out of sight"),
      entry("trail", "Just moved", "M-13 0h27"),
      entry("struck", "Just hit"),
    ),
  ];
}

/**
 * What it costs to enter each terrain that the map has.
 * @param {Set<string>} present
 * @param {Config} config
 */
export function terrainTable(present, config) {
  const rows = Object.entries(config.map.costs).filter(([terrain]) => present.has(terrain));
  const moveTypes = [...new Set(rows.flatMap(([, costs]) => Object.keys(costs)))];
  const sample = (/** @type {string} */ terrain) =>
    swatch(landscape(new Map([["0,0", { hex: [0, 0], terrain }]]), config));
  const table = el(
    "table",
    {},
    el("tr", {}, ["Cost", ...moveTypes].map((text) => el("th", { scope: "col" }, text))),
    rows.map(([terrain, costs]) =>
      el(
        "tr",
        {},
        el("th", { scope: "row" }, sample(terrain), spelledOut(terrain)),
        moveTypes.map((type) => el("td", {}, costs[type] || "–")),
      ),
    ),
  );
  return el("div", { class: "costs", tabindex: 0, role: "group", "aria-label": "Costs" }, table);
}
