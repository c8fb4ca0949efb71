"""Playing a duel: a round at a time, until its matches run out or its answer is clear."""

import asyncio
import math
from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from fogline_engines import Seed
from fogline_server.duels.outcomes import Bounds, Measure, Outcome, Pair, bounds_of
from fogline_server.duels.pairs import PairPlayer, PlayedMatch, Rivals, Round, stop
from fogline_server.duels.roles import RoleResults
from fogline_server.duels.statistics import SequentialTest, rounds

#: The pairs in a round of single matches.
SINGLE_PAIRS_PER_ROUND = 16


@dataclass
class Duel:
    duellists: Rivals
    seed: Seed
    #: How many to play, at most.
    pairs: int
    by: Measure = "wins"
    #: The game's own, if it declares one.
    score_range: Sequence[float] | None = None
    test: SequentialTest | None = None
    losses_kept: int = 0
    roles: RoleResults = field(default_factory=RoleResults)
    #: Called after each round.
    on_round: Callable[[], None] = lambda: None

    #: How often each pair of outcomes came up.
    results: Counter[Pair] = field(default_factory=Counter)
    #: For each of the two bots, the sums of `Played.counts`.
    counts: tuple[Counter[str], ...] = field(default_factory=lambda: (Counter(), Counter()))
    _losses: list[tuple[tuple[float, ...], PlayedMatch]] = field(default_factory=list)

    @property
    def worst_losses(self) -> list[PlayedMatch]:
        return [loss for _, loss in self._losses]

    @property
    def bounds(self) -> Bounds:
        return bounds_of((match for pair in self.results for match in pair), self.score_range)

    def tally(self, value: Callable[[Outcome], float]) -> Counter[float]:
        """How many pairs had each mean of that value."""
        tally: Counter[float] = Counter()
        for (one, other), count in self.results.items():
            tally[(value(one) + value(other)) / 2] += count
        return tally

    def matches(self) -> Counter[Outcome]:
        matches: Counter[Outcome] = Counter()
        for (one, other), count in self.results.items():
            matches[one] += count
            matches[other] += count
        return matches

    def lead_to_find(self) -> float:
        """The sequential test's margin, in the game's own score."""
        assert self.test
        if self.test.lead:
            return self.test.lead
        matches, bounds = self.matches(), self.bounds
        square = fmean([match.lead(bounds) ** 2 for match in matches], list(matches.values()))
        return self.test.lead_to_find(math.sqrt(square) or bounds.widest_lead or 1)

    def evidence(self) -> float:
        assert self.test
        if self.by == "wins":
            return self.test.evidence(self.tally(lambda match: match.won))
        bounds = self.bounds
        leads = self.tally(lambda match: match.lead(bounds))
        return self.test.evidence_of_lead(leads, bounds.widest_lead, self.lead_to_find())

    async def play(self, player: PairPlayer) -> None:
        """Rounds count in their order, so the result is the same on any number of cores.

        If this is cancelled, the rounds that were counted stand.
        """
        series = player.series_size(self.duellists)
        sizes = rounds(self.pairs, series or SINGLE_PAIRS_PER_ROUND, sequential=bool(self.test))
        # Later rounds keep the cores busy while one ends, unless it may be the last.
        ahead = 0 if self.test else 1 + player.venue.jobs // (2 * SINGLE_PAIRS_PER_ROUND)
        playing: deque[asyncio.Task[Round]] = deque()
        try:
            for number, size in enumerate(sizes):
                seed = self.seed.derive(f"round {number}")
                work = player.play(self.duellists, seed, range(size), alone=True)
                playing.append(asyncio.create_task(work))
                if len(playing) > ahead:
                    self.count(await playing.popleft())
                if self.test and self.test.decide(self.evidence()) is not None:
                    return
            while playing:
                self.count(await playing.popleft())
        finally:
            await stop(playing)

    def count(self, played: Round) -> None:
        for total, own in zip(self.counts, played.counts, strict=True):
            total.update(own)
        for pair in played.pairs:
            self.results[pair[0].outcome, pair[1].outcome] += 1
            merits = [self._merit(match.outcome) for match in pair]
            for match, merit in zip(pair, merits, strict=True):
                self.roles.add(match.standing, match.lineup)
                if merit[0] < 0:
                    # A loss says most where the same seed was lost from the other side too.
                    self._losses.append(((merits[0][0] + merits[1][0], *merit), match))
        self._losses.sort(key=lambda loss: loss[0])
        del self._losses[self.losses_kept :]
        self.on_round()

    def _merit(self, match: Outcome) -> tuple[float, float]:
        """The first value is below 0 for a loss."""
        lead = -math.inf if match.forfeits[0] else match.scores[0] - match.scores[1]
        return (match.won - 0.5, lead) if self.by == "wins" else (lead, match.won)
