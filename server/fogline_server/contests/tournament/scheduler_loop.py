"""Runs the scheduler on each active tournament: gathers its input, and stores its decisions."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial

import sqlalchemy as sa

from fogline_server.contests.isolation import each_in_turn
from fogline_server.contests.seating import store_and_host
from fogline_server.contests.tournament import entry_check, hand_ins, repository
from fogline_server.contests.tournament.model import (
    ACTIVE,
    EntryCheck,
    Failure,
    Pairing,
    Tournament,
)
from fogline_server.contests.tournament.scheduler import Scheduler, SchedulerInput
from fogline_server.matches.bus import Bus, match_address, player_address
from fogline_server.matches.commands import Fail, Request, Resign
from fogline_server.matches.model import Caller, GivenSeat, Result
from fogline_server.offered_games import READINESS
from fogline_server.runners.dispatch.slots import Slots
from fogline_server.store import matches
from fogline_server.store.contests import ratings, tournaments, versions
from fogline_server.store.database import Database
from fogline_server.store.runners import seats


async def connected(bus: Bus, tournament: Tournament) -> set[str]:
    players = [entrant.player for entrant in tournament.entrants if entrant.connects]
    answers = await asyncio.gather(*(bus.has_subscriber(player_address(name)) for name in players))
    return {name for name, is_there in zip(players, answers, strict=True) if is_there}


class SchedulerLoop:
    def __init__(self, database: Database, bus: Bus) -> None:
        self._database, self._bus = database, bus
        self._known: dict[str, Tournament] = {}
        #: Lost with the process, so that downtime uses up nobody's grace.
        self._absent_since: dict[str, dict[int, datetime]] = defaultdict(dict)
        self._awaited: dict[str, set[str]] = {}
        #: So that tournaments take turns at the runners.
        self._last_given_a_slot: dict[str, float] = {}

    def awaits(self, match_id: str) -> bool:
        return any(match_id in awaited for awaited in self._awaited.values())

    async def step_all(self, slots: Slots) -> bool:
        """Returns whether anything changed, and so whether more may follow at once."""
        active = await self._database.read(tournaments.ids, ACTIVE)
        for cache in (self._known, self._absent_since, self._awaited, self._last_given_a_slot):
            for over in cache.keys() - active:
                del cache[over]
        active.sort(key=lambda each: self._last_given_a_slot.get(each, 0))
        return await each_in_turn(partial(self._step, each, slots) for each in active)

    async def _step(self, tournament_id: str, slots: Slots) -> bool:
        tournament = await self._database.read(
            repository.load, tournament_id, self._known.get(tournament_id)
        )
        self._known[tournament_id] = tournament
        if not READINESS.is_warm(tournament.settings.game):
            return False
        self._awaited[tournament_id] = _under_way(tournament)
        for request in _interventions(tournament):
            self._bus.publish(match_address(request.command.match), request)
        present = await connected(self._bus, tournament)

        def decide(connection: sa.Connection) -> tuple[Scheduler, repository.Revision]:
            after, inputs = (
                tournament.copy(),
                _gather_inputs(connection, tournament, present, slots),
            )
            scheduler = Scheduler(after, inputs, self._absent_since[tournament_id])
            scheduler.step()
            return scheduler, repository.Revision(tournament, after)

        scheduler, revision = await self._database.read(decide)

        def store(connection: sa.Connection) -> bool:
            if not revision.claim(connection):
                return False
            for match in scheduler.matches:
                place = {"tournament": tournament_id, "pairing": scheduler.pairing_of.get(match.id)}
                matches.add(connection, match.to_row() | place)
                slots.assign(connection, match, "tournament")
                if match.rated:
                    ratings.enter(
                        connection,
                        match.id,
                        match.game,
                        match.players,
                        "organizer",
                        match.submissions,
                    )
            revision.store(connection)
            return True

        if revision.is_empty:
            return False
        if await store_and_host(self._database, self._bus, scheduler.matches, store):
            if any(match.submissions for match in scheduler.matches):
                self._last_given_a_slot[tournament_id] = time.monotonic()
            about = {
                "type": "tournament",
                "tournament": tournament_id,
                "name": tournament.settings.name,
            }
            for player, text in scheduler.notices:
                self._bus.publish(player_address(player), about | {"message": text})
        return True


def _under_way(tournament: Tournament) -> set[str]:
    checks = [entrant.check for entrant in tournament.entrants if entrant.check]
    played: list[EntryCheck | Pairing] = [*checks, *tournament.pairings]
    live = {str(each.match) for each in played if each.status == "playing"}
    return live.union(tournament.header.stopping)


def _interventions(tournament: Tournament) -> Iterator[Request]:
    """Sent at each step until the match is over, so a lost message or a restart only delays it."""

    def resign(match: str, seat: int) -> Request:
        return Request(Resign(match=match), Caller(given=GivenSeat(match, seat)), reply_to="")

    for match in tournament.header.stopping:
        yield Request(Fail(match=match), Caller(), reply_to="")
    withdrawn = {entrant.number: entrant for entrant in tournament.entrants if entrant.withdrawn}
    for entrant in withdrawn.values():
        if entrant.check and entrant.check.status == "playing":
            yield resign(entrant.check.match, entry_check.SEAT)
    for pairing in tournament.pairings if withdrawn else ():
        if pairing.status == "playing" and pairing.match:
            for seat, number in enumerate(pairing.seats):
                if number in withdrawn and not pairing.missing[seat]:
                    yield resign(pairing.match, seat)


def _gather_inputs(
    connection: sa.Connection, tournament: Tournament, present: set[str], slots: Slots
) -> SchedulerInput:
    now = datetime.now(UTC)
    ended = tournaments.results(connection, _under_way(tournament))
    checks = {
        check.match: entry_check.verdict(connection, check.match)
        for entrant in tournament.entrants
        if (check := entrant.check) and check.match in ended
    }
    failures = {
        (seat["match_id"], seat["seat"]): Failure(seat["verdict"], seat["detail"])
        for seat in (seats.of_matches(connection, ended) if ended else ())
        if seat["verdict"]
    }
    players = list(present)
    return SchedulerInput(
        now=now,
        failures=failures,
        hand_ins=hand_ins.read(connection, tournament, now),
        runner_slots=slots.free,
        present=present,
        suspended=tournaments.suspended_entrants(connection, tournament.header.id),
        results={match_id: Result.model_validate(result) for match_id, result in ended.items()},
        checks=checks,
        versions=dict(zip(players, versions.of(connection, players), strict=True)),
    )
