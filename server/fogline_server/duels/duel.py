"""Playing a duel: each seed from both sides, a round at a time."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple

from fogline_client.driver import BotFactory
from fogline_client.wire import Message
from fogline_engines import Seed, Standing
from fogline_engines.training.series import match_seed
from fogline_server.duels.statistics import SequentialTest, rounds
from fogline_server.duels.venues import Played, Spectator, Venue
from fogline_server.matches.hosting.local import Participant
from fogline_server.matches.lobbies.lobby import Proposal
from fogline_server.matches.model import Result
from fogline_server.matches.series.members import member_id
from fogline_server.notes.turns import MatchNotes

#: The pairs in a round of single matches.
SINGLE_PAIRS_PER_ROUND = 16


class DuelError(Exception):
    """A match went wrong in a way that no score would reflect."""


class Duellist(NamedTuple):
    name: str
    #: None for a house bot.
    factory: BotFactory | None
    setup: Any = None


class Outcome(NamedTuple):
    """One match, as the first duellist sees it."""

    #: 1 for a win, 0 for a loss.
    score: float
    #: By how much it led in the game's own scores.
    lead: float
    match_id: str
    replay: Callable[[], Awaitable[bytes]]
    notes: Callable[[], MatchNotes]


@dataclass
class Duel:
    duellists: tuple[Duellist, Duellist]
    #: The game, its config and the clock.
    proposal: Proposal
    seats: int
    seed: Seed
    pairs: int
    #: The most matches in one series, or None to play single matches.
    batch: int | None = None
    #: How many single matches are played at once.
    jobs: int = 1
    test: SequentialTest | None = None
    losses_kept: int = 0
    #: Called with the matches, or fractions of one, played since the last call.
    advance: Callable[[float], None] = lambda _: None

    #: How many pairs, and how many matches, had each score.
    tally: Counter[float] = field(default_factory=Counter)
    matches: Counter[float] = field(default_factory=Counter)
    #: How many matches each duellist forfeited.
    forfeits: list[int] = field(default_factory=lambda: [0, 0])
    _losses: list[tuple[float, Outcome]] = field(default_factory=list)

    @property
    def worst_losses(self) -> list[Outcome]:
        return [loss for _, loss in self._losses]

    async def play(self, venue: Venue) -> None:
        """If this is cancelled, the rounds that were finished stand."""
        play_half = self._play_series if self.batch else self._play_single_matches
        max_size = self.batch or max(SINGLE_PAIRS_PER_ROUND, self.jobs)
        for number, size in enumerate(rounds(self.pairs, max_size, sequential=bool(self.test))):
            seed, forfeits = self.seed.derive(f"round {number}"), list(self.forfeits)
            try:
                halves = [await play_half(venue, seed, size, half) for half in (0, 1)]
            except BaseException:
                self.forfeits = forfeits
                raise
            for pair in zip(*halves, strict=True):
                self._count(pair)
            if self.test and self.test.finds_stronger(self.tally) is not None:
                return

    def _count(self, pair: tuple[Outcome, ...]) -> None:
        pair_score = fmean(match.score for match in pair)
        self.tally[pair_score] += 1
        self.matches.update(match.score for match in pair)
        # A loss says most where the same seed was lost from the other side too.
        self._losses += [(pair_score, match) for match in pair if match.score < 0.5]
        self._losses.sort(key=lambda loss: (loss[0], loss[1].score, loss[1].lead))
        del self._losses[self.losses_kept :]

    async def _play_series(self, venue: Venue, seed: Seed, size: int, half: int) -> list[Outcome]:
        shown = 0.0

        def spectator(message: Message) -> None:
            nonlocal shown
            if message["type"] == "view":
                done = size * message["view"]["step"] / message["view"]["steps"]
                self.advance(done - shown)
                shown = done

        played = await self._play(venue, half, {"seed": seed.hex, "games": size}, spectator)
        self.advance(size - shown)
        for who, cause in zip(self._lineup(half), played.result.forfeits or (), strict=True):
            if cause:
                how = "resigned" if cause == "resigned" else "ran out of time in"
                raise DuelError(
                    f"{self.duellists[who].name} {how} a whole series of {size} matches. With "
                    "--batch 1, each match is played on its own and is lost alone"
                )
        return [
            Outcome(
                *self._score(Standing.by_score(scores), half),
                member_id(played.match_id, number),
                partial(played.replay, number),
                partial(played.notes, number),
            )
            for number, scores in enumerate(played.result.games or ())
        ]

    async def _play_single_matches(
        self, venue: Venue, seed: Seed, size: int, half: int
    ) -> list[Outcome]:
        slots = asyncio.Semaphore(self.jobs)

        async def play(number: int) -> Outcome:
            async with slots:
                played = await self._play(venue, half, {"seed": match_seed(seed, number).hex})
            self.advance(1)
            result = played.result
            causes = zip(self._lineup(half), result.forfeits or (), strict=True)
            for who in {who for who, cause in causes if cause}:
                self.forfeits[who] += 1
            verdict = self._score(_standing(result), half)
            return Outcome(
                *verdict, played.match_id, partial(played.replay, None), partial(played.notes, None)
            )

        tasks = [asyncio.create_task(play(number)) for number in range(size)]
        try:
            return await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()

    async def _play(
        self, venue: Venue, half: int, options: dict[str, Any], spectator: Spectator | None = None
    ) -> Played:
        lineup = [self.duellists[who] for who in self._lineup(half)]
        participants = [
            Participant(
                f"{name} ({seat // 2 + 1})" if factory and self.seats > 2 else name, factory
            )
            for seat, (name, factory, _) in enumerate(lineup)
        ]
        proposal = self.proposal.model_copy(
            update=options | {"setups": [each.setup for each in lineup]}
        )
        played = await venue.play(proposal, participants, spectator)
        if played.result.reason == "aborted":
            raise DuelError(
                f"match {played.match_id} was aborted by a fault of the engine or server"
            )
        return played

    def _lineup(self, half: int) -> list[int]:
        """Which duellist has each seat."""
        return [(seat + half) % 2 for seat in range(self.seats)]

    def _score(self, standing: Standing, half: int) -> tuple[float, float]:
        """The first duellist's score and lead, over each of its seats against each opponent."""
        ranks, scores, sides = standing.ranks, standing.scores, standing.sides
        lineup, seats = self._lineup(half), range(self.seats)
        pairings = [
            (a, b) for a in seats for b in seats if lineup[a] < lineup[b] and sides[a] != sides[b]
        ]
        if not pairings:
            return 0.5, 0
        return (
            fmean((ranks[a] < ranks[b]) + (ranks[a] == ranks[b]) / 2 for a, b in pairings),
            fmean(scores[a] - scores[b] for a, b in pairings),
        )


def _standing(result: Result) -> Standing:
    assert result.ranks and result.scores and result.sides
    return Standing(tuple(result.ranks), tuple(result.scores), tuple(result.sides))
