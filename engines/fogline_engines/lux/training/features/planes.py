"""The planes. Most are symmetric and need no turning, and are drawn again only when they change."""

from typing import Any

import numpy as np

from fogline_engines.kernels.jit import Record, rule, short, wide
from fogline_engines.lux.inference.drift import drifted, has
from fogline_engines.lux.inference.records import CERTAIN, NO_POINTS, TILE_SPEED_COUNT, UNKNOWN
from fogline_engines.lux.inference.scratch import byte
from fogline_engines.lux.rules.board import (
    ASTEROID,
    CELLS,
    EDGE,
    NEBULA,
    PAIRS,
    RELICS,
    SIZE,
    SLOTS,
    UNITS,
    cell_at,
    clamp,
    mirror,
    position,
    relic_position,
)
from fogline_engines.lux.rules.parameters import TILE_DRIFT_SPEED
from fogline_engines.lux.training.features.layout import ONE, PLANE, PLANE_LIMIT, FeatureArrays
from fogline_engines.lux.training.features.turning import turned_tile

#: What a unit, a tile's energy and a step of an enemy's absence are worth on a plane.
_PER_UNIT, _PER_ENERGY, _FADING = 25, 10, 4
#: A unit's energy is divided by this.
_ENERGY_SHARE = 4


@rule
def _flag(is_set: bool) -> Any:
    return np.int8(ONE) if is_set else np.int8(0)


@rule
def drift_direction(knowledge: Record) -> int:
    """1 for (+1, -1) and -1 for the other way, which turning leaves as they are; 0 if unknown."""
    low, high = (
        knowledge["params_low"][TILE_DRIFT_SPEED],
        knowledge["params_high"][TILE_DRIFT_SPEED],
    )
    return wide(low > 0) - wide(high < 0)


@rule
def start_planes(features: FeatureArrays, lane: int, lanes: int) -> None:
    planes = features.planes
    for spot in range(PLANE.own_units * CELLS + lane, PLANE.from_home * CELLS, lanes):
        planes[spot] = 0
    for cell in range(lane, CELLS, lanes):
        x, y = cell // SIZE, cell % SIZE
        planes[PLANE.relic * CELLS + cell] = 0
        planes[PLANE.from_home * CELLS + cell] = 2 * (x + y)
        planes[PLANE.off_axis * CELLS + cell] = 4 * (x - y)
    for spot in range(lane, len(features.unit_features), lanes):
        features.unit_features[spot] = 0
    for unit in range(lane, UNITS, lanes):
        features.unit_cells[unit] = UNKNOWN


@rule
def draw_sight(knowledge: Record, sensor_mask: Any, planes: Any, lane: int, lanes: int) -> None:
    visible, since_seen = planes[PLANE.visible * CELLS :], planes[PLANE.since_seen * CELLS :]
    if knowledge["team"] == 0:
        for cell in range(lane, CELLS, lanes):
            visible[cell] = sensor_mask[cell] * ONE
    else:
        for x in range(lane, SIZE, lanes):
            for y in range(SIZE):
                visible[cell_at(x, y)] = sensor_mask[cell_at(EDGE - y, EDGE - x)] * ONE
    now = short(knowledge["steps"])
    for cell in range(lane, CELLS, lanes):
        seen_at = knowledge["seen_at"][cell]
        age = min(short(now - seen_at), short(ONE))
        since_seen[cell] = short(PLANE_LIMIT) if seen_at < 0 else age


@rule
def draw_terrain(knowledge: Record, planes: Any, lane: int, lanes: int) -> None:
    for cell in range(lane, CELLS, lanes):
        kind = knowledge["tile_type"][cell]
        planes[PLANE.terrain_known * CELLS + cell] = _flag(kind != UNKNOWN)
        planes[PLANE.nebula * CELLS + cell] = _flag(kind == NEBULA)
        planes[PLANE.asteroid * CELLS + cell] = _flag(kind == ASTEROID)


@rule
def draw_next_terrain(knowledge: Record, planes: Any, lane: int, lanes: int) -> None:
    """After the next drift. Away from the edges that is one offset for all tiles."""
    back = (SIZE - 1) * drift_direction(knowledge)
    source = knowledge["tile_type"][max(SIZE - back, 0) :]
    for cell in range(lane, CELLS - 2 * SIZE, lanes):
        _draw_next(planes, SIZE + cell, source[cell])


@rule
def draw_next_edges(knowledge: Record, planes: Any, lane: int, lanes: int) -> None:
    direction = drift_direction(knowledge)
    backwards = 0 if direction > 0 else TILE_SPEED_COUNT - 1
    for along in range(lane, SIZE, lanes):
        # Each side leaves its last tile, a corner, to the next.
        for side in range(4 if along < EDGE else 0):
            x, y = (along, 0) if side % 2 == 0 else (EDGE, along)
            cell = cell_at(x, y) if side < 2 else cell_at(EDGE - x, EDGE - y)
            source = drifted(cell, backwards) if direction else cell
            _draw_next(planes, cell, knowledge["tile_type"][source])


@rule
def _draw_next(planes: Any, cell: int, kind: int) -> None:
    planes[PLANE.next_nebula * CELLS + cell] = _flag(kind == NEBULA)
    planes[PLANE.next_asteroid * CELLS + cell] = _flag(kind == ASTEROID)


@rule
def draw_energy(knowledge: Record, planes: Any, lane: int, lanes: int) -> None:
    """Only the launch rules have fields that are not symmetric."""
    energy = planes[PLANE.energy * CELLS :]
    if knowledge["team"] == 0 or knowledge["final_rules"]:
        for cell in range(lane, CELLS, lanes):
            energy[cell] = _PER_ENERGY * knowledge["energy"][cell]
    else:
        for cell in range(lane, CELLS, lanes):
            energy[cell] = _PER_ENERGY * knowledge["energy"][mirror(cell)]


@rule
def draw_net_energy(knowledge: Record, planes: Any, drain: int, lane: int, lanes: int) -> None:
    loss = short(_PER_ENERGY * drain)
    for cell in range(lane, CELLS, lanes):
        lost = loss if knowledge["tile_type"][cell] == NEBULA else short(0)
        net = short(short(planes[PLANE.energy * CELLS + cell]) - lost)
        planes[PLANE.net_energy * CELLS + cell] = max(net, short(-PLANE_LIMIT))


@rule
def draw_hiding(knowledge: Record, planes: Any, lane: int, lanes: int) -> None:
    for cell in range(lane, CELLS, lanes):
        planes[PLANE.relic_may_hide * CELLS + cell] = _flag(knowledge["hiding"][cell] != 0)


@rule
def draw_points(knowledge: Record, planes: Any, lane: int, lanes: int) -> None:
    for cell in range(lane, CELLS, lanes):
        chance = knowledge["point_chance"][cell]
        planes[PLANE.point_tile * CELLS + cell] = _flag(chance == byte(CERTAIN))
        planes[PLANE.no_points * CELLS + cell] = _flag(chance == byte(NO_POINTS))
        planes[PLANE.point_chance * CELLS + cell] = chance


@rule
def draw_relics(knowledge: Record, planes: Any) -> None:
    for relic in range(RELICS):
        if has(knowledge["pairs_found"], relic % PAIRS):
            x, y = relic_position(knowledge, relic)
            planes[PLANE.relic * CELLS + cell_at(x, y)] = ONE


@rule
def draw_units(knowledge: Record, features: FeatureArrays, side: int) -> None:
    """Rub out one side's units where `unit_cells` had them, and draw them anew. Side 0 is own."""
    planes, cells = features.planes, features.unit_cells[side * SLOTS :]
    counts = PLANE.enemy_units if side else PLANE.own_units
    for slot in range(SLOTS):
        for number in range(counts, PLANE.from_home if side else PLANE.enemy_units):
            planes[number * CELLS + max(wide(cells[slot]), 0)] = 0
    for slot in range(SLOTS):
        unit = (wide(knowledge["team"]) ^ side) * SLOTS + slot
        seen_at = wide(knowledge["unit_seen_at"][unit])
        if seen_at == UNKNOWN:
            cells[slot] = UNKNOWN
            continue
        x, y = position(knowledge, unit)
        x, y = turned_tile(x, y, knowledge["team"] == 1)
        cell = cells[slot] = cell_at(x, y)
        energy = max(wide(knowledge["unit_energy"][unit]), 0) // _ENERGY_SHARE
        if knowledge["unit_mask"][unit]:
            _add(planes, counts * CELLS + cell, _PER_UNIT)
            _add(planes, (counts + 1) * CELLS + cell, energy)
        else:
            spot, age = PLANE.enemy_last_seen * CELLS + cell, wide(knowledge["steps"]) - seen_at
            planes[spot] = clamp(ONE - _FADING * age, max(wide(planes[spot]), 1), ONE)
            _add(planes, PLANE.enemy_last_energy * CELLS + cell, energy)


@rule
def _add(planes: Any, spot: int, amount: int) -> None:
    planes[spot] = min(wide(planes[spot]) + amount, PLANE_LIMIT)
