"""What the `greedy` house bot remembers of the map, and what it infers about point tiles."""

import numpy as np

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.lux.bots.memory import COMMON_MEMORY
from fogline_engines.lux.kernels.observations import Observation, unit_position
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
from fogline_engines.lux.rules.records import FLAG
from fogline_engines.lux.rules.scoring import can_score

#: The chance in percent that a tile gives points: known not to, as first guessed, and known to.
NO_POINTS, POSSIBLE, CERTAIN = 0, 20, 100
_DOUBTFUL = 50
#: Tiles drift and nodes move, so what was seen longer ago than this is not trusted.
_TRUSTED_STEPS = 12
#: Nebula's drain is hidden. This is about its mean.
_NEBULA_DRAIN = 6

GREEDY_MEMORY = np.dtype(
    [
        *COMMON_MEMORY,
        ("points", "i4"),
        ("next_step", "i4"),  # the one after the last that was observed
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
def is_trusted(memory: Record, obs: Observation, cell: int) -> bool:
    seen_at = wide(memory["seen_at"][cell])
    return (seen_at > 0) & (seen_at > wide(obs.steps[0]) - _TRUSTED_STEPS)


@rule
def expected_gain(memory: Record, obs: Observation, cell: int) -> int:
    """The energy that a step on this tile should bring."""
    drain = wide(memory["tile_type"][cell] == NEBULA) * _NEBULA_DRAIN
    return (wide(memory["energy"][cell]) - drain) * wide(is_trusted(memory, obs, cell))


@rule
def remember_map(memory: Record, obs: Observation, lane: int, lanes: int) -> None:
    """The map is symmetric, so each tile seen shows its mirror too."""
    for cell in range(lane, CELLS, lanes):
        source = cell if obs.sensor_mask[cell] else mirror(cell)
        if obs.sensor_mask[source]:
            memory["tile_type"][cell] = obs.tile_type[source]
            memory["energy"][cell] = obs.map_energy[source]
            memory["seen_at"][cell] = obs.steps[0] + 1


@rule
def _set_odds(memory: Record, cell: int, odds: int) -> None:
    memory["odds"][cell] = memory["odds"][mirror(cell)] = odds


@rule
def note_relics(memory: Record, obs: Observation) -> None:
    """Any tile around a newly found relic may give points, even one that gave none before."""
    for relic in range(RELICS):
        if obs.relic_nodes_mask[relic] and not memory["pair_found"][relic % PAIRS]:
            memory["pair_found"][relic % PAIRS] = True
            rx, ry = (
                wide(obs.relic_nodes[2 * relic]),
                wide(obs.relic_nodes[2 * relic + 1]),
            )
            for x in range(max(rx - PATTERN_REACH, 0), min(rx + PATTERN_REACH + 1, SIZE)):
                for y in range(max(ry - PATTERN_REACH, 0), min(ry + PATTERN_REACH + 1, SIZE)):
                    cell = cell_at(x, y)
                    _set_odds(memory, cell, max(wide(memory["odds"][cell]), POSSIBLE))


@rule
def _list_held_tiles(memory: Record, obs: Observation) -> int:
    """Put each tile on which the team could have scored into `held`, once, and count them."""
    count = 0
    for slot in range(SLOTS):
        unit = wide(memory["team"]) * SLOTS + slot
        if not obs.units_mask[unit]:
            continue
        x, y = unit_position(obs, unit)
        cell = cell_at(x, y)
        if not obs.sensor_mask[cell]:  # only nebula hides a unit's own tile
            memory["tile_type"][cell] = NEBULA
            memory["seen_at"][cell] = obs.steps[0] + 1
        is_new = can_score(memory["final_rules"], obs.unit_energy[unit])
        for earlier in range(count):
            is_new &= memory["held"][earlier] != cell
        if is_new:
            memory["held"][count] = cell
            count += 1
    return count


@rule
def infer_point_tiles(memory: Record, obs: Observation) -> None:
    """Share out the points just gained among the tiles just held."""
    points = wide(obs.team_points[memory["team"]])
    unexplained = points - wide(memory["points"])
    follows_on = memory["next_step"] == obs.steps[0]  # a batch may ask twice, or skip steps
    memory["points"], memory["next_step"] = points, obs.steps[0] + 1
    if obs.match_steps[0] == 0 or not follows_on:  # a match's closing points are never shown
        return
    held = _list_held_tiles(memory, obs)
    unsure = total_odds = 0
    for index in range(held):
        odds = wide(memory["odds"][memory["held"][index]])
        if odds == CERTAIN:
            unexplained -= 1
        elif odds != NO_POINTS:
            unsure += 1
            total_odds += odds
    for index in range(held):
        cell = wide(memory["held"][index])
        odds = wide(memory["odds"][cell])
        _set_odds(memory, cell, _revised(odds, unexplained, unsure, total_odds))


@rule
def _revised(odds: int, unexplained: int, unsure: int, total_odds: int) -> int:
    """A held tile's odds, when `unsure` tiles that have `total_odds` share some points."""
    if odds == CERTAIN:
        return _DOUBTFUL if unexplained < 0 else odds
    if odds == NO_POINTS:  # unless a relic that the team has not seen is at work
        return POSSIBLE if unexplained > unsure else odds
    if unexplained <= 0:
        return NO_POINTS
    if unexplained == unsure:
        return CERTAIN
    return clamp(odds * unexplained * CERTAIN // max(total_odds, 1), NO_POINTS + 5, CERTAIN - 10)
