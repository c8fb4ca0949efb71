"""Gymnasium's interface: the learner has one seat, and its opponents have the others."""

from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from fogline_engines.adapters import spaces
from fogline_engines.adapters.bots import SeatedBots
from fogline_engines.adapters.opponents import Drawn, Lineup, Opponent, ask_policy, is_policy
from fogline_engines.adapters.painted import PaintedEpisodes
from fogline_engines.core.contract import Game
from fogline_engines.core.guards import whole_number
from fogline_engines.errors import BadConfig, IllegalAction
from fogline_engines.training.seat_batch import Observed
from fogline_engines.training.trees import stacked

_MAX_EPISODES_WITHOUT_A_TURN = 100


class GymEnv(gymnasium.Env[Any, Any]):
    """A step lasts from the learner's action to its next decision, or the end."""

    def __init__(
        self,
        game: str | Game[Any],
        *,
        seat: int = 0,
        opponents: Opponent | Sequence[Opponent] = "random",
        **settings: Any,
    ) -> None:
        """`opponents` is one for all other seats, or one for each, in their order."""
        self.episodes = episodes = PaintedEpisodes(game, **settings)
        self.seat = whole_number("seat", seat, 0, len(episodes.names) - 1)
        self.opponents = opponents
        self.metadata, self.render_mode = episodes.metadata, episodes.render_mode
        self.observation_space = spaces.observation_space(episodes.encoders[self.seat])
        self.action_spaces = [spaces.action_space(encoder) for encoder in episodes.encoders]
        self.action_space = self.action_spaces[self.seat]
        #: Its place in one of our vectors.
        self.row = 0
        self._bots: SeatedBots | None = None
        self._earned, self._has_moved = 0.0, False

    @property
    def opponents(self) -> list[Opponent]:
        """One for each other seat. New ones play from the next episode."""
        return list(self.lineup.by_seat.values())

    @opponents.setter
    def opponents(self, opponents: Opponent | Sequence[Opponent]) -> None:
        self.lineup = Lineup(self.episodes.game, len(self.episodes.names), self.seat, opponents)

    @property
    def players(self) -> list[Opponent | None]:
        """By seat, with None for the learner."""
        return [self.lineup.by_seat.get(seat) for seat in range(len(self.episodes.names))]

    def reset(
        self, *, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        episodes = self.episodes
        episodes.reset(seed)
        super().reset(seed=seed)
        # Gymnasium has no way to start with an episode that is over, so those are skipped.
        for _ in range(_MAX_EPISODES_WITHOUT_A_TURN):
            self._seat_opponents(self.lineup.draw(episodes.seed))
            _play_to_decisions([self])
            if not episodes.over:
                return episodes.observation(self.seat), self._info()
            episodes.reset(None)
        raise BadConfig(f"every episode ends before seat {self.seat} has a turn")

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not self._has_moved:
            move_together([self], [action])
        episodes, reward = self.episodes, self._earned
        self._earned, self._has_moved = 0.0, False
        return episodes.observation(self.seat), reward, *episodes.ending(self.seat), self._info()

    def action_masks(self) -> NDArray[np.bool_]:
        """What the learner may do now, in the flat form that MaskablePPO takes."""
        mask: NDArray[np.bool_] = self.masks_in(stacked([self.episodes.observation(self.seat)]))[0]
        return mask

    def masks_in(self, observations: Any) -> NDArray[np.bool_]:
        """The same for each of a batch of the learner's observations."""
        encoder = self.episodes.encoders[self.seat]
        return spaces.flat_masks(encoder.action_space, encoder.action_mask_names, observations)

    def render(self) -> Any:
        return self.episodes.render()

    def _seat_opponents(self, drawn: Drawn) -> None:
        self._policies = {seat: each for seat, each in drawn.by_seat.items() if is_policy(each)}
        bots = {seat: each for seat, each in drawn.by_seat.items() if seat not in self._policies}
        self._bots, self._opponent = SeatedBots(self.episodes, bots), drawn.name
        self._earned, self._has_moved = 0.0, False
        self._bots.prompt(self.episodes)

    def _advance(self) -> list[int]:
        """Play until the learner or a policy must act. Gives the seats of the policies to ask."""
        episodes = self.episodes
        assert self._bots
        while not (undecided := episodes.undecided) and not episodes.over:
            self._earned += episodes.step()[self.seat]
            self._bots.prompt(episodes)
        # Policies wait for the learner, so that they choose in the call that plays the step.
        return [] if self.seat in undecided else undecided

    def _info(self) -> dict[str, Any]:
        info = self.episodes.info(self.seat)
        del info["to_act"]  # it always is, until the end
        if self._opponent is not None and self.episodes.over:
            info["opponent"] = self._opponent
        has_arrays = any(isinstance(value, np.ndarray) for value in info.values())
        return _UnstackedInfo(info) if has_arrays else info


def move_together(envs: Sequence[GymEnv], actions: Sequence[Any]) -> None:
    """Play each environment's step, with one call of a policy for all. `step` then only reports."""
    for env, action in zip(envs, actions, strict=True):
        if env._bots is None:
            raise IllegalAction("no episode is under way; call reset()")
        env.episodes.choose(env.seat, action)
    _play_to_decisions(envs)
    for env in envs:
        env._has_moved = True


def _play_to_decisions(envs: Sequence[GymEnv]) -> None:
    while waiting := [(env, seats) for env in envs if (seats := env._advance())]:
        asking: dict[tuple[int, int], list[GymEnv]] = {}
        for env, seats in waiting:
            for seat in seats:
                asking.setdefault((seat, id(env._policies[seat])), []).append(env)
        for (seat, _), group in asking.items():
            _ask(seat, group)
        envs = [env for env, _ in waiting]


def _ask(seat: int, envs: Sequence[GymEnv]) -> None:
    """These have the same policy in `seat`."""
    infos = [env.episodes.encoder_info(seat) for env in envs]
    keys = dict.fromkeys(key for info in infos for key in info)
    observed = Observed(
        stacked([env.episodes.observation(seat) for env in envs]),
        {key: [info.get(key) for info in infos] for key in keys},
    )
    first, rows = envs[0], [env.row for env in envs]
    actions = ask_policy(first._policies[seat], seat, rows, observed, first.action_spaces[seat])
    for env, action in zip(envs, actions, strict=True):
        env.episodes.choose(seat, action)


class _UnstackedInfo(dict[str, Any]):
    """An info whose arrays differ in shape from one episode to another.

    Gymnasium's vectors make a column in the form of the first value that `items` gives for its
    key, and would stack these. Told None first, they make one that holds any object.
    """

    def items(self) -> list[tuple[str, Any]]:  # type: ignore[override]
        pairs = list(super().items())
        return [(key, None) for key, value in pairs if isinstance(value, np.ndarray)] + pairs

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)
