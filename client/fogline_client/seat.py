"""One bot playing one match, whatever carries the messages."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from fogline_client.bot import FAILURES_TO_RESIGN, Ending, Match, Resign
from fogline_client.driver import BotFactory, Driver, Program, TurnClosed, TurnFailed
from fogline_client.hooks import HookDriver, ending_of, match_of
from fogline_client.metering import Outage
from fogline_client.notes.collector import Noted
from fogline_client.wire import LARGEST_MESSAGE, Message, to_msgpack
from fogline_client.worker import Worker

log = logging.getLogger("fogline")

Send: TypeAlias = Callable[[bytes], None]
#: Gives a seat's views from the first frame named up to, but not including, the second.
FetchViews: TypeAlias = Callable[[Match, int, int], Awaitable[list[dict[str, Any]]]]
#: Is given a seat's notes, soon after each turn that has any.
KeepNotes: TypeAlias = Callable[[Match, Sequence[Noted]], None]
#: Is told why a language model cannot be asked. It may have the match aborted, or raise `Resign`.
OnOutage: TypeAlias = Callable[[Match, str], Awaitable[None]]

#: How long a bot may be stuck in one call, `end` aside, once its match is over. In seconds.
PATIENCE_AFTER_END = 10.0
#: How many of the views that a bot missed are fetched at once, in a match and in a series.
VIEWS_PER_FETCH, SERIES_VIEWS_PER_FETCH = 1000, 8

_CRASH = (Exception, SystemExit)


def driver_for(start: Message, factory: BotFactory) -> Driver:
    if isinstance(factory, Program):
        return factory.driver(start)
    return HookDriver(start, factory, Worker(f"match-{start['match']}"))


class Seat:
    """Feeds a match's messages to a bot in order, and keeps the bot's faults inside that match."""

    def __init__(
        self,
        start: Message,
        factory: BotFactory,
        send: Send,
        fetch: FetchViews,
        keep_notes: KeepNotes | None = None,
        on_outage: OnOutage | None = None,
    ) -> None:
        self.match, self._on_outage = match_of(start), on_outage
        self._send, self._fetch, self._keep_notes = send, fetch, keep_notes
        self._driver = driver_for(start, factory)
        self._inbox: asyncio.Queue[Message] = asyncio.Queue()
        self._ended: asyncio.Future[Ending] = asyncio.get_running_loop().create_future()
        self._resigned = False
        self._next_frame = self._driver.first_frame
        self._open_turn: int | None = None
        self._answered_turn, self._answer = -1, b""
        self._failed_turns: list[int] = []
        self._calls = 0
        self._in_call = False

    def receive(self, message: Message) -> None:
        kind = message["type"]
        if kind != "error":
            earlier, self._open_turn = self._open_turn, message["turn"] if kind == "turn" else None
            if earlier not in (None, self._open_turn):
                self._driver.interrupt()
        if kind == "end" and not self._ended.done():
            self._ended.set_result(ending_of(self.match, message))
        self._inbox.put_nowait(message)

    async def play(self) -> Ending:
        following = asyncio.create_task(self._follow())
        try:
            ending = await self._ended
            while not following.done():
                calls = self._calls
                await asyncio.wait([following], timeout=PATIENCE_AFTER_END)
                if self._in_call and self._calls == calls:
                    log.warning("%s: the match is over, and the bot is still busy", self._label)
                    break
            # A player keeps its endings, and a series' view is megabytes.
            return replace(ending, view={}) if self.match.games else ending
        finally:
            following.cancel()
            self._driver.close()

    async def _follow(self) -> None:
        try:
            await self._call(self._driver.start())
        except Resign as cause:
            self._resign_for(cause)
        except _CRASH:
            log.exception("%s: the bot crashed while starting, and resigns", self._label)
            self._resign()
        while True:
            message = await self._inbox.get()
            try:
                await self._handle(message)
            except Resign as cause:
                self._resign_for(cause)
            except TurnClosed:
                pass
            except _CRASH as error:
                if not isinstance(error, TurnFailed):
                    log.exception("%s: the bot crashed", self._label)
                if message["type"] == "turn":
                    self._give_up_turn(message["turn"])
            self._pass_on_notes(last=message["type"] == "end")
            if message["type"] == "end":
                return

    def _pass_on_notes(self, *, last: bool) -> None:
        """They follow the action, so that they take none of its time."""
        if (notes := self._driver.take_notes(last=last)) and self._keep_notes:
            try:
                self._keep_notes(self.match, notes)
            except Exception as error:
                self._keep_notes = None
                log.warning("%s: no more notes are kept: %s", self._label, error)

    async def _handle(self, message: Message) -> None:
        if self._resigned:
            if message["type"] == "turn":
                self._resign()  # it may have been lost with a connection
            return
        if message["type"] == "error":
            await self._on_error(message)
            return
        await self._observe_up_to(message)
        if message["type"] == "end":
            await self._driver.end(message)
        elif message["type"] == "turn" and message["turn"] == self._open_turn:
            if message["turn"] == self._answered_turn:
                self._send(self._answer)  # it was lost with a connection
            else:
                await self._play_turn(message)

    async def _play_turn(self, turn: Message) -> None:
        try:
            action = await self._call(self._driver.act(turn))
        except Outage as cause:
            if self._on_outage:
                await self._on_outage(self.match, str(cause))
            if "measure" in self.match.clock:  # such a clock waits until the match is aborted
                return
            # Better than a time-out, since three of those lose the match.
            when = f"{self._label}: playing the default action on turn {turn['turn']}"
            log.warning("%s, since the model cannot be asked: %s", when, cause)
            action = None
        self._reply(turn["turn"], action)

    async def _observe_up_to(self, message: Message) -> None:
        first, last = self._next_frame, message["frame"]
        if last < first or not self._driver.observes:
            return
        self._next_frame = last + 1
        about = {"type": "view", "match": self.match.id, "viewer": self.match.seat}
        stride = SERIES_VIEWS_PER_FETCH if self.match.games else VIEWS_PER_FETCH
        for start in range(first, last, stride):
            missed = await self._fetch(self.match, start, min(start + stride, last))
            for frame, view in enumerate(missed, start):
                await self._call(self._driver.observe(about | {"frame": frame, "view": view}))
        await self._call(self._driver.observe(message))

    def _reply(self, turn: int, action: Any) -> None:
        act = {"type": "act", "match": self.match.id, "turn": turn, "action": action}
        answer = to_msgpack(act | self._driver.charge())
        if len(answer) > LARGEST_MESSAGE:  # the server would drop the connection of every match
            raise ValueError(
                f"the action takes {len(answer)} bytes; the limit is {LARGEST_MESSAGE}"
            )
        self._answered_turn, self._answer = turn, answer
        self._send(answer)

    async def _on_error(self, error: Message) -> None:
        log.warning("%s: %s: %s", self._label, error["code"], error["message"])
        refused = error["code"] in ("illegal_action", "bad_message")
        if refused and (turn := self._open_turn) is not None and error.get("turn") == turn:
            await self._driver.refused(error)
            self._give_up_turn(turn)

    def _give_up_turn(self, turn: int) -> None:
        if turn - 1 not in self._failed_turns:
            self._failed_turns.clear()
        if turn not in self._failed_turns:
            self._failed_turns.append(turn)
        if len(self._failed_turns) < FAILURES_TO_RESIGN:
            log.warning("%s: playing the default action on turn %d", self._label, turn)
            self._reply(turn, None)
        else:
            log.error("%s: resigning after %d failed turns", self._label, FAILURES_TO_RESIGN)
            self._resign()

    def _resign_for(self, cause: Resign) -> None:
        log.error("%s: resigning: %s", self._label, cause)
        self._resign()

    def _resign(self) -> None:
        self._resigned = True
        self._send(to_msgpack({"type": "resign", "match": self.match.id}))

    async def _call(self, call: Awaitable[Any]) -> Any:
        self._calls += 1
        self._in_call = True
        try:
            return await call
        finally:
            self._in_call = False

    @property
    def _label(self) -> str:
        return f"match {self.match.id}, seat {self.match.seat}"
