"""Playing seeds from both sides between two bots. Duels and leagues are made of this."""

import asyncio
import logging
import math
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias, TypeVar

from fogline_client.driver import BotFactory
from fogline_engines import Seed, Standing
from fogline_engines.training.series import match_seed, seat_in
from fogline_server.duels.outcomes import Outcome, outcome_of
from fogline_server.duels.venues import Job, Played, Venue
from fogline_server.matches.hosting.local import Participant
from fogline_server.matches.lobbies.lobby import Proposal
from fogline_server.matches.series.members import member_id
from fogline_server.notes.turns import MatchNotes

log = logging.getLogger("fogline")

Value = TypeVar("Value")

#: A bot that fails in this many matches, and has never given an action, cannot start.
FAILED_STARTS = 2
#: A match in which a language model cannot be asked is played again this often.
OUTAGE_REPLAYS = 2
#: Between a name and its number, where a league has one bot twice.
COPY = "#"
#: A series has a cost for each step whatever its size, so smaller parts would gain nothing.
_SMALLEST_PART = 16


class DuelError(Exception):
    """A match went wrong in a way that no score would reflect."""


class LastingOutage(DuelError):
    """A language model's endpoint stays down. The matches that were counted before stand."""


class Duellist(NamedTuple):
    name: str
    #: None for a house bot.
    factory: BotFactory | None
    setup: Any = None


Rivals: TypeAlias = tuple[Duellist, Duellist]


class PlayedMatch(NamedTuple):
    outcome: Outcome
    standing: Standing
    #: Which of the two bots had each seat.
    lineup: list[int]
    match_id: str
    replay: Callable[[], Awaitable[bytes]]
    notes: Callable[[], MatchNotes]


class Round(NamedTuple):
    pairs: list[tuple[PlayedMatch, PlayedMatch]]
    #: For each of the two bots, the sums of `Played.counts`.
    counts: tuple[Counter[str], Counter[str]]


@dataclass
class PairPlayer:
    venue: Venue
    #: The game, its config and the clock.
    proposal: Proposal
    seats: int
    #: The most matches in one series, or None if the game has no series.
    batch: int | None = None
    #: Called with the matches, or fractions of one, played since the last call.
    advance: Callable[[float], None] = lambda _: None

    _started: set[str] = field(default_factory=set)
    _failed_starts: Counter[str] = field(default_factory=Counter)

    def series_size(self, rivals: Rivals) -> int | None:
        """The most matches in a series of these two, or None if they play single matches."""
        bots = [duellist.factory for duellist in rivals]
        if not self.batch or not all(getattr(bot, "suits_series", True) for bot in bots):
            return None
        size = min(self.batch, *(getattr(bot, "most_games", None) or self.batch for bot in bots))
        return size if size > 1 else None

    async def play(self, rivals: Rivals, seed: Seed, numbers: range, *, alone: bool) -> Round:
        """The matches of these numbers under `seed`, from both sides.

        If nothing else is being played, a series is cut so that it fills the venue.
        """
        counts: tuple[Counter[str], Counter[str]] = Counter(), Counter()
        if size := self.series_size(rivals):
            wanted = math.ceil(self.venue.series_parts / 2) if alone else 1
            count = max(min(wanted, len(numbers) // _SMALLEST_PART), math.ceil(len(numbers) / size))
            cuts = pairwise(len(numbers) * part // count for part in range(count + 1))
            parts = [numbers[start:stop] for start, stop in cuts]
            play = partial(self._play_series, rivals, seed, counts)
        else:
            parts = [range(number, number + 1) for number in numbers]
            play = partial(self._play_single_match, rivals, seed, counts)
        played = await all_or_none(play(part, half) for part in parts for half in (0, 1))
        halves = ([match for part in played[half::2] for match in part] for half in (0, 1))
        return Round(list(zip(*halves, strict=True)), counts)

    async def _play_series(
        self, rivals: Rivals, seed: Seed, counts: tuple[Counter[str], ...], part: range, half: int
    ) -> list[PlayedMatch]:
        options = {"seed": seed.hex, "games": len(part)}
        played = await self._play(rivals, half, options, part, counts)
        players = self._lineup(half)
        for seat, cause in enumerate(played.result.forfeits or ()):
            if cause:
                how = "resigned" if cause == "resigned" else "ran out of time in"
                fault = played.health[seat].last_fault if played.health else None
                raise DuelError(
                    f"{rivals[players[seat]].name} {how} a whole series of {len(part)} matches"
                    f"{f': it {fault}' if fault else ''}. "
                    "With --batch 1, each match is played on its own and is lost alone"
                )
        matches = []
        for number, scores in enumerate(played.result.games or ()):
            seated = sorted(range(self.seats), key=lambda p: seat_in(number, p, self.seats))
            standing = Standing.by_score([scores[player] for player in seated])
            matches.append(_match(played, number, standing, [players[p] for p in seated]))
        return matches

    async def _play_single_match(
        self, rivals: Rivals, seed: Seed, counts: tuple[Counter[str], ...], part: range, half: int
    ) -> list[PlayedMatch]:
        options = {"seed": match_seed(seed, part.start).hex}
        played = await self._play(rivals, half, options, range(1), counts)
        result = played.result
        assert result.ranks and result.scores and result.sides
        standing = Standing(tuple(result.ranks), tuple(result.scores), tuple(result.sides))
        return [_match(played, None, standing, self._lineup(half))]

    async def _play(
        self,
        rivals: Rivals,
        half: int,
        options: dict[str, Any],
        members: range,
        counts: tuple[Counter[str], ...],
    ) -> Played:
        lineup, shown = self._lineup(half), 0.0

        def advance(part: float) -> None:
            nonlocal shown
            self.advance((part - shown) * len(members))
            shown = part

        seated = [rivals[who] for who in lineup]
        participants = [self._participant(each, seat) for seat, each in enumerate(seated)]
        setups = [each.setup for each in seated]
        proposal = self.proposal.model_copy(update=options | {"setups": setups})
        for replays in range(OUTAGE_REPLAYS + 1):
            played = await self.venue.play(Job(proposal, participants, members.start), advance)
            for who, own in zip(lineup, played.counts, strict=False):
                counts[who].update(own)
            if not played.outage:
                break
            if replays == OUTAGE_REPLAYS:
                raise LastingOutage(played.outage)
            log.warning("match %s is played again, since %s", played.match_id, played.outage)
        advance(1)
        if played.result.reason == "aborted":
            raise DuelError(
                f"match {played.match_id} was aborted by a fault of the engine or server"
            )
        for who, health in dict(zip(lineup, played.health, strict=False)).items():
            name = rivals[who].name
            if health.has_acted:
                self._started.add(name)
            elif health.last_fault and name not in self._started:
                self._failed_starts[name] += len(members)
                if self._failed_starts[name] >= FAILED_STARTS:
                    raise DuelError(f"{name} fails before its first move: it {health.last_fault}")
        return played

    def _participant(self, duellist: Duellist, seat: int) -> Participant:
        name, bot, _ = duellist
        if bot is None:
            return Participant(name.partition(COPY)[0], None)
        return Participant(f"{name} ({seat // 2 + 1})" if self.seats > 2 else name, bot)

    def _lineup(self, half: int) -> list[int]:
        """Which bot has each seat."""
        return [(seat + half) % 2 for seat in range(self.seats)]


def _match(
    played: Played, member: int | None, standing: Standing, lineup: list[int]
) -> PlayedMatch:
    return PlayedMatch(
        outcome_of(standing, lineup, played.result.forfeits or ()),
        standing,
        lineup,
        played.match_id if member is None else member_id(played.match_id, member),
        partial(played.replay, member),
        partial(played.notes, member),
    )


async def all_or_none(work: Iterable[Coroutine[Any, Any, Value]]) -> list[Value]:
    """As `asyncio.gather`, but the first fault stops the rest."""
    tasks = [asyncio.create_task(each) for each in work]
    try:
        return await asyncio.gather(*tasks)
    finally:
        await stop(tasks)


async def stop(tasks: Iterable[asyncio.Task[Any]]) -> None:
    for task in (tasks := list(tasks)):
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
