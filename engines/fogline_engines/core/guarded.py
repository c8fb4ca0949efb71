"""Bases that refuse misuse of the contract, so that a game is left with its rules.

They are optional: a game may as well inherit from `Game` and `State` themselves.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from fogline_engines.core.chance import Seed
from fogline_engines.core.contract import Action, Game, GameConfig, State, View, Viewer
from fogline_engines.core.guards import check_actors, check_turn, check_viewer


class GuardedGame(Game[GameConfig]):
    def start(self, config: GameConfig, seed: Seed, setups: Sequence[Any]) -> State:
        self.check_seat_count(config, len(setups))
        return self._start(config, seed, setups)

    def _start(self, config: GameConfig, seed: Seed, setups: Sequence[Any]) -> State:
        """`start`, for a number of seats that the config allows."""
        raise NotImplementedError


class GuardedState(State):
    seat_count: int

    def view(self, viewer: Viewer) -> View:
        check_viewer(viewer, self.seat_count)
        return self._view(viewer)

    def check(self, seat: int, action: object) -> Action:
        check_turn(self.to_act, seat)
        return self._check(seat, action)

    def apply(self, actions: Mapping[int, Action]) -> None:
        check_actors(self.to_act, actions)
        self._apply(actions)

    def _view(self, viewer: Viewer) -> View:
        """`view`, for a viewer that exists."""
        raise NotImplementedError

    def _check(self, seat: int, action: object) -> Action:
        """`check`, for a seat that is to act."""
        raise NotImplementedError

    def _apply(self, actions: Mapping[int, Action]) -> None:
        """`apply`, when exactly the seats that are to act gave actions."""
        raise NotImplementedError
