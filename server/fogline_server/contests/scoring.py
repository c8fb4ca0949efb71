"""What a match's result is worth to each seat, in any game."""

from typing import Literal, TypeAlias

from fogline_server.matches.model import Result

Verdict: TypeAlias = Literal["win", "draw", "loss"]


def side_ranks(result: Result) -> dict[int, int]:
    """A side ranks as its best seat, so one ally's forfeit does not drag the others down."""
    ranks: dict[int, int] = {}
    for side, rank in zip(result.sides or (), result.ranks or (), strict=True):
        ranks[side] = min(rank, ranks.get(side, rank))
    return ranks


def share(rank: int, other: int) -> float:
    return 1.0 if rank < other else 0.5 if rank == other else 0.0


def points(result: Result) -> list[float]:
    """By seat, the share of the other sides that it beat, a tie counting half. A forfeit gets 0."""
    ranks = side_ranks(result)

    def earned(side: int) -> float:
        shares = [share(ranks[side], rank) for other, rank in ranks.items() if other != side]
        return sum(shares) / len(shares) if shares else 0.5

    seats = zip(result.sides or (), result.forfeits or (), strict=True)
    return [0.0 if forfeit else earned(side) for side, forfeit in seats]


def verdict(earned: float) -> Verdict:
    return "win" if earned > 0.5 else "draw" if earned == 0.5 else "loss"
