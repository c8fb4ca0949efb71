"""One seat of every row in a batch, with house bots in the others: a fast vector environment."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fogline_engines.errors import IllegalAction
from fogline_engines.training.batch import Batch


class Seating(NamedTuple):
    """What a vector environment is asked for. All of it has been checked."""

    n: int
    threads: int
    #: The fields that the caller set.
    config: Mapping[str, Any]
    #: The game's `encoder_options`.
    options: Any
    #: A house bot's name for each seat, and None for the learner's.
    players: Sequence[str | None]


class SeatStep(NamedTuple):
    """Each has a value for each episode. `rank` and `score` count only where it is over."""

    rewards: NDArray[np.floating]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    illegal: NDArray[np.bool_]
    rank: NDArray[np.integer]
    score: NDArray[np.number]


class SeatBatch(ABC):
    """It gives what the game's encoder would. `batch` is on the CPU, with `auto_reset` off."""

    def __init__(self, batch: Batch, seating: Seating) -> None:
        self.batch, self.seating = batch, seating
        self.seat = seating.players.index(None)

    @abstractmethod
    def observations(self) -> Any:
        """For every row, with the mask if there are ids. It may be the batch's own memory."""

    @abstractmethod
    def step(self, actions: NDArray[Any]) -> SeatStep:
        """Play on to the learner's next decision."""


class SimultaneousSeatBatch(SeatBatch):
    """For games in which every seat acts at every step, and the higher score ranks first."""

    def step(self, actions: NDArray[Any]) -> SeatStep:
        if actions.dtype.kind not in "iu":
            raise IllegalAction(f"actions must be integers, not {actions.dtype.name} values")
        by_seat = [
            actions if name is None else self.batch.house_actions(name, seat)
            for seat, name in enumerate(self.seating.players)
        ]
        step = self.batch.step(np.stack(by_seat, axis=1))
        score, never = step.scores[:, self.seat], np.zeros_like(step.done)
        rank = 1 + (step.scores > score[:, None]).sum(axis=1)
        return SeatStep(step.rewards[:, self.seat], step.done, never, never, rank, score)
