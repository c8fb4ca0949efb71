"""Relics: those found, where the others may hide, and so which tiles may give points.

Under the final rules a pair may appear at any step of its window. Until that closes, it may be on
any tile that is out of sight, and may make a point tile of one that gave nothing a step ago.
"""

import numpy as np

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.lux.inference.drift import has
from fogline_engines.lux.inference.records import (
    CERTAIN,
    HIDING_CHANGED,
    NO_POINTS,
    POINTS_CHANGED,
    RELICS_CHANGED,
    UNKNOWN,
    UNLIKELY,
)
from fogline_engines.lux.inference.scratch import (
    MARGIN,
    SEEN,
    STILL_HIDING,
    byte,
    report,
    report_change,
    union,
)
from fogline_engines.lux.kernels.observations import Observation
from fogline_engines.lux.rules.board import (
    APPEARANCE_WINDOW,
    CELLS,
    EDGE,
    MATCH_STEPS,
    PAIRS,
    PATTERN_REACH,
    RELICS,
    SIZE,
    cell_at,
    clamp,
    mirror,
)

EVERY_PAIR = (1 << PAIRS) - 1
#: In percent: that a relic marks a tile of its pattern.
MARKED = 20
#: Relics stand on the highest tiles of one smooth noise, so most are next to another.
BESIDE_A_RELIC = 80
#: By offset and cell: all bits if the cell that many further on is in the same column.
_SAME_COLUMN = np.array(
    [
        [255 * (0 <= cell % SIZE + dy < SIZE) for cell in range(CELLS)]
        for dy in range(-PATTERN_REACH, PATTERN_REACH + 1)
    ],
    np.uint8,
)


@rule
def forget_relics(knowledge: Record, lane: int, lanes: int) -> None:
    for cell in range(lane, CELLS, lanes):
        knowledge["point_chance"][cell] = knowledge["cleared"][cell] = 0
        knowledge["hiding"][cell] = knowledge["near"][cell] = knowledge["found_near"][cell] = 0
        knowledge["blank_at"][cell] = knowledge["scored_at"][cell] = UNKNOWN
    for relic in range(lane, RELICS, lanes):
        knowledge["relic_x"][relic] = knowledge["relic_y"][relic] = 0
    for pair in range(lane, PAIRS, lanes):
        closes = MATCH_STEPS * pair + APPEARANCE_WINDOW
        knowledge["present_by"][pair] = closes if knowledge["final_rules"] else 0
    if lane == 0:
        knowledge["pairs_found"] = knowledge["pairs_hiding"] = 0
        knowledge["pairs_possible"] = EVERY_PAIR
        knowledge["point_tile_count"] = knowledge["clue_count"] = 0


@rule
def begun(knowledge: Record, steps: int) -> int:
    """The pairs that can be present in a view."""
    if not knowledge["final_rules"]:
        return EVERY_PAIR
    return (1 << min((steps + MATCH_STEPS - 1) // MATCH_STEPS, PAIRS)) - 1


@rule
def settled(knowledge: Record, steps: int) -> int:
    """The pairs that are present in a view if they ever are."""
    pairs = wide(0)
    for pair in range(PAIRS):
        pairs |= wide(knowledge["present_by"][pair] <= steps) << pair
    return pairs


@rule
def find_relics(knowledge: Record, obs: Observation, steps: int) -> None:
    for relic in range(RELICS):
        pair = relic % PAIRS
        if not obs.relic_nodes_mask[relic] or has(knowledge["pairs_found"], pair):
            continue
        knowledge["pairs_found"] |= 1 << pair
        knowledge["pairs_possible"] &= EVERY_PAIR ^ 1 << pair
        knowledge["present_by"][pair] = min(wide(knowledge["present_by"][pair]), steps)
        knowledge["changes"] |= RELICS_CHANGED | POINTS_CHANGED
        x, y = wide(obs.relic_nodes[2 * relic]), wide(obs.relic_nodes[2 * relic + 1])
        cell = cell_at(clamp(x, 0, EDGE), clamp(y, 0, EDGE))
        for each in range(relic, relic + RELICS, PAIRS):
            _place_relic(knowledge, each % RELICS, cell // SIZE, cell % SIZE)
            cell = mirror(cell)


@rule
def _place_relic(knowledge: Record, relic: int, relic_x: int, relic_y: int) -> None:
    knowledge["relic_x"][relic], knowledge["relic_y"][relic] = relic_x, relic_y
    pair = relic % PAIRS
    for x in range(max(relic_x - PATTERN_REACH, 0), min(relic_x + PATTERN_REACH + 1, SIZE)):
        for y in range(max(relic_y - PATTERN_REACH, 0), min(relic_y + PATTERN_REACH + 1, SIZE)):
            cell = cell_at(x, y)
            knowledge["found_near"][cell] |= 1 << pair
            knowledge["near"][cell] |= 1 << pair
            if not has(knowledge["cleared"][cell], pair):
                chance = wide(knowledge["point_chance"][cell])
                knowledge["point_chance"][cell] = chance + (CERTAIN - chance) * MARKED // CERTAIN


@rule
def _may_have_appeared(knowledge: Record, steps: int) -> int:
    """The pairs that are not found, and may have appeared since the last view."""
    due = begun(knowledge, steps) & ~settled(knowledge, wide(knowledge["steps"]))
    return due & wide(knowledge["pairs_possible"])


@rule
def is_searching(knowledge: Record, steps: int) -> bool:
    return wide(knowledge["pairs_hiding"]) | _may_have_appeared(knowledge, steps) != 0


@rule
def search(knowledge: Record, scratch: Record, steps: int, lane: int, lanes: int) -> None:
    """No relic hides on a tile that is in sight, or on its mirror."""
    anywhere, possible = byte(_may_have_appeared(knowledge, steps)), knowledge["pairs_possible"]
    still, changed = byte(0), byte(0)
    for cell in range(lane, CELLS, lanes):
        before = knowledge["hiding"][cell]
        hiding = byte((before | anywhere) & possible)
        hiding = byte(0) if scratch["both_sides"][cell] & SEEN else hiding
        knowledge["hiding"][cell] = scratch["hiding"][MARGIN + cell] = hiding
        still, changed = byte(still | hiding), byte(changed | before ^ hiding)
    for spot in range(lane, MARGIN, lanes):
        scratch["hiding"][spot] = scratch["hiding"][MARGIN + CELLS + spot] = 0
        scratch["spread"][spot] = scratch["spread"][MARGIN + CELLS + spot] = 0
    report(scratch, STILL_HIDING, lane, still)
    report_change(scratch, lane, HIDING_CHANGED, (changed | anywhere) != 0)


@rule
def conclude_search(knowledge: Record, scratch: Record, steps: int, lanes: int) -> None:
    """A pair that is nowhere when its window has closed never comes. Nor then do later ones."""
    hiding, possible = union(scratch, STILL_HIDING, lanes), wide(knowledge["pairs_possible"])
    absent = possible & settled(knowledge, steps) & ~hiding
    if knowledge["final_rules"]:
        absent |= -absent
    knowledge["pairs_hiding"], knowledge["pairs_possible"] = hiding, possible & ~absent


@rule
def spread_along_x(scratch: Record, lane: int, lanes: int) -> None:
    for cell in range(lane, CELLS, lanes):
        near = byte(0)
        for dx in range(2 * PATTERN_REACH + 1):
            near = byte(near | scratch["hiding"][cell + dx * SIZE])
        scratch["spread"][MARGIN + cell] = near


@rule
def spread_along_y(knowledge: Record, scratch: Record, lane: int, lanes: int) -> None:
    """A tile gives no points if it is cleared of every pair that may be near it."""
    changed = byte(0)
    for cell in range(lane, CELLS, lanes):
        near = knowledge["found_near"][cell]
        for dy in range(2 * PATTERN_REACH + 1):
            beside = scratch["spread"][MARGIN - PATTERN_REACH + cell + dy]
            near = byte(near | beside & _SAME_COLUMN[dy, cell])
        knowledge["near"][cell] = near
        before = knowledge["point_chance"][cell]
        is_open = byte(near & ~knowledge["cleared"][cell]) != 0
        chance = max(before, byte(UNLIKELY)) if is_open else byte(NO_POINTS)
        knowledge["point_chance"][cell] = chance
        changed = byte(changed | before ^ chance)
    report_change(scratch, lane, POINTS_CHANGED, changed != 0)
