"""What a match is worth to the first of two bots that take alternate seats in it."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Literal, NamedTuple, TypeAlias

from fogline_engines import Standing

#: What decides which bot is stronger: the matches won, or the game's own score.
Measure: TypeAlias = Literal["wins", "score"]


class Bounds(NamedTuple):
    """Of a seat's score."""

    low: float
    high: float

    @property
    def widest_lead(self) -> float:
        return self.high - self.low


class Outcome(NamedTuple):
    """Each pair of values has the first bot's, and then the second's."""

    #: 1 for a win, 0 for a loss.
    won: float
    #: The game's own, as the mean over the bot's seats.
    scores: tuple[float, float]
    forfeits: tuple[bool, bool] = (False, False)

    def swapped(self) -> "Outcome":
        return Outcome(1 - self.won, self.scores[::-1], self.forfeits[::-1])

    def counted(self, bounds: Bounds) -> tuple[float, float]:
        """A forfeit is the worst score against the best, or giving up would save chips."""
        if not any(self.forfeits):
            return self.scores
        own, rival = (bounds.low if gone else bounds.high for gone in self.forfeits)
        return own, rival

    def lead(self, bounds: Bounds) -> float:
        own, rival = self.counted(bounds)
        return own - rival


#: One seed, played from both sides.
Pair: TypeAlias = tuple[Outcome, Outcome]


def bounds_of(outcomes: Iterable[Outcome], declared: Sequence[float] | None) -> Bounds:
    """Those that the game declares, or else the extremes that were seen."""
    if declared:
        return Bounds(*declared)
    scores = [score for outcome in outcomes for score in outcome.scores]
    return Bounds(min(scores), max(scores))


def outcome_of(standing: Standing, lineup: Sequence[int], forfeits: Sequence[object]) -> Outcome:
    """`lineup` says which bot has each seat. Allies are not measured against each other."""
    own, rivals = ([seat for seat, who in enumerate(lineup) if who == bot] for bot in (0, 1))
    return Outcome(
        share_won(standing, own, rivals),
        (fmean([standing.scores[s] for s in own]), fmean([standing.scores[s] for s in rivals])),
        (any(forfeits[seat] for seat in own), any(forfeits[seat] for seat in rivals)),
    )


def share_won(standing: Standing, own: Sequence[int], others: Sequence[int]) -> float:
    """Over each of some seats against each of the others that is not its ally."""
    ranks, sides = standing.ranks, standing.sides
    shares = [
        (ranks[a] < ranks[b]) + (ranks[a] == ranks[b]) / 2
        for a in own
        for b in others
        if sides[a] != sides[b]
    ]
    return fmean(shares) if shares else 0.5
