// Standing orders, and the action that they come to at each step.

import { CERTAIN, POSSIBLE } from "./memory.js";
import { Pathfinder, MOVES } from "./paths.js";
import { SAP, SLOTS, TILES, cellOf, mirror, manhattan } from "./world.js";

/** @import { Memory } from "./memory.js" */
/** @import { LegalSaps } from "./saps.js" */
/** @import { Position, Unit, World } from "./world.js" */

/**
 * `explore` and `collect` choose their own `to`, and keep it while it is still worth going to.
 * @typedef {{ kind: "hold" } | { kind: "go" | "sap", to: Position } | { kind: "explore" | "collect", to?: Position }} Order
 */

/**
 * Everything that the person has decided, as JSON data.
 * @typedef {object} StandingOrders
 * @property {number} step The last step whose new units have been given their order.
 * @property {Record<number, Order>} orders By unit.
 * @property {Order} forNewUnits
 * @property {boolean} fireAtWill
 */

/** @typedef {{ unit: Unit, order: Order, route: Position[], sap: Position | null }} Plan */

// Relics appear as time passes, so a tile unseen for this long is as good as unknown.
const STALE_AFTER_STEPS = 80;
const SCOUT_SPACING = 7;

/** A team's living units at one step. */
export class Fleet {
  #config;
  #enemies;
  #memory;
  #pathfinder;

  /**
   * @param {number} team
   * @param {Record<string, number>} config
   * @param {StandingOrders} standing Changed in place.
   * @param {World} world
   * @param {Memory} memory
   */
  constructor(team, config, standing, world, memory) {
    this.#config = config;
    this.standing = standing;
    this.#memory = memory;
    this.#pathfinder = new Pathfinder(memory);
    const living = world.units.filter((unit) => unit.energy >= 0);
    this.units = living.filter((unit) => unit.team === team);
    this.#enemies = living.filter((unit) => unit.team !== team);
    const fresh = memory.step > standing.step;
    standing.step = memory.step;
    const newUnits = this.units.filter(({ id, from }) => (fresh && !from) || !standing.orders[id]);
    this.order(new Set(newUnits.map(({ id }) => id)), standing.forNewUnits);
  }

  /**
   * Stacked units score once, so a group that is sent somewhere spreads out around it.
   * @param {Set<number>} ids
   * @param {Order} order
   */
  order(ids, order) {
    const { orders } = this.standing;
    const units = this.units.filter(({ id }) => ids.has(id));
    if (order.kind !== "go") {
      for (const { id } of units) orders[id] = { ...order };
      return;
    }
    const { to } = order;
    const crowding = order === this.standing.forNewUnits || units.length > 1;
    const taken = this.units.flatMap(({ id }) => {
      const other = ids.has(id) ? undefined : orders[id];
      return crowding && other?.kind === "go" ? [cellOf(other.to)] : [];
    });
    const places = TILES.filter(
      (tile, cell) => !taken.includes(cell) && !this.#pathfinder.blocked(tile),
    );
    places.sort((a, b) => Math.hypot(a.x - to.x, a.y - to.y) - Math.hypot(b.x - to.x, b.y - to.y));
    units.sort((a, b) => manhattan(a, to) - manhattan(b, to));
    units.forEach(({ id }, index) => (orders[id] = { kind: "go", to: places[index] ?? to }));
  }

  /**
   * @param {LegalSaps | null} saps Until they are known, a unit with a sap order stands still.
   * @returns {Plan[]}
   */
  plan(saps) {
    const { orders, fireAtWill } = this.standing;
    const idle = this.#assignPointTiles(
      this.units.filter(({ id }) => orders[id].kind === "collect"),
    );
    this.#assignScouting([
      ...idle,
      ...this.units.filter(({ id }) => orders[id].kind === "explore"),
    ]);
    const cost = this.#config.unit_sap_cost;
    const enemies = this.#enemies.map((enemy) => ({ ...enemy }));

    return this.units.map((unit) => {
      const order = orders[unit.id];
      const to = order.kind === "hold" ? unit : (order.to ?? unit);
      if (order.kind === "sap" && (!saps || saps.reaches(unit, to))) {
        return { unit, order, route: [unit], sap: saps?.affordable(unit) ? to : null };
      }
      const route = this.#pathfinder.route(unit, to);
      // Only a unit that stands anyway, and has energy to spare, fires without an order.
      const ready = fireAtWill && route.length === 1 && unit.energy >= 2 * cost;
      const near = enemies.filter(
        (enemy) => ready && enemy.energy >= 0 && saps?.reaches(unit, enemy),
      );
      const target = least(near, (enemy) => enemy.energy) ?? null;
      if (target) target.energy -= cost;
      return { unit, order, route, sap: target };
    });
  }

  /** @param {Plan[]} plans */
  action(plans) {
    const rows = Array.from({ length: SLOTS }, () => [0, 0, 0]);
    for (const { unit, route, sap } of plans) {
      const next = route.at(1);
      if (sap) rows[unit.id] = [SAP, sap.x - unit.x, sap.y - unit.y];
      else if (next && !this.#pathfinder.blocked(next)) {
        rows[unit.id][0] =
          1 + MOVES.findIndex(({ x, y }) => unit.x + x === next.x && unit.y + y === next.y);
      }
    }
    return rows;
  }

  /**
   * Gives each unit a tile of its own that scores, or may. Returns the units that are left over.
   * @param {Unit[]} units
   */
  #assignPointTiles(units) {
    const { points, step } = this.#memory;
    const { orders } = this.standing;
    const held = this.units.flatMap((unit) => {
      const order = orders[unit.id];
      return order.kind === "hold" ? [unit] : order.kind === "go" ? [order.to] : [];
    });
    const free = TILES.filter((_, cell) => points[cell] && !held.map(cellOf).includes(cell));
    const pairs = units.flatMap((unit) =>
      free.flatMap((tile) => {
        const distance = manhattan(unit, tile);
        if (distance > 0 && this.#pathfinder.blocked(tile)) return [];
        // Units on doubtful tiles take turns to move on, so that the score tells the tiles apart.
        const mustMove = distance === 0 && (step + unit.id) % 3 === 0;
        const doubt = points[cellOf(tile)] === POSSIBLE ? (mustMove ? 14 : 6) : 0;
        const staying = distance === 0 && points[cellOf(tile)] === CERTAIN;
        return [{ unit, tile, cost: staying ? -1 : distance + doubt }];
      }),
    );
    const [waiting, claimed] = [new Set(units), new Set()];
    for (const { unit, tile } of pairs.sort((a, b) => a.cost - b.cost)) {
      if (!waiting.has(unit) || claimed.has(tile)) continue;
      waiting.delete(unit);
      claimed.add(tile);
      orders[unit.id] = { kind: "collect", to: tile };
    }
    return [...waiting];
  }

  /**
   * Sends units to what has gone longest unseen, apart from each other.
   * @param {Unit[]} units
   */
  #assignScouting(units) {
    const { seenAt, step } = this.#memory;
    const { orders } = this.standing;
    /** @param {Position} tile A tile's mirror tells as much as the tile. */
    function staleness(tile) {
      const last = Math.max(seenAt[cellOf(tile)], seenAt[cellOf(mirror(tile))]);
      return last < 0 ? STALE_AFTER_STEPS : Math.min(step - last, STALE_AFTER_STEPS);
    }
    /** @type {Position[]} */
    const goals = [];
    for (const unit of units) {
      const order = /** @type {{ to?: Position }} */ (orders[unit.id]);
      // Nebula may hide a tile even from its neighbour, so coming close counts as having seen it.
      const pending = order.to && staleness(order.to) > 0 && manhattan(unit, order.to) > 1;
      if (!pending) {
        const onward = TILES.filter((tile) => manhattan(unit, tile) > 2);
        order.to = least(onward, (tile) => {
          const crowd = goals.reduce(
            (sum, goal) => sum + Math.max(0, SCOUT_SPACING - manhattan(goal, tile)),
            0,
          );
          const border = Math.min(tile.x, tile.y, mirror(tile).x, mirror(tile).y) < 2 ? 6 : 0;
          return manhattan(unit, tile) + 3 * crowd + border - staleness(tile) / 2;
        });
      }
      if (order.to) goals.push(order.to);
    }
  }
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} cost
 */
function least(items, cost) {
  const costs = items.map(cost);
  return items.at(costs.indexOf(Math.min(...costs)));
}
