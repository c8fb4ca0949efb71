// What the engine sends, and what the page reads from it.

import { distance, same } from "./hexes.js";

/** @import { Hex } from "./hexes.js" */

/**
 * @typedef {object} Config
 * @property {number} max_episode_steps
 * @property {boolean} war_fog
 * @property {number[]} factions
 * @property {{ grid: number[][], terrain_types: string[], costs: Costs }} map
 */

/** @typedef {Record<string, Record<string, number>>} Costs By terrain and move type. */
/** @typedef {{ add_endurance?: number, add_ammo?: number, add_fuel?: number }} Amounts */

/**
 * @typedef {object} Weapon
 * @property {string} name
 * @property {number} damage
 * @property {number} attack_range
 * @property {number} max_ammo
 * @property {string[]} strike_types
 */

/**
 * An enemy's card lacks the optional fields.
 * @typedef {object} Unit
 * @property {string} agent_id
 * @property {string} name
 * @property {number} team_id
 * @property {number} faction_id
 * @property {string} agent_type
 * @property {string} move_type
 * @property {Hex} pos
 * @property {number} endurance
 * @property {number} mobility
 * @property {number} fuel
 * @property {number} info_level
 * @property {number} stealth_level
 * @property {number} defense
 * @property {string | null} current_weapon
 * @property {number} damage
 * @property {number} attack_range
 * @property {string[]} strike_types
 * @property {number} ammo
 * @property {number} [max_endurance]
 * @property {number} [max_fuel]
 * @property {number} [sight_radius]
 * @property {Weapon[]} [switchable_weapons]
 * @property {Amounts | null} [supply]
 * @property {{ capacity: number, available_types: string[] } | null} [hangar]
 * @property {boolean} [commenced_action]
 * @property {string | null} [carried_by]
 * @property {string[]} [passengers]
 */

/**
 * @typedef {{ team_id: number, agent_id: string | null, pos: Hex | null } & (
 *   | { type: "move", route: Hex[], ambush: Hex | null }
 *   | { type: "attack", target_id: string, des: Hex, damage: number, destroyed: boolean }
 *   | { type: "board" | "release", target_id: string, des: Hex }
 *   | { type: "switch", weapon: string }
 *   | { type: "supply" | "end_turn" }
 * )} Event
 */

/**
 * The public view lacks the optional fields.
 * @typedef {object} View
 * @property {number} turn
 * @property {number | null} to_act
 * @property {string | null} done_reason
 * @property {number} [moment]
 * @property {number} [team_id]
 * @property {Unit[]} [units]
 * @property {Unit[]} [enemies]
 * @property {Event[]} [events]
 * @property {number | number[]} [accum_reward]
 * @property {Record<string, number[]>} [action_blocks]
 */

/**
 * One legal action, as the Advisor describes it.
 * @typedef {{ id: number } & (
 *   | { action_type: "MOVE", des: Hex, route: Hex[], cost: number, boards: boolean }
 *   | { action_type: "ATTACK", des: Hex, damage: number, destroys: boolean }
 *   | { action_type: "INTERACT", des: Hex }
 *   | { action_type: "RELEASE", des: Hex, target_id: number }
 *   | { action_type: "SWITCH_WEAPON", des?: undefined, weapon_idx: number }
 * )} Choice
 */

/** @param {Config} config */
export const hasAllies = ({ factions }) => new Set(factions).size < factions.length;

/** @param {View | undefined} view */
export const unitsOf = (view) => [...(view?.units ?? []), ...(view?.enemies ?? [])];

/** @param {View | undefined} view */
export const onMap = (view) => unitsOf(view).filter((unit) => !unit.carried_by);

/**
 * @param {View | undefined} view
 * @param {string | null | undefined} id
 */
export const unitCalled = (view, id) => unitsOf(view).find((unit) => unit.agent_id === id);

/**
 * @param {View} view
 * @param {Hex | null | undefined} hex
 */
export const unitAt = (view, hex) => onMap(view).find((unit) => same(unit.pos, hex));

/**
 * The hexes where the viewer would not spot an enemy that has no stealth.
 * @param {Hex[]} hexes
 * @param {View} view
 * @param {Config} config
 */
export function fogged(hexes, view, config) {
  if (!view.units) return hexes;
  if (!view.enemies || !config.war_fog) return [];
  const spotters = view.units.filter((unit) => !unit.carried_by);
  return hexes.filter((hex) =>
    spotters.every((unit) => distance(unit.pos, hex) > (unit.sight_radius ?? 0)),
  );
}

/**
 * A view repeats its events until its faction notices something else.
 * @param {View} view
 * @param {View | undefined} before
 */
export const freshEvents = (view, before) =>
  view.moment === before?.moment ? [] : (view.events ?? []);

/**
 * A seat is told no enemy move, but sees its outcome. `from` or `to` is missing beyond its sight.
 * @param {View} view
 * @param {View | undefined} before
 * @returns {{ unit: Unit, from?: Hex, to?: Hex }[]}
 */
export function sightings(view, before) {
  const [now, then] = [view, before].map(
    (each) => new Map(each?.enemies?.map((unit) => [unit.agent_id, unit])),
  );
  const destroyed = freshEvents(view, before).map(
    (event) => event.type === "attack" && event.destroyed && event.target_id,
  );
  return [...new Map([...then, ...now])]
    .map(([id, unit]) => ({ unit, from: then.get(id)?.pos, to: now.get(id)?.pos }))
    .filter(({ unit, from, to }) => !same(from, to) && !destroyed.includes(unit.agent_id));
}
