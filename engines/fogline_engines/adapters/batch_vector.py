"""The vector environment that runs on a game's kernels."""

from collections.abc import Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from fogline_engines.adapters.batch_opponents import BatchOpponents, runs_in_kernels
from fogline_engines.adapters.single_agent import GymEnv
from fogline_engines.core.chance import Seed
from fogline_engines.errors import BadConfig, IllegalAction
from fogline_engines.training.seat_batch import Observed, OpenSeatBatch, Rows, SeatBatch, SeatStep
from fogline_engines.training.trees import mapped

#: What a `GymEnv` has that belongs to one episode, and so to no row of a batch.
_ONLY_IN_SINGLE = ("episodes", "reset", "step")


class Generators(np.random.Generator):
    """Row 0's generator. Like the `np_random` of Gymnasium's vectors, it lists every row's."""

    def __init__(self, by_row: Sequence[np.random.Generator]) -> None:
        super().__init__(by_row[0].bit_generator)
        self._by_row = by_row

    def __len__(self) -> int:
        return len(self._by_row)

    def __iter__(self) -> Iterator[np.random.Generator]:
        return iter(self._by_row)

    def __getitem__(self, row: int) -> np.random.Generator:
        return self._by_row[row]


class BatchVectorEnv(VectorEnv[Any, Any, Any]):
    """It answers as Gymnasium's `SyncVectorEnv` does, in each autoreset mode."""

    def __init__(self, seat_batch: SeatBatch, single: GymEnv, mode: AutoresetMode) -> None:
        self._seat, self._batch, self._mode = seat_batch, seat_batch.batch, mode
        self._single = single
        self.num_envs = n = len(self._batch)
        self.metadata = single.metadata | {"autoreset_mode": mode}
        self.single_observation_space = single.observation_space
        self.single_action_space = single.action_space
        self.observation_space = batch_space(single.observation_space, n)
        self.action_space = batch_space(single.action_space, n)
        self._every_row: Rows = np.arange(n, dtype=np.int64)
        self._over, self._has_started = np.zeros(n, dtype=bool), False
        #: By row. A generator is made when it is first asked for.
        self._random_seeds: dict[int, int] = {}
        self._generators: dict[int, np.random.Generator] = {}
        self._attributes: dict[str, list[Any]] = {}
        self._opponents: BatchOpponents | None = None
        self._batch.reset(seed=Seed.fresh())
        if isinstance(seat_batch, OpenSeatBatch) and not all(
            runs_in_kernels(seat_batch, opponent) for opponent in single.opponents
        ):
            self._open_seats()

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
        seeds = {row: Seed.of(each) for row, each in given if each is not None and chosen[row]}
        self._start(np.flatnonzero(chosen) if self._has_started else self._every_row, seeds)
        for row, each in seeds.items():
            self._random_seeds[row] = int.from_bytes(each.raw)
            self._generators.pop(row, None)
        self._over &= ~chosen
        observations, infos = self._observe(self._every_row)
        return observations, _columns(chosen, infos) | _info(chosen, illegal=np.zeros(n, bool))

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        actions, stale = np.asarray(actions), self._over
        if actions.shape != (shape := self.action_space.shape):
            raise IllegalAction(f"actions must have the shape {shape}, not {actions.shape}")
        if self._mode is AutoresetMode.DISABLED and stale.any():
            raise IllegalAction(f"episode {stale.argmax()} is over; reset it with a reset_mask")
        self._require_start()
        step = self._seat.step(actions)  # an episode that was already over does not move
        rewards = np.where(stale, 0.0, step.rewards.astype(np.float64))
        terminated, truncated = step.terminated & ~stale, step.truncated & ~stale
        illegal = step.illegal & ~stale
        over = self._over = terminated | truncated
        result = self._results(step, over) if over.any() else {}
        if self._mode is AutoresetMode.SAME_STEP and over.any():
            final_info = result | _info(over, illegal=illegal)
            result = _info(over, final_obs=self._each_of(over))
            result |= {"final_info": final_info, "_final_info": over.copy()}
            stale, illegal, self._over = over, illegal & ~over, np.zeros_like(over)
        if stale.any():
            self._start(np.flatnonzero(stale), {})
        everywhere, (observations, infos) = np.ones_like(over), self._observe(self._every_row)
        info = result | _columns(everywhere, infos) | _info(everywhere, illegal=illegal)
        return observations, rewards, terminated, truncated, info

    def render(self) -> tuple[Any, ...]:
        """With a `render_mode`, the vector is not this one."""
        return (None,) * self.num_envs

    @property
    def np_random(self) -> np.random.Generator:
        return Generators(_OnDemand(self))

    @np_random.setter
    def np_random(self, generator: np.random.Generator) -> None:
        self._generators[0], self._random_seeds[0] = generator, -1

    @property
    def np_random_seed(self) -> int:
        self._generator(0)
        return self._random_seeds[0]

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """For each row, a `GymEnv`'s attribute, or what its method gives."""
        rows = range(self.num_envs)
        if name == "action_masks":
            self._require_start()
            return tuple(self._single.masks_in(self._observe(self._every_row).observations))
        if name in ("np_random", "np_random_seed"):
            generators = tuple(map(self._generator, rows))
            return generators if name == "np_random" else tuple(map(self._random_seeds.get, rows))
        if name in _ONLY_IN_SINGLE:
            raise AttributeError(f"the rows of a batch have no {name!r} of their own")
        values = self._attributes.get(name) or [getattr(self._single, name)] * self.num_envs
        return tuple(value(*args, **kwargs) if callable(value) else value for value in values)

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """`values` is one for all rows, or a list with one for each. `opponents` has only one."""
        n = self.num_envs
        by_row = list(values) if isinstance(values, list | tuple) else [values] * n
        if len(by_row) != n:
            raise BadConfig(f"{n} episodes take one value or {n}, not {len(by_row)}")
        if name != "opponents":
            self._attributes[name] = by_row
        elif any(each != by_row[0] for each in by_row):
            raise BadConfig("the rows of a batch share their opponents; give them a pool")
        else:
            self._open_seats()
            self._single.opponents = by_row[0]

    def _open_seats(self) -> None:
        if not isinstance(self._seat, OpenSeatBatch):
            raise BadConfig("this game's batch keeps the house bots that it was made with")
        self._opponents = self._opponents or BatchOpponents(self._single, self.num_envs)
        self._seat.opponents = self._opponents

    def _generator(self, row: int) -> np.random.Generator:
        if row not in self._generators:
            made = seeding.np_random(self._random_seeds.get(row))
            self._generators[row], self._random_seeds[row] = made
        return self._generators[row]

    def _require_start(self) -> None:
        if not self._has_started:
            self._start(self._every_row, {})

    def _start(self, rows: Rows, seeds: Mapping[int, Seed]) -> None:
        self._seat.start_rows(rows, seeds)
        self._has_started = True

    def _results(self, step: SeatStep, over: NDArray[np.bool_]) -> dict[str, Any]:
        result = _info(over, rank=step.rank, score=step.score)
        if self._opponents:
            result |= _columns(over, {"opponent": [each.name for each in self._opponents.drawn]})
        return result

    def _observe(self, rows: Rows) -> Observed:
        observed = self._seat.observe_learner(rows)
        if isinstance(self.single_action_space, Discrete):
            observed.observations["action_mask"][self._over[rows]] = 0
        return observed

    def _each_of(self, chosen: NDArray[np.bool_]) -> NDArray[np.object_]:
        rows, each = np.flatnonzero(chosen), np.full(self.num_envs, None, dtype=object)
        observations = self._observe(rows).observations
        for place, row in enumerate(rows):
            each[row] = mapped(itemgetter((place, ...)), observations)
        return each


class _OnDemand(Sequence[np.random.Generator]):
    def __init__(self, envs: BatchVectorEnv) -> None:
        self._envs = envs

    def __len__(self) -> int:
        return self._envs.num_envs

    def __getitem__(self, row: Any) -> Any:
        return self._envs._generator(range(len(self))[row])


def _info(present: NDArray[np.bool_], **columns: NDArray[Any]) -> dict[str, Any]:
    """In Gymnasium's form: beside each key, `_key` says which rows have it."""
    info = {}
    for key, column in columns.items():
        info[key] = column if column.dtype == object else column * present
        info[f"_{key}"] = present.copy()
    return info


def _columns(chosen: NDArray[np.bool_], lists: Mapping[str, Sequence[Any]]) -> dict[str, Any]:
    """The same, from objects. None stands for no value, and a key that no row has is left out."""
    info: dict[str, Any] = {}
    for key, values in lists.items():
        present = chosen & [value is not None for value in values]
        if present.any():
            column = np.fromiter(values, dtype=object, count=len(values))
            column[~present] = None
            info |= _info(present, **{key: column})
    return info
