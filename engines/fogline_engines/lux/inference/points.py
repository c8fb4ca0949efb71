"""Point tiles, from the score.

Each step gives a clue: so many of the tiles held have scored. Clues are solved alone, and by
subtracting one from another. A point tile stays one, but any other may become one when a relic
appears, so each clue and each proof holds for its own time.
"""

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.lux.inference.drift import has
from fogline_engines.lux.inference.records import (
    CERTAIN,
    MAX_CLUES,
    NO_POINTS,
    POINTS_CHANGED,
    UNKNOWN,
    UNLIKELY,
)
from fogline_engines.lux.inference.relics import MARKED, begun, settled
from fogline_engines.lux.rules.board import (
    PAIRS,
    SIZE,
    SLOTS,
    add_tile,
    cell_at,
    clamp,
    mirror,
    position,
)
from fogline_engines.lux.rules.scoring import can_score


@rule
def _set_chance(knowledge: Record, cell: int, chance: int) -> None:
    knowledge["point_chance"][cell] = knowledge["point_chance"][mirror(cell)] = chance
    knowledge["changes"] |= POINTS_CHANGED


@rule
def _is_steady(knowledge: Record, cell: int, early: int, late: int) -> bool:
    """Whether no relic can have appeared near a tile between two views."""
    appearing = begun(knowledge, late) & ~settled(knowledge, early)
    return late <= early or wide(knowledge["near"][cell]) & appearing == 0


@rule
def points_at(knowledge: Record, cell: int, steps: int) -> int:
    """What a tile gave in the step before that view, if it was held: 0, 1 or `UNKNOWN`."""
    scores = knowledge["point_chance"][cell] == CERTAIN
    if scores and _is_steady(knowledge, cell, steps, wide(knowledge["scored_at"][cell])):
        return 1
    pairs = wide(knowledge["near"][cell]) & ~wide(knowledge["cleared"][cell])
    if pairs & begun(knowledge, steps) == 0 or knowledge["blank_at"][cell] >= steps:
        return 0
    return UNKNOWN


@rule
def _prove_blank(knowledge: Record, cell: int, steps: int) -> None:
    if knowledge["blank_at"][cell] >= steps:
        return
    cleared, twin = settled(knowledge, steps), mirror(cell)
    knowledge["blank_at"][cell] = knowledge["blank_at"][twin] = steps
    knowledge["cleared"][cell] = knowledge["cleared"][twin] = cleared
    if knowledge["point_chance"][cell] == CERTAIN:
        return
    chance = wide(NO_POINTS)
    if steps < knowledge["steps"] and wide(knowledge["near"][cell]) & ~cleared:
        chance = UNLIKELY
        for pair in range(PAIRS):
            if has(wide(knowledge["found_near"][cell]) & ~cleared, pair):
                chance += (CERTAIN - chance) * MARKED // CERTAIN
    _set_chance(knowledge, cell, min(chance, wide(knowledge["point_chance"][cell])))


@rule
def _prove_scoring(knowledge: Record, cell: int, steps: int) -> None:
    if knowledge["point_chance"][cell] == CERTAIN:
        steps = min(steps, wide(knowledge["scored_at"][cell]))
    else:
        knowledge["point_tile_count"] += 1 + wide(mirror(cell) != cell)
        _set_chance(knowledge, cell, CERTAIN)
    knowledge["scored_at"][cell] = knowledge["scored_at"][mirror(cell)] = steps


@rule
def _weight(knowledge: Record, clue: int, cell: int) -> int:
    for term in range(clue * SLOTS, clue * SLOTS + wide(knowledge["clue_size"][clue])):
        if knowledge["clue_cells"][term] == cell:
            return wide(knowledge["clue_weights"][term])
    return 0


@rule
def _terms(knowledge: Record, clue: int) -> tuple[int, int]:
    return clue * SLOTS, clue * SLOTS + wide(knowledge["clue_size"][clue])


@rule
def _write_clue(knowledge: Record, scratch: Record, team: int, clue: int) -> None:
    """The undecided tiles that a team is seen to hold, and its points beyond the proven tiles'."""
    for x in range(SIZE):
        scratch["held"][x] = 0
    points, first = wide(knowledge["gained"][team]), clue * SLOTS
    end = first
    for unit in range(team * SLOTS, (team + 1) * SLOTS):
        x, y = position(knowledge, unit)
        if (
            not knowledge["unit_mask"][unit]
            or knowledge["point_chance"][cell_at(x, y)] == NO_POINTS
        ):
            continue
        counts = can_score(knowledge["final_rules"], knowledge["unit_energy"][unit])
        if not counts or not add_tile(scratch["held"], x, y):
            continue
        cell = min(cell_at(x, y), mirror(cell_at(x, y)))
        if knowledge["point_chance"][cell] == CERTAIN:
            points -= 1
            continue
        term = first
        while term < end and knowledge["clue_cells"][term] != cell:
            term += 1
        knowledge["clue_cells"][term], knowledge["clue_weights"][term] = cell, 1 + wide(term < end)
        end = max(end, term + 1)
    knowledge["clue_at"][clue], knowledge["clue_size"][clue] = knowledge["steps"], end - first
    knowledge["clue_points"][clue] = clamp(points, -1, SLOTS + 1)


@rule
def read_score(knowledge: Record, scratch: Record) -> bool:
    """Take the last step's clues. Says whether one is kept, because it settles nothing at once."""
    team, clue = wide(knowledge["team"]), wide(knowledge["clue_count"])
    if knowledge["gained"][team] == UNKNOWN:
        return False
    for turn in range(2):
        # Enemies out of sight may score too, so theirs tells only when no points are left over.
        _write_clue(knowledge, scratch, team if turn else 1 - team, clue)
        if knowledge["clue_points"][clue] == 0:
            first, end = _terms(knowledge, clue)
            for term in range(first, end):
                _prove_blank(
                    knowledge, wide(knowledge["clue_cells"][term]), wide(knowledge["steps"])
                )
    kept: bool = knowledge["clue_points"][clue] > 0 and knowledge["clue_size"][clue] > 0
    knowledge["clue_count"] += wide(kept)
    return kept


@rule
def _simplify(knowledge: Record, clue: int) -> bool:
    """Take the tiles out of a clue that are decided for its time. Says whether there were any."""
    first, end = _terms(knowledge, clue)
    kept = first
    for term in range(first, end):
        cell, weight = wide(knowledge["clue_cells"][term]), knowledge["clue_weights"][term]
        points = points_at(knowledge, cell, wide(knowledge["clue_at"][clue]))
        if points == UNKNOWN:
            knowledge["clue_cells"][kept], knowledge["clue_weights"][kept] = cell, weight
            kept += 1
        else:
            knowledge["clue_points"][clue] -= points * weight
    knowledge["clue_size"][clue] = kept - first
    return kept < end


@rule
def _total_weight(knowledge: Record, clue: int) -> int:
    first, end = _terms(knowledge, clue)
    total = wide(0)
    for term in range(first, end):
        total += knowledge["clue_weights"][term]
    return total


@rule
def _force(knowledge: Record, clue: int, other: int, most_points: int, most_blanks: int) -> None:
    """Of a clue's weight beyond the other's, at most so much scored and so much did not."""
    first, end = _terms(knowledge, clue)
    for term in range(first, end if min(most_points, most_blanks) < 2 else first):
        cell, steps = wide(knowledge["clue_cells"][term]), wide(knowledge["clue_at"][clue])
        weight = wide(knowledge["clue_weights"][term])
        weight -= 0 if other == clue else _weight(knowledge, other, cell)
        if weight > max(most_points, 0):
            _prove_blank(knowledge, cell, steps)
        elif weight > max(most_blanks, 0):
            _prove_scoring(knowledge, cell, steps)


@rule
def _subtract(knowledge: Record, late: int, early: int) -> None:
    """Solve the difference of two clues, or one clue alone if they are the same."""
    points, added = wide(knowledge["clue_points"][late]), _total_weight(knowledge, late)
    removed = shared = unsteady = wide(0)
    if late != early:
        since, until = wide(knowledge["clue_at"][early]), wide(knowledge["clue_at"][late])
        first, end = _terms(knowledge, late)
        for term in range(first, end):
            cell = wide(knowledge["clue_cells"][term])
            both = min(wide(knowledge["clue_weights"][term]), _weight(knowledge, early, cell))
            shared += both
            if both and not _is_steady(knowledge, cell, since, until):
                unsteady += both  # it may have begun to score
        if shared == 0:
            return
        points -= wide(knowledge["clue_points"][early])
        added, removed = added - shared, _total_weight(knowledge, early) - shared
        if added == 0 and removed == 0 and points == 0:
            knowledge["clue_size"][early] = 0  # it says the same
            return
    most_points, most_blanks = points + removed, added + unsteady - points
    for _ in range(1 if late == early else 2):
        _force(knowledge, late, early, most_points, most_blanks)
        late, early, most_points, most_blanks = early, late, most_blanks, most_points


@rule
def solve(knowledge: Record, has_new_clue: bool) -> None:
    """Hold each clue that is new or has become simpler against all, until none does."""
    count = wide(knowledge["clue_count"])
    fresh, any_fresh = wide(has_new_clue) << max(count - 1, 0), False
    while True:
        for clue in range(count):
            fresh |= wide(_simplify(knowledge, clue)) << clue
        if not fresh:
            break
        for clue in range(count):
            for other in range(count if has(fresh, clue) else 0):
                if knowledge["clue_size"][clue] and knowledge["clue_size"][other]:
                    _subtract(knowledge, max(clue, other), min(clue, other))
        fresh, any_fresh = 0, True
    if any_fresh:
        _drop_spent_clues(knowledge)
        for clue in range(knowledge["clue_count"]):
            _share_out(knowledge, clue)


@rule
def _drop_spent_clues(knowledge: Record) -> None:
    """The oldest goes too if there would be no room for the next."""
    count, kept = wide(knowledge["clue_count"]), 0
    for clue in range(wide(count == MAX_CLUES), count):
        first, end = _terms(knowledge, clue)
        is_open = False
        for term in range(first, end):
            cell = knowledge["clue_cells"][term]
            is_open |= knowledge["point_chance"][cell] != CERTAIN
            knowledge["clue_cells"][kept * SLOTS + term - first] = cell
            knowledge["clue_weights"][kept * SLOTS + term - first] = knowledge["clue_weights"][term]
        knowledge["clue_at"][kept] = knowledge["clue_at"][clue]
        knowledge["clue_points"][kept] = knowledge["clue_points"][clue]
        knowledge["clue_size"][kept] = knowledge["clue_size"][clue]
        kept += wide(is_open)
    knowledge["clue_count"] = kept


@rule
def _share_out(knowledge: Record, clue: int) -> None:
    """Scale the chances of a clue's tiles towards adding up to its points."""
    first, end = _terms(knowledge, clue)
    expected, since = wide(0), wide(knowledge["clue_at"][clue])
    for term in range(first, end):
        chance = wide(knowledge["point_chance"][knowledge["clue_cells"][term]])
        expected += chance * wide(knowledge["clue_weights"][term])
    scale = (wide(knowledge["clue_points"][clue]) * CERTAIN << 8) // max(expected, 1)
    for term in range(first, end):
        cell = wide(knowledge["clue_cells"][term])
        chance = wide(knowledge["point_chance"][cell])
        if not NO_POINTS < chance < CERTAIN:
            continue
        # An old clue does not speak against a tile that may have begun to score since.
        steady = _is_steady(knowledge, cell, since, wide(knowledge["steps"]))
        least = min(chance, UNLIKELY + 1) if steady else chance
        _set_chance(knowledge, cell, clamp(chance * scale + 128 >> 8, least, CERTAIN - 1))
