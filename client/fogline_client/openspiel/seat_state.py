"""What OpenSpiel's code is given in place of a state that the seat may not see."""

import random
from collections import deque
from typing import Any

import pyspiel

#: `SeatState.sample` gives up after visiting this many of OpenSpiel's states.
MAX_STATES_SEARCHED = 50_000


class SeatState:
    """Stands in for a state of a game that hides something. It answers for one seat alone."""

    def __init__(self, game: Any, seat: int, view: dict[str, Any]) -> None:
        self._game, self._seat, self._view = game, seat, view

    def get_game(self) -> Any:
        return self._game

    def num_players(self) -> int:
        return int(self._view["seats"])

    def current_player(self) -> int:
        return int(pyspiel.PlayerId.SIMULTANEOUS if self.is_simultaneous_node() else self._seat)

    def is_simultaneous_node(self) -> bool:
        return bool(self._game.get_type().dynamics == pyspiel.GameType.Dynamics.SIMULTANEOUS)

    def is_terminal(self) -> bool:
        return False

    def is_chance_node(self) -> bool:
        return False

    def legal_actions(self, player: int | None = None) -> list[int]:
        return [int(action) for action in self._own("labels", player)]

    def legal_actions_mask(self, player: int | None = None) -> list[int]:
        legal = self._own("labels", player)
        return [int(str(action) in legal) for action in range(self._view["action_count"])]

    def information_state_string(self, player: int | None = None) -> str:
        return str(self._own("information_state", player))

    def observation_string(self, player: int | None = None) -> str:
        return str(self._own("observation", player))

    def information_state_tensor(self, player: int | None = None) -> list[float]:
        return _dense(self._own("information_state_tensor", player))

    def observation_tensor(self, player: int | None = None) -> list[float]:
        return _dense(self._own("observation_tensor", player))

    def sample(self, rng: random.Random) -> Any:
        """One of OpenSpiel's states that looks to the seat as this one does, for a small game.

        It is found by a blind search of the game's tree, and is not drawn by its likelihood.
        """
        wanted, pending = self.information_state_string(), deque([self._game.new_initial_state()])
        made = 0
        while pending and made < MAX_STATES_SEARCHED:
            state = pending.popleft()
            if state.current_player() == self._seat and state.information_state_string() == wanted:
                return state
            actions = state.legal_actions()
            pending += [state.child(action) for action in rng.sample(actions, len(actions))]
            made += len(actions)
        raise LookupError("this game is too large to find a state by search; use a policy")

    def _own(self, field: str, player: int | None) -> Any:
        if player not in (None, self._seat):
            raise LookupError(f"seat {self._seat} is not told what seat {player} sees")
        if field not in self._view:
            raise LookupError(f"this game's views have no {field}")
        return self._view[field]


def _dense(sparse: dict[str, Any]) -> list[float]:
    numbers = [0.0] * sparse["size"]
    for at, value in zip(sparse["at"], sparse["values"], strict=True):
        numbers[at] = value
    return numbers
