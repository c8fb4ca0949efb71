"""Playing a league: every pairing a little, and then rounds of those that are least sure."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from fogline_engines import Seed
from fogline_server.duels.duel import SINGLE_PAIRS_PER_ROUND
from fogline_server.duels.league.results import Finished, Pairing, Pairs, Results
from fogline_server.duels.league.schedule import allot, opening_pairs, round_size
from fogline_server.duels.league.strengths import Samples, Strengths, estimate
from fogline_server.duels.outcomes import Bounds, Measure, bounds_of
from fogline_server.duels.pairs import Duellist, PairPlayer, all_or_none


@dataclass
class League:
    #: By hash.
    bots: dict[str, Duellist]
    seed: Seed
    #: For the whole league, with those that were kept.
    pairs: int
    by: Measure = "wins"
    score_range: Sequence[float] | None = None
    results: Results = field(default_factory=Results)
    #: Called after each round.
    on_round: Callable[[], None] = lambda: None
    #: In this run.
    pairs_played: int = 0

    @cached_property
    def hashes(self) -> list[str]:
        """In this order, so that the order in which the bots were named changes nothing."""
        return sorted(self.bots)

    @cached_property
    def pairings(self) -> dict[tuple[str, str], Pairing]:
        return {bots: self.results.pairings[bots] for bots in combinations(self.hashes, 2)}

    @property
    def has_standings(self) -> bool:
        return all(pairing.results for pairing in self.pairings.values())

    @property
    def bounds(self) -> Bounds:
        results = (pairing.results for pairing in self.pairings.values())
        return bounds_of((m for own in results for pair in own for m in pair), self.score_range)

    def samples(self) -> Samples:
        bounds, moments = self.bounds, []
        for pairing in self.pairings.values():
            values = np.array(
                [
                    (a.won + b.won if self.by == "wins" else a.lead(bounds) + b.lead(bounds)) / 2
                    for a, b in pairing.results
                ]
            )
            counts = np.array(list(pairing.results.values()), float)
            moments.append((counts.sum(), counts @ values, counts @ values**2))
        return Samples(*np.triu_indices(len(self.bots), 1), *np.array(moments).T)

    def strengths(self) -> Strengths:
        """In the order of `hashes`."""
        return estimate(len(self.bots), self.samples(), self.by, self.bounds.widest_lead)

    def pairs_left(self) -> int:
        """The open pairings have their share of the league's pairs, and the others are done."""
        is_open = self._open()
        share = self.pairs * int(is_open.sum()) // len(is_open)
        return max(share - int(self._sizes()[is_open].sum()), int(self._opening().sum()))

    def rounds(self) -> Iterator[NDArray[np.int64]]:
        """The pairs for each pairing. A round's results must be added before the next is asked."""
        is_open = self._open()
        if (opening := self._opening()).any():
            yield opening
        while left := self.pairs_left():
            size = round_size(int(self._sizes()[is_open].sum()), left)
            yield allot(self.strengths(), self.samples(), is_open, size)
        if is_open.any():
            self.results.add(Finished(bots=self.hashes, matches_each=self._matches_each))

    async def play(self, player: PairPlayer) -> None:
        """If this is cancelled, all the pairs that were finished stand."""
        for allotted in self.rounds():
            parts = []
            for (bots, pairing), count in zip(self.pairings.items(), allotted, strict=True):
                series = player.series_size((self.bots[bots[0]], self.bots[bots[1]]))
                numbers = range(pairing.next_number, pairing.next_number + count)
                size = series or SINGLE_PAIRS_PER_ROUND
                parts += [(at, bots, numbers[at : at + size]) for at in range(0, count, size)]
            # Each pairing's first part comes early, so that there soon are standings to show.
            parts.sort(key=lambda part: (part[0], -len(part[2])))
            alone = 2 * len(parts) < player.venue.series_parts
            await all_or_none(self._play(player, *part[1:], alone) for part in parts)
            self.on_round()

    async def _play(
        self, player: PairPlayer, bots: tuple[str, str], numbers: range, alone: bool
    ) -> None:
        # Pairings share no seeds, so that their results are independent.
        seed, rivals = self.seed.derive(" ".join(bots)), (self.bots[bots[0]], self.bots[bots[1]])
        played = await player.play(rivals, seed, numbers, alone=alone)
        pairs = [(one.outcome, other.outcome) for one, other in played.pairs]
        self.results.add(Pairs(bots=bots, first=numbers.start, pairs=pairs, counts=played.counts))
        self.pairs_played += len(pairs)

    @property
    def _matches_each(self) -> float:
        return 4 * self.pairs / len(self.bots)

    def _sizes(self) -> NDArray[np.int64]:
        return np.array([pairing.results.total() for pairing in self.pairings.values()])

    def _open(self) -> NDArray[np.bool_]:
        """The pairings of each bot that has not finished a league with as many matches a bot."""
        new = {bot for bot in self.bots if self.results.finished_with[bot] < self._matches_each}
        return np.array([not new.isdisjoint(bots) for bots in self.pairings])

    def _opening(self) -> NDArray[np.int64]:
        """What each pairing still lacks of its even share. Old bots may never have met either."""
        sizes, even = self._sizes(), opening_pairs(self.pairs, len(self.pairings))
        return np.where(self._open() | (sizes == 0), np.maximum(even - sizes, 0), 0)
