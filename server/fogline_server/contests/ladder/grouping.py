"""Which of a ladder's queued players play each other now, with no I/O."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from fogline_engines import SeatRange

#: How far apart in `mu` players may be at once, and how much further for each second waited.
INITIAL_MU_GAP, MU_GAP_PER_S = 4.0, 2.0
REMATCH_AFTER_S = 5.0
SMALLER_TABLE_AFTER_S = 10.0
#: Two seats of a game that is meant for more often make a poor match.
MIN_TABLE_SIZE = 3


@dataclass(frozen=True)
class QueuedPlayer:
    name: str
    #: The player itself, its owner and its members. Two with anyone in common never meet.
    behind: frozenset[str]
    mu: float
    waited_s: float
    last_opponents: frozenset[str] = frozenset()


def smallest_table(seats: SeatRange) -> int:
    return min(seats.default, max(seats.min, MIN_TABLE_SIZE))


def stalemate(behind: Collection[frozenset[str]], seats: SeatRange) -> str | None:
    """Why a ladder's players wait for ever, if the cause is the authors that they share."""
    apart: list[frozenset[str]] = []
    for each in sorted(behind, key=len):
        if all(each.isdisjoint(other) for other in apart):
            apart.append(each)
        if len(apart) == smallest_table(seats):
            return None
    if len(apart) == len(behind):
        return None
    return (
        f"no match can start among the {len(behind)} on this ladder: it takes "
        f"{smallest_table(seats)} players with no owner or team member in common"
    )


def tables(
    idle: Sequence[QueuedPlayer], seats: SeatRange, seeking: int
) -> Iterator[list[QueuedPlayer]]:
    """Whoever has waited longest gets the nearest in strength. `seeking` counts the busy too."""
    free = sorted(idle, key=lambda player: -player.waited_s)
    smallest = smallest_table(seats)
    while len(free) >= smallest:
        first = free.pop(0)
        # Two who have just finished are free at the same moment, and would meet for ever.
        wants_change = seeking > seats.default == 2 and first.waited_s < REMATCH_AFTER_S
        max_gap = INITIAL_MU_GAP + MU_GAP_PER_S * first.waited_s
        near = [other for other in free if abs(other.mu - first.mu) <= max_gap]
        near.sort(key=lambda other: (other.name in first.last_opponents, abs(other.mu - first.mu)))
        table = [first]
        for other in near:
            if len(table) == seats.default:
                break
            is_rematch = wants_change and other.name in first.last_opponents
            if not is_rematch and all(other.behind.isdisjoint(each.behind) for each in table):
                table.append(other)
        enough = smallest if first.waited_s >= SMALLER_TABLE_AFTER_S else seats.default
        if len(table) >= enough:
            free = [other for other in free if all(other is not each for each in table)]
            yield table
