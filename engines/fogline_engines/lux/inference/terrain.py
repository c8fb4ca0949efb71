"""Terrain under the fog. A map is kept for each drift speed, until a view contradicts it."""

from fogline_engines.kernels.jit import Record, rule, short, wide
from fogline_engines.lux.inference.drift import drifted, has, tile_drifts
from fogline_engines.lux.inference.parameters import narrow, set_tile_speeds
from fogline_engines.lux.inference.records import TERRAIN_CHANGED, TILE_SPEED_COUNT, UNKNOWN
from fogline_engines.lux.inference.scratch import (
    DARK,
    DARKEST,
    DIMMEST,
    NEWLY_SEEN,
    REFUTED_SPEEDS,
    SEEN,
    byte,
    report,
    report_change,
    reported,
    union,
)
from fogline_engines.lux.kernels.layout import VISION_CELLS, VISION_MARGIN
from fogline_engines.lux.kernels.observations import Observation
from fogline_engines.lux.rules.board import ASTEROID, CELLS, EDGE, NEBULA, SIZE, cell_at
from fogline_engines.lux.rules.parameters import NEBULA_VISION_REDUCTION

_FULL = 255
#: Turns the bit for a dark tile into that for nebula.
_DARK_TO_NEBULA = 2


@rule
def forget_terrain(knowledge: Record, lane: int, lanes: int) -> None:
    for cell in range(lane, CELLS, lanes):
        knowledge["seen_at"][cell] = knowledge["tile_type"][cell] = UNKNOWN
    for spot in range(lane, TILE_SPEED_COUNT * CELLS, lanes):
        knowledge["terrain_if"][spot] = 0


@rule
def gather_evidence(
    knowledge: Record, obs: Observation, scratch: Record, lane: int, lanes: int
) -> None:
    """Also report the most vision that nebula has swallowed, and the least that it let through."""
    vision = scratch["unit_vision"][wide(knowledge["team"]) * VISION_CELLS + VISION_MARGIN :]
    for cell in range(lane, CELLS, lanes):
        kind, power = byte(obs.tile_type[cell] + 1), vision[cell]
        swallowed = scratch["swallowed"][cell] = power if kind == 0 else byte(0)
        scratch["let_through"][cell] = power if kind == NEBULA + 1 else byte(_FULL)
        seen = byte(kind + byte(kind == ASTEROID + 1))
        scratch["evidence"][cell] = seen | (byte(DARK) if swallowed else byte(0))
    # The greatest or least of a choice does not vectorise, so these have their own loop.
    darkest, dimmest = byte(0), byte(_FULL)
    for cell in range(lane, CELLS, lanes):
        darkest = max(darkest, scratch["swallowed"][cell])
        dimmest = min(dimmest, scratch["let_through"][cell])
    report(scratch, DARKEST, lane, darkest)
    report(scratch, DIMMEST, lane, dimmest)


@rule
def mirror_evidence(scratch: Record, lane: int, lanes: int) -> None:
    """Drift runs along the mirror's axis, so terrain stays symmetric."""
    evidence = scratch["evidence"]
    for x in range(lane, SIZE, lanes):
        for y in range(SIZE):
            mirrored = evidence[cell_at(EDGE - y, EDGE - x)]
            scratch["both_sides"][cell_at(x, y)] = evidence[cell_at(x, y)] | mirrored


@rule
def note_seen(knowledge: Record, scratch: Record, steps: int, lane: int, lanes: int) -> None:
    new = short(0)
    for cell in range(lane, CELLS, lanes):
        now = short(steps if scratch["both_sides"][cell] & SEEN else UNKNOWN)
        before = knowledge["seen_at"][cell]
        new = short(new + short((before < 0) & (now >= 0)))
        knowledge["seen_at"][cell] = max(before, now)
    report(scratch, NEWLY_SEEN, lane, new)


@rule
def _drifts_into(knowledge: Record, speed: int, steps: int) -> bool:
    final = knowledge["final_rules"]
    return tile_drifts(final, speed, steps) != tile_drifts(final, speed, steps - 1)


@rule
def may_have_drifted(knowledge: Record, steps: int) -> bool:
    """Whether terrain may have drifted in the step that led to this view."""
    may = False
    for speed in range(TILE_SPEED_COUNT):
        if has(knowledge["tile_speeds"], speed):
            may |= _drifts_into(knowledge, speed, steps)
    return may


@rule
def drift_maps(knowledge: Record, scratch: Record, steps: int, lane: int, lanes: int) -> None:
    """Turn each diagonal of each map as often as its speed has it since the last view."""
    final, before = knowledge["final_rules"], wide(knowledge["steps"])
    for speed in range(TILE_SPEED_COUNT):
        if not has(knowledge["tile_speeds"], speed) or (before == UNKNOWN and steps == 0):
            continue
        terrain = knowledge["terrain_if"][speed * CELLS :]
        for left in range(
            tile_drifts(final, speed, steps) - tile_drifts(final, speed, before), 0, -1
        ):
            dark = DARK * wide(left == 1 and _drifts_into(knowledge, speed, steps))
            for start in range(lane, SIZE, lanes):
                cell, carried = start, wide(0)
                for _ in range(SIZE + 1):
                    here = terrain[cell] | (scratch["both_sides"][cell] & dark) >> _DARK_TO_NEBULA
                    terrain[cell], carried, cell = carried, here, drifted(cell, speed)


@rule
def check_maps(knowledge: Record, scratch: Record, steps: int, lane: int, lanes: int) -> None:
    """Add the view to each map. A tile that has shown two types refutes that map's speed."""
    refuted = 0
    for speed in range(TILE_SPEED_COUNT):
        if has(knowledge["tile_speeds"], speed):
            terrain, clash = knowledge["terrain_if"][speed * CELLS :], byte(0)
            dark = byte(0 if _drifts_into(knowledge, speed, steps) else DARK)
            for cell in range(lane, CELLS, lanes):
                evidence = scratch["both_sides"][cell]
                nebula = byte(1 << NEBULA) if byte(evidence & dark) else byte(0)
                types = terrain[cell] = byte(terrain[cell] | evidence & SEEN | nebula)
                clash = byte(clash | types & byte(types + SEEN))  # all but the lowest bit
            refuted |= wide(clash != 0) << speed
    report(scratch, REFUTED_SPEEDS, lane, refuted)


@rule
def _speeds_left(knowledge: Record, scratch: Record, lanes: int) -> int:
    possible = wide(knowledge["tile_speeds"])
    # Only views of different episodes could refute them all.
    return possible & ~union(scratch, REFUTED_SPEEDS, lanes) or possible


@rule
def agree_on_terrain(knowledge: Record, scratch: Record, lane: int, lanes: int) -> None:
    """A tile is known where the maps that are left agree on it."""
    speeds, agreed, changed = _speeds_left(knowledge, scratch, lanes), scratch["agreed"], byte(0)
    for cell in range(lane, CELLS, lanes):
        agreed[cell] = SEEN
    for speed in range(TILE_SPEED_COUNT):
        if has(speeds, speed):
            terrain = knowledge["terrain_if"][speed * CELLS :]
            for cell in range(lane, CELLS, lanes):
                agreed[cell] &= terrain[cell]
    for cell in range(lane, CELLS, lanes):
        kind = wide(agreed[cell] >> 1) - wide(agreed[cell] == 0)
        changed = byte(changed | byte(kind ^ knowledge["tile_type"][cell]))
        knowledge["tile_type"][cell] = kind
    report_change(scratch, lane, TERRAIN_CHANGED, changed != 0)


@rule
def conclude_terrain(knowledge: Record, scratch: Record, steps: int, lanes: int) -> None:
    speeds = _speeds_left(knowledge, scratch, lanes)
    if speeds != knowledge["tile_speeds"]:
        set_tile_speeds(knowledge, speeds)
    darkest, dimmest = wide(0), wide(_FULL)
    for lane in range(lanes):
        knowledge["seen_count"] += reported(scratch, NEWLY_SEEN, lane)
        darkest = max(darkest, reported(scratch, DARKEST, lane))
        dimmest = min(dimmest, reported(scratch, DIMMEST, lane))
    # After a drift, the nebula in view is not where it was when it dimmed the view.
    unbounded = dimmest == _FULL or may_have_drifted(knowledge, steps)
    narrow(knowledge, NEBULA_VISION_REDUCTION, darkest, _FULL if unbounded else dimmest - 1)
