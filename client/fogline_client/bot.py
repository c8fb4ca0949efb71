"""The class that a bot's author fills in, and what it is told."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any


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


@dataclass(frozen=True, slots=True)
class Turn:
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
class Ending:
    match: Match
    view: dict[str, Any]
    #: `ranks`, `scores`, `sides` and `forfeits` by seat, and `reason`.
    result: dict[str, Any]
    seed: str

    @property
    def rank(self) -> int | None:
        """This seat's rank, 1 being best, or None if the match was aborted."""
        ranks = self.result["ranks"]
        return ranks[self.match.seat] if ranks else None


class Resign(Exception):
    """Raise this in any of a bot's methods to give up the match. Its text is logged, not sent."""


class Bot(ABC):
    """One instance plays one match. Only `act` is required.

    Each method may be `async`. A plain one runs on the match's own thread, so it may block.
    """

    #: Ladders keep a rating for each version of a bot.
    version: str = ""

    def start(self, match: Match) -> Any:  # noqa: B027
        """Called once, first. Its time counts toward the first move."""

    def observe(self, view: dict[str, Any]) -> Any:  # noqa: B027
        """Called with each of the seat's views in order, those missed while away included."""

    @abstractmethod
    def act(self, turn: Turn) -> Any:
        """Return an id from `turn.legal`, the game's structured form, or None for the default."""

    def end(self, ending: Ending) -> Any:  # noqa: B027
        """Called once, last."""
