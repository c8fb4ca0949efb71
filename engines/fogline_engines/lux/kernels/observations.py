"""Observations. Each field is one compact array for all rows, which is all that JAX can share."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from fogline_engines.kernels.device import Array
from fogline_engines.kernels.jit import rule, wide
from fogline_engines.lux.rules.board import RELICS, SIZE, SLOTS, TEAMS

#: Each field of one team's observation, with its type and the shape that users see.
OBSERVATION_FIELDS: dict[str, tuple[str, tuple[int, ...]]] = {
    "sensor_mask": ("?", (SIZE, SIZE)),
    "map_energy": ("i1", (SIZE, SIZE)),
    "tile_type": ("i1", (SIZE, SIZE)),
    "unit_position": ("i2", (TEAMS, SLOTS, 2)),
    "unit_energy": ("i2", (TEAMS, SLOTS)),
    "units_mask": ("?", (TEAMS, SLOTS)),
    "team_points": ("i4", (TEAMS,)),
    "team_wins": ("i4", (TEAMS,)),
    "steps": ("i4", ()),
    "match_steps": ("i4", ()),
    "relic_nodes": ("i2", (RELICS, 2)),
    "relic_nodes_mask": ("?", (RELICS,)),
}


class Observation(NamedTuple):
    """The fields as kernels take them: flat for one team, or by row, team and index for all."""

    sensor_mask: Array
    map_energy: Array
    tile_type: Array
    unit_position: Array
    unit_energy: Array
    units_mask: Array
    team_points: Array
    team_wins: Array
    steps: Array
    match_steps: Array
    relic_nodes: Array
    relic_nodes_mask: Array


def blank_observations(*leading: int, zeros: Callable[..., Array] = np.zeros) -> dict[str, Array]:
    return {
        name: zeros((*leading, *shape), kind) for name, (kind, shape) in OBSERVATION_FIELDS.items()
    }


def for_kernels(arrays: dict[str, Array]) -> Observation:
    """The same memory, with flags as bytes, which vectorise better than booleans."""
    flat = {name: arrays[name].reshape(len(arrays[name]), TEAMS, -1) for name in OBSERVATION_FIELDS}
    return Observation(
        **{name: a.view(np.uint8) if a.dtype == bool else a for name, a in flat.items()}
    )


def official(flat: dict[str, Any]) -> dict[str, Any]:
    """The fields under the official observation's keys."""
    return {
        "units": {"position": flat["unit_position"], "energy": flat["unit_energy"]},
        "units_mask": flat["units_mask"],
        "sensor_mask": flat["sensor_mask"],
        "map_features": {"energy": flat["map_energy"], "tile_type": flat["tile_type"]},
        "relic_nodes": flat["relic_nodes"],
        "relic_nodes_mask": flat["relic_nodes_mask"],
        "team_points": flat["team_points"],
        "team_wins": flat["team_wins"],
        "steps": flat["steps"],
        "match_steps": flat["match_steps"],
    }


@rule
def observation_of(observations: Observation, row: int, team: int) -> Observation:
    return Observation(
        observations.sensor_mask[row, team],
        observations.map_energy[row, team],
        observations.tile_type[row, team],
        observations.unit_position[row, team],
        observations.unit_energy[row, team],
        observations.units_mask[row, team],
        observations.team_points[row, team],
        observations.team_wins[row, team],
        observations.steps[row, team],
        observations.match_steps[row, team],
        observations.relic_nodes[row, team],
        observations.relic_nodes_mask[row, team],
    )


@rule
def unit_position(obs: Observation, unit: int) -> tuple[int, int]:
    return wide(obs.unit_position[2 * unit]), wide(obs.unit_position[2 * unit + 1])


@rule
def copy_values(source: Any, target: Any, lane: int, lanes: int) -> None:
    for index in range(lane, len(target), lanes):
        target[index] = source[index]


@rule
def copy_observation(source: Observation, target: Observation, lane: int, lanes: int) -> None:
    copy_values(source.sensor_mask, target.sensor_mask, lane, lanes)
    copy_values(source.map_energy, target.map_energy, lane, lanes)
    copy_values(source.tile_type, target.tile_type, lane, lanes)
    copy_values(source.unit_position, target.unit_position, lane, lanes)
    copy_values(source.unit_energy, target.unit_energy, lane, lanes)
    copy_values(source.units_mask, target.units_mask, lane, lanes)
    copy_values(source.team_points, target.team_points, lane, lanes)
    copy_values(source.team_wins, target.team_wins, lane, lanes)
    copy_values(source.steps, target.steps, lane, lanes)
    copy_values(source.match_steps, target.match_steps, lane, lanes)
    copy_values(source.relic_nodes, target.relic_nodes, lane, lanes)
    copy_values(source.relic_nodes_mask, target.relic_nodes_mask, lane, lanes)
