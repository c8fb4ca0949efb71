"""A Python `Bot` in a process of its own. `fogline_client.process.main` is the other side."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import count
from typing import Any, Self

import msgpack

from fogline_client import Resign
from fogline_client.metering import Outage
from fogline_client.notes.collector import (
    ITEM_BYTES,
    MAX_MATCH_BYTES,
    MAX_PACKED_BYTES,
    MAX_SERIES_BYTES,
    Noted,
)
from fogline_client.process.main import CHECK_FLAG
from fogline_client.process.pipes import HEADER, prepare_heap_for_series
from fogline_client.wire import LARGEST_MESSAGE, Message, from_msgpack, to_msgpack
from fogline_server.nesting import nested_too_deeply
from fogline_server.runners.drivers.base import ProcessDriver
from fogline_server.runners.faults import Fault
from fogline_server.runners.launcher import Launcher
from fogline_server.runners.processes.process import BotProcess
from fogline_server.text import printable

#: Of the replies for one seat that nobody has asked for.
_MAX_UNREAD = 8


class Unopened(dict[str, Any]):
    """A message with its arrays left unread, and its bytes, which are passed on as they came."""

    def __init__(self, packed: bytes) -> None:
        super().__init__(msgpack.unpackb(packed, ext_hook=lambda *_: None))
        self.packed = packed


class SdkProcess:
    """It can play several seats at once, each on a channel of its own."""

    def __init__(self, process: BotProcess) -> None:
        self.process = process
        #: Its `ready` message.
        self.facts: Message = {}
        #: Whether a seat was left while the bot was still busy in it.
        self.is_stuck = False
        self._inboxes: dict[int, asyncio.Queue[Message | Fault]] = {}
        #: By channel. Notes do not queue with the replies, which they would displace.
        self.on_notes: dict[int, Callable[[Any], None]] = {}
        self._channels = count()
        self._reading = asyncio.create_task(self._read())

    @classmethod
    async def load(cls, launcher: Launcher, about: str = "", *, check: bool = False) -> Self:
        """With `check`, it raises Outage if it is a language model that cannot be asked."""
        self = cls(await launcher.start(about, launcher.recipe.command + [CHECK_FLAG] * check))
        launcher.bound_preparation(self.process, "load")
        try:
            self.facts = await self.receive(channel := self.open_channel())
            self.close_channel(channel)
            if self.facts.get("type") == "outage" and launcher.recipe.model:
                raise Outage(printable(str(self.facts.get("cause"))))
            if self.facts.get("type") != "ready":
                raise self.process.check_limits() or Fault("crashed", str(self.facts.get("cause")))
        except BaseException as error:
            launcher.stop(self.process)
            # The limit on loading may be reached while its endpoint hangs.
            if check and isinstance(error, Fault) and error.verdict == "out_of_time":
                raise Outage(f"it {error.detail}") from None
            raise
        self.process.on_watch = lambda: None
        return self

    @property
    def is_idle(self) -> bool:
        return not self._inboxes

    @property
    def is_alive(self) -> bool:
        return not self._reading.done()

    def open_channel(self) -> int:
        self._inboxes[channel := next(self._channels)] = asyncio.Queue(_MAX_UNREAD)
        return channel

    def close_channel(self, channel: int) -> None:
        self._inboxes.pop(channel, None)
        self.on_notes.pop(channel, None)

    def send(self, channel: int, message: Message) -> None:
        packed = message.packed if isinstance(message, Unopened) else to_msgpack(message)
        self.process.write(HEADER.pack(channel, len(packed)), packed)

    async def receive(self, channel: int) -> Message:
        inbox = self._inboxes[channel]
        if inbox.empty() and not self.is_alive:
            raise await self.process.ended()
        if isinstance(message := await inbox.get(), Fault):
            raise message
        return message

    async def _read(self) -> None:
        stdout = self.process.stdout
        try:
            while True:
                channel, length = HEADER.unpack(await stdout.readexactly(HEADER.size))
                if length > LARGEST_MESSAGE:
                    raise ValueError
                message = from_msgpack(await stdout.readexactly(length))
                if not isinstance(message, dict):
                    raise ValueError
                if message.get("type") != "notes":
                    self._deliver(channel, message)
                elif on_notes := self.on_notes.get(channel):
                    on_notes(message.get("notes"))
        except asyncio.IncompleteReadError:
            pass
        except (ValueError, TypeError):
            self.process.kill(Fault("bad_reply", "wrote to the descriptor that the SDK uses"))
        fault = await self.process.ended()
        for channel in self._inboxes:
            self._deliver(channel, fault)

    def _deliver(self, channel: int, message: Message | Fault) -> None:
        if inbox := self._inboxes.get(channel):
            if inbox.full():
                inbox.get_nowait()
            inbox.put_nowait(message)


class SdkDriver(ProcessDriver):
    """`shared` gives the process that plays all the bot's matches, if there is one."""

    def __init__(
        self,
        launcher: Launcher,
        start: Message,
        shared: Callable[[], Awaitable[SdkProcess]] | None,
    ) -> None:
        super().__init__(launcher, start)
        self._shared = shared
        self._sdk: SdkProcess | None = None
        self._is_busy = False
        # The process keeps to the caps itself, unless the bot has tampered with it.
        self._notes_room = 2 * (MAX_SERIES_BYTES if start.get("games") else MAX_MATCH_BYTES)
        if start.get("games"):
            prepare_heap_for_series()

    async def _open(self) -> BotProcess:
        loading = self._shared() if self._shared else SdkProcess.load(self._launcher, self._about)
        self._sdk = await loading
        self._channel = self._sdk.open_channel()
        self._sdk.on_notes[self._channel] = self._receive_notes
        self.observes = bool(self._sdk.facts.get("observes"))
        return self._sdk.process

    def _send(self, message: Message) -> None:
        assert self._sdk
        self._sdk.send(self._channel, message)

    def _receive_notes(self, notes: Any) -> None:
        """Raises ValueError or TypeError for what the SDK did not write."""
        for turn, row, packed in notes:
            is_sound = (
                type(turn) is int and type(packed) is bytes and (row is None or type(row) is int)
            )
            if not is_sound or len(packed) > MAX_PACKED_BYTES:
                raise ValueError
            self._notes_room -= len(packed) + ITEM_BYTES
            if self._notes_room >= 0:
                self._notes.append(Noted(turn, row, packed))

    def _view_in(self, turn: Message) -> Message:
        return super()._view_in(from_msgpack(turn.packed) if isinstance(turn, Unopened) else turn)

    async def _ask(self, turn: Message) -> Any:
        assert self._sdk
        self._send(turn)
        self._is_busy = True
        while True:
            reply = await self._sdk.receive(self._channel)
            kind, fatal = reply.get("type"), bool(reply.get("fatal"))
            if not (fatal or kind == "resign" or reply.get("turn") == turn["turn"]):
                continue  # it is for a turn that has closed
            self._is_busy = False
            return self._action_in(reply)

    def _action_in(self, reply: Message) -> Any:
        if (kind := reply.get("type")) == "resign":
            raise Resign(printable(str(reply.get("cause"))))
        if kind in ("fault", "outage"):  # or any bot could have a lost match aborted
            raise Fault("crashed", str(reply.get("cause")), fatal=bool(reply.get("fatal")))
        if nested_too_deeply(reply):
            raise Fault("bad_reply", "sent an action that is nested too deeply", fatal=False)
        return reply.get("action")

    async def _finish(self, end: Message) -> None:
        assert self._sdk
        self._send(end)
        # The user's own bot may take its time over `end`, as to save what it has learnt.
        is_patient = self._shared and not self._is_busy
        with suppress(TimeoutError, Fault):
            async with asyncio.timeout(None if is_patient else self._end_timeout_s):
                while (await self._sdk.receive(self._channel)).get("type") != "done":
                    pass
            self._is_busy = False

    def close(self) -> None:
        if not self._sdk:
            return
        self._send({"type": "leave"})
        self._sdk.close_channel(self._channel)
        self._sdk.is_stuck |= self._is_busy
        # A thread that is stuck can be ended only with its process.
        if not self._shared or (self._sdk.is_stuck and self._sdk.is_idle):
            super().close()
