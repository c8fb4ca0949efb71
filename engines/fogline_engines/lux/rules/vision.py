"""What each team's sensors reach, and the observation that follows from it."""

import numpy as np

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.lux.rules.board import (
    CELLS,
    NEBULA,
    RELICS,
    SIZE,
    SLOTS,
    TEAMS,
    UNITS,
    UNSEEN,
    cell_at,
    position,
)
from fogline_engines.lux.rules.observations import Sight
from fogline_engines.lux.rules.parameters import NEBULA_VISION_REDUCTION, SENSOR_RANGE, parameter
from fogline_engines.lux.rules.records import STAMP_BLOCK, STAMP_CELLS, VISION_CELLS, VISION_MARGIN
from fogline_engines.lux.rules.tables import SENSOR_RANGES


@rule
def cast_vision(game: Record, work: Record, tables: Record, lane: int, lanes: int) -> None:
    """Add up the units' vision. A lane keeps to the same cells, whichever unit it is adding."""
    vision, stamps = work["unit_vision"], tables["vision_stamps"]
    for spot in range(lane, TEAMS * VISION_CELLS, lanes):
        vision[spot] = 0
    sensor = wide(game["final_rules"]) * SENSOR_RANGES + max(parameter(game, SENSOR_RANGE), 0)
    for unit in range(UNITS):
        if game["unit_mask"][unit]:
            x, y = position(game, unit)
            start, lag = x * SIZE & -STAMP_BLOCK, x * SIZE & (STAMP_BLOCK - 1)
            start += wide(unit >= SLOTS) * VISION_CELLS
            stamp = (sensor * SIZE + y) * STAMP_CELLS + (STAMP_BLOCK - lag)
            for index in range(lane, STAMP_CELLS, lanes):
                vision[start + index] += stamps[stamp + index]


@rule
def _dimming(game: Record, cell: int) -> np.uint8:
    # Bytes are compared as bytes here and below: the CPU then takes 32 cells at once.
    reduction = np.uint8(parameter(game, NEBULA_VISION_REDUCTION))
    return reduction if game["tile_type"][cell] == NEBULA else np.uint8(0)


@rule
def sense(game: Record, work: Record, sensed: Record, team: int, lane: int, lanes: int) -> None:
    vision = work["unit_vision"][team * VISION_CELLS + VISION_MARGIN :]
    for cell in range(lane, CELLS, lanes):
        sensed[cell] = vision[cell] > _dimming(game, cell)


@rule
def keep_power(game: Record, work: Record, power: Record, team: int, lane: int, lanes: int) -> None:
    vision = work["unit_vision"][team * VISION_CELLS + VISION_MARGIN :]
    for cell in range(lane, CELLS, lanes):
        power[cell] = wide(vision[cell]) - wide(_dimming(game, cell))


@rule
def observe(
    game: Record, tables: Record, sight: Sight, team: int, units: int, lane: int, lanes: int
) -> None:
    """Fill in a team's observation around the sensor mask that it already holds."""
    sensed, field = sight.sensor_mask, wide(game["energy_field"]) * CELLS
    for cell in range(lane, CELLS, lanes):
        energy, tile = tables["energy_fields"][field + cell], game["tile_type"][cell]
        seen = sensed[cell]
        sight.map_energy[cell] = energy if seen else np.int8(UNSEEN)
        sight.tile_type[cell] = tile if seen else np.int8(UNSEEN)
    for unit in range(lane, UNITS, lanes):
        x, y = position(game, unit)
        sight.units_mask[unit] = unit // SLOTS == team or sensed[cell_at(x, y)] != 0
    for unit in range(lane, units, lanes):
        x, y = position(game, unit)
        energy = game["unit_energy"][unit]
        seen = sight.units_mask[unit] = sight.units_mask[unit] & game["unit_mask"][unit]
        sight.unit_position[2 * unit] = x if seen else UNSEEN
        sight.unit_position[2 * unit + 1] = y if seen else UNSEEN
        sight.unit_energy[unit] = energy if seen else UNSEEN
    for relic in range(lane, RELICS, lanes):
        x, y = wide(game["relic_x"][relic]), wide(game["relic_y"][relic])
        seen = game["relic_mask"][relic] & sensed[cell_at(x, y)]
        sight.relic_nodes_mask[relic] = seen
        sight.relic_nodes[2 * relic] = x if seen else UNSEEN
        sight.relic_nodes[2 * relic + 1] = y if seen else UNSEEN
    for side in range(lane, TEAMS, lanes):
        sight.team_points[side] = game["team_points"][side]
        sight.team_wins[side] = game["team_wins"][side]
    if lane == 0:
        sight.steps[0] = game["steps"]
        sight.match_steps[0] = game["match_steps"]
