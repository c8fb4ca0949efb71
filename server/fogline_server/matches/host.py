"""The host owns the live referees. It is each match's one writer."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from typing import Any

from fogline_engines import Arena, Game
from fogline_server.matches.audience import viewless_end
from fogline_server.matches.bus import (
    ENDED_MATCHES,
    NEW_MATCHES,
    Bus,
    Handler,
    match_address,
    seat_address,
)
from fogline_server.matches.clocks import BEAT_MS, PlayTime
from fogline_server.matches.commands import Request
from fogline_server.matches.frames import Transcript
from fogline_server.matches.house import HouseSeat
from fogline_server.matches.log import Log
from fogline_server.matches.model import Match, Result, house_bot_name
from fogline_server.matches.records import Abort, Record, to_rows
from fogline_server.matches.referee import Outcome, Referee
from fogline_server.store.matches import EndRow

log = logging.getLogger("fogline")

HOUSE_THREADS = 2
LAST_COMMIT_WITHIN_S = 5


@dataclass(eq=False, slots=True)
class _Table:
    referee: Referee
    arena: Arena
    next_sequence: int
    handler: Handler = field(init=False)
    house: list[HouseSeat] = field(default_factory=list)


class Host:
    def __init__(self, bus: Bus, match_log: Log, device: str = "cpu") -> None:
        self._bus, self._log, self._device = bus, match_log, device
        self._time = PlayTime()
        self._tables: set[_Table] = set()
        self._ready: dict[_Table, None] = {}
        self._arenas: dict[Game[Any], Arena] = {}
        self._house_pool = ThreadPoolExecutor(HOUSE_THREADS, "house-bot")

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Host matches until the block ends. Those still live then can be recovered."""
        self._bus.subscribe(NEW_MATCHES, self.adopt)
        beating = asyncio.create_task(self._keep_time())
        try:
            yield
        finally:
            self._bus.unsubscribe(NEW_MATCHES, self.adopt)
            beating.cancel()
            for table in list(self._tables):
                self._close(table)
            self._house_pool.shutdown(wait=False, cancel_futures=True)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._log.drain(), LAST_COMMIT_WITHIN_S)

    def adopt(self, match: Match, records: Sequence[Record] | None = None) -> None:
        """Take on a stored match: a new one or, given its records so far, an interrupted one."""
        so_far = Transcript(match, records or ())
        try:
            if match.engine not in self._arenas:
                self._arenas[match.engine] = match.engine.arena(self._device)
            arena = self._arenas[match.engine]
            referee = Referee(match, match.start(arena), so_far.records)
        except Exception:
            log.exception("match %s cannot be set up, and is aborted", match.id)
            self._abort_unborn(so_far)
            return
        table = _Table(referee, arena, len(so_far.records))
        table.handler = partial(self._on_request, table)
        self._tables.add(table)
        self._bus.subscribe(match_address(match.id), table.handler)
        for seat, player in enumerate(match.players):
            if name := house_bot_name(player):
                table.house.append(HouseSeat(so_far, seat, name, self._bus, self._house_pool))
        self._run(table, partial(referee.begin, recovered=records is not None))

    def _on_request(self, table: _Table, request: Request) -> None:
        referee = table.referee
        # What was due before this request happens first, so that it happens so in the log too.
        if referee.deadline <= self._time.now():
            self._run(table, referee.expire)
        if referee.course.ready:
            self._step_ready()
        self._run(table, partial(referee.handle, request))

    async def _keep_time(self) -> None:
        while True:
            now = self._time.beat()
            for table in [table for table in self._tables if table.referee.deadline <= now]:
                self._run(table, table.referee.expire)
            await asyncio.sleep(BEAT_MS / 1000)

    def _step_ready(self) -> None:
        """Step every match whose moves are in, with one call for each game."""
        while self._ready:
            by_arena = defaultdict(list)
            for table in self._ready:
                by_arena[table.arena].append(table)
            self._ready = {}
            for arena, tables in by_arena.items():
                courses = [table.referee.course for table in tables]
                try:
                    faults = arena.apply([(course.state, course.actions) for course in courses])
                except Exception as fault:
                    faults = {course.state: fault for course in courses}
                for table, course in zip(tables, courses, strict=True):
                    if course.state in faults:
                        self._abort(table, faults[course.state])
                    else:
                        self._run(table, table.referee.stepped)

    def _run(self, table: _Table, event: Callable[[float], None]) -> None:
        try:
            event(self._time.now())
        except Exception as fault:
            self._abort(table, fault)
        else:
            self._store(table)

    def _abort(self, table: _Table, fault: Exception) -> None:
        log.error("match %s failed", table.referee.match.id, exc_info=fault)
        self._ready.pop(table, None)
        if table.referee.match.result is None:
            table.referee.abort()
        self._store(table)

    def _store(self, table: _Table) -> None:
        referee = table.referee
        if referee.course.ready:
            if not self._ready:
                asyncio.get_running_loop().call_soon(self._step_ready)
            self._ready[table] = None
        outcome, match_id = referee.take_outcome(), referee.match.id
        rows = to_rows(match_id, table.next_sequence, outcome.records)
        table.next_sequence += len(rows)
        end = _end_row(match_id, outcome.result) if outcome.result else None
        self._log.append(rows, end, partial(self._release, table, outcome))

    def _release(self, table: _Table, outcome: Outcome) -> None:
        referee = table.referee
        if outcome.starts_clocks is not None:
            referee.start_clocks(outcome.starts_clocks, self._time.now())
        for address, message in outcome.letters:
            if not self._bus.publish(address, message):
                referee.audience.watchers.pop(address, None)
        if outcome.result and table in self._tables:
            self._close(table)
            self._bus.publish(ENDED_MATCHES, referee.match.id)

    def _close(self, table: _Table) -> None:
        self._tables.remove(table)
        self._ready.pop(table, None)
        self._bus.unsubscribe(match_address(table.referee.match.id), table.handler)
        for seat in table.house:
            seat.leave()
        table.arena.release(table.referee.course.state)

    def _abort_unborn(self, so_far: Transcript) -> None:
        """Abort a match that has no state, and so no view to show."""
        match, result = so_far.match, Result(reason="aborted")

        def tell_players() -> None:
            for seat in range(len(match.players)):
                self._bus.publish(seat_address(match, seat), viewless_end(match, result))
            self._bus.publish(ENDED_MATCHES, match.id)

        rows = to_rows(match.id, len(so_far.records), [Abort(steps=0)])
        self._log.append(rows, _end_row(match.id, result), tell_players)


def _end_row(match_id: str, result: Result) -> EndRow:
    return EndRow(match_id, result.status, result.model_dump(), datetime.now(UTC))
