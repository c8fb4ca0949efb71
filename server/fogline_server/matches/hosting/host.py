"""The host owns the live referees. It is each match's one writer."""

import asyncio
import logging
import secrets
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Protocol

from fogline_engines import Arena, Game
from fogline_server import metrics
from fogline_server.matches.bus import ENDED_MATCHES, Bus, Handler, match_address, seat_address
from fogline_server.matches.commands import Request
from fogline_server.matches.hosting.house_seats import HouseSeat, SeriesHouseSeat
from fogline_server.matches.hosting.log import Log, LogCursor
from fogline_server.matches.model import Match, Result, house_bot_name
from fogline_server.matches.referee.audience import viewless_end
from fogline_server.matches.referee.clocks import TICK_MS, PlayTime
from fogline_server.matches.referee.records import Abort, Claim, Move, Records
from fogline_server.matches.referee.referee import Outcome, Referee
from fogline_server.matches.replays.frames import Transcript

log = logging.getLogger("fogline")
events = logging.getLogger("fogline.matches")

HOUSE_THREADS = 2
SERIES_THREADS = 4
LAST_COMMIT_WITHIN_S = 5
REMINDER_INTERVAL_MS = 2000
#: A commit costs as much as several moves, so the busier a host is, the longer a group gathers.
GATHER_S_A_MATCH, LONGEST_GATHER_S = 0.0002, 0.02


class Ownership(Protocol):
    """In a cluster, a match is this host's only until another's claim is in its log."""

    def check(self) -> None:
        """Call `abandon_all` if the matches may have been given away."""

    def ended(self, match_id: str) -> None: ...

    def lost(self, match_id: str) -> None: ...


@dataclass(eq=False, slots=True)
class _Table:
    referee: Referee
    arena: Arena
    cursor: LogCursor
    handler: Handler = field(init=False)
    house: list[HouseSeat] = field(default_factory=list)
    #: While a series steps on a thread: the requests that came meanwhile.
    held: list[Request] | None = None


class Host:
    def __init__(
        self, bus: Bus, match_log: Log, device: str = "cpu", ownership: Ownership | None = None
    ) -> None:
        self._bus, self._log, self._device, self._ownership = bus, match_log, device, ownership
        self._time = PlayTime()
        self._tables: set[_Table] = set()
        self._ready: dict[_Table, None] = {}
        self._arenas: dict[Game[Any], Arena] = {}
        self._house_pool = ThreadPoolExecutor(HOUSE_THREADS, "house-bot")
        self._series_pool = ThreadPoolExecutor(SERIES_THREADS, "series")
        self._series_work: set[asyncio.Task[None]] = set()
        self._stopping = False
        self._moves_uncounted = 0
        self._answers_held_up: set[tuple[str, int]] = set()
        match_log.before_commit = self._step_ready

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Host matches until the block ends. Those still live then can be recovered."""
        beating = asyncio.create_task(self._keep_time())
        try:
            yield
        finally:
            beating.cancel()
            await self.stop()
            for pool in (self._house_pool, self._series_pool):
                pool.shutdown(wait=False, cancel_futures=True)

    async def stop(self) -> None:
        """Take no more moves, store and show those taken, and let go of every match."""
        if not self._stopping:
            self._stopping = True
            self._step_ready()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._log.drain(), LAST_COMMIT_WITHIN_S)
        self.abandon_all()

    def abandon_all(self) -> None:
        for work in self._series_work:
            work.cancel()
        for table in list(self._tables):
            self._close(table)

    def adopt(self, match: Match, records: Records | None = None) -> None:
        """Take on a stored match: a new one or, given its records so far, an interrupted one."""
        if self._stopping:
            return  # whoever hosts next will find it
        so_far = Transcript(match, records or ())
        cursor = LogCursor(match.id, len(so_far.records))
        if match.games:
            self._begin_aside(self._adopt_series(so_far, cursor, recovered=records is not None))
            return
        try:
            if match.engine not in self._arenas:
                self._arenas[match.engine] = match.engine.arena(self._device)
            arena = self._arenas[match.engine]
            referee = Referee(match, match.start(arena), so_far.records)
        except Exception:
            log.exception("match %s cannot be set up, and is aborted", match.id)
            self._abort_unborn(match, cursor)
            return
        self._open(_Table(referee, arena, cursor), so_far, recovered=records is not None)

    def _open(self, table: _Table, so_far: Transcript, *, recovered: bool) -> None:
        match, cursor = so_far.match, table.cursor
        table.handler, cursor.on_lost = partial(self._on_request, table), partial(self._lose, table)
        if self._ownership:
            self._log.append(cursor, [Claim(secrets.token_hex(8))], None, lambda: None)
        self._tables.add(table)
        metrics.LIVE_MATCHES.inc()
        self._bus.subscribe(match_address(match.id), table.handler)
        for seat, player in enumerate(match.players):
            if name := house_bot_name(player):
                kind = SeriesHouseSeat if match.games else HouseSeat
                table.house.append(kind(so_far, seat, name, self._bus, self._house_pool))
        self._run(table, partial(table.referee.begin, recovered=recovered))

    def _begin_aside(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._series_work.add(task)
        task.add_done_callback(self._series_work.discard)

    async def _adopt_series(
        self, so_far: Transcript, cursor: LogCursor, *, recovered: bool
    ) -> None:
        match, address = so_far.match, match_address(cursor.match_id)
        held: list[Request] = []

        def catch_up() -> Referee:
            return Referee(match, match.start_series(self._device), so_far.records)

        self._bus.subscribe(address, held.append)
        try:
            referee = await asyncio.wrap_future(self._series_pool.submit(catch_up))
        except Exception:
            log.exception("series %s cannot be set up, and is aborted", match.id)
            self._abort_unborn(match, cursor)
            return
        finally:
            self._bus.unsubscribe(address, held.append)
        table = _Table(referee, Arena(match.engine), cursor)
        self._open(table, so_far, recovered=recovered)
        for request in held:
            self._on_request(table, request)

    async def _step_series(self, table: _Table) -> None:
        progress, fault = table.referee.progress, None
        try:
            await asyncio.wrap_future(
                self._series_pool.submit(progress.state.apply, progress.actions)
            )
        except Exception as error:
            fault = error
        held, table.held = table.held or [], None
        if table not in self._tables:
            return
        if fault:
            self._abort(table, fault)
        else:
            self._run(table, table.referee.stepped)
        for request in held:
            self._on_request(table, request)

    def _on_request(self, table: _Table, request: Request) -> None:
        if self._ownership:
            self._ownership.check()
        if self._stopping or table.cursor.lost:
            return
        if self._log.failing and request.receipt is not None:
            # Another node repeats it until it is answered, and every answer waits in the log.
            if (request.reply_to, request.receipt) in self._answers_held_up:
                return
            self._answers_held_up.add((request.reply_to, request.receipt))
        referee, now = table.referee, self._time.now()
        # What was due before this request happens first, so that it happens so in the log too.
        if referee.deadline <= now:
            self._expire(table)
        if table.held is not None:
            table.held.append(request)
            return
        if referee.progress.ready:
            self._step_ready()
        try:
            referee.handle(request, now)
        except Exception as fault:
            self._abort(table, fault)
        else:
            self._store(table)

    async def _keep_time(self) -> None:
        loop, next_reminder = asyncio.get_running_loop(), 0.0
        while not self._stopping:
            if self._ownership:
                self._ownership.check()
            # While the database fails, a player who lost the connection cannot get back in.
            now = self._time.tick(frozen=self._log.store_is_down)
            if not self._log.failing:
                self._answers_held_up.clear()
            for table in [table for table in self._tables if table.referee.deadline <= now]:
                self._expire(table)
            if self._ownership and now >= next_reminder:
                next_reminder = now + REMINDER_INTERVAL_MS
                self._remind(now)
            self._log.pace = min(len(self._tables) * GATHER_S_A_MATCH, LONGEST_GATHER_S)
            metrics.MOVES.inc(self._moves_uncounted)
            self._moves_uncounted, due = 0, loop.time() + TICK_MS / 1000
            await asyncio.sleep(TICK_MS / 1000)
            metrics.LOOP_LAG_SECONDS.observe(max(loop.time() - due, 0))

    def _expire(self, table: _Table) -> None:
        metrics.TIMEOUTS.inc(len(table.referee.late(self._time.now())))
        self._run(table, table.referee.expire)

    def _remind(self, now: float) -> None:
        """A node that missed all of a match's messages would not know to ask for them."""
        for table in self._tables:
            for address in table.referee.keeping_us_waiting(now, REMINDER_INTERVAL_MS):
                self._bus.publish(address, {"type": "reminder", "match": table.cursor.match_id})

    def _step_ready(self) -> None:
        """Step every match whose moves are in, with one call for each game."""
        while self._ready:
            by_arena = defaultdict(list)
            for table in self._ready:
                by_arena[table.arena].append(table)
            self._ready = {}
            for arena, tables in by_arena.items():
                progresses = [table.referee.progress for table in tables]
                try:
                    faults = arena.apply(
                        [(progress.state, progress.actions) for progress in progresses]
                    )
                except Exception as fault:
                    faults = {progress.state: fault for progress in progresses}
                for table, progress in zip(tables, progresses, strict=True):
                    if faults and progress.state in faults:
                        self._abort(table, faults[progress.state])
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
        if table.referee.progress.ready and table.referee.match.games:
            table.held = []
            self._begin_aside(self._step_series(table))
        elif table.referee.progress.ready:
            self._ready[table] = None
        outcome = table.referee.take_outcome()
        release = partial(self._release, table, outcome)
        self._log.append(table.cursor, outcome.records, outcome.result, release)

    def _release(self, table: _Table, outcome: Outcome) -> None:
        referee = table.referee
        for record in outcome.records:
            self._moves_uncounted += type(record) is Move
        if outcome.starts_clocks is not None:
            referee.start_clocks(outcome.starts_clocks, self._time.now())
        for address, message in outcome.messages:
            if not self._bus.publish(address, message):
                referee.audience.watchers.pop(address, None)
        if outcome.result and table in self._tables:
            self._close(table, still_answer=True)
            self._announce_end(referee.match, outcome.result)

    def _lose(self, table: _Table) -> None:
        log.warning("match %s has been taken over by another server", table.cursor.match_id)
        if table in self._tables:
            self._close(table)
        if self._ownership:
            self._ownership.lost(table.cursor.match_id)

    def _close(self, table: _Table, *, still_answer: bool = False) -> None:
        table.cursor.lost = not still_answer
        self._tables.remove(table)
        metrics.LIVE_MATCHES.dec()
        self._ready.pop(table, None)
        self._bus.unsubscribe(match_address(table.cursor.match_id), table.handler)
        for seat in table.house:
            seat.leave()
        table.arena.release(table.referee.progress.state)
        # These point back at the table, and would leave it to the rarely run cycle collector.
        table.handler, table.cursor.on_lost = lambda _: None, lambda: None

    def _abort_unborn(self, match: Match, cursor: LogCursor) -> None:
        """Abort a match that has no state, and so no view to show."""
        result = Result(reason="aborted")

        def tell_players() -> None:
            for seat in range(len(match.players)):
                self._bus.publish(seat_address(match, seat), viewless_end(match, result))
            self._announce_end(match, result)

        if self._ownership:
            cursor.on_lost = partial(self._ownership.lost, match.id)
        self._log.append(cursor, [Abort(steps=0)], result, tell_players)

    def _announce_end(self, match: Match, result: Result) -> None:
        facts = {"match": match.id, "game": match.game, "reason": result.reason}
        events.info("match %(match)s of %(game)s ended: %(reason)s", facts, extra=facts)
        metrics.ENDED_MATCHES.labels(match.game, result.reason).inc()
        if self._ownership:
            self._ownership.ended(match.id)
        self._bus.publish(ENDED_MATCHES, match.id)
