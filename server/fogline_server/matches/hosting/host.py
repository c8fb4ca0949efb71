"""The host owns the live referees: it gives them requests, and the log what they decide."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from functools import partial

from fogline_server.matches.bus import ENDED_MATCHES, Bus, Handler, match_address, seat_address
from fogline_server.matches.commands import Act, Request
from fogline_server.matches.hosting import reporting
from fogline_server.matches.hosting.house_seats import HouseSeats, ReadTranscript
from fogline_server.matches.hosting.live_match import LiveMatch
from fogline_server.matches.hosting.log import Log, LogCursor
from fogline_server.matches.hosting.ownership import Ownership
from fogline_server.matches.hosting.steppers import BatchStepper, ThreadStepper
from fogline_server.matches.hosting.timekeeper import Timekeeper
from fogline_server.matches.kinds import kind_of
from fogline_server.matches.model import Match, Result, house_bot_name
from fogline_server.matches.referee.audience import viewless_end
from fogline_server.matches.referee.records import Abort, Records, Transcript
from fogline_server.matches.referee.referee import Outcome
from fogline_server.offered_games import READINESS
from fogline_server.workers.pools import Workers
from fogline_server.workers.supervision import Tasks, supervised

log = logging.getLogger("fogline")

LAST_COMMIT_TIMEOUT_S = 5


class Host:
    def __init__(
        self,
        bus: Bus,
        match_log: Log,
        workers: Workers,
        device: str = "cpu",
        ownership: Ownership | None = None,
        read_transcript: ReadTranscript | None = None,
    ) -> None:
        self._bus, self._log, self._ownership = bus, match_log, ownership or Ownership()
        #: Each with its subscription to the bus.
        self._matches: dict[LiveMatch, Handler] = {}
        #: By id, the matches that have no referee yet, with the requests that wait for one.
        self._expected: dict[str, list[Request]] = {}
        self._series = ThreadStepper(self, workers.series, device)
        self._slow_steps = ThreadStepper(self, workers.steps, device)
        self._batches = BatchStepper(self, self._slow_steps, device)
        self._house = HouseSeats(bus, workers.thinking, read_transcript)
        self._timekeeper = Timekeeper(match_log, self._ownership, self._expire)
        self._adoptions = Tasks("the start of a match")
        self._ticking: asyncio.Task[None] | None = None
        self._stopping = False
        match_log.call_before_commit(self._batches.step_ready)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Host matches until the block ends. Those still live then can be recovered."""
        keep_time = partial(self._timekeeper.run, self._matches)
        self._ticking = asyncio.create_task(supervised("the clock", keep_time))
        try:
            yield
        finally:
            await self.stop()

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
        self._house.tasks.cancel_all()

    def abandon_all(self) -> None:
        for tasks in (self._adoptions, self._series, self._slow_steps):
            tasks.cancel_all()
        for match_id in list(self._expected):
            self.stop_expecting(match_id)
        for live in list(self._matches):
            self._log.abandon(live.cursor)
            self._close(live)

    def expect(self, match_id: str) -> None:
        """Keep a match's requests until it is adopted. No clock runs meanwhile."""
        if match_id not in self._expected:
            held = self._expected.setdefault(match_id, [])
            self._bus.subscribe(match_address(match_id), held.append)

    def stop_expecting(self, match_id: str) -> list[Request]:
        held = self._expected.pop(match_id, [])
        self._bus.unsubscribe(match_address(match_id), held.append)
        return held

    def adopt(self, match: Match, records: Records | None = None) -> None:
        """Take on a stored match: a new one or, given its records so far, an interrupted one."""
        if self._stopping:
            return  # whoever hosts next will find it
        self.expect(match.id)
        so_far = Transcript(match, records or ())
        if so_far.has_gap:
            self.failed_to_start(so_far, LookupError("the database has lost a part of its log"))
        elif not READINESS.is_warm(match.game):
            self._adoptions.start(self._adopt_once_warm(match, records))
        else:
            stepper = self._series if kind_of(match).steps_on_thread else self._batches
            stepper.start(so_far, recovered=records is not None)

    def handle(self, live: LiveMatch, request: Request) -> None:
        if not self._ownership.admit(request) or self._stopping or live.cursor.lost:
            return
        referee, arrived = live.referee, self._timekeeper.caught_up()
        # What was due before this request happens first, so that it happens so in the log too.
        if referee.deadline <= arrived:
            self._timekeeper.expire(live)
        if referee.progress.ready and live.stepper.hold(live, request):
            return
        try:
            is_move = isinstance(request.command, Act)
            referee.handle(request, arrived if is_move else self._timekeeper.now())
        except Exception as fault:
            self.failed(live, fault)
        else:
            self._store(live)

    async def _adopt_once_warm(self, match: Match, records: Records | None) -> None:
        await READINESS.until_warm(match.game)
        self.adopt(match, records)

    # What the steppers report

    def started(self, live: LiveMatch, so_far: Transcript, *, recovered: bool) -> None:
        match = so_far.match
        live.cursor = LogCursor(
            match.id,
            len(so_far.records),
            on_lost=partial(self._lose, live),
            on_unstorable=partial(self._give_up, live),
            sets_the_pace=not all(map(house_bot_name, match.players)),
        )
        self._ownership.claim(live.cursor)
        held = self.stop_expecting(match.id)
        self._matches[live] = partial(self.handle, live)
        reporting.match_opened()
        self._bus.subscribe(match_address(match.id), self._matches[live])
        live.house_seats = self._house.seat_bots(so_far)
        self._run(live, partial(live.referee.begin, recovered=recovered))
        for request in held:
            self.handle(live, request)

    def failed_to_start(self, so_far: Transcript, fault: Exception) -> None:
        log.error("match %s cannot be set up, and is aborted", so_far.match.id, exc_info=fault)
        self._abort_unseen(so_far.match, len(so_far.records), ())

    def stepped(self, live: LiveMatch) -> None:
        self._run(live, live.referee.stepped)

    def failed(self, live: LiveMatch, fault: Exception) -> None:
        log.error("match %s failed", live.referee.match.id, exc_info=fault)
        if live.referee.match.result is None:
            live.referee.abort()
        self._store(live)

    # From a referee, through the log, to the bus

    def _expire(self, live: LiveMatch) -> None:
        self._run(live, lambda _: live.referee.expire(self._timekeeper.caught_up()))

    def _run(self, live: LiveMatch, event: Callable[[float], None]) -> None:
        try:
            event(self._timekeeper.now())
        except Exception as fault:
            self.failed(live, fault)
        else:
            self._store(live)

    def _store(self, live: LiveMatch) -> None:
        if is_ready := live.referee.progress.ready:
            live.stepper.schedule(live)
        outcome = live.referee.take_outcome()
        # The first move of a step in which several act shares its commit with the last.
        can_wait = not (is_ready or outcome.messages)
        deliver = partial(self._deliver, live, outcome)
        self._log.append(live.cursor, outcome.records, outcome.result, deliver, can_wait=can_wait)

    def _deliver(self, live: LiveMatch, outcome: Outcome) -> None:
        referee = live.referee
        if outcome.starts_clocks is not None:
            referee.start_clocks(outcome.starts_clocks, self._timekeeper.now())
        for address, message in outcome.messages:
            try:
                if not self._bus.publish(address, message):
                    referee.audience.watchers.pop(address, None)
            except Exception as fault:  # the game's view is nothing that can be sent
                if outcome.result:
                    self._bus.publish(address, viewless_end(referee.match, outcome.result))
                elif referee.match.result is None and not referee.progress.ready:
                    self.failed(live, fault)
        if outcome.result and live in self._matches:
            self._close(live)
            self._announce_end(referee.match, outcome.result)

    def _give_up(self, live: LiveMatch, stored: int, fault: Exception) -> None:
        match = live.referee.match
        log.error("match %s cannot be stored, and is aborted: %r", match.id, fault)
        if live in self._matches:
            self._close(live)
            self._abort_unseen(match, stored, live.referee.audience.watchers)

    def _abort_unseen(self, match: Match, stored: int, watchers: Iterable[str]) -> None:
        """Abort a match that has no state, or one that is ahead of its log, and so no view."""
        result = Result(reason="aborted")
        self.expect(match.id)

        def announce(*_: object) -> None:
            held = self.stop_expecting(match.id)
            seats = (seat_address(match, seat) for seat in range(len(match.players)))
            for address in dict.fromkeys([*seats, *watchers, *(each.reply_to for each in held)]):
                self._bus.publish(address, viewless_end(match, result))
            self._announce_end(match, result)

        def lose() -> None:
            self.stop_expecting(match.id)
            self._ownership.lost(match.id)

        # If not even this can be stored, the database has lost the match itself.
        cursor = LogCursor(match.id, stored, on_lost=lose, on_unstorable=announce)
        self._log.append(cursor, [Abort(steps=0)], result, announce)

    def _announce_end(self, match: Match, result: Result) -> None:
        reporting.match_ended(match, result)
        self._ownership.ended(match.id)
        self._bus.publish(ENDED_MATCHES, match.id)

    def _lose(self, live: LiveMatch) -> None:
        if live in self._matches:
            log.warning("match %s has been taken over by another server", live.cursor.match_id)
            self._close(live)
            self._ownership.lost(live.cursor.match_id)

    def _close(self, live: LiveMatch) -> None:
        self._bus.unsubscribe(match_address(live.cursor.match_id), self._matches.pop(live))
        reporting.match_closed()
        for seat in live.house_seats:
            seat.leave()
        live.stepper.release(live)
        live.cursor.drop_callbacks()
