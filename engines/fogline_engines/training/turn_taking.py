"""A seat batch for games in which one seat acts at a time.

It plays what single environments would, to the byte: the same seeds, one after another, and the
same draws by the house bots.
"""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.chance import Seed
from fogline_engines.core.selfplay import house_seed
from fogline_engines.errors import IllegalAction
from fogline_engines.kernels.jit import cpu_kernel
from fogline_engines.kernels.threefry import fill_words
from fogline_engines.training.batch import Batch
from fogline_engines.training.episodes import next_seeds
from fogline_engines.training.seat_batch import OpenSeatBatch, Rows, Seating, SeatStep
from fogline_engines.training.seeding import seed_of

#: Who is to act in an episode that is over.
NO_MOVER = -1


class TurnTakingSeatBatch(OpenSeatBatch):
    """Actions are ids. The house bot `random` must take one word of its chance for each."""

    id_count: int

    def __init__(self, batch: Batch, seating: Seating) -> None:
        super().__init__(batch, seating)
        n = len(batch)
        self._next_seeds, self._house_chance = _Streams(n, 1), _Streams(n, batch.seats)
        self._next_seeds.restart(self.every_row, [Seed.fresh() for _ in range(n)])
        self._seeds = np.empty(n, dtype=object)
        #: By the learner, since it was last paid.
        self._earned = np.zeros(n)

    @abstractmethod
    def _movers(self) -> NDArray[Any]:
        """The seat that is to act in each row, or `NO_MOVER`."""

    @abstractmethod
    def _are_legal(self, rows: Rows, ids: NDArray[Any]) -> NDArray[np.bool_]: ...

    @abstractmethod
    def _pick_legal(self, rows: Rows, words: NDArray[np.int64]) -> NDArray[Any]:
        """The legal id that `Chance.choice` takes for each word. For 0, the default action."""

    @abstractmethod
    def _play(self, seat: int, rows: Rows, ids: NDArray[Any]) -> NDArray[np.float64]:
        """Play legal ids for `seat`, and give what the learner earned in each of `rows`."""

    @abstractmethod
    def _results(self) -> tuple[NDArray[Any], NDArray[np.bool_]]:
        """Where an episode is over: every seat's score, and whether a limit cut it short."""

    def _started(self, rows: Rows) -> None:
        """New episodes have been dealt in `rows`, and nobody has acted."""

    def seeds(self, rows: Rows) -> list[Seed]:
        return list(self._seeds[rows])

    def house_actions(self, name: str, seat: int, rows: Rows) -> NDArray[Any]:
        if name == "random":
            return self._pick_legal(rows, self._house_chance.draw(rows, seat, 1)[:, 0])
        return super().house_actions(name, seat, rows)

    def start_rows(self, rows: Rows, seeds: Mapping[int, Seed]) -> None:
        drawn = map(seed_of, self._next_seeds.draw(rows, 0, 4).tolist())
        chosen = [seeds.get(row, seed) for row, seed in zip(rows.tolist(), drawn, strict=True)]
        self._next_seeds.restart(list(seeds), [next_seeds(seed) for seed in seeds.values()])
        self._house_chance.restart(rows, [house_seed(seed) for seed in chosen])
        self._seeds[rows], self._earned[rows] = chosen, 0
        self.batch.reset(rows, seed=chosen)
        self._started(rows)
        self.opponents.start(self, rows)
        self._play_to_decisions()

    def step(self, actions: NDArray[Any]) -> SeatStep:
        self._check_integers(actions)
        rows, illegal = np.flatnonzero(self._movers() == self.seat), np.zeros(len(actions), bool)
        illegal[rows] = self._move(self.seat, rows, actions[rows])
        self._play_to_decisions()
        rewards, self._earned = self._earned, np.zeros_like(self._earned)
        over, (scores, cut_short) = self._movers() == NO_MOVER, self._results()
        rank, score = self._standing(scores.astype(np.int64))
        return SeatStep(rewards, over & ~cut_short, over & cut_short, illegal, rank, score)

    def _play_to_decisions(self) -> None:
        # In playing order, so that most rows take each opponent's turn in the same call.
        seats = self.batch.seats
        others, moved = [(self.seat + later) % seats for later in range(1, seats)], True
        while moved:
            moved = False
            for seat in others:
                if len(rows := np.flatnonzero(self._movers() == seat)):
                    self._move(seat, rows, self.opponents.choose(self, seat, rows))
                    moved = True

    def _move(self, seat: int, rows: Rows, ids: NDArray[Any]) -> NDArray[np.bool_]:
        """Gives which ids were masked out, and so played the default action."""
        if (outside := (ids < 0) | (ids >= self.id_count)).any():
            first = outside.argmax()
            raise IllegalAction(
                f"row {rows[first]}, seat {seat}: "
                f"an id is from 0 to {self.id_count - 1}, not {ids[first]}"
            )
        ids = ids.astype(np.int64)
        if (masked := ~self._are_legal(rows, ids)).any():
            ids[masked] = self._pick_legal(rows[masked], np.zeros(masked.sum(), np.int64))
        self._earned[rows] += self._play(seat, rows, ids)
        self.opponents.follow(rows, {seat: ids})
        return masked


class _Streams:
    """For each row, what `Chance(seed, stream)` is for one."""

    def __init__(self, n: int, streams: int) -> None:
        self._keys, self._drawn = np.zeros((n, 4), np.int64), np.zeros((n, streams), np.int64)

    def restart(self, rows: Any, seeds: list[Seed]) -> None:
        if seeds:
            self._keys[rows], self._drawn[rows] = [seed.key for seed in seeds], 0

    def draw(self, rows: Rows, stream: int, count: int) -> NDArray[np.int64]:
        words = np.empty((len(rows), count), np.int64)
        _draw_words(self._keys, self._drawn, rows, stream, words)
        return words


@cpu_kernel
def _draw_words(keys: Any, drawn: Any, rows: Rows, stream: int, words: Any) -> None:
    block = np.empty(4, np.int64)
    for index, row in enumerate(rows):
        for place in range(words.shape[1]):
            fill_words(keys[row], stream, drawn[row, stream] // 4, block)
            words[index, place] = block[drawn[row, stream] % 4]
            drawn[row, stream] += 1
