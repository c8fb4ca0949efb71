"""The phases that bring one seat's features in each row up to its knowledge."""

from functools import partial
from typing import Any, NamedTuple

from fogline_engines.kernels.device import Array
from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.kernels.kernel import DONE, LaneKernel
from fogline_engines.kernels.prefetch import prefetch
from fogline_engines.lux.inference import records
from fogline_engines.lux.rules.board import CELLS, TEAMS
from fogline_engines.lux.rules.parameters import NEBULA_ENERGY_REDUCTION, parameter
from fogline_engines.lux.training.features import numbers, planes
from fogline_engines.lux.training.features.layout import FeatureArrays
from fogline_engines.lux.training.features.rewards import give_reward

START, GRIDS, PIECES, NUMBERS = range(4)


class Canvas(NamedTuple):
    knowledge: Any
    memories: Any
    #: By row, seat and cell.
    sensor_masks: Array
    features: FeatureArrays
    #: uint8: rows with 0 are left alone.
    wanted: Array
    #: False for arrays that are drawn only now and then, as an episode's last features are.
    follows_every_view: bool
    weights: Array
    rewards: Array


@rule
def _prefetch_row(phase: int, row: int, arguments: tuple[Canvas]) -> None:
    canvas = arguments[0]
    if phase == START:
        prefetch(canvas.knowledge, row, records.HOT_BYTES)
    elif phase == GRIDS:
        prefetch(canvas.knowledge[row]["seen_at"], 0, 2 * CELLS)


@partial(LaneKernel, prefetch_next=_prefetch_row)
def draw_features(
    phase: int, row: int, lane: int, lanes: int, scratch: Record, arguments: tuple[Canvas]
) -> int:
    canvas = arguments[0]
    knowledge, memory = canvas.knowledge[row], canvas.memories[row]
    team, steps = wide(knowledge["team"]), wide(knowledge["steps"])
    every = canvas.features
    features = FeatureArrays(
        every.planes[row, team],
        every.scalars[row, team],
        every.unit_features[row, team],
        every.unit_cells[row, team],
    )
    if phase == NUMBERS:
        numbers.write_units(knowledge, features, lane, lanes)
        if lane == 0:
            numbers.write_scalars(knowledge, features.scalars)
            give_reward(knowledge, memory, canvas.weights, canvas.rewards[row])
            if canvas.follows_every_view:
                memory["next_painted"] = steps + 1
                memory["drain"] = parameter(knowledge, NEBULA_ENERGY_REDUCTION)
                memory["direction"] = planes.drift_direction(knowledge)
        return DONE
    kept_up = canvas.follows_every_view and steps > 0
    in_step = kept_up and memory["next_painted"] == steps
    changes = _changes(knowledge, memory) if in_step else wide(records.EVERYTHING_CHANGED)
    if phase == START:
        if not canvas.wanted[row] or (kept_up and memory["next_painted"] == steps + 1):
            return DONE
        if not in_step:
            planes.start_planes(features, lane, lanes)
    elif phase == GRIDS:
        planes.draw_sight(knowledge, canvas.sensor_masks[row, team], features.planes, lane, lanes)
        _draw_changes(knowledge, features.planes, changes, lane, lanes)
    else:
        if changes & records.TERRAIN_CHANGED:
            planes.draw_next_edges(knowledge, features.planes, lane, lanes)
        if changes & records.RELICS_CHANGED and lane == 0:
            planes.draw_relics(knowledge, features.planes)
        for side in range(lane, TEAMS, lanes):
            planes.draw_units(knowledge, features, side)
    return phase + 1


@rule
def _changes(knowledge: Record, memory: Record) -> int:
    drain = memory["drain"] != parameter(knowledge, NEBULA_ENERGY_REDUCTION)
    direction = memory["direction"] != planes.drift_direction(knowledge)
    return wide(knowledge["changes"]) | records.TERRAIN_CHANGED * wide(drain | direction)


@rule
def _draw_changes(knowledge: Record, drawn: Any, changes: int, lane: int, lanes: int) -> None:
    if changes & records.TERRAIN_CHANGED:
        planes.draw_terrain(knowledge, drawn, lane, lanes)
        planes.draw_next_terrain(knowledge, drawn, lane, lanes)
    if changes & records.ENERGY_CHANGED:
        planes.draw_energy(knowledge, drawn, lane, lanes)
    if changes & (records.ENERGY_CHANGED | records.TERRAIN_CHANGED):
        drain = parameter(knowledge, NEBULA_ENERGY_REDUCTION)
        planes.draw_net_energy(knowledge, drawn, drain, lane, lanes)
    if changes & records.HIDING_CHANGED:
        planes.draw_hiding(knowledge, drawn, lane, lanes)
    if changes & records.POINTS_CHANGED:
        planes.draw_points(knowledge, drawn, lane, lanes)
