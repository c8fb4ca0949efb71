"""A hosted match of Pennies."""

import copy
from collections.abc import Mapping, Sequence

import numpy as np

from fogline_engines.core.chance import Chance
from fogline_engines.core.contract import (
    Standing,
    State,
    View,
    Viewer,
)
from fogline_engines.errors import IllegalAction
from fogline_engines.pennies.rules.rounds import (
    PICKS,
    observation,
    reward,
)


class PenniesState(State):
    def __init__(self, rounds: int, seats: int) -> None:
        self._rounds = rounds
        self._seats = tuple(range(seats))
        self._totals = [0] * seats
        self._picks: list[list[int]] = []
        self._rewards: list[list[int]] = []

    @property
    def to_act(self) -> tuple[int, ...]:
        return self._seats if len(self._picks) < self._rounds else ()

    def view(self, viewer: Viewer) -> View:
        # A pick reaches the state only when its round resolves, so nothing here is secret.
        view: View = {
            "round": len(self._picks),
            "rounds": self._rounds,
            "totals": self._totals.copy(),
            "picks": self._picks.copy(),
            "rewards": self._rewards.copy(),
        }
        if isinstance(viewer, int):
            view["observation"] = observation(viewer, len(self._seats))
        return view

    def legal(self, seat: int) -> Sequence[int]:
        return PICKS

    def check(self, seat: int, action: object) -> int:
        if (type(action) is int or isinstance(action, np.integer)) and action in PICKS:
            return int(action)
        raise IllegalAction(f"a pick is the integer 0 or 1, not {repr(action)[:40]}")

    def default_action(self, seat: int) -> int:
        return 0

    def apply(self, actions: Mapping[int, int]) -> None:
        if tuple(sorted(actions)) != self.to_act or not actions:
            raise IllegalAction(f"{len(self.to_act)} seats are to pick, but {len(actions)} did")
        picks = [actions[seat] for seat in self._seats]
        ones = sum(picks)
        rewards = [reward(pick, ones, len(picks)) for pick in picks]
        self._picks.append(picks)
        self._rewards.append(rewards)
        self._totals = [total + gain for total, gain in zip(self._totals, rewards, strict=True)]

    def standing(self) -> Standing:
        return Standing.by_score(self._totals)

    def redraw_hidden(self, seat: int, chance: Chance) -> State:
        return copy.deepcopy(self)
