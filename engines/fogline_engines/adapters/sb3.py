"""Our vector environment as one of Stable-Baselines3's, which only this module imports."""

from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv

from fogline_engines.adapters.flat import Flattening, with_flat_options
from fogline_engines.adapters.single_agent import GymEnv
from fogline_engines.adapters.vector import make_vector_env
from fogline_engines.core.contract import Game
from fogline_engines.errors import BadConfig


class FlatVecEnv(VecEnv):  # type: ignore[misc]
    """`n` of `FlatEnv(game, **settings)`. Its infos leave out the game's own."""

    def __init__(self, game: str | Game[Any], n: int, *, threads: int = 1, **settings: Any) -> None:
        settings = with_flat_options(game, settings)
        self._envs: Any = make_vector_env(
            game, n, threads=threads, autoreset_mode=AutoresetMode.SAME_STEP, **settings
        )
        self._flattening = flattening = Flattening(GymEnv(game, **settings))
        self._latest: Any = None
        super().__init__(n, flattening.observation_space, flattening.action_space)
        self.metadata = self._envs.metadata

    def reset(self) -> Any:
        self._latest, _ = self._envs.reset(seed=self._seeds)
        self._reset_seeds()
        return self._flattening.observation(self._latest, self.num_envs)

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = self._flattening.action(actions, self.num_envs)

    def step_wait(self) -> tuple[Any, NDArray[Any], NDArray[Any], list[dict[str, Any]]]:
        self._latest, rewards, terminated, truncated, info = self._envs.step(self._actions)
        infos = [
            {"illegal": illegal, "TimeLimit.truncated": cut_short}
            for illegal, cut_short in zip(info["illegal"].tolist(), truncated.tolist(), strict=True)
        ]
        done = terminated | truncated
        for row in np.flatnonzero(done).tolist():
            final = info["final_info"]
            for key in ("illegal", "rank", "score", "opponent"):
                if key in final and final[f"_{key}"][row]:
                    infos[row][key] = final[key].item(row)
            infos[row]["terminal_observation"] = self._flattening.observation(
                info["final_obs"][row]
            )
        observations = self._flattening.observation(self._latest, self.num_envs)
        return observations, rewards.astype(np.float32), done, infos

    def close(self) -> None:
        self._envs.close()

    def get_images(self) -> Any:
        return self._envs.render()

    def has_attr(self, attr_name: str) -> bool:
        return attr_name == "action_masks" or bool(super().has_attr(attr_name))

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return self.env_method(attr_name, indices=indices)

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        if len(set(self._get_indices(indices))) < self.num_envs:
            raise BadConfig(f"{attr_name} can only be set for all the episodes at once")
        self._envs.set_attr(attr_name, [value] * self.num_envs)

    def env_method(
        self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any
    ) -> list[Any]:
        if method_name == "action_masks" and self._latest is not None:
            by_row = self._flattening.masks(self._latest)
        else:
            by_row = self._envs.call(method_name, *args, **kwargs)
        return [by_row[row] for row in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
