"""Gymnasium's vector interface: on a batch where the game has one, and else one by one."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import itemgetter
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from fogline_engines.adapters.single_agent import GymEnv
from fogline_engines.core.chance import Seed
from fogline_engines.core.contract import Game
from fogline_engines.core.guards import whole_number
from fogline_engines.errors import BadConfig, IllegalAction
from fogline_engines.training.batch import MAX_ROWS, MAX_THREADS
from fogline_engines.training.seat_batch import SeatBatch, Seating


def make_vector_env(
    game: str | Game[Any],
    n: int,
    *,
    threads: int = 1,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    **settings: Any,
) -> VectorEnv[Any, Any, Any]:
    """`n` of `GymEnv(game, **settings)`."""
    n, mode = whole_number("n", n, 1, MAX_ROWS), AutoresetMode(autoreset_mode)
    threads = whole_number("threads", threads, 1, MAX_THREADS)
    single = GymEnv(game, **settings)
    episodes = single.episodes
    # A batch has no views to draw, and takes no setups.
    if not single.render_mode and settings.get("setups") is None:
        config = episodes.config.model_dump(exclude_unset=True)
        seating = Seating(n, threads, config, episodes.encoders[0].options, single.players)
        if seat_batch := episodes.tensors.seat_batch(seating):
            return BatchVectorEnv(seat_batch, single, mode)
    return _OneByOne([partial(GymEnv, game, **settings)] * n, autoreset_mode=mode)


class _OneByOne(SyncVectorEnv):
    def _add_info(
        self, vector_infos: dict[str, Any], env_info: dict[str, Any], env_num: int
    ) -> dict[str, Any]:
        """Gymnasium stacks an info's arrays, but these may differ in shape from row to row."""
        arrays = {k: v for k, v in env_info.items() if isinstance(v, np.ndarray)}
        super()._add_info(vector_infos, env_info | dict.fromkeys(arrays), env_num)
        for key, array in arrays.items():
            vector_infos[key][env_num] = array
        return vector_infos


class BatchVectorEnv(VectorEnv[Any, Any, Any]):
    """It answers as Gymnasium's `SyncVectorEnv` does, in each autoreset mode."""

    def __init__(self, seat_batch: SeatBatch, single: GymEnv, mode: AutoresetMode) -> None:
        self._seat, self._batch, self._mode = seat_batch, seat_batch.batch, mode
        self.num_envs = n = len(self._batch)
        self.metadata = single.metadata | {"autoreset_mode": mode}
        self.single_observation_space = single.observation_space
        self.single_action_space = single.action_space
        self.observation_space = batch_space(single.observation_space, n)
        self.action_space = batch_space(single.action_space, n)
        self._over = np.zeros(n, dtype=bool)
        self._batch.reset(seed=Seed.fresh())

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> tuple[Any, dict[str, Any]]:
        """Row i starts from `seed + i`, or `seed[i]`. `options["reset_mask"]` picks rows."""
        n = self.num_envs
        chosen = np.asarray((options or {}).get("reset_mask", np.ones(n, dtype=bool)))
        if chosen.dtype != bool or chosen.shape != (n,):
            raise BadConfig(f"reset_mask must be an array of {n} booleans")
        if isinstance(seed, int | np.integer):
            seed = range(int(seed), int(seed) + n)
        if seed is not None and len(seed) != n:
            raise BadConfig(f"{n} episodes take one seed or {n}, not {len(seed)}")
        given = () if seed is None else enumerate(seed)
        seeds = {row: each for row, each in given if each is not None and chosen[row]}
        self._batch.reset(chosen)
        if seeds:
            self._batch.reset(list(seeds), seed=list(seeds.values()))
        self._over &= ~chosen
        return self._observations(), _info(chosen, illegal=np.zeros(n, dtype=bool))

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        actions, stale = np.asarray(actions), self._over
        if actions.shape != (shape := self.action_space.shape):
            raise IllegalAction(f"actions must have the shape {shape}, not {actions.shape}")
        if self._mode is AutoresetMode.DISABLED and stale.any():
            raise IllegalAction(f"episode {stale.argmax()} is over; reset it with a reset_mask")
        step = self._seat.step(actions)  # an episode that was already over does not move
        rewards = np.where(stale, 0.0, step.rewards.astype(np.float64))
        terminated, truncated = step.terminated & ~stale, step.truncated & ~stale
        illegal = step.illegal & ~stale
        over = self._over = terminated | truncated
        result = _info(over, rank=step.rank, score=step.score) if over.any() else {}
        if self._mode is AutoresetMode.SAME_STEP and over.any():
            final_info = result | _info(over, illegal=illegal)
            result = _info(over, final_obs=self._each_of(over))
            result |= {"final_info": final_info, "_final_info": over.copy()}
            stale, illegal, self._over = over, illegal & ~over, np.zeros_like(over)
        if stale.any():
            self._batch.reset(stale)
        info = result | _info(np.ones_like(over), illegal=illegal)
        return self._observations(), rewards, terminated, truncated, info

    def _observations(self) -> Any:
        observations = _mapped(np.array, self._seat.observations())
        if isinstance(self.single_action_space, Discrete):
            observations["action_mask"][self._over] = 0
        return observations

    def _each_of(self, rows: NDArray[np.bool_]) -> NDArray[np.object_]:
        observations, each = self._observations(), np.full(self.num_envs, None, dtype=object)
        for row in np.flatnonzero(rows):
            each[row] = _mapped(itemgetter((row, ...)), observations)
        return each


def _info(present: NDArray[np.bool_], **columns: NDArray[Any]) -> dict[str, Any]:
    """In Gymnasium's form: beside each key, `_key` says which rows have it."""
    info = {}
    for key, column in columns.items():
        info[key] = column if column.dtype == object else column * present
        info[f"_{key}"] = present.copy()
    return info


def _mapped(function: Callable[[Any], Any], arrays: Any) -> Any:
    if isinstance(arrays, dict):
        return {name: _mapped(function, part) for name, part in arrays.items()}
    return function(arrays)
