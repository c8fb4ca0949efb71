"""A Python bot's process: `main()` loads the bot, and plays the seats that it is sent.

It is sent the socket's `start`, `view`, `turn` and `end`, and `leave` for a seat that is given up.
It says `ready` once, and for a seat `notes`, `act`, `resign`, `fault`, `outage` and, last, `done`.
A `turn` with `break` stops in the debugger. A language model's may have `recorded` and `ask`.
"""

import os
import sys
import threading
import traceback
from collections.abc import Callable, Sequence
from io import FileIO
from queue import SimpleQueue
from typing import Any, BinaryIO

from fogline_client.bot import Bot, Resign, hooks_of
from fogline_client.hooks import HookDriver
from fogline_client.metering import MeteredBot, Outage
from fogline_client.notes.collector import MAX_PACKED_BYTES
from fogline_client.process.callers import BlockingCaller, run_blocking
from fogline_client.process.loading import NoBot, find_bot, run_as_main
from fogline_client.process.pipes import HEADER, prepare_heap_for_series, read_into, take_over_pipes
from fogline_client.process.printing import copy_prints_to_notes, current_collector
from fogline_client.wire import LARGEST_MESSAGE, Message, from_msgpack, to_msgpack

#: As the last argument, it has a language model asked once before `ready`.
CHECK_FLAG = "--check"

_MAX_CAUSE_LENGTH = 1000
#: In bytes, for a turn's number, its row and the length of its notes.
_NOTED_OVERHEAD = 32


class _Sender:
    def __init__(self, pipe: BinaryIO) -> None:
        self._pipe, self._lock = pipe, threading.Lock()

    def send(self, channel: int, kind: str, **fields: Any) -> None:
        packed = to_msgpack({"type": kind, **fields})
        if len(packed) > LARGEST_MESSAGE:
            raise ValueError(
                f"the action takes {len(packed)} bytes; the limit is {LARGEST_MESSAGE}"
            )
        sys.stdout.flush()  # the process may be stopped as soon as it has answered
        with self._lock:
            try:
                self._pipe.write(HEADER.pack(channel, len(packed)) + packed)
                self._pipe.flush()
            except ConnectionError:  # the command is gone, and a traceback would blame the bot
                os._exit(1)


class _Seat:
    def __init__(self, channel: int, start: Message, bot: type[Bot], sender: _Sender) -> None:
        self.inbox: SimpleQueue[Message] = SimpleQueue()
        self._channel, self._sender = channel, sender
        self._driver = HookDriver(start, bot, BlockingCaller())
        self._label = f"match {start['match']}, seat {start['seat']}"
        self._next_frame = 0
        if start.get("games"):
            prepare_heap_for_series()

    def play(self) -> None:
        current_collector.set(self._driver.collector)
        message: Message = {"type": "start"}
        while message["type"] != "leave" and self._survives(message) and message["type"] != "end":
            message = self.inbox.get()

    def _survives(self, message: Message) -> bool:
        try:
            self._handle(message)
        except Resign as cause:
            self._send("resign", cause=str(cause)[:_MAX_CAUSE_LENGTH])
            return False
        except Outage as cause:
            self._send("outage", turn=message.get("turn"), cause=str(cause)[:_MAX_CAUSE_LENGTH])
        except BaseException as error:
            fatal = message["type"] == "start"
            when = " while starting, and resigns" if fatal else ""
            print(f"{self._label}: the bot crashed{when}", file=sys.stderr)
            fault = {"cause": _show(error), "turn": message.get("turn"), "fatal": fatal}
            self._send("fault", **fault)
            return not fatal
        return True

    def _handle(self, message: Message) -> None:
        if message["type"] == "start":
            run_blocking(self._driver.start())
            return
        if message["frame"] >= self._next_frame:
            self._next_frame = message["frame"] + 1
            run_blocking(self._driver.observe(message))
        if message["type"] == "end":
            run_blocking(self._driver.end(message))
        elif message["type"] == "turn" and self.inbox.empty():  # or else the turn has closed
            if "break" in message:
                from fogline_client.process.debugger import stop_in_next_act

                stop_in_next_act(self._driver.bot)
            action = run_blocking(self._driver.act(message))
            self._send("act", turn=message["turn"], action=action)

    def _send(self, kind: str, **fields: Any) -> None:
        """Notes go first, since the process may be suspended as soon as it has answered."""
        some: list[Any] = []
        size = 0
        for noted in self._driver.take_notes():
            if size > LARGEST_MESSAGE - 2 * MAX_PACKED_BYTES:
                self._sender.send(self._channel, "notes", notes=some)
                some, size = [], 0
            some.append(noted)
            size += len(noted.packed) + _NOTED_OVERHEAD
        if some:
            self._sender.send(self._channel, "notes", notes=some)
        if usage := self._driver.take_usage():
            fields["usage"] = usage
        self._sender.send(self._channel, kind, **fields)


class _Seats:
    """A seat gets the main thread if that is free, since only there can a bot handle signals."""

    def __init__(self, bot: type[Bot], sender: _Sender) -> None:
        self._bot, self._sender = bot, sender
        self._seats: dict[int, _Seat] = {}
        self._for_main_thread: SimpleQueue[int | None] = SimpleQueue()
        self._main_thread = threading.Lock()

    def serve(self, pipe: FileIO) -> None:
        threading.Thread(target=self._read, args=[pipe], name="fogline", daemon=True).start()
        while channel := self._for_main_thread.get():
            self._seats[channel].play()
            self._main_thread.release()
            self._finish(channel)

    def _read(self, pipe: FileIO) -> None:
        header, buffer = memoryview(bytearray(HEADER.size)), memoryview(b"")
        try:
            while read_into(pipe, header):
                channel, length = HEADER.unpack(header)
                if length > len(buffer):
                    buffer = memoryview(bytearray(2 * length))
                if read_into(pipe, buffer[:length]):
                    self._dispatch(channel, from_msgpack(buffer[:length]))
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        for seat in list(self._seats.values()):
            seat.inbox.put({"type": "leave"})
        self._for_main_thread.put(None)

    def _dispatch(self, channel: int, message: Message) -> None:
        if message["type"] == "start":
            self._seats[channel] = _Seat(channel, message, self._bot, self._sender)
            if self._main_thread.acquire(blocking=False):
                self._for_main_thread.put(channel)
            else:
                name = f"match-{message['match']}"
                threading.Thread(target=self._play, args=[channel], name=name, daemon=True).start()
        elif seat := self._seats.get(channel):
            seat.inbox.put(message)

    def _play(self, channel: int) -> None:
        self._seats[channel].play()
        self._finish(channel)

    def _finish(self, channel: int) -> None:
        del self._seats[channel]
        self._sender.send(channel, "done")


def _show(error: BaseException) -> str:
    """Print the traceback from the bot's own code on, and give its last line."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__", "").startswith("fogline_client."):
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)
    lines = traceback.format_exception_only(error)
    return "raised " + next(line for line in lines if line[0] != " ").strip()[:_MAX_CAUSE_LENGTH]


def main() -> None:
    file, class_name, shown_path, *flags = sys.argv[1:]
    serve(lambda: find_bot(run_as_main(file), class_name, shown_path), flags)


def serve(load: Callable[[], type[Bot]], flags: Sequence[str]) -> None:
    incoming, outgoing = take_over_pipes()
    sender = _Sender(outgoing)
    copy_prints_to_notes()
    try:
        bot = load()
        facts = {"version": str(bot.version), "most_games": bot.most_games}
        if issubclass(bot, MeteredBot):
            if CHECK_FLAG in flags:
                run_blocking(BlockingCaller().call(bot.check))
            facts["most_waived_ms"] = bot.most_waived_ms()
    except Outage as cause:
        sender.send(0, "outage", cause=str(cause))
    except NoBot as cause:
        sender.send(0, "fault", cause=str(cause))
    except BaseException as error:
        sender.send(0, "fault", cause=f"could not be loaded: it {_show(error)}")
    else:
        sender.send(0, "ready", observes="observe" in hooks_of(bot), **facts)
        _Seats(bot, sender).serve(incoming)
