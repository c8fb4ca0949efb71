"""What the `greedy` house bot remembers of the map, and what it infers about point tiles."""

import numpy as np

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.lux.rules.board import (
    CELLS,
    NEBULA,
    PAIRS,
    PATTERN_REACH,
    RELICS,
    SIZE,
    SLOTS,
    cell_at,
    clamp,
    mirror,
)
from fogline_engines.lux.rules.observations import Sight, unit_place
from fogline_engines.lux.rules.records import BRIEFING, FLAG

#: The chance in percent that a tile gives points: known not to, as first guessed, and known to.
BARREN, POSSIBLE, CERTAIN = 0, 20, 100
_DOUBTFUL = 50
#: Tiles drift and nodes move, so what was seen longer ago than this is not trusted.
_TRUSTED_STEPS = 12
#: Nebula's toll is hidden. This is about its mean.
_NEBULA_TOLL = 6

GREEDY_MEMORY = np.dtype(
    [
        *BRIEFING,
        ("points", "i4"),
        ("next_step", "i4"),  # the one after the last that was taken in
        ("pair_found", FLAG, PAIRS),
        ("tile_type", "i1", CELLS),
        ("energy", "i1", CELLS),
        ("seen_at", "i2", CELLS),  # the step plus one, so that 0 is never
        ("odds", "u1", CELLS),
        # The rest is scratch for a single step.
        ("held", "i2", SLOTS),
        ("open_rows", "i4", SIZE),  # bit y of row x: no asteroid is known there
        ("goal_count", "i4"),
        ("goal_x", "i1", CELLS),
        ("goal_y", "i1", CELLS),
        ("goal_worth", "i2", CELLS),
        ("goal_of", "i2", SLOTS),
        ("enemy_left", "i2", SLOTS),
        ("reached_rows", "i4", SLOTS * SIZE),
    ],
    align=True,
)


@rule
def is_trusted(memory: Record, sight: Sight, cell: int) -> bool:
    seen_at = wide(memory["seen_at"][cell])
    return (seen_at > 0) & (seen_at > wide(sight.steps[0]) - _TRUSTED_STEPS)


@rule
def expected_gain(memory: Record, sight: Sight, cell: int) -> int:
    """The energy that a step on this tile should bring."""
    toll = wide(memory["tile_type"][cell] == NEBULA) * _NEBULA_TOLL
    return (wide(memory["energy"][cell]) - toll) * wide(is_trusted(memory, sight, cell))


@rule
def remember_map(memory: Record, sight: Sight, lane: int, lanes: int) -> None:
    """The map is symmetric, so each tile seen shows its mirror too."""
    for cell in range(lane, CELLS, lanes):
        source = cell if sight.sensor_mask[cell] else mirror(cell)
        if sight.sensor_mask[source]:
            memory["tile_type"][cell] = sight.tile_type[source]
            memory["energy"][cell] = sight.map_energy[source]
            memory["seen_at"][cell] = sight.steps[0] + 1


@rule
def _believe(memory: Record, cell: int, odds: int) -> None:
    memory["odds"][cell] = memory["odds"][mirror(cell)] = odds


@rule
def note_relics(memory: Record, sight: Sight) -> None:
    """Any tile around a newly found relic may give points, even one that gave none before."""
    for relic in range(RELICS):
        if sight.relic_nodes_mask[relic] and not memory["pair_found"][relic % PAIRS]:
            memory["pair_found"][relic % PAIRS] = True
            rx, ry = (
                wide(sight.relic_nodes[2 * relic]),
                wide(sight.relic_nodes[2 * relic + 1]),
            )
            for x in range(max(rx - PATTERN_REACH, 0), min(rx + PATTERN_REACH + 1, SIZE)):
                for y in range(max(ry - PATTERN_REACH, 0), min(ry + PATTERN_REACH + 1, SIZE)):
                    cell = cell_at(x, y)
                    _believe(memory, cell, max(wide(memory["odds"][cell]), POSSIBLE))


@rule
def _list_held_tiles(memory: Record, sight: Sight) -> int:
    """Put each tile on which the team could have scored into `held`, once, and count them."""
    count = 0
    for slot in range(SLOTS):
        unit = wide(memory["team"]) * SLOTS + slot
        if not sight.units_mask[unit]:
            continue
        x, y = unit_place(sight, unit)
        cell = cell_at(x, y)
        if not sight.sensor_mask[cell]:  # only nebula hides a unit's own tile
            memory["tile_type"][cell] = NEBULA
            memory["seen_at"][cell] = sight.steps[0] + 1
        is_new = not (memory["final_rules"] and sight.unit_energy[unit] < 0)
        for earlier in range(count):
            is_new &= memory["held"][earlier] != cell
        if is_new:
            memory["held"][count] = cell
            count += 1
    return count


@rule
def infer_point_tiles(memory: Record, sight: Sight) -> None:
    """Share out the points just gained among the tiles just held."""
    points = wide(sight.team_points[memory["team"]])
    unexplained = points - wide(memory["points"])
    follows_on = memory["next_step"] == sight.steps[0]  # a batch may ask twice, or skip steps
    memory["points"], memory["next_step"] = points, sight.steps[0] + 1
    if sight.match_steps[0] == 0 or not follows_on:  # a match's closing points are never shown
        return
    held = _list_held_tiles(memory, sight)
    unsure = hope = 0
    for index in range(held):
        odds = wide(memory["odds"][memory["held"][index]])
        if odds == CERTAIN:
            unexplained -= 1
        elif odds != BARREN:
            unsure += 1
            hope += odds
    for index in range(held):
        cell = wide(memory["held"][index])
        odds = wide(memory["odds"][cell])
        _believe(memory, cell, _revised(odds, unexplained, unsure, hope))


@rule
def _revised(odds: int, unexplained: int, unsure: int, hope: int) -> int:
    """A held tile's odds, when `unsure` tiles with odds summing to `hope` share some points."""
    if odds == CERTAIN:
        return _DOUBTFUL if unexplained < 0 else odds
    if odds == BARREN:  # unless a relic that the team has not seen is at work
        return POSSIBLE if unexplained > unsure else odds
    if unexplained <= 0:
        return BARREN
    if unexplained == unsure:
        return CERTAIN
    return clamp(odds * unexplained * CERTAIN // max(hope, 1), BARREN + 5, CERTAIN - 10)
