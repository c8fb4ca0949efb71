"""Lets a policy or a bot that was written for OpenSpiel play `openspiel.NAME`.

Both are told only what the seat's views hold.
"""

import random
from abc import abstractmethod
from collections import deque
from functools import lru_cache
from typing import Any

import pyspiel

from fogline_client.bot import Bot, Match, Turn

__all__ = ["PolicyBot", "SeatState", "SpielBot"]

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


class _Follower(Bot):
    """Keeps OpenSpiel's own state in a game that hides nothing, and the seat's views in others."""

    #: Give one for repeatable play. An opponent who knows it can foretell the bot's draws.
    seed: int | None = None

    def start(self, match: Match) -> None:
        self.seat, self.random = match.seat, random.Random(self.seed)
        self._state: Any = None
        self._step = -1

    def observe(self, view: dict[str, Any]) -> None:
        self.game = _load(view["game"])
        if view.get("step", -1) <= self._step:
            return
        self._state, self._step = self._state or self.game.new_initial_state(), view["step"]
        moves = view["last"]
        if self._state.is_simultaneous_node() and self._step:
            chosen = {move["seat"]: move["action"] for move in moves if move["seat"] is not None}
            self._state.apply_actions([chosen.get(seat, 0) for seat in range(view["seats"])])
            moves = moves[len(chosen) :]
        for move in moves:
            self._state.apply_action(move["action"])

    def state(self, turn: Turn) -> Any:
        """OpenSpiel's state if the game hides nothing, and else a `SeatState`."""
        return self._state.clone() if self._state else SeatState(self.game, self.seat, turn.view)


class PolicyBot(_Follower):
    """Plays by a policy, such as CFR's."""

    _policy: Any = None

    @abstractmethod
    def policy(self, game: Any) -> Any:
        """OpenSpiel's policy for a `pyspiel.Game`. It is asked for once in each match."""

    def act(self, turn: Turn) -> int:
        if self._policy is None:
            self._policy = self.policy(self.game)
        policy, state = self._policy, self.state(turn)
        if isinstance(policy, pyspiel.Policy):  # C++ takes no stand-in for a state
            odds = dict(policy.get_state_policy(state.information_state_string(self.seat)))
        else:
            odds = policy.action_probabilities(state, self.seat)
        if not odds:
            raise LookupError("the policy does not know this state; is it for other options?")
        return int(self.random.choices([*odds], [*odds.values()])[0])


class SpielBot(_Follower):
    """Plays what one of OpenSpiel's bots chooses, such as MCTS."""

    #: Set this for a bot that searches a game which hides something, or that is written in C++.
    #: It is then given a `SeatState.sample`, and must resample that as IS-MCTS does.
    needs_real_state = False
    _bot: Any = None

    @abstractmethod
    def bot(self, game: Any, seat: int) -> Any:
        """A `pyspiel.Bot` for one match of a `pyspiel.Game`."""

    def act(self, turn: Turn) -> int:
        self._bot = self._bot or self.bot(self.game, self.seat)
        state = self.state(turn)
        if self.needs_real_state and isinstance(state, SeatState):
            state = state.sample(self.random)
        return int(self._bot.step(state))


@lru_cache(maxsize=8)
def _load(game: str) -> Any:
    return pyspiel.load_game(game)


def _dense(sparse: dict[str, Any]) -> list[float]:
    numbers = [0.0] * sparse["size"]
    for at, value in zip(sparse["at"], sparse["values"], strict=True):
        numbers[at] = value
    return numbers
