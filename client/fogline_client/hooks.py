"""Turns a seat's messages into calls of a `Bot`'s methods."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, Protocol

from fogline_client.bot import Bot, Ending, Match, Resign, Turn, hooks_of
from fogline_client.driver import Driver
from fogline_client.metering import MeteredBot
from fogline_client.notes.collector import Collector, Noted
from fogline_client.wire import Message


class Caller(Protocol):
    """Decides on which thread a bot's code runs."""

    async def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """The function's result, awaited if it is awaitable."""

    def close(self) -> None: ...


def match_of(start: Message) -> Match:
    return Match(
        id=start["match"],
        game=start["game"],
        seat=start["seat"],
        players=start["players"],
        config=start["config"],
        clock=start["clock"],
        seed_hash=start["seed_hash"],
        games=start.get("games"),
    )


def ending_of(match: Match, end: Message) -> Ending:
    return Ending(match, end["view"], end["result"], end["seed"])


class HookDriver(Driver):
    def __init__(self, start: Message, factory: Callable[[], Bot], caller: Caller) -> None:
        self._start, self._match = start, match_of(start)
        self._factory, self._caller = factory, caller
        self._hooks: set[str] = set()
        self.collector = Collector(self._match.games)
        #: The turn that was played last, until its notes are taken.
        self._played: int | None = None
        self._usage_taken: Counter[str] = Counter()

    @property
    def bot(self) -> Bot:
        return self._bot

    async def start(self) -> None:
        bot: Bot = await self._caller.call(self._factory)
        self._bot = bot
        if not self._match.games:
            self._hooks = hooks_of(type(bot))
        elif "seats" in self._start:  # or else it ended before the bot could be told its matches
            from fogline_client.series import fit_for_series  # it needs NumPy

            self._bot, self._hooks = fit_for_series(
                bot, self._factory, self._start, self._caller, self.collector
            )
        # A series' wrapper decides for itself where the bot's own code runs.
        self._is_wrapped = self._bot is not bot
        self.observes = "observe" in self._hooks
        await self._call("start", self._match)

    async def observe(self, message: Message) -> None:
        if message["view"] or not self._match.games:
            await self._call("observe", message["view"])

    async def act(self, turn: Message) -> Any:
        if "act" not in self._hooks:
            raise Resign("it was not told the matches of this series")
        times = turn["move_ms"], turn["bank_ms"]
        asked = Turn(self._match, turn["turn"], turn["view"], turn.get("legal"), *times)
        self._played = asked.number
        asked = asked._collected_by(self.collector)
        if "recorded" not in turn or not isinstance(self._bot, MeteredBot):
            return await self._call("act", asked)
        action = await self._call("act", asked) if turn["ask"] else None
        self._bot.recall(asked, turn["recorded"])
        return action

    def take_usage(self) -> dict[str, int]:
        """What a language model has used since this was last called."""
        if not isinstance(bot := getattr(self, "_bot", None), MeteredBot):
            return {}
        earlier, self._usage_taken = self._usage_taken, bot.usage.copy()
        return self._usage_taken - earlier

    def take_notes(self, *, last: bool = False) -> Sequence[Noted]:
        turn, self._played = self._played, None
        return () if turn is None else self.collector.take(turn)

    async def end(self, message: Message) -> None:
        await self._call("end", ending_of(self._match, message))

    def close(self) -> None:
        self._caller.close()

    async def _call(self, hook: str, argument: object) -> Any:
        if hook not in self._hooks:
            return None
        method = getattr(self._bot, hook)
        return await (method(argument) if self._is_wrapped else self._caller.call(method, argument))
