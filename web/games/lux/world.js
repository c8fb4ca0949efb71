// Reads a Lux view, a seat's or the full one, into the things that can be drawn.

/** @typedef {number[][]} Grid Indexed `[x][y]`. */
/** @typedef {boolean[][]} Mask */

/**
 * What every view has, and all that the public one has.
 * @typedef {object} Score
 * @property {number} steps
 * @property {number} match_steps
 * @property {number[]} team_points
 * @property {number[]} team_wins
 */

/**
 * @typedef {object} BoardView
 * @property {{ position: number[][][], energy: number[][] }} units
 * @property {Mask} units_mask
 * @property {{ energy: Grid, tile_type: Grid }} map_features
 * @property {number[][]} relic_nodes
 * @property {boolean[]} relic_nodes_mask
 */

/**
 * @typedef {object} FullViewFields
 * @property {Mask[]} sensor_masks
 * @property {Mask} point_tiles
 * @property {number[][]} energy_nodes
 * @property {Record<string, number>} params
 * @property {number[][][]} actions
 * @property {Mask} saps By team and unit: whether its sap was carried out.
 */

/** @typedef {Score & BoardView & { sensor_mask: Mask }} SeatView */
/** @typedef {Score & BoardView & FullViewFields} FullView */
/** @typedef {Score | SeatView | FullView} View */

/** @typedef {{ x: number, y: number }} Position */
/**
 * `from` is where the unit stood a step ago, and null if it is new or was out of sight.
 * @typedef {Position & { team: number, id: number, energy: number, from: Position | null }} Unit
 */
/** @typedef {{ team: number, from: Position, to: Position }} Sap */

/**
 * @typedef {object} World
 * @property {Grid} terrain
 * @property {Grid} energy
 * @property {(x: number, y: number) => boolean} seen
 * @property {Unit[]} units
 * @property {Position[]} relics
 * @property {Mask | null} pointTiles This and the rest are in the full view only.
 * @property {Mask[]} vision
 * @property {Position[]} energyNodes
 * @property {Sap[]} saps
 */

export const SIZE = 24;
export const TEAMS = [0, 1];
export const MATCHES = 5;
export const STEPS_PER_MATCH = 101;
export const MAX_ENERGY = 400;
export const RELIC_REACH = 2;
export const NEBULA = 1;
export const ASTEROID = 2;

export const SLOTS = 16;
export const SAP = 5;

// The other four nodes move too, but give no energy.
const EMITTING_NODES = [0, 3];

/** @param {number[]} pair */
const toPosition = ([x, y]) => ({ x, y });

/** @param {Position} tile */
export const onMap = ({ x, y }) => x >= 0 && x < SIZE && y >= 0 && y < SIZE;

/** Every tile, in the order of `cellOf`. */
export const TILES = Array.from({ length: SIZE * SIZE }, (_, cell) => ({
  x: Math.floor(cell / SIZE),
  y: cell % SIZE,
}));

/** @param {Position} tile */
export const cellOf = ({ x, y }) => x * SIZE + y;

/** @param {Position} tile */
export const mirror = ({ x, y }) => ({ x: SIZE - 1 - y, y: SIZE - 1 - x });

/** @type {(a: Position, b: Position) => number} The moves between two tiles, in empty space. */
export const manhattan = (a, b) => Math.abs(a.x - b.x) + Math.abs(a.y - b.y);

/** @type {(a: Position, b: Position) => number} The king's moves between two tiles. */
export const chebyshev = (a, b) => Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y));

/**
 * @param {BoardView} view
 * @param {View} [before]
 * @returns {Unit[]}
 */
export function unitsOf({ units, units_mask }, before) {
  // A slot is reused, so the unit in it is the same only if it lived, and is at most a move away.
  const earlier = before && "units" in before && before.match_steps > 0 ? unitsOf(before) : [];
  return TEAMS.flatMap((team) =>
    units.position[team].flatMap((position, id) => {
      if (!units_mask[team][id]) return [];
      const here = toPosition(position);
      const was = earlier.find((unit) => unit.team === team && unit.id === id);
      const from = was && was.energy >= 0 && manhattan(was, here) <= 1 ? was : null;
      return [{ ...here, team, id, energy: units.energy[team][id], from }];
    }),
  );
}

/** @param {BoardView} view */
export const relicsOf = (view) =>
  view.relic_nodes.filter((_, index) => view.relic_nodes_mask[index]).map(toPosition);

/**
 * The saps that led to `view`. A unit that saps does not move, so it fired from where it was.
 * @param {FullView} view
 * @param {View | undefined} before
 * @returns {Sap[]}
 */
function sapsOf({ actions, saps }, before) {
  if (!before || !("units" in before)) return [];
  return unitsOf(before).flatMap((unit) => {
    if (!saps[unit.team][unit.id]) return [];
    const [, dx, dy] = actions[unit.team][unit.id];
    return [{ team: unit.team, from: unit, to: { x: unit.x + dx, y: unit.y + dy } }];
  });
}

/**
 * @param {View} view
 * @param {View | undefined} before
 * @returns {World | null} The public view has no board.
 */
export function worldOf(view, before) {
  if (!("units" in view)) return null;
  const full = "sensor_masks" in view;
  return {
    terrain: view.map_features.tile_type,
    energy: view.map_features.energy,
    seen: (x, y) => full || Boolean(view.sensor_mask[x][y]),
    units: unitsOf(view, before),
    relics: relicsOf(view),
    pointTiles: full ? view.point_tiles : null,
    vision: full ? view.sensor_masks : [],
    energyNodes: full ? EMITTING_NODES.map((node) => toPosition(view.energy_nodes[node])) : [],
    saps: full ? sapsOf(view, before) : [],
  };
}

/**
 * The view after a match's last step still shows that match's units, so it counts as its end.
 * @param {Score} view
 */
export function progressOf({ steps, match_steps }) {
  const match = Math.max(1, Math.ceil(steps / STEPS_PER_MATCH));
  return { match, step: match_steps, over: steps > 0 && match_steps === 0 };
}
