"""Tournaments, for routes: each change is one transaction, and a nudge for the director."""

import asyncio
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

import sqlalchemy as sa
from cachetools import LRUCache

from fogline_client.wire import Message
from fogline_server.contests.tournament import enrolment, entry, repository
from fogline_server.contests.tournament.enrolment import Admission
from fogline_server.contests.tournament.model import Contest
from fogline_server.contests.tournament.public import PublicContest, public_contest
from fogline_server.contests.tournament.roster import RosterEntry
from fogline_server.contests.tournament.scheduler_loop import connected
from fogline_server.contests.tournament.settings import TournamentSettings
from fogline_server.contests.tournament.standings import Standings, standings
from fogline_server.errors import Refusal
from fogline_server.matches.bus import Bus, player_address
from fogline_server.matches.model import Caller
from fogline_server.store.contests import tournaments
from fogline_server.store.database import Database

Value = TypeVar("Value")

#: While a contest runs, its standings may be this old, or ten times what they took to work out.
STANDINGS_FRESH_S = 2.0
_CONTESTS_KEPT = 32
_LONGEST_REFUSAL = 300
_TOKEN_REPLACED = {"type": "error", "code": "revoked", "message": "a new contest runs this bot"}


@dataclass
class _Memory:
    contest: Contest
    standings: Standings | None = None
    fresh_until: float = 0
    working: asyncio.Lock = field(default_factory=asyncio.Lock)


class Tournaments:
    def __init__(self, database: Database, bus: Bus) -> None:
        self._database, self._bus = database, bus
        self._memories: LRUCache[str, _Memory] = LRUCache(_CONTESTS_KEPT)
        self._refused_checks: LRUCache[str, asyncio.Task[None]] = LRUCache(1024)

    async def get(self, tournament: str) -> Contest:
        return (await self._recall(tournament)).contest

    async def public(self, tournament: str, reader: Caller) -> PublicContest:
        contest = await self.get(tournament)
        present = await connected(self._bus, contest)
        return await asyncio.to_thread(public_contest, contest, present, reader)

    async def page(
        self, statuses: Collection[str], before: int | None, limit: int
    ) -> tuple[list[repository.Summary], int | None]:
        rows = await self._database.read(tournaments.page, statuses, before, limit + 1)
        following = rows[limit - 1]["number"] if len(rows) > limit else None
        return [
            repository.Summary.model_validate(row["document"]) for row in rows[:limit]
        ], following

    async def standings(self, tournament: str) -> Standings:
        memory = await self._recall(tournament)
        async with memory.working:
            contest, table, began = memory.contest, memory.standings, time.monotonic()
            if table is None or not (
                table.revision == contest.head.revision
                or (table.status == contest.head.status == "running" and began < memory.fresh_until)
            ):
                memory.standings = table = await asyncio.to_thread(standings, contest)
                memory.fresh_until = began + max(STANDINGS_FRESH_S, 10 * (time.monotonic() - began))
            return table

    async def create(
        self, terms: TournamentSettings, lines: Sequence[RosterEntry]
    ) -> tuple[str, list[Admission]]:
        empty = Contest(await asyncio.to_thread(terms.settled))

        def begin(connection: sa.Connection) -> Contest:
            repository.create(connection, empty)
            return empty

        return empty.head.id, await self._enrol(empty, begin, lines)

    async def enrol(self, tournament: str, lines: Sequence[RosterEntry]) -> list[Admission]:
        known = await self.get(tournament)
        return await self._enrol(known, _locked(known), lines)

    async def change(self, tournament: str, order: Callable[[Contest], None]) -> None:
        known = await self.get(tournament)
        await self._write(tournament, _locked(known), lambda _, draft: order(draft))

    def overhear(self, error: Message, start: Message | None) -> None:
        """Keep the first refusal of a bot's action in its entry check, for the verdict."""
        if not (start and start["seat"] == 0 and start["match"].startswith(entry.CHECK_PREFIX)):
            return
        match_id = start["match"]
        if (
            error["code"] in ("illegal_action", "bad_message")
            and match_id not in self._refused_checks
        ):
            when = f"on turn {error['turn']}" if "turn" in error else "message"
            text = f"{when}: {error['message']}".replace("\x00", "")[:_LONGEST_REFUSAL]
            self._refused_checks[match_id] = asyncio.create_task(self._note(match_id, text))

    async def _note(self, match_id: str, refusal: str) -> None:
        with suppress(Refusal):  # the database is away
            await self._database.write(tournaments.note_refusal, match_id, refusal)

    async def _enrol(
        self,
        known: Contest,
        begin: Callable[[sa.Connection], Contest],
        lines: Sequence[RosterEntry],
    ) -> list[Admission]:
        candidates = await self._database.read(enrolment.prepare, known.terms, lines)
        admissions = await self._write(
            known.head.id, begin, lambda c, draft: enrolment.enrol(c, draft, candidates)
        )
        for admission in admissions:
            if admission.kind == "local":
                self._bus.publish(player_address(admission.name), _TOKEN_REPLACED)
        return admissions

    async def _write(
        self,
        tournament: str,
        begin: Callable[[sa.Connection], Contest],
        change: Callable[[sa.Connection, Contest], Value],
    ) -> Value:
        def transaction(connection: sa.Connection) -> Value:
            before = begin(connection)
            draft = before.draft()
            answer = change(connection, draft)
            revision = repository.Revision(before, draft)
            if revision.claim(connection):
                revision.store(connection)
            return answer

        answer = await self._database.write(transaction)
        self._bus.publish(repository.TOURNAMENT_NEWS, tournament)
        return answer

    async def _recall(self, tournament: str) -> _Memory:
        memory = self._memories.get(tournament)
        contest = await self._database.read(
            repository.load, tournament, memory.contest if memory else None
        )
        memory = self._memories.setdefault(tournament, _Memory(contest))
        if contest.head.revision > memory.contest.head.revision:
            memory.contest = contest
        return memory


def _locked(known: Contest) -> Callable[[sa.Connection], Contest]:
    return lambda connection: repository.load(connection, known.head.id, known, lock=True)
