"""The class that a bot's author fills in, and what it is told."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Awaitable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from fogline_client.notes.methods import Notes

if TYPE_CHECKING:  # a bot that meets no array starts without NumPy
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class Match:
    id: str
    game: str
    seat: int
    players: list[str]
    #: The public part of the game's options.
    config: dict[str, Any]
    clock: dict[str, int]
    seed_hash: str
    #: How many matches it has, if it is a series. Then `seat` is the bot's place in `players`.
    games: int | None = None


@dataclass(frozen=True, slots=True)
class Turn(Notes):
    match: Match
    #: Counts this seat's own turns from 0.
    number: int
    view: dict[str, Any]
    #: The action ids on offer, or None in a game without ids.
    legal: list[int] | None
    move_ms: int
    bank_ms: int

    @property
    def seat(self) -> int:
        return self.match.seat

    @property
    def config(self) -> dict[str, Any]:
        return self.match.config


@dataclass(frozen=True, slots=True)
class BatchTurn(Notes):
    """A turn in many matches at once. Every array has a row for each match.

    Its own notes go with all of them.
    """

    match: Match
    number: int
    view: dict[str, Any]
    #: The bot's seat in each match.
    seats: "NDArray[np.int64]"
    #: The public part of each match's options, as an array for each option.
    config: dict[str, Any]
    #: For all the matches together.
    move_ms: int
    bank_ms: int

    @property
    def games(self) -> int:
        return len(self.seats)

    def row(self, number: int) -> Notes:
        """For notes on one of the matches."""
        if not 0 <= number < self.games:
            raise IndexError(f"the rows are 0 to {self.games - 1}, not {number}")
        collector = self._own_collector
        return Notes()._collected_by(collector and collector.row(int(number)))

    @classmethod
    def of(
        cls, turn: Turn, view: dict[str, Any], seats: "NDArray[np.int64]", config: dict[str, Any]
    ) -> Self:
        batch = cls(turn.match, turn.number, view, seats, config, turn.move_ms, turn.bank_ms)
        return batch._collected_by(turn._own_collector)


@dataclass(frozen=True, slots=True)
class Ending:
    match: Match
    view: dict[str, Any]
    #: `ranks`, `scores`, `sides` and `forfeits` by seat, and `reason`.
    result: dict[str, Any]
    #: None while the match is sealed, by a tournament or for a setup that is still in use.
    seed: str | None

    @property
    def rank(self) -> int | None:
        """This seat's rank, 1 being best, or None if the match was aborted."""
        ranks = self.result["ranks"]
        return ranks[self.match.seat] if ranks else None


#: A bot that fails in this many turns in a row resigns.
FAILURES_TO_RESIGN = 3


class Resign(Exception):
    """Raise this in any of a bot's methods to give up the match. Its text is logged, not sent."""


class Bot(ABC):
    """One instance plays one match. Only `act`, or else `act_batch`, is required.

    Each method may be `async`. A plain one has a thread to itself, so it may block.
    """

    #: Ladders keep a rating for each version of a bot.
    version: str = ""
    #: The bot resigns a series of more matches than this.
    most_games: int | None = None

    def __init_subclass__(cls, **options: Any) -> None:
        """A bot that is written for batches alone plays a single match as a batch of one."""
        super().__init_subclass__(**options)
        if cls.act_batch is not Bot.act_batch and cls.act is Bot.act:
            cls.act = _act_in_batch_of_one  # type: ignore[assignment,method-assign]
        if cls.observe_batch is not Bot.observe_batch and cls.observe is Bot.observe:
            cls.observe = _observe_batch_of_one  # type: ignore[assignment,method-assign]

    def start(self, match: Match) -> Any:  # noqa: B027
        """Called once, first. Its time counts toward the first move."""

    def observe(self, view: dict[str, Any]) -> Any:  # noqa: B027
        """Called with each of the seat's views in order, those missed while away included."""

    @abstractmethod
    def act(self, turn: Turn) -> Any:
        """Return an id from `turn.legal`, the game's structured form, or None for the default."""

    def end(self, ending: Ending) -> Any:  # noqa: B027
        """Called once, last."""

    def act_batch(self, turn: BatchTurn) -> Any:
        """Return an array with an action for each match.

        A bot that defines this plays a whole series as one instance. Any other gets an instance
        for each match.
        """
        raise NotImplementedError

    def observe_batch(self, view: dict[str, Any]) -> Any:  # noqa: B027
        """What `observe` is, for a bot that defines `act_batch`."""

    def _sit_down(self, start: dict[str, Any]) -> Any:
        """How a training environment, which cannot import the SDK, seats this bot."""
        from fogline_client.direct import DirectDriver

        return DirectDriver(self, start)


def hooks_of(bot: type[Bot]) -> set[str]:
    """The methods that a bot defines."""
    hooks = ("start", "observe", "act", "end", "act_batch", "observe_batch")
    return {hook for hook in hooks if getattr(bot, hook) is not getattr(Bot, hook)}


def _act_in_batch_of_one(bot: Bot, turn: Turn) -> Any:
    import numpy as np

    from fogline_client.rows import stacked

    view, config = stacked([turn.view]), stacked([turn.config])
    actions = bot.act_batch(BatchTurn.of(turn, view, np.array([turn.seat]), config))
    return _only_one_later(actions) if inspect.isawaitable(actions) else _only_one(actions)


def _only_one(actions: Any) -> Any:
    return None if actions is None else actions[0]


async def _only_one_later(actions: Awaitable[Any]) -> Any:
    return _only_one(await actions)


def _observe_batch_of_one(bot: Bot, view: dict[str, Any]) -> Any:
    from fogline_client.rows import stacked

    return bot.observe_batch(stacked([view]))
