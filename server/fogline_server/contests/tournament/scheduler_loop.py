"""Carries out each tournament's direction: gathers the news, and stores what comes of it."""

import asyncio
from collections import defaultdict
from datetime import UTC, datetime

import sqlalchemy as sa

from fogline_server.contests.seating import store_and_host
from fogline_server.contests.tournament import entry, repository
from fogline_server.contests.tournament.model import ACTIVE, Check, Contest, Pairing
from fogline_server.contests.tournament.scheduler import News, Scheduler
from fogline_server.matches.bus import Bus, player_address
from fogline_server.matches.model import Match, Result
from fogline_server.matches.referee.records import unpack
from fogline_server.matches.replays.frames import Transcript
from fogline_server.store import matches
from fogline_server.store.contests import ratings, tournaments, versions
from fogline_server.store.database import Database


async def connected(bus: Bus, contest: Contest) -> set[str]:
    players = [entrant.player for entrant in contest.entrants if entrant.kind != "house"]
    answers = await asyncio.gather(*(bus.anyone_at(player_address(name)) for name in players))
    return {name for name, is_there in zip(players, answers, strict=True) if is_there}


class SchedulerLoop:
    def __init__(self, database: Database, bus: Bus) -> None:
        self._database, self._bus = database, bus
        self._known: dict[str, Contest] = {}
        #: Lost with the process, so that downtime uses up nobody's grace.
        self._missed_since: dict[str, dict[int, datetime]] = defaultdict(dict)
        self._awaited: dict[str, set[str]] = {}

    def awaits(self, match_id: str) -> bool:
        return any(match_id in awaited for awaited in self._awaited.values())

    async def direct_all(self) -> bool:
        """Says whether anything changed, and so whether more may follow at once."""
        active = await self._database.read(tournaments.ids, ACTIVE)
        for memory in (self._known, self._missed_since, self._awaited):
            for over in memory.keys() - active:
                del memory[over]
        # One contest's fault must not hold up the others.
        outcomes = await asyncio.gather(*map(self._direct, active), return_exceptions=True)
        for outcome in outcomes:
            if isinstance(outcome, BaseException):
                raise outcome
        return any(outcomes)

    async def _direct(self, tournament: str) -> bool:
        contest = await self._database.read(
            repository.load, tournament, self._known.get(tournament)
        )
        self._known[tournament] = contest
        self._awaited[tournament] = _under_way(contest)
        present = await connected(self._bus, contest)

        def decide(connection: sa.Connection) -> tuple[Scheduler, repository.Revision]:
            draft, news = contest.draft(), _news(connection, contest, present)
            direction = Scheduler(draft, news, self._missed_since[tournament])
            direction.step()
            return direction, repository.Revision(contest, draft)

        direction, revision = await self._database.read(decide)

        def store(connection: sa.Connection) -> bool:
            if not revision.claim(connection):
                return False
            for match in direction.matches:
                matches.add(connection, match.to_row())
                if match.rated:
                    ratings.enter(connection, match.id, match.game, match.players, "organizer")
            revision.store(connection)
            return True

        if revision.is_empty:
            return False
        if await store_and_host(self._database, self._bus, direction.matches, store):
            about = {"type": "tournament", "tournament": tournament, "name": contest.terms.name}
            for player, text in direction.notices:
                self._bus.publish(player_address(player), about | {"message": text})
        return True


def _under_way(contest: Contest) -> set[str]:
    checks = [entrant.check for entrant in contest.entrants if entrant.check]
    played: list[Check | Pairing] = [*checks, *contest.pairings]
    return {str(each.match) for each in played if each.status == "playing"}


def _news(connection: sa.Connection, contest: Contest, present: set[str]) -> News:
    ended = tournaments.results(connection, _under_way(contest))
    checks = {}
    for match_id in ended:
        if match_id.startswith(entry.CHECK_PREFIX):
            match = Match.model_validate(matches.whole(connection, match_id))
            transcript = Transcript(match, unpack(matches.log(connection, match_id)))
            checks[match_id] = entry.judge(transcript, tournaments.refusal(connection, match_id))
    players = list(present)
    return News(
        now=datetime.now(UTC),
        present=present,
        results={match_id: Result.model_validate(result) for match_id, result in ended.items()},
        checks=checks,
        versions=dict(zip(players, versions.of(connection, players), strict=True)),
    )
