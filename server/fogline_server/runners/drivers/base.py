"""What is the same in every protocol: waiting for a reply, the clock, and verdicts."""

import asyncio
import logging
from abc import abstractmethod
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

from fogline_client import Resign
from fogline_client.driver import Driver, TurnClosed, TurnFailed
from fogline_client.notes.collector import Collector, Noted
from fogline_client.wire import Message
from fogline_server.errors import NoSandbox
from fogline_server.matches.verdicts import Verdict, in_words
from fogline_server.runners.faults import Fault
from fogline_server.runners.launcher import Launcher
from fogline_server.runners.processes.clock import CpuClock, WallClock
from fogline_server.runners.processes.output import indented
from fogline_server.runners.processes.process import BotProcess

log = logging.getLogger("fogline")

#: How long a bot may go on once it is told the end, if it has limits and if it has none.
END_TIMEOUT_S, OWN_BOTS_END_TIMEOUT_S = 2, 10
SANDBOX_RETRY_INTERVAL_S = 2

_CLOCKS = {"cpu": CpuClock, "wall": WallClock}


class ProcessDriver(Driver):
    observes = True

    def __init__(self, launcher: Launcher, start: Message) -> None:
        self._launcher, self._start, self._options = launcher, start, launcher.options
        self._about = f"match {start['match']}, seat {start['seat']}"
        self._process: BotProcess | None = None
        self._clock: WallClock | None = None
        #: A turn that was observed. It goes out as a `view` if it closes before it is played.
        self._unsent: Message | None = None
        self._turn: int | None = None
        self._waiting: asyncio.Timeout | None = None
        self._verdict: Verdict | None = None
        #: For a bot whose notes are gathered on this side of its pipes.
        self._collector = Collector()
        #: The turn that was asked last, until the next view ends its notes.
        self._noting: int | None = None
        self._notes: list[Noted] = []
        self._end_timeout_s = END_TIMEOUT_S if self._options.limits else OWN_BOTS_END_TIMEOUT_S

    @abstractmethod
    async def _open(self) -> BotProcess:
        """The process that is to play, loaded if it can tell when that is."""

    @abstractmethod
    def _send(self, message: Message) -> None: ...

    @abstractmethod
    async def _ask(self, turn: Message) -> Any:
        """Send the turn, and give its action. It may be cancelled at any point."""

    @abstractmethod
    async def _finish(self, end: Message) -> None: ...

    async def start(self) -> None:
        async with self._judging():
            self._process = await self._open_when_the_host_can()
        self._start_clock()
        self._send(self._start)

    async def observe(self, message: Message) -> None:
        assert self._process
        if message["type"] != "end":
            self._end_notes()
        if closed := self._unsent:
            self._send(self._view_in(closed))
        self._unsent = message if message["type"] == "turn" else None
        if message["type"] == "view":
            self._send(message)
            if self._start.get("games"):  # a series' missed views would fill the memory
                await self._process.drain()

    async def act(self, turn: Message) -> Any:
        is_catching_up = self._turn is None and turn["turn"] > 0
        self._unsent, self._turn, self._noting = None, turn["turn"], turn["turn"]
        async with self._judging():
            if self._clock:
                action = await self._ask_on_the_clock(turn, self._clock, is_catching_up)
            else:
                action = await self._ask_until_interrupted(turn)
        self._launcher.has_acted = True
        return action

    async def end(self, message: Message) -> None:
        assert self._process
        if self._clock:
            self._process.resume()
        await self._finish(message)

    def close(self) -> None:
        if self._process:
            self._launcher.stop(self._process)

    def interrupt(self) -> None:
        if self._waiting and not self._waiting.expired():
            self._waiting.reschedule(0)

    async def refused(self, error: Message) -> None:
        await self._report(Fault("bad_reply", "sent a bad reply", error["message"], fatal=False))

    def charge(self) -> Message:
        return {"ms": self._clock.charge_ms} if self._clock else {}

    def take_notes(self, *, last: bool = False) -> Sequence[Noted]:
        if last:
            self._end_notes()
        notes, self._notes = self._notes, []
        return notes

    def process_ids(self) -> list[int]:
        assert self._process
        self._process.tree.refresh()
        return self._process.tree.members

    def _start_clock(self) -> None:
        assert self._process
        if self._options.report and (measure := self._start["clock"].get("measure")):
            self._clock = _CLOCKS[measure](self._process)

    def _end_notes(self) -> None:
        """Not as soon as it has answered: its stderr is another pipe, and may be read later."""
        if self._noting is not None:
            self._notes += self._collector.take(self._noting)
            self._noting = None

    def _view_in(self, turn: Message) -> Message:
        return {"type": "view"} | {key: turn[key] for key in ("match", "viewer", "frame", "view")}

    async def _open_when_the_host_can(self) -> BotProcess:
        while True:
            try:
                return await self._open()
            except NoSandbox as error:
                if not self._options.report:
                    raise Resign(f"the sandbox did not start: {error}") from None
                # The bot is not to blame, and its clock waits.
                log.critical("%s: the sandbox did not start: %s", self._about, error)
                await asyncio.sleep(SANDBOX_RETRY_INTERVAL_S)

    async def _ask_until_interrupted(self, turn: Message) -> Any:
        try:
            async with asyncio.timeout(None) as self._waiting:
                return await self._ask(turn)
        except TimeoutError:
            raise TurnClosed from None
        finally:
            self._waiting = None

    async def _ask_on_the_clock(self, turn: Message, clock: WallClock, is_catching_up: bool) -> Any:
        assert self._process
        allowed_ms, times = turn["move_ms"] + turn["bank_ms"], self._start["clock"]
        # Its earlier process was lost with a runner, so going over the match again is free.
        free_ms = (times["first_move_ms"] + turn["frame"] * times["move_ms"]) * is_catching_up

        def check() -> None:
            if clock.used_ms() > allowed_ms:
                ProcessDriver.interrupt(self)

        self._process.on_watch, action = check, None
        clock.start(turn["move_ms"], free_ms)
        try:
            action = await self._ask_until_interrupted(turn)
        except TurnClosed:
            if clock.used_ms() <= allowed_ms:
                raise
        finally:
            clock.stop()
        if clock.charge_ms > allowed_ms:  # the server sees that too, and plays the default
            cause = f"used more than its {allowed_ms} ms"
            await self._report(Fault("out_of_time", cause, fatal=False))
        return action

    @asynccontextmanager
    async def _judging(self) -> AsyncIterator[None]:
        """Turns a fault into a verdict, and into what the seat is to do about it."""
        try:
            yield
        except Fault as found:
            fault = (self._process and self._process.check_limits()) or found
            self._launcher.fault = fault
            await self._report(fault)
            if not fault.fatal:
                if fault.verdict != "crashed":  # a crash has printed its own traceback
                    log.warning("%s: %s %s", self._about, self._launcher.label, fault.detail)
                raise TurnFailed(fault.detail) from None
            raise Resign(await self._give_up(fault)) from None

    async def _report(self, fault: Fault) -> None:
        if self._options.report and (fault.fatal or fault.verdict != self._verdict):
            self._verdict = fault.verdict
            await self._options.report(self._start["match"], fault)

    async def _give_up(self, fault: Fault) -> str:
        when = "" if self._turn is None else f"on turn {self._turn}, "
        text = f"{in_words(fault.verdict)}: {when}{self._launcher.label} "
        self.close()
        if not self._process or not self._process.is_captured or self._options.sink:
            return text + fault.detail
        await self._process.ended()
        lines = indented(self._process.output.last_lines())
        return f"{text}{fault.cause}. Its stderr {'ended:' + lines if lines else 'was empty.'}"
