"""The spaces that Stable-Baselines3 and libraries like it take."""

import inspect
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Dict, MultiDiscrete
from numpy.typing import NDArray

from fogline_engines.adapters import spaces
from fogline_engines.adapters.single_agent import GymEnv
from fogline_engines.core.contract import Game
from fogline_engines.core.optional import needing_extra
from fogline_engines.core.registry import get_game
from fogline_engines.errors import BadConfig, IllegalAction
from fogline_engines.training.tensors import Ids, Numbers, Tensors
from fogline_engines.training.trees import stacked


def with_flat_options(game: str | Game[Any], settings: Mapping[str, Any]) -> dict[str, Any]:
    game = get_game(game) if isinstance(game, str) else game
    return {**(game.flat_options if isinstance(game, Tensors) else {}), **settings}


def make_sb3_env(game: str | Game[Any], n: int = 1, **settings: Any) -> Any:
    """`n` of `FlatEnv(game, **settings)` as a `VecEnv`, which runs on `make_vector_env`."""
    with needing_extra("sb3", "make_sb3_env"):
        from stable_baselines3.common.vec_env import VecMonitor

        from fogline_engines.adapters.sb3 import FlatVecEnv
    return VecMonitor(FlatVecEnv(game, n, **settings))


class Flattening:
    """Observations become one dict of float32 arrays, each with an axis at least, without masks.

    An action that is an array of integers becomes a `MultiDiscrete`, in which each counts from 0.
    """

    def __init__(self, env: GymEnv) -> None:
        encoder = env.episodes.encoders[env.seat]
        self._space, self._mask_names = encoder.action_space, encoder.action_mask_names
        self._has_ids = isinstance(self._space, Ids)
        boxes = self._arrays_in(env.observation_space)
        self._shapes = {name: box.shape or (1,) for name, box in boxes.items()}
        self.observation_space = Dict(
            {
                name: Box(self._flat(name, box.low), self._flat(name, box.high))
                for name, box in boxes.items()
            }
        )
        self.action_space, self._lowest = env.action_space, None
        if isinstance(self._space, Numbers) and np.dtype(self._space.dtype).kind != "f":
            self._lowest, counts = spaces.choices(self._space)
            self.action_space = MultiDiscrete(counts.ravel())

    def observation(self, observation: Any, *rows: int) -> dict[str, NDArray[np.float32]]:
        """For a batch of observations, give its length too."""
        arrays = self._arrays_in(observation)
        # Even with arrays to spare, a model may play nonsense: Lux's features turn its actions.
        if unlike := sorted(arrays.keys() ^ self._shapes.keys()):
            raise BadConfig(
                f"only one of the model and this environment has {unlike[0]!r}; "
                "give them the same options"
            )
        return {name: self._flat(name, arrays[name], *rows) for name in self._shapes}

    def action(self, action: Any, *rows: int) -> Any:
        """The game's own form of a flat action, or of a batch of them."""
        if self._lowest is None:
            return action
        return np.reshape(action, (*rows, *self._lowest.shape)) + self._lowest

    def masks(self, observations: Any) -> NDArray[np.bool_]:
        return spaces.flat_masks(self._space, self._mask_names, observations)

    def _flat(self, name: str, array: Any, *rows: int) -> NDArray[np.float32]:
        return np.asarray(array, np.float32).reshape(*rows, *self._shapes[name])

    def _arrays_in(self, observation: Any) -> dict[str, Any]:
        own = observation["observation"] if self._has_ids else observation
        if not isinstance(own, Mapping | Dict):
            return {"observation": own}
        return {name: own[name] for name in own if name not in self._mask_names}


class FlatEnv(gymnasium.Wrapper[Any, Any, Any, Any]):
    """`GymEnv(game, **settings)` for Stable-Baselines3, with `action_masks` for MaskablePPO."""

    def __init__(self, game: str | Game[Any], **settings: Any) -> None:
        super().__init__(env := GymEnv(game, **with_flat_options(game, settings)))
        #: Converts, for a policy that was trained here and now plays elsewhere.
        self.flattening = Flattening(env)
        self.observation_space = self.flattening.observation_space
        self.action_space = self.flattening.action_space
        self._latest: Any = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        self._latest, info = self.env.reset(seed=seed, options=options)
        return self.flattening.observation(self._latest), info

    def step(self, action: Any) -> tuple[Any, Any, bool, bool, dict[str, Any]]:
        self._latest, reward, terminated, truncated, info = self.env.step(
            self.flattening.action(action)
        )
        return self.flattening.observation(self._latest), reward, terminated, truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        if self._latest is None:
            raise IllegalAction("no episode is under way; call reset()")
        mask: NDArray[np.bool_] = self.flattening.masks(stacked([self._latest]))[0]
        return mask

    def as_opponent(self, model: Any, *, deterministic: bool = False) -> "ModelPolicy":
        """A trained model, or its `policy`, as a function for `opponents`."""
        return ModelPolicy(model, self.flattening, deterministic)


class ModelPolicy:
    def __init__(self, model: Any, flattening: Flattening, deterministic: bool) -> None:
        self._model, self._flattening, self._deterministic = model, flattening, deterministic
        self._takes_masks = "action_masks" in inspect.signature(model.predict).parameters

    def __call__(self, observations: Any) -> Any:
        masks = self._flattening.masks(observations)
        actions, _ = self._model.predict(
            self._flattening.observation(observations, len(masks)),
            deterministic=self._deterministic,
            **({"action_masks": masks} if self._takes_masks else {}),
        )
        return self._flattening.action(actions, len(masks))
