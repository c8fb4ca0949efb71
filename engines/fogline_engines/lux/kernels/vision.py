"""Vision and the observations that follow from it, spread over lanes.

Grids are handled as bytes throughout, so that the CPU takes 32 cells at once.
"""

import numpy as np

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.lux.kernels.layout import STAMP_BLOCK, STAMP_CELLS, VISION_CELLS, VISION_MARGIN
from fogline_engines.lux.kernels.observations import Observation
from fogline_engines.lux.kernels.tables import SENSOR_RANGES
from fogline_engines.lux.rules import vision
from fogline_engines.lux.rules.board import (
    CELLS,
    RELICS,
    SIZE,
    SLOTS,
    TEAMS,
    UNITS,
    UNSEEN,
    position,
    relic_position,
)
from fogline_engines.lux.rules.parameters import SENSOR_RANGE, parameter


@rule
def sum_vision(episode: Record, scratch: Record, tables: Record, lane: int, lanes: int) -> None:
    """Add each unit's stamp. A lane keeps to the same cells, whichever unit it is adding."""
    sums, stamps = scratch["unit_vision"], tables["vision_stamps"]
    for spot in range(lane, TEAMS * VISION_CELLS, lanes):
        sums[spot] = 0
    sensor = wide(episode["final_rules"]) * SENSOR_RANGES + max(parameter(episode, SENSOR_RANGE), 0)
    for unit in range(UNITS):
        if episode["unit_mask"][unit]:
            x, y = position(episode, unit)
            start, lag = x * SIZE & -STAMP_BLOCK, x * SIZE & (STAMP_BLOCK - 1)
            start += wide(unit >= SLOTS) * VISION_CELLS
            stamp = (sensor * SIZE + y) * STAMP_CELLS + (STAMP_BLOCK - lag)
            for index in range(lane, STAMP_CELLS, lanes):
                sums[start + index] += stamps[stamp + index]


@rule
def sense(
    episode: Record, scratch: Record, sensor_mask: Record, team: int, lane: int, lanes: int
) -> None:
    sums = scratch["unit_vision"][team * VISION_CELLS + VISION_MARGIN :]
    for cell in range(lane, CELLS, lanes):
        sensor_mask[cell] = vision.sense(episode, cell, sums[cell])


@rule
def keep_power(
    episode: Record, scratch: Record, details: Record, team: int, lane: int, lanes: int
) -> None:
    sums = scratch["unit_vision"][team * VISION_CELLS + VISION_MARGIN :]
    power = details["vision_power"][team * CELLS :]
    for cell in range(lane, CELLS, lanes):
        power[cell] = wide(sums[cell]) - wide(vision.dimming(episode, cell))


@rule
def observe(
    episode: Record, tables: Record, obs: Observation, team: int, count: int, lane: int, lanes: int
) -> None:
    """Fill in a team's observation around the sensor mask that it already holds."""
    sensed, field = obs.sensor_mask, wide(episode["energy_field"]) * CELLS
    for cell in range(lane, CELLS, lanes):
        # `UNSEEN` has every bit set. A choice here would become a branch, which only processors
        # that can mask single bytes vectorise.
        fog = np.int8(np.int8(sensed[cell]) - 1)
        obs.map_energy[cell] = tables["energy_fields"][field + cell] | fog
        obs.tile_type[cell] = episode["tile_type"][cell] | fog
    for unit in range(lane, UNITS, lanes):
        obs.units_mask[unit] = vision.sees_unit(episode, team, sensed, unit)
    for unit in range(lane, count, lanes):
        x, y = position(episode, unit)
        energy = episode["unit_energy"][unit]
        seen = obs.units_mask[unit] = obs.units_mask[unit] & episode["unit_mask"][unit]
        obs.unit_position[2 * unit] = x if seen else UNSEEN
        obs.unit_position[2 * unit + 1] = y if seen else UNSEEN
        obs.unit_energy[unit] = energy if seen else UNSEEN
    for relic in range(lane, RELICS, lanes):
        x, y = relic_position(episode, relic)
        seen = obs.relic_nodes_mask[relic] = vision.sees_relic(episode, sensed, relic)
        obs.relic_nodes[2 * relic] = x if seen else UNSEEN
        obs.relic_nodes[2 * relic + 1] = y if seen else UNSEEN
    for side in range(lane, TEAMS, lanes):
        obs.team_points[side] = episode["team_points"][side]
        obs.team_wins[side] = episode["team_wins"][side]
    if lane == 0:
        obs.steps[0] = episode["steps"]
        obs.match_steps[0] = episode["match_steps"]
