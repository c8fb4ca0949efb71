"""An author's bot in a series, whose views and actions have a row for each match."""

import inspect
import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

import numpy as np

from fogline_client.bot import BatchTurn, Bot, Ending, Match, Resign, Turn, hooks_of
from fogline_client.hooks import Caller
from fogline_client.notes.collector import Collector
from fogline_client.rows import row_of, stacked
from fogline_client.wire import Message

log = logging.getLogger("fogline")

#: A bug tends to strike in every match at once, so only the first few are logged.
FAULTS_LOGGED = 3


def fit_for_series(
    first: Bot, factory: Callable[[], Bot], start: Message, caller: Caller, notes: Collector
) -> tuple[Bot, set[str]]:
    """What the seat is to call in place of `first`, and which of its hooks."""
    hooks = hooks_of(type(first))
    if first.most_games is not None and start["games"] > first.most_games:
        raise Resign(f"this bot plays at most {first.most_games} matches at once")
    if "act_batch" in hooks:
        observes = {"observe"} if "observe_batch" in hooks else set()
        return _AllAtOnce(first, start, caller), {"start", "act", "end", *observes}
    return _MatchByMatch(first, factory, start, caller, notes), hooks | {"start"}


class _AllAtOnce(Bot):
    def __init__(self, bot: Bot, start: Message, caller: Caller) -> None:
        self._bot, self._seats, self._config = bot, start["seats"], stacked(start["configs"])
        self._caller = caller

    async def start(self, match: Match) -> None:
        await self._caller.call(self._bot.start, match)

    async def observe(self, view: dict[str, Any]) -> None:
        await self._caller.call(self._bot.observe_batch, view)

    async def act(self, turn: Turn) -> Any:
        batch = BatchTurn.of(turn, turn.view, self._seats, self._config)
        return await self._caller.call(self._bot.act_batch, batch)

    async def end(self, ending: Ending) -> None:
        await self._caller.call(self._bot.end, ending)


class _MatchByMatch(Bot):
    """An instance for each match, which is told just what it would be outside a series."""

    def __init__(
        self,
        first: Bot,
        factory: Callable[[], Bot],
        start: Message,
        caller: Caller,
        notes: Collector,
    ) -> None:
        self._factory, self._caller, self._notes = factory, caller, notes
        self._seats: list[int] = start["seats"].tolist()
        self._configs = start["configs"]
        self._row_notes = [notes.row(row) for row in range(len(self._seats))]
        #: By row. One that resigned or could not start is left out, and plays default actions.
        self._bots = {0: first}
        self._faults = 0
        self._last_crash: BaseException | None = None

    async def start(self, match: Match) -> None:
        self._label = f"series {match.id}"
        self._matches = [
            replace(
                match,
                id=f"{match.id}.{row}",
                seat=seat,
                players=self._by_seat(match.players, match, row),
                config=self._configs[row],
                games=None,
            )
            for row, seat in enumerate(self._seats)
        ]
        others = range(1, len(self._seats))
        self._bots |= await self._caller.call(lambda: {row: self._factory() for row in others})
        started = await self._each(lambda row, bot: bot.start(self._matches[row]))
        self._bots = {row: self._bots[row] for row in started}
        if not started and self._last_crash:
            raise self._last_crash
        self._check_any_are_left()

    async def observe(self, view: dict[str, Any]) -> None:
        await self._each(lambda row, bot: bot.observe(row_of(view, row)))

    async def act(self, turn: Turn) -> Any:
        def act(row: int, bot: Bot) -> Any:
            match, view = self._matches[row], row_of(turn.view, row)
            own = Turn(match, turn.number, view, None, turn.move_ms, turn.bank_ms)
            return bot.act(own._collected_by(self._row_notes[row]))

        chosen = await self._each(act)
        self._check_any_are_left()
        if not chosen:
            raise RuntimeError(f"it failed in every match, last with {self._last_crash!r}")
        actions = [chosen.get(row) for row in range(len(self._seats))]
        return await self._caller.call(_as_one_array, actions)

    async def end(self, ending: Ending) -> None:
        def end(row: int, bot: Bot) -> Any:
            view, result = row_of(ending.view, row), self._result_of(ending, row)
            return bot.end(Ending(self._matches[row], view, result, ending.seed))

        await self._each(end)

    def _result_of(self, ending: Ending, row: int) -> Message:
        result = ending.result
        if "games" not in result:
            return result
        scores = self._by_seat(result["games"][row], ending.match, row)
        forfeits = self._by_seat(result["forfeits"], ending.match, row)
        merits = [(not gone, 0 if gone else s) for gone, s in zip(forfeits, scores, strict=True)]
        ranks = [max(1 + sum(other > own for other in merits), 2 - own[0]) for own in merits]
        own_part = {"ranks": ranks, "scores": scores, "forfeits": forfeits}
        return {key: result[key] for key in ("sides", "reason")} | own_part

    def _by_seat(self, by_player: list[Any], series: Match, row: int) -> list[Any]:
        shift = series.seat - self._seats[row]
        return [by_player[(seat + shift) % len(by_player)] for seat in range(len(by_player))]

    async def _each(self, call: Callable[[int, Bot], Any]) -> dict[int, Any]:
        """What the call gives in each match where it does not fail."""
        answers = {}

        def call_all() -> None:
            for row, bot in list(self._bots.items()):
                self._notes.running_row = row
                try:
                    answers[row] = call(row, bot)
                except (Exception, SystemExit) as fault:
                    self._fault(row, fault)

        await self._caller.call(call_all)
        for row in [row for row in answers if inspect.isawaitable(answers[row])]:
            self._notes.running_row = row
            try:
                answers[row] = await self._caller.call(_finish, answers.pop(row))
            except (Exception, SystemExit) as fault:
                self._fault(row, fault)
        self._notes.running_row = None
        return answers

    def _fault(self, row: int, fault: BaseException) -> None:
        self._faults += 1
        if isinstance(fault, Resign):
            del self._bots[row]
        else:
            self._last_crash = fault
        if self._faults > FAULTS_LOGGED:
            return
        if isinstance(fault, Resign):
            log.error("%s: giving up match %d: %s", self._label, row, fault)
        else:
            log.error("%s: the bot crashed in match %d", self._label, row, exc_info=fault)
        if self._faults == FAULTS_LOGGED:
            log.error("%s: further faults are not logged", self._label)

    def _check_any_are_left(self) -> None:
        if not self._bots:
            raise Resign("the bot has given up every match")


async def _finish(awaitable: Awaitable[Any]) -> Any:
    return await awaitable


def _as_one_array(actions: list[Any]) -> Any:
    """Anything irregular stays a list, so that the server can name the match that is at fault."""
    try:
        array = np.array(actions)
    except ValueError:
        return actions
    return array if array.dtype.kind in "iu" else actions
