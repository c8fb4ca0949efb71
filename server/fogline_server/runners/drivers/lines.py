"""A bot in any language: the socket's messages as lines of JSON, on stdin and stdout."""

import asyncio
import logging
from collections import deque
from contextlib import suppress
from typing import Any

import orjson

from fogline_client import Resign
from fogline_client.notes.collector import MAX_MATCH_BYTES
from fogline_client.notes.fields import BadNote
from fogline_client.wire import LARGEST_MESSAGE, Message, to_json
from fogline_server.nesting import nested_too_deeply
from fogline_server.runners.drivers.base import ProcessDriver
from fogline_server.runners.faults import Fault
from fogline_server.runners.launcher import Launcher
from fogline_server.runners.processes.process import BotProcess

log = logging.getLogger("fogline")

SILENCE_WARNING_S = 2

_CHUNK = 65_536


class LineDriver(ProcessDriver):
    def __init__(self, launcher: Launcher, start: Message) -> None:
        super().__init__(launcher, start)
        self._unanswered: deque[int] = deque()
        self._replies: asyncio.Queue[Message | Fault] = asyncio.Queue()
        self._has_resigned = self._has_printed = False
        self._reminder: asyncio.TimerHandle | None = None
        self._notes_room = 4 * MAX_MATCH_BYTES  # as JSON they are larger

    def close(self) -> None:
        if self._reminder:
            self._reminder.cancel()
        super().close()

    async def _open(self) -> BotProcess:
        process = await self._launcher.start(self._about)
        process.output.copy_to = self._collector.print
        self._reading = asyncio.create_task(self._read(process))
        return process

    def _send(self, message: Message) -> None:
        assert self._process
        self._process.write(to_json(message), b"\n")

    async def _ask(self, turn: Message) -> Any:
        self._unanswered.append(turn["turn"])
        self._send(turn)
        if not self._has_printed and not self._reminder:
            self._reminder = asyncio.get_running_loop().call_later(SILENCE_WARNING_S, self._remind)
        while True:
            reply = await self._replies.get()
            if isinstance(reply, Fault):
                raise reply
            if reply["type"] == "resign":
                raise Resign(f"{self._launcher.label} sent resign")
            if reply["turn"] != turn["turn"]:
                continue  # it is for a turn that has closed
            if "action" not in reply or nested_too_deeply(reply):
                cause = 'sent a bad reply: an act has the key "action", nested at most 64 deep'
                raise Fault("bad_reply", cause, fatal=False)
            return reply["action"]

    async def _finish(self, end: Message) -> None:
        assert self._process
        self._send(end)
        self._process.stdin.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._process.ended(), self._end_timeout_s)

    async def _read(self, process: BotProcess) -> None:
        unfinished = b""
        while chunk := await process.stdout.read(_CHUNK):
            *lines, unfinished = (unfinished + chunk).split(b"\n")
            self._has_printed |= bool(lines)
            if len(unfinished) > LARGEST_MESSAGE:
                lines, unfinished = [*lines, unfinished], b""
            if others := [line for line in lines if b'"type"' not in line or not self._take(line)]:
                process.note(b"\n".join([*others, b""]))
            await asyncio.sleep(0)  # or a flood would hold up the other matches
        if unfinished and not self._take(unfinished):
            process.note(unfinished + b"\n")
        self._replies.put_nowait(await process.ended())

    def _remind(self) -> None:
        """Most languages buffer a pipe, so that a bot which works at a terminal says nothing."""
        if not self._has_printed:
            advice = "If it has answered, it must end the line and flush stdout"
            log.warning(
                "%s: %s has sent no line yet. %s", self._about, self._launcher.label, advice
            )

    def _take(self, line: bytes) -> bool:
        """Whether it is a message that was due. Any other line is logged."""
        try:
            message = orjson.loads(line)
        except orjson.JSONDecodeError:
            return False
        kind = message.get("type") if isinstance(message, dict) else None
        if kind == "notes":
            return self._take_notes(message, len(line))
        if kind == "resign" and not self._has_resigned:
            self._has_resigned = True
        elif kind == "act" and self._unanswered:
            if (turn := message.setdefault("turn", self._unanswered[0])) not in self._unanswered:
                return False
            while self._unanswered.popleft() != turn:
                pass
        else:
            return False
        self._replies.put_nowait(message)
        return True

    def _take_notes(self, message: Message, size: int) -> bool:
        """A flood of them is logged in the end, and so meets the limit on output."""
        self._notes_room -= size
        if self._notes_room < 0:
            return False
        try:
            self._collector.add(message)
        except BadNote as cause:
            self._collector.log(f"A note was left out: {cause}")
        return True
