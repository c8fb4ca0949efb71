"""The host owns the live referees: it gives them requests, and the log what they decide."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial

from fogline_server.matches.bus import ENDED_MATCHES, Bus, Handler, match_address, seat_address
from fogline_server.matches.commands import Request
from fogline_server.matches.hosting import reporting
from fogline_server.matches.hosting.house_seats import HouseSeats
from fogline_server.matches.hosting.live_match import LiveMatch
from fogline_server.matches.hosting.log import Log
from fogline_server.matches.hosting.ownership import Ownership
from fogline_server.matches.hosting.steppers import BatchStepper, ThreadStepper
from fogline_server.matches.hosting.timekeeper import Timekeeper
from fogline_server.matches.kinds import kind_of
from fogline_server.matches.model import Match, Result
from fogline_server.matches.referee.audience import viewless_end
from fogline_server.matches.referee.records import Abort, Records, Transcript
from fogline_server.matches.referee.referee import Outcome

log = logging.getLogger("fogline")

LAST_COMMIT_TIMEOUT_S = 5


class Host:
    def __init__(
        self, bus: Bus, match_log: Log, device: str = "cpu", ownership: Ownership | None = None
    ) -> None:
        self._bus, self._log, self._ownership = bus, match_log, ownership or Ownership()
        #: Each with its subscription to the bus.
        self._matches: dict[LiveMatch, Handler] = {}
        self._batches = BatchStepper(self, device)
        self._threads = ThreadStepper(self, bus, device)
        self._house = HouseSeats(bus)
        self._timekeeper = Timekeeper(match_log, self._ownership, self._expire)
        self._ticking: asyncio.Task[None] | None = None
        self._stopping = False
        match_log.call_before_commit(self._batches.step_ready)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Host matches until the block ends. Those still live then can be recovered."""
        self._ticking = asyncio.create_task(self._timekeeper.run(self._matches))
        try:
            yield
        finally:
            await self.stop()
            self._house.shut_down()
            self._threads.shut_down()

    async def stop(self) -> None:
        """Take no more moves, store and show those taken, and abandon every match."""
        if self._ticking:
            self._ticking.cancel()
        if not self._stopping:
            self._stopping = True
            self._batches.step_ready()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._log.drain(), LAST_COMMIT_TIMEOUT_S)
        self.abandon_all()

    def abandon_all(self) -> None:
        self._threads.cancel_all()
        for live in list(self._matches):
            self._log.abandon(live.cursor)
            self._close(live)

    def adopt(self, match: Match, records: Records | None = None) -> None:
        """Take on a stored match: a new one or, given its records so far, an interrupted one."""
        if self._stopping:
            return  # whoever hosts next will find it
        stepper = self._threads if kind_of(match).steps_on_thread else self._batches
        stepper.start(Transcript(match, records or ()), recovered=records is not None)

    def handle(self, live: LiveMatch, request: Request) -> None:
        if not self._ownership.admit(request) or self._stopping or live.cursor.lost:
            return
        referee, now = live.referee, self._timekeeper.now()
        # What was due before this request happens first, so that it happens so in the log too.
        if referee.deadline <= now:
            self._timekeeper.expire(live)
        if referee.progress.ready and live.stepper.hold(live, request):
            return
        try:
            referee.handle(request, now)
        except Exception as fault:
            self.failed(live, fault)
        else:
            self._store(live)

    # What the steppers report

    def started(self, live: LiveMatch, so_far: Transcript, *, recovered: bool) -> None:
        match_id = so_far.match.id
        live.cursor = self._log.open(match_id, len(so_far.records), partial(self._lose, live))
        self._ownership.claim(live.cursor)
        self._matches[live] = partial(self.handle, live)
        reporting.match_opened()
        self._bus.subscribe(match_address(match_id), self._matches[live])
        live.house_seats = self._house.seat_bots(so_far)
        self._run(live, partial(live.referee.begin, recovered=recovered))

    def failed_to_start(self, so_far: Transcript, fault: Exception) -> None:
        """Abort a match that has no state, and so no view to show."""
        match, result = so_far.match, Result(reason="aborted")
        log.error("match %s cannot be set up, and is aborted", match.id, exc_info=fault)

        def announce() -> None:
            for seat in range(len(match.players)):
                self._bus.publish(seat_address(match, seat), viewless_end(match, result))
            self._announce_end(match, result)

        on_lost = partial(self._ownership.lost, match.id)
        cursor = self._log.open(match.id, len(so_far.records), on_lost)
        self._log.append(cursor, [Abort(steps=0)], result, announce)

    def stepped(self, live: LiveMatch) -> None:
        self._run(live, live.referee.stepped)

    def failed(self, live: LiveMatch, fault: Exception) -> None:
        log.error("match %s failed", live.referee.match.id, exc_info=fault)
        if live.referee.match.result is None:
            live.referee.abort()
        self._store(live)

    # From a referee, through the log, to the bus

    def _expire(self, live: LiveMatch) -> None:
        self._run(live, live.referee.expire)

    def _run(self, live: LiveMatch, event: Callable[[float], None]) -> None:
        try:
            event(self._timekeeper.now())
        except Exception as fault:
            self.failed(live, fault)
        else:
            self._store(live)

    def _store(self, live: LiveMatch) -> None:
        if live.referee.progress.ready:
            live.stepper.schedule(live)
        outcome = live.referee.take_outcome()
        deliver = partial(self._deliver, live, outcome)
        self._log.append(live.cursor, outcome.records, outcome.result, deliver)

    def _deliver(self, live: LiveMatch, outcome: Outcome) -> None:
        referee = live.referee
        if outcome.starts_clocks is not None:
            referee.start_clocks(outcome.starts_clocks, self._timekeeper.now())
        for address, message in outcome.messages:
            if not self._bus.publish(address, message):
                referee.audience.watchers.pop(address, None)
        if outcome.result and live in self._matches:
            self._close(live)
            self._announce_end(referee.match, outcome.result)

    def _announce_end(self, match: Match, result: Result) -> None:
        reporting.match_ended(match, result)
        self._ownership.ended(match.id)
        self._bus.publish(ENDED_MATCHES, match.id)

    def _lose(self, live: LiveMatch) -> None:
        log.warning("match %s has been taken over by another server", live.cursor.match_id)
        self._close(live)
        self._ownership.lost(live.cursor.match_id)

    def _close(self, live: LiveMatch) -> None:
        self._bus.unsubscribe(match_address(live.cursor.match_id), self._matches.pop(live))
        reporting.match_closed()
        for seat in live.house_seats:
            seat.leave()
        live.stepper.release(live)
