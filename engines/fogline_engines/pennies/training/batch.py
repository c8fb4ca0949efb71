"""Pennies for training. It is the smallest batch, and the one to read before writing another."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.guards import whole_number
from fogline_engines.kernels.device import Array
from fogline_engines.pennies.rules.play import MAX_ROUNDS, ROUNDS, SEATS, observation
from fogline_engines.pennies.training import kernels
from fogline_engines.training.turn_based import IllegalRow, TurnBasedBatch, TurnBasedStep

_MAX_SEATS = 4096


class PenniesBatch(TurnBasedBatch):
    """Actions, rewards and scores are (n, seats), and so is the observation."""

    house_bots = ("random",)

    def __init__(self, *args: Any, seats: int = SEATS, rounds: int = ROUNDS, **common: Any) -> None:
        self.seats = seats = whole_number("seats", seats, 2, _MAX_SEATS)
        self.rounds = whole_number("rounds", rounds, 1, MAX_ROUNDS)
        super().__init__(*args, **common)
        self.obs = self._array("obs", np.float32, seats)
        self.obs[:] = self.device.put([observation(seat, seats) for seat in range(seats)])
        self._actions = self._array("actions", np.int8, seats)
        self._house_picks = self.device.zeros((self.n, seats), np.int8)
        self._played = played = self._array("played", np.int32)
        self._totals = self._array("totals", np.int32, seats)
        state = self._chains, played, self._totals
        results = rewards, done, scores, illegal = (
            self._array("rewards", np.float32, seats),
            self._array("done", np.bool_),
            self._array("scores", np.int32, seats),
            self._illegal,
        )
        self._result = TurnBasedStep(self.obs, rewards, done, self.obs, scores, illegal)
        bind = self.device.bind
        self._start = bind(kernels.start_episode, *state)
        self._play = bind(
            kernels.play_round, state, self._actions, results, self.rounds, self.auto_reset
        )
        self._pick = bind(kernels.pick_randomly, self._chains, played, self._house_picks)

    def _reset(self, rows: Array) -> None:
        self._start(rows)

    def _step(self) -> TurnBasedStep:
        self._play(self._every_row)
        return self._result

    def _find_illegal(self, given: NDArray[Any]) -> IllegalRow | None:
        if given.min() >= 0 and given.max() <= 1:
            return None
        row, seat = np.argwhere((given < 0) | (given > 1))[0]
        return IllegalRow(row, f"seat {seat} must pick 0 or 1, not {given[row, seat]}")

    def _house_actions(self, name: str, seat: int | None) -> Array:
        self._pick(self._every_row)
        return (self._house_picks if seat is None else self._house_picks[:, seat]).copy()

    def _misfit(self, state: Any) -> str | None:
        from fogline_engines.pennies.state import PenniesState  # a batch loads without pydantic

        if not isinstance(state, PenniesState):
            return "it is not a state of Pennies"
        if (its := (state.seat_count, state.view("public")["rounds"])) != (self.seats, self.rounds):
            return f"it needs a batch with seats={its[0]} and rounds={its[1]}"
        return None

    def _load(self, states: Sequence[Any], rows: NDArray[np.int64]) -> None:
        views, put = [state.view("public") for state in states], self.device.put
        self._played[put(rows)] = put([view["round"] for view in views])
        self._totals[put(rows)] = put([view["totals"] for view in views])

    def _kind(self) -> tuple[Any, ...]:
        return *super()._kind(), self.rounds


BATCH = PenniesBatch
