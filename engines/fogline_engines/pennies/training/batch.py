"""Pennies for training. It is the smallest batch, and the one to read before writing another."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fogline_engines.errors import IllegalAction
from fogline_engines.kernels.device import Array
from fogline_engines.kernels.jit import Record, wide
from fogline_engines.kernels.kernel import Kernel
from fogline_engines.kernels.threefry import below, threefry
from fogline_engines.pennies.rules.rounds import MOST_ROUNDS, ROUNDS, SEATS, observation, reward
from fogline_engines.training.batch import Batch, Step, whole_number
from fogline_engines.training.seeding import begin_episode, house_bot_key

_MOST_SEATS = 4096


@dataclass(frozen=True)
class PenniesStep(Step):
    #: (n,) bool: a pick that was already on the GPU was not 0 or 1, so the game did not move.
    illegal: Array


@Kernel
def start_game(row: int, chains: Record, played: Array, totals: Array) -> None:
    begin_episode(chains[row])
    played[row] = 0
    for seat in range(totals.shape[1]):
        totals[row, seat] = 0


_start_game = start_game.body


@Kernel
def play_round(
    row: int, games: Any, picks: Array, results: Any, rounds: int, auto_reset: bool
) -> None:
    _, played, totals = games
    rewards, done, scores, illegal = results
    seats, ones, legal = picks.shape[1], 0, True
    for seat in range(seats):
        ones += wide(picks[row, seat])
        legal &= 0 <= picks[row, seat] <= 1
    plays = legal and played[row] < rounds
    for seat in range(seats):
        gain = reward(wide(picks[row, seat]), ones, seats) if plays else 0
        rewards[row, seat] = gain
        totals[row, seat] += gain
        scores[row, seat] = totals[row, seat]
    played[row] += wide(plays)
    done[row], illegal[row] = played[row] == rounds, not legal
    if done[row] and auto_reset:
        _start_game(row, *games)


@Kernel
def pick_randomly(row: int, chains: Record, played: Array, picks: Array) -> None:
    for seat in range(picks.shape[1]):
        words = threefry(house_bot_key(chains[row]["key"], seat), wide(played[row]), 0, 0, 0)
        picks[row, seat] = below(words[0], 2)


class PenniesBatch(Batch):
    """Actions, rewards and scores are (n, seats), and so is the observation."""

    house_bots = ("random",)

    def __init__(self, *args: Any, seats: int = SEATS, rounds: int = ROUNDS, **common: Any) -> None:
        self.seats = seats = whole_number("seats", seats, 2, _MOST_SEATS)
        self.rounds = whole_number("rounds", rounds, 1, MOST_ROUNDS)
        super().__init__(*args, **common)
        self.obs = self._array("obs", np.float32, seats)
        self.obs[:] = self.device.put([observation(seat, seats) for seat in range(seats)])
        self._actions = self._array("actions", np.int8, seats)
        self._house_picks = self.device.zeros((self.n, seats), np.int8)
        played = self._array("played", np.int32)
        games = self._chains, played, self._array("totals", np.int32, seats)
        results = rewards, done, scores, illegal = (
            self._array("rewards", np.float32, seats),
            self._array("done", np.bool_),
            self._array("scores", np.int32, seats),
            self._array("illegal", np.bool_),
        )
        self._result = PenniesStep(self.obs, rewards, done, self.obs, scores, illegal)
        bind = self.device.bind
        self._start = bind(start_game, *games)
        self._play = bind(play_round, games, self._actions, results, self.rounds, self.auto_reset)
        self._pick = bind(pick_randomly, self._chains, played, self._house_picks)

    def _reset(self, rows: Array) -> None:
        self._start(rows)

    def _step(self) -> Step:
        self._play(self._every_row)
        return self._result

    def _take(self, actions: Any, into: Array) -> None:
        super()._take(actions, into)
        # Looking at picks that are on a GPU would stall it, so the kernel flags those instead.
        if self.device.name == "cpu" or not hasattr(actions, "__cuda_array_interface__"):
            picks = np.asarray(actions)
            if picks.min() < 0 or picks.max() > 1:
                row, seat = np.argwhere((picks < 0) | (picks > 1))[0]
                raise IllegalAction(
                    f"a pick is 0 or 1, not {picks[row, seat]} (game {row}, seat {seat})"
                )

    def _house_actions(self, name: str, seat: int | None) -> Array:
        self._pick(self._every_row)
        return (self._house_picks if seat is None else self._house_picks[:, seat]).copy()

    def _kind(self) -> tuple[Any, ...]:
        return *super()._kind(), self.rounds


BATCH = PenniesBatch
