"""Bots that ask one of OpenSpiel's policies or bots for their moves."""

import random
from abc import abstractmethod
from functools import lru_cache
from typing import Any

import pyspiel

from fogline_client.bot import Bot, Match, Turn
from fogline_client.openspiel.seat_state import SeatState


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
