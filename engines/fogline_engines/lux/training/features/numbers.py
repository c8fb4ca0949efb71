"""The scalars, and each unit's features. In play with drawn parameters most lie from -1 to 1."""

from typing import Any

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.lux.inference.drift import has, until_node_move, until_tile_drift
from fogline_engines.lux.inference.parameters import is_known
from fogline_engines.lux.inference.records import UNKNOWN
from fogline_engines.lux.rules import parameters as p
from fogline_engines.lux.rules.board import (
    CELLS,
    EMPTY,
    EPISODE_STEPS,
    MATCH_STEPS,
    PAIRS,
    SIZE,
    SLOTS,
    UNITS,
    clamp,
)
from fogline_engines.lux.rules.combat import can_afford_sap
from fogline_engines.lux.rules.parameters import SIXTEENTHS, parameter
from fogline_engines.lux.rules.units import can_move, is_kept
from fogline_engines.lux.training.features.layout import (
    NUMBER_LIMIT,
    ONE,
    PLANE,
    UNIT_FEATURES,
    FeatureArrays,
    Scalars,
    UnitFeatures,
)
from fogline_engines.lux.training.features.planes import drift_direction

_WIDTH = len(UNIT_FEATURES)


@rule
def count_pairs(pairs: int) -> int:
    count = wide(0)
    for pair in range(PAIRS):
        count += wide(has(pairs, pair))
    return count


@rule
def _flag(is_set: Any) -> int:
    return ONE * wide(is_set != 0)


@rule
def write_scalars(knowledge: Record, scalars: Any) -> None:
    own, steps = wide(knowledge["team"]), wide(knowledge["steps"])
    points, enemy_points = (
        wide(knowledge["team_points"][own]),
        wide(knowledge["team_points"][1 - own]),
    )
    final = knowledge["final_rules"]
    values = Scalars(
        step=ONE * steps // EPISODE_STEPS,
        match=25 * (steps // MATCH_STEPS),
        match_step=wide(knowledge["match_steps"]),
        own_wins=25 * wide(knowledge["team_wins"][own]),
        enemy_wins=25 * wide(knowledge["team_wins"][1 - own]),
        own_points=points // 4,
        enemy_points=enemy_points // 4,
        point_lead=points - enemy_points,
        own_gain=10 * max(wide(knowledge["gained"][own]), 0),
        enemy_gain=10 * max(wide(knowledge["gained"][1 - own]), 0),
        final_rules=_flag(final),
        move_cost=20 * parameter(knowledge, p.MOVE_COST),
        sap_cost=2 * parameter(knowledge, p.SAP_COST),
        sap_range=10 * parameter(knowledge, p.SAP_RANGE),
        sensor_range=25 * parameter(knowledge, p.SENSOR_RANGE),
        nebula_vision=10 * parameter(knowledge, p.NEBULA_VISION_REDUCTION),
        nebula_vision_known=_flag(is_known(knowledge, p.NEBULA_VISION_REDUCTION)),
        nebula_drain=4 * parameter(knowledge, p.NEBULA_ENERGY_REDUCTION),
        nebula_drain_known=_flag(is_known(knowledge, p.NEBULA_ENERGY_REDUCTION)),
        sap_dropoff=ONE * parameter(knowledge, p.SAP_DROPOFF) // SIXTEENTHS,
        sap_dropoff_known=_flag(is_known(knowledge, p.SAP_DROPOFF)),
        void_factor=2 * ONE * parameter(knowledge, p.VOID_FACTOR) // SIXTEENTHS,
        void_factor_known=_flag(is_known(knowledge, p.VOID_FACTOR)),
        drift_direction=ONE * drift_direction(knowledge),
        drift_speed=abs(parameter(knowledge, p.TILE_DRIFT_SPEED)) // 2,
        drift_known=_flag(is_known(knowledge, p.TILE_DRIFT_SPEED)),
        until_drift=2 * until_tile_drift(final, knowledge["tile_speeds"], steps),
        node_speed=2 * parameter(knowledge, p.NODE_DRIFT_SPEED),
        until_node_move=until_node_move(final, knowledge["node_speeds"], steps),
        energy_known=_flag(knowledge["field_count"] == 1),
        pairs_found=25 * count_pairs(knowledge["pairs_found"]),
        pairs_to_come=25 * count_pairs(knowledge["pairs_possible"]),
        pairs_hiding=25 * count_pairs(knowledge["pairs_hiding"]),
        point_tiles=4 * wide(knowledge["point_tile_count"]),
    )
    for index in range(len(values)):
        scalars[index] = clamp(values[index], -NUMBER_LIMIT, NUMBER_LIMIT)


@rule
def write_units(knowledge: Record, features: FeatureArrays, lane: int, lanes: int) -> None:
    """After the planes, from which each unit's tile is read."""
    planes = features.planes
    for place in range(lane, UNITS, lanes):
        row, cell = features.unit_features[place * _WIDTH :], wide(features.unit_cells[place])
        if cell == UNKNOWN:
            for index in range(_WIDTH if row[0] else 0):
                row[index] = 0
            continue
        unit = place ^ wide(knowledge["team"]) * SLOTS
        energy = wide(knowledge["unit_energy"][unit])
        acts = is_kept(knowledge["match_steps"], energy)
        counts = PLANE.own_units if place < SLOTS else PLANE.enemy_units
        values = UnitFeatures(
            present=wide(ONE),
            visible=_flag(knowledge["unit_mask"][unit]),
            since_seen=wide(knowledge["steps"]) - wide(knowledge["unit_seen_at"][unit]),
            x=4 * (cell // SIZE),
            y=4 * (cell % SIZE),
            energy=max(energy, -NUMBER_LIMIT),
            can_move=_flag(acts & can_move(energy, parameter(knowledge, p.MOVE_COST), EMPTY)),
            can_sap=_flag(acts & can_afford_sap(energy, parameter(knowledge, p.SAP_COST))),
            stack=wide(planes[counts * CELLS + cell]),
            nebula=wide(planes[PLANE.nebula * CELLS + cell]),
            net_energy=wide(planes[PLANE.net_energy * CELLS + cell]),
            point_chance=wide(planes[PLANE.point_chance * CELLS + cell]),
        )
        for index in range(_WIDTH):
            row[index] = values[index]
