"""The features' names and arrays. Values are whole hundredths, so every device gives the same."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fogline_engines.kernels.device import Array
from fogline_engines.lux.rules.board import SIZE, TEAMS, UNITS

ONE = 100
#: No plane goes beyond this, either way.
PLANE_LIMIT = 125
#: No scalar and no unit's feature goes beyond this.
NUMBER_LIMIT = 10_000


class _Planes(NamedTuple):
    visible: int
    since_seen: int
    terrain_known: int
    nebula: int
    asteroid: int
    next_nebula: int
    next_asteroid: int
    energy: int
    net_energy: int
    relic: int
    relic_may_hide: int
    point_tile: int
    no_points: int
    point_chance: int
    own_units: int
    own_energy: int
    enemy_units: int
    enemy_energy: int
    enemy_last_seen: int
    enemy_last_energy: int
    from_home: int
    off_axis: int


class Scalars(NamedTuple):
    step: int
    match: int
    match_step: int
    own_wins: int
    enemy_wins: int
    own_points: int
    enemy_points: int
    point_lead: int
    own_gain: int
    enemy_gain: int
    final_rules: int
    move_cost: int
    sap_cost: int
    sap_range: int
    sensor_range: int
    nebula_vision: int
    nebula_vision_known: int
    nebula_drain: int
    nebula_drain_known: int
    sap_dropoff: int
    sap_dropoff_known: int
    void_factor: int
    void_factor_known: int
    drift_direction: int
    drift_speed: int
    drift_known: int
    until_drift: int
    node_speed: int
    until_node_move: int
    energy_known: int
    pairs_found: int
    pairs_to_come: int
    pairs_hiding: int
    point_tiles: int


class UnitFeatures(NamedTuple):
    present: int
    visible: int
    since_seen: int
    x: int
    y: int
    energy: int
    can_move: int
    can_sap: int
    stack: int
    nebula: int
    net_energy: int
    point_chance: int


PLANES, SCALARS, UNIT_FEATURES = _Planes._fields, Scalars._fields, UnitFeatures._fields
#: Each plane's number.
PLANE = _Planes(*range(len(PLANES)))

#: Each feature's type, its shape for one seat, and its bounds.
FEATURE_FIELDS: dict[str, tuple[str, tuple[int, ...], tuple[int, int]]] = {
    "planes": ("i1", (len(PLANES), SIZE, SIZE), (-PLANE_LIMIT, PLANE_LIMIT)),
    "scalars": ("i2", (len(SCALARS),), (-NUMBER_LIMIT, NUMBER_LIMIT)),
    "unit_features": ("i2", (UNITS, len(UNIT_FEATURES)), (-NUMBER_LIMIT, NUMBER_LIMIT)),
    "unit_cells": ("i2", (UNITS,), (-1, SIZE * SIZE - 1)),
}


class FeatureArrays(NamedTuple):
    """The fields as kernels take them: flat for one seat, or by row, seat and index for all."""

    planes: Array
    scalars: Array
    unit_features: Array
    unit_cells: Array


def blank_features(rows: int, zeros: Callable[..., Array] = np.zeros) -> dict[str, Array]:
    return {
        name: zeros((rows, TEAMS, *shape), kind)
        for name, (kind, shape, _) in FEATURE_FIELDS.items()
    }


def flat_features(arrays: dict[str, Array]) -> FeatureArrays:
    return FeatureArrays(
        *(arrays[name].reshape(len(arrays[name]), TEAMS, -1) for name in FEATURE_FIELDS)
    )


#: What one seat's features were last made from. Zeros are none.
FEATURE_MEMORY = np.dtype(
    [
        ("next_painted", "i4"),  # the step after the one that the planes show
        ("drain", "i4"),
        ("direction", "i4"),
        # The totals up to which rewards have been given.
        ("next_rewarded", "i4"),
        ("team_wins", "i4", TEAMS),
        ("pairs_found", "i4"),
        ("point_tile_count", "i4"),
        ("seen_count", "i4"),
    ],
    align=True,
)
