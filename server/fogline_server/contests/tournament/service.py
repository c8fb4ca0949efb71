"""Tournaments, for routes: each change is one transaction, which then wakes the scheduler."""

import asyncio
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import sqlalchemy as sa
from cachetools import LRUCache

from fogline_server.accounts.identities import disconnect
from fogline_server.contests.tournament import enrolment, repository
from fogline_server.contests.tournament.corrections import outlook, redefinition
from fogline_server.contests.tournament.corrections import settings as changing
from fogline_server.contests.tournament.corrections.outlook import Outlook
from fogline_server.contests.tournament.corrections.redefinition import Differences
from fogline_server.contests.tournament.enrolment import Admission, handouts
from fogline_server.contests.tournament.enrolment.admission import new_password
from fogline_server.contests.tournament.model import Entrant, Tournament
from fogline_server.contests.tournament.pairing_list import PairingList
from fogline_server.contests.tournament.public import PublicTournament, public_tournament
from fogline_server.contests.tournament.results.standings import Standings, standings
from fogline_server.contests.tournament.roster import RosterEntry
from fogline_server.contests.tournament.scheduler_loop import connected
from fogline_server.contests.tournament.settings import TournamentSettings
from fogline_server.errors import Refusal
from fogline_server.matches.bus import Bus
from fogline_server.matches.model import Caller
from fogline_server.store import audit, players
from fogline_server.store.contests import tournaments
from fogline_server.store.database import Database

Value = TypeVar("Value")

#: While a tournament runs, its standings may be this old, or ten times what they took to work out.
STANDINGS_MAX_AGE_S = 2.0
_CACHE_SIZE = 32


@dataclass
class _Cached:
    tournament: Tournament
    standings: Standings | None = None
    fresh_until: float = 0
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    pairings: PairingList = field(default_factory=PairingList)


class Tournaments:
    def __init__(self, database: Database, bus: Bus) -> None:
        self._database, self._bus = database, bus
        self._cache: LRUCache[str, _Cached] = LRUCache(_CACHE_SIZE)
        self._loading: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def get(self, tournament_id: str) -> Tournament:
        return (await self._load(tournament_id)).tournament

    async def public(
        self, tournament_id: str, reader: Caller, *, full_config: bool = False
    ) -> PublicTournament:
        tournament = await self.get(tournament_id)
        present = await connected(self._bus, tournament)
        own = {reader.player or ""}
        if reader.player and any(entrant.extension for entrant in tournament.entrants):
            own.update(
                bot.name for bot in await self._database.read(players.bots_of, reader.player)
            )
        return await asyncio.to_thread(
            public_tournament, tournament, present, reader, own, full_config=full_config
        )

    async def present(self, tournament: Tournament) -> set[str]:
        return await connected(self._bus, tournament)

    async def pairings(self, tournament_id: str) -> tuple[Tournament, PairingList]:
        cached = await self._load(tournament_id)
        return cached.tournament, cached.pairings

    async def page(
        self, statuses: Collection[str], before: int | None, limit: int
    ) -> tuple[list[repository.Summary], int | None]:
        rows = await self._database.read(tournaments.page, statuses, before, limit + 1)
        following = rows[limit - 1]["number"] if len(rows) > limit else None
        return [
            repository.Summary.model_validate(row["document"]) for row in rows[:limit]
        ], following

    async def standings(self, tournament_id: str) -> Standings:
        cached = await self._load(tournament_id)
        async with cached.lock:
            tournament, table, began = cached.tournament, cached.standings, time.monotonic()
            header = tournament.header
            if table is None or not (
                table.revision == header.revision
                or (table.status == header.status == "running" and began < cached.fresh_until)
            ):
                cached.standings = table = await asyncio.to_thread(standings, tournament)
                took_s = time.monotonic() - began
                cached.fresh_until = began + max(STANDINGS_MAX_AGE_S, 10 * took_s)
            return table

    async def create(
        self, settings: TournamentSettings, entries: Sequence[RosterEntry], site: str = ""
    ) -> tuple[str, list[Admission]]:
        empty = Tournament(await asyncio.to_thread(settings.resolved))

        def load(connection: sa.Connection) -> Tournament:
            repository.create(connection, empty)
            audit.record(connection, "created a tournament", tournament=empty.header.id)
            return empty

        return empty.header.id, await self._enrol(empty, load, entries, site)

    async def enrol(
        self, tournament_id: str, entries: Sequence[RosterEntry], site: str = ""
    ) -> list[Admission]:
        known = await self.get(tournament_id)
        return await self._enrol(known, _locked(known), entries, site)

    async def reissue(self, tournament_id: str, site: str, *, used_too: bool) -> list[Admission]:
        known = await self.get(tournament_id)
        admissions = await self._database.write(handouts.reissue, known, site, used_too=used_too)
        for admission in admissions:
            if admission.token:
                disconnect(self._bus, admission.name, "the organizer has replaced this token")
        return admissions

    async def change(self, tournament_id: str, command: Callable[[Tournament], None]) -> None:
        known = await self.get(tournament_id)
        await self._write(tournament_id, _locked(known), lambda _, after: command(after))

    async def direct(
        self,
        tournament_id: str,
        action: str,
        command: Callable[[Tournament], None],
        entrant: str | None = None,
        **details: Any,
    ) -> None:
        """As `change`, for the organizer: it goes to the audit trail as `action`."""

        def audited(connection: sa.Connection, tournament: Tournament) -> None:
            about = _as_subject(tournament.entrant(entrant)) if entrant else {}
            before = tournament.copy()
            command(tournament)
            if tournament != before:
                audit.record(connection, action, tournament=tournament_id, **about, **details)

        await self.transact(tournament_id, audited)

    async def preview_settings(self, tournament_id: str, changes: dict[str, Any]) -> Outlook:
        known = await self.get(tournament_id)
        new = await asyncio.to_thread(known.settings.changed, changes)
        return await self._database.read(outlook.of_settings, known, new)

    async def change_settings(self, tournament_id: str, changes: dict[str, Any]) -> None:
        known = await self.get(tournament_id)
        new = await asyncio.to_thread(known.settings.changed, changes)

        def change(connection: sa.Connection, tournament: Tournament) -> None:
            if tournament.header.settings_revision != known.header.settings_revision:
                raise Refusal("conflict", "the settings have just been changed; look again")
            changing.change(connection, tournament, new)

        await self._write(tournament_id, _locked(known), change)

    async def compare(
        self, tournament_id: str, settings: TournamentSettings, entries: Sequence[RosterEntry]
    ) -> Differences:
        known, new = await self.get(tournament_id), await asyncio.to_thread(settings.resolved)
        found = await self._database.read(redefinition.compare, known, new, entries)
        return await self._database.read(redefinition.preview, known, found)

    async def redefine(
        self,
        tournament_id: str,
        settings: TournamentSettings,
        entries: Sequence[RosterEntry],
        site: str,
        *,
        remove_unlisted: bool,
    ) -> list[Admission]:
        known, new = await self.get(tournament_id), await asyncio.to_thread(settings.resolved)
        expected = await self._database.read(redefinition.compare, known, new, entries)
        people = [entry.name for entry in expected.entering.values() if entry.kind == "person"]
        passwords = await asyncio.to_thread(lambda: {name: new_password() for name in people})

        def change(connection: sa.Connection, tournament: Tournament) -> list[Admission]:
            found = redefinition.compare(connection, tournament, new, entries)
            return redefinition.apply(
                connection, tournament, found, passwords, site, remove_unlisted=remove_unlisted
            )

        return self._taken_over(await self._write(tournament_id, _locked(known), change))

    async def transact(
        self, tournament_id: str, change: Callable[[sa.Connection, Tournament], Value]
    ) -> Value:
        """As `change`, for one that also reads or writes other tables."""
        return await self._write(tournament_id, _locked(await self.get(tournament_id)), change)

    async def _enrol(
        self,
        known: Tournament,
        load: Callable[[sa.Connection], Tournament],
        entries: Sequence[RosterEntry],
        site: str,
    ) -> list[Admission]:
        candidates = await self._database.read(enrolment.prepare, known, entries)
        admissions = await self._write(
            known.header.id, load, lambda c, after: enrolment.enrol(c, after, candidates, site)
        )
        return self._taken_over(admissions)

    def _taken_over(self, admissions: list[Admission]) -> list[Admission]:
        for admission in admissions:
            if admission.kind == "local":
                disconnect(self._bus, admission.name, "a new tournament runs this bot")
        return admissions

    async def _write(
        self,
        tournament_id: str,
        load: Callable[[sa.Connection], Tournament],
        change: Callable[[sa.Connection, Tournament], Value],
    ) -> Value:
        def transaction(connection: sa.Connection) -> Value:
            before = load(connection)
            after = before.copy()
            answer = change(connection, after)
            revision = repository.Revision(before, after)
            if revision.claim(connection):
                revision.store(connection)
            return answer

        answer = await self._database.write(transaction)
        self._bus.publish(repository.TOURNAMENT_CHANGES, tournament_id)
        return answer

    async def _load(self, tournament_id: str) -> _Cached:
        if tournament_id in self._cache:
            return await self._refresh(tournament_id)
        # A large one takes a second to read whole, which a crowd of first readers should share.
        async with self._loading.setdefault(tournament_id, asyncio.Lock()):
            return await self._refresh(tournament_id)

    async def _refresh(self, tournament_id: str) -> _Cached:
        cached = self._cache.get(tournament_id)
        tournament = await self._database.read(
            repository.load, tournament_id, cached.tournament if cached else None
        )
        cached = self._cache.setdefault(tournament_id, _Cached(tournament))
        if tournament.header.revision > cached.tournament.header.revision:
            cached.tournament = tournament
        return cached


def _as_subject(entrant: Entrant) -> dict[str, Any]:
    """For the audit trail, where only a registered player can be named."""
    if entrant.kind == "house":
        return {"entrant": entrant.name, "bot": entrant.player}
    return {"player": entrant.player}


def _locked(known: Tournament) -> Callable[[sa.Connection], Tournament]:
    return lambda connection: repository.load(connection, known.header.id, known, lock=True)
