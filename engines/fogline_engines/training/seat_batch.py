"""One seat of every row in a batch, with opponents in the others: a fast vector environment."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.chance import Seed
from fogline_engines.errors import IllegalAction
from fogline_engines.training.batch import Batch
from fogline_engines.training.trees import rows_of

#: Indices, ascending.
Rows: TypeAlias = NDArray[np.int64]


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
    #: Only a seat batch that `takes_setups` is used with any.
    setups: Sequence[Any] | None = None


class SeatStep(NamedTuple):
    """Each has a value for each episode. `rank` and `score` count only where it is over."""

    rewards: NDArray[np.floating]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    illegal: NDArray[np.bool_]
    rank: NDArray[np.integer]
    score: NDArray[np.number]


class Observed(NamedTuple):
    """What one seat is shown in some rows."""

    #: New arrays, with the mask if there are ids.
    observations: Any
    #: For each key of the encoder's info, a value or None for each of the rows.
    infos: Mapping[str, Sequence[Any]]


class SeatBatch(ABC):
    """It gives what the game's encoder would. `batch` is on the CPU, with `auto_reset` off."""

    takes_setups = False

    def __init__(self, batch: Batch, seating: Seating) -> None:
        self.batch, self.seating = batch, seating
        self.seat = seating.players.index(None)
        self.every_row: Rows = np.arange(len(batch), dtype=np.int64)

    @abstractmethod
    def observations(self) -> Any:
        """For every row, with the mask if there are ids. It may be the batch's own memory."""

    @abstractmethod
    def step(self, actions: NDArray[Any]) -> SeatStep:
        """Play on to the learner's next decision."""

    def start_rows(self, rows: Rows, seeds: Mapping[int, Seed]) -> None:
        """Begin the next episode in `rows`, of which those in `seeds` start over from theirs."""
        self.batch.reset(rows)
        if seeds:
            self.batch.reset(list(seeds), seed=list(seeds.values()))

    def observe_learner(self, rows: Rows) -> Observed:
        return Observed(rows_of(self.observations(), rows), {})


class Opponents:
    """Plays the other seats of an `OpenSeatBatch`. This one asks the batch's own house bots."""

    def start(self, seats: "OpenSeatBatch", rows: Rows) -> None:
        """New episodes have begun in `rows`."""

    def choose(self, seats: "OpenSeatBatch", seat: int, rows: Rows) -> NDArray[Any]:
        name = seats.seating.players[seat]
        assert name is not None
        return seats.house_actions(name, seat, rows)

    def follow(self, rows: Rows, actions: Mapping[int, NDArray[Any]]) -> None:
        """The seats that were to act in `rows` have played `actions`, which have one for each."""


class OpenSeatBatch(SeatBatch):
    """Anyone can play its other seats, since it shows every seat as it does the learner's."""

    opponents = Opponents()

    @abstractmethod
    def observe(self, seat: int, rows: Rows) -> Observed:
        """In each of `rows`, `seat` is to act or the episode is over."""

    def observations(self) -> Any:
        return self.observe_learner(self.every_row).observations

    def observe_learner(self, rows: Rows) -> Observed:
        return self.observe(self.seat, rows)

    def house_actions(self, name: str, seat: int, rows: Rows) -> NDArray[Any]:
        """`name` is one of the batch's house bots. It is asked once for each decision."""
        chosen: NDArray[Any] = self.batch.house_actions(name, seat)
        return chosen if len(rows) == len(chosen) else chosen[rows]

    def seeds(self, rows: Rows) -> list[Seed]:
        seeds = self.batch.seeds()
        return [seeds[row] for row in rows.tolist()]

    def _check_integers(self, actions: NDArray[Any]) -> None:
        if actions.dtype.kind not in "iu":
            raise IllegalAction(f"actions must be integers, not {actions.dtype.name} values")

    def _standing(self, scores: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """The learner's rank and score, where the higher score ranks first."""
        score = scores[:, self.seat]
        return 1 + (scores > score[:, None]).sum(axis=1), score


class SimultaneousSeatBatch(OpenSeatBatch):
    """For games in which every seat acts at every step."""

    def __init__(self, batch: Batch, seating: Seating) -> None:
        super().__init__(batch, seating)
        self._over = np.zeros(len(batch), dtype=bool)

    @abstractmethod
    def _arrays(self, seat: int) -> Any:
        """A seat's observations in every row. They may be the batch's own memory."""

    def observe(self, seat: int, rows: Rows) -> Observed:
        return Observed(rows_of(self._arrays(seat), rows), {})

    def start_rows(self, rows: Rows, seeds: Mapping[int, Seed]) -> None:
        super().start_rows(rows, seeds)
        self._over[rows] = False
        self.opponents.start(self, rows)

    def step(self, actions: NDArray[Any]) -> SeatStep:
        self._check_integers(actions)
        rows = np.flatnonzero(~self._over)
        by_seat = {
            seat: actions if seat == self.seat else self._opposing(seat, rows, actions)
            for seat in range(self.batch.seats)
        }
        step = self.batch.step(np.stack(list(by_seat.values()), axis=1))
        self._over[:] = step.done
        self.opponents.follow(self.every_row, by_seat)
        never = np.zeros_like(step.done)
        rewards, (rank, score) = step.rewards[:, self.seat], self._standing(step.scores)
        return SeatStep(rewards, step.done, never, never, rank, score)

    def _opposing(self, seat: int, rows: Rows, like: NDArray[Any]) -> NDArray[Any]:
        """A seat's actions in every row. Nobody is asked about an episode that is over."""
        if len(rows) == len(like):
            return self.opponents.choose(self, seat, rows)
        actions = np.zeros(like.shape, np.int64)
        if len(rows):
            actions[rows] = self.opponents.choose(self, seat, rows)
        return actions
