"""One bot playing one match, whatever carries the messages."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any, TypeAlias

from fogline_client.bot import Bot, Ending, Match, Resign, Turn, hooks_of
from fogline_client.series import fit_for_series
from fogline_client.wire import LARGEST_MESSAGE, Message, to_msgpack
from fogline_client.worker import Worker

log = logging.getLogger("fogline")

BotFactory: TypeAlias = Callable[[], Bot]
Send: TypeAlias = Callable[[bytes], None]
#: Gives a seat's views from the first frame named up to, but not including, the second.
FetchViews: TypeAlias = Callable[[Match, int, int], Awaitable[list[dict[str, Any]]]]

FAILURES_TO_RESIGN = 3
#: How long a bot may be stuck in one call, `end` aside, once its match is over. In seconds.
PATIENCE_AFTER_END = 10.0
#: How many of the views that a bot missed are fetched at once, in a match and in a series.
VIEWS_PER_FETCH, SERIES_VIEWS_PER_FETCH = 1000, 8

_CRASH = (Exception, SystemExit)


class Seat:
    """Feeds a match's messages to a bot in order, and keeps the bot's faults inside that match."""

    def __init__(self, start: Message, factory: BotFactory, send: Send, fetch: FetchViews) -> None:
        self.match = Match(
            id=start["match"],
            game=start["game"],
            seat=start["seat"],
            players=start["players"],
            config=start["config"],
            clock=start["clock"],
            seed_hash=start["seed_hash"],
            games=start.get("games"),
        )
        self._start = start
        self._factory, self._send, self._fetch = factory, send, fetch
        self._inbox: asyncio.Queue[Message] = asyncio.Queue()
        self._worker = Worker(f"match-{self.match.id}")
        self._ended: asyncio.Future[Ending] = asyncio.get_running_loop().create_future()
        self._bot: Bot | None = None
        self._hooks: set[str] = set()
        self._next_frame = 0
        self._open_turn: int | None = None
        self._answered_turn, self._answer = -1, b""
        self._failed_turns: list[int] = []
        self._calls = 0
        self._in_call = False

    def receive(self, message: Message) -> None:
        kind = message["type"]
        if kind != "error":
            self._open_turn = message["turn"] if kind == "turn" else None
        if kind == "end" and not self._ended.done():
            ending = Ending(self.match, message["view"], message["result"], message["seed"])
            self._ended.set_result(ending)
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
            self._worker.close()

    async def _follow(self) -> None:
        try:
            await self._make_bot()
            await self._tell("start", self.match)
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
            except _CRASH:
                log.exception("%s: the bot crashed", self._label)
                if message["type"] == "turn":
                    self._give_up_turn(message["turn"])
            if message["type"] == "end":
                return

    async def _make_bot(self) -> None:
        bot = await self._call(self._factory)
        if not self.match.games:
            self._bot, self._hooks = bot, hooks_of(bot)
        elif "seats" in self._start:  # or else it ended before the bot could be told its games
            self._bot, self._hooks = fit_for_series(bot, self._factory, self._start, self._worker)

    async def _handle(self, message: Message) -> None:
        if self._bot is None:
            if message["type"] == "turn":
                self._resign()  # it may have been lost with a connection
            return
        if message["type"] == "error":
            self._on_error(message)
            return
        await self._observe_up_to(message)
        if message["type"] == "end":
            if self._has("end"):
                await self._worker.call(self._bot.end, self._ended.result())
        elif message["type"] == "turn" and message["turn"] == self._open_turn:
            if message["turn"] == self._answered_turn:
                self._send(self._answer)  # it was lost with a connection
            else:
                self._reply(message["turn"], await self._act(message))

    async def _observe_up_to(self, message: Message) -> None:
        first, last = self._next_frame, message["frame"]
        if last < first or not self._has("observe"):
            return
        self._next_frame = last + 1
        stride = SERIES_VIEWS_PER_FETCH if self.match.games else VIEWS_PER_FETCH
        for start in range(first, last, stride):
            for view in await self._fetch(self.match, start, min(start + stride, last)):
                await self._tell("observe", view)
        if message["view"] or not self.match.games:
            await self._tell("observe", message["view"])

    async def _act(self, message: Message) -> Any:
        turn = Turn(
            match=self.match,
            number=message["turn"],
            view=message["view"],
            legal=message.get("legal"),
            move_ms=message["move_ms"],
            bank_ms=message["bank_ms"],
        )
        return await self._tell("act", turn)

    def _reply(self, turn: int, action: Any) -> None:
        answer = to_msgpack({"type": "act", "match": self.match.id, "turn": turn, "action": action})
        if len(answer) > LARGEST_MESSAGE:  # the server would drop the connection of every match
            raise ValueError(
                f"the action takes {len(answer)} bytes; the limit is {LARGEST_MESSAGE}"
            )
        self._answered_turn, self._answer = turn, answer
        self._send(answer)

    def _on_error(self, error: Message) -> None:
        log.warning("%s: %s: %s", self._label, error["code"], error["message"])
        refused = error["code"] in ("illegal_action", "bad_message")
        if refused and self._open_turn is not None and error.get("turn") == self._open_turn:
            self._give_up_turn(self._open_turn)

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
        self._bot = None
        self._send(to_msgpack({"type": "resign", "match": self.match.id}))

    def _has(self, hook: str) -> bool:
        return self._bot is not None and hook in self._hooks

    async def _tell(self, hook: str, news: object) -> Any:
        return await self._call(getattr(self._bot, hook), news) if self._has(hook) else None

    async def _call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        self._calls += 1
        self._in_call = True
        try:
            return await self._worker.call(function, *arguments)
        finally:
            self._in_call = False

    @property
    def _label(self) -> str:
        return f"match {self.match.id}, seat {self.match.seat}"
