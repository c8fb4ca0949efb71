"""Who gets a runner's next free slot on the ladders, and against whom, with no I/O."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import nsmallest

from fogline_server.contests.ladder.grouping import QueuedPlayer

#: A version with few matches is this many times as urgent as its uncertainty alone makes it.
PROVISIONAL_WEIGHT = 4
#: The opponents are the most urgent among this many of the nearest in strength, for each seat.
NEAREST_PER_SEAT = 4


@dataclass(frozen=True)
class Contender(QueuedPlayer):
    sigma: float = 1
    provisional: bool = False
    #: The number of its active submission. None for a player who is connected.
    submission: int | None = None
    is_person: bool = False

    @property
    def urgency(self) -> float:
        """It grows with the wait, without bound, so everybody's turn comes."""
        return self.waited_s * self.sigma**2 * (PROVISIONAL_WEIGHT if self.provisional else 1)


def table_for(first: Contender, idle: Sequence[Contender], size: int) -> list[Contender]:
    """As many seats as can be filled, up to `size`. At least one needs the runner's slot."""
    table = [first]
    while len(table) < size:
        others = list(_eligible(table, idle))
        nearest = nsmallest(NEAREST_PER_SEAT, others, lambda each: abs(each.mu - first.mu))
        if not nearest:
            break
        table.append(
            max(nearest, key=lambda each: (each.name not in first.last_opponents, each.urgency))
        )
    return table


def _eligible(table: Sequence[Contender], idle: Sequence[Contender]) -> Iterator[Contender]:
    """A person holds a slot for long, so one is seated only when its own turn has come."""
    taken = frozenset[str]().union(*(each.behind for each in table))
    has_upload = any(each.submission for each in table)
    for other in idle:
        if (
            taken.isdisjoint(other.behind)
            and not other.is_person
            and (has_upload or other.submission)
        ):
            yield other
