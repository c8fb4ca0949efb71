"""What a match's result is worth to each seat, in any game."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Literal, TypeAlias

from fogline_server.matches.model import Result

Verdict: TypeAlias = Literal["win", "draw", "loss"]


def seats_by_side(result: Result) -> dict[int, list[int]]:
    members = defaultdict(list)
    for seat, side in enumerate(result.sides or ()):
        members[side].append(seat)
    return members


def share(result: Result, seats: Sequence[int], others: Sequence[int]) -> float:
    """What some allies take from other allies, of the one point that lies between them.

    That goes by rank or, where the game's score is what counts, in proportion to their lead.
    """
    assert result.ranks and result.scores and result.forfeits
    if result.score_range:
        own, rivals = (
            [result.scores[seat] for seat in each if not result.forfeits[seat]]
            for each in (seats, others)
        )
        if own and rivals:
            low, high = result.score_range
            return 0.5 + min(max((fmean(own) - fmean(rivals)) / (high - low), -1), 1) / 2
    # A side ranks as its best seat, so one ally's forfeit does not drag the others down.
    rank, other = (min(result.ranks[seat] for seat in each) for each in (seats, others))
    return 1.0 if rank < other else 0.5 if rank == other else 0.0


def points(result: Result) -> list[float]:
    """By seat, the mean of its side's shares against the other sides. A forfeit gets 0."""
    sides = seats_by_side(result)

    def earned(side: int) -> float:
        shares = [share(result, sides[side], sides[other]) for other in sides if other != side]
        return sum(shares) / len(shares) if shares else 0.5

    seats = zip(result.sides or (), result.forfeits or (), strict=True)
    return [0.0 if forfeit else earned(side) for side, forfeit in seats]


def verdict(earned: float) -> Verdict:
    return "win" if earned > 0.5 else "draw" if earned == 0.5 else "loss"
