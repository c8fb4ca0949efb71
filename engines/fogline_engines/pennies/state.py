"""A hosted match of Pennies."""

import copy
from collections.abc import Mapping, Sequence
from typing import Self

from fogline_engines.core.chance import Chance
from fogline_engines.core.contract import Standing, State, View, Viewer
from fogline_engines.core.guarded import GuardedState
from fogline_engines.core.guards import is_integer, quote
from fogline_engines.errors import IllegalAction
from fogline_engines.pennies.rules.play import PICKS, observation, reward


class PenniesState(GuardedState):
    def __init__(self, rounds: int, seats: int) -> None:
        self.seat_count = seats
        self._rounds = rounds
        self._seats = tuple(range(seats))
        self._totals = [0] * seats
        self._picks: list[list[int]] = []
        self._rewards: list[list[int]] = []

    @property
    def to_act(self) -> tuple[int, ...]:
        return self._seats if len(self._picks) < self._rounds else ()

    def _view(self, viewer: Viewer) -> View:
        # A pick reaches the state only when its round resolves, so nothing here is secret.
        view: View = {
            "round": len(self._picks),
            "rounds": self._rounds,
            "totals": self._totals.copy(),
            "picks": self._picks.copy(),
            "rewards": self._rewards.copy(),
        }
        if isinstance(viewer, int):
            view["observation"] = observation(viewer, self.seat_count)
        return view

    def legal(self, seat: int) -> Sequence[int]:
        return PICKS

    def _check(self, seat: int, action: object) -> int:
        if is_integer(action) and action in PICKS:
            return int(action)
        raise IllegalAction(f"a pick is the integer 0 or 1, not {quote(action)}")

    def default_action(self, seat: int) -> int:
        return 0

    def _apply(self, actions: Mapping[int, int]) -> None:
        picks = [actions[seat] for seat in self._seats]
        ones = sum(picks)
        rewards = [reward(pick, ones, len(picks)) for pick in picks]
        self._picks.append(picks)
        self._rewards.append(rewards)
        self._totals = [total + gain for total, gain in zip(self._totals, rewards, strict=True)]

    def standing(self) -> Standing:
        return Standing.by_score(self._totals)

    def clone(self) -> Self:
        other = copy.copy(self)
        other._picks, other._rewards = self._picks.copy(), self._rewards.copy()
        return other

    def redraw_hidden(self, seat: int, chance: Chance) -> State:
        return self.clone()
