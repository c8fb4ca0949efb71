"""Plays a `Bot` in its caller's own thread, as an opponent in a training environment."""

import asyncio
import inspect
from collections.abc import Awaitable
from functools import cache
from typing import Any

from fogline_client.bot import Bot, Resign, Turn, hooks_of
from fogline_client.hooks import ending_of, match_of
from fogline_client.wire import Message, from_msgpack, to_msgpack


class DirectDriver:
    """Its methods take the protocol's messages. The bot's errors reach the caller.

    A bot that has resigned is called no more, and plays the default action.
    """

    def __init__(self, bot: Bot, start: Message) -> None:
        self._bot, self._hooks = bot, hooks_of(type(bot))
        self._match = match_of(_as_sent(start))
        self._call("start", self._match)

    def observe(self, view: dict[str, Any]) -> None:
        if "observe" in self._hooks:
            self._call("observe", _as_sent(view))

    def act(self, turn: Message) -> Any:
        turn = _as_sent(turn)
        times = turn["move_ms"], turn["bank_ms"]
        asked = Turn(self._match, turn["turn"], turn["view"], turn["legal"], *times)
        return _as_sent(self._call("act", asked))

    def end(self, message: Message) -> None:
        self._call("end", ending_of(self._match, _as_sent(message)))

    def _call(self, hook: str, argument: object) -> Any:
        if hook not in self._hooks:
            return None
        try:
            answer = getattr(self._bot, hook)(argument)
            return _runner().run(_awaited(answer)) if inspect.isawaitable(answer) else answer
        except Resign:
            self._hooks = set()
            return None


def _as_sent(data: Any) -> Any:
    """A copy, in the form that it would have after the network."""
    return from_msgpack(to_msgpack(data))


@cache
def _runner() -> asyncio.Runner:
    """One loop for all calls, since a bot's connections belong to the loop that opened them."""
    return asyncio.Runner(loop_factory=asyncio.new_event_loop)


async def _awaited(answer: Awaitable[Any]) -> Any:
    return await answer
