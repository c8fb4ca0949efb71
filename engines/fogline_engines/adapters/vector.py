"""Gymnasium's vector interface: on kernels where the game has them, and else in a plain loop."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv
from gymnasium.vector.utils import iterate

from fogline_engines.adapters.batch_vector import BatchVectorEnv, Generators
from fogline_engines.adapters.single_agent import GymEnv, move_together
from fogline_engines.core.contract import Game
from fogline_engines.core.guards import whole_number
from fogline_engines.errors import IllegalAction
from fogline_engines.training.batch import MAX_ROWS, MAX_THREADS
from fogline_engines.training.seat_batch import OpenSeatBatch, SeatBatch, Seating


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
    if seat_batch := _seat_batch_for(single, n, threads):
        return BatchVectorEnv(seat_batch, single, mode)
    return LoopVectorEnv([partial(GymEnv, game, **settings)] * n, autoreset_mode=mode)


def _seat_batch_for(single: GymEnv, n: int, threads: int) -> SeatBatch | None:
    episodes = single.episodes
    if single.render_mode or not episodes.tensors:  # a batch has no views to draw
        return None
    config = episodes.config.model_dump(exclude_unset=True)
    names = [each if isinstance(each, str | None) else "random" for each in single.players]
    setups = None if all(setup is None for setup in episodes.setups) else episodes.setups
    seating = Seating(n, threads, config, episodes.encoders[0].options, names, setups)
    seat_batch = episodes.tensors.seat_batch(seating)
    if seat_batch is None or (setups and not seat_batch.takes_setups):
        return None
    only_names = all(isinstance(each, str) for each in single.opponents)
    return seat_batch if only_names or isinstance(seat_batch, OpenSeatBatch) else None


class LoopVectorEnv(SyncVectorEnv):
    """It differs from Gymnasium's in asking a policy once for all the episodes that wait for it."""

    envs: list[GymEnv]  # type: ignore[assignment]

    def __init__(self, env_fns: Sequence[Any], autoreset_mode: AutoresetMode) -> None:
        super().__init__(env_fns, autoreset_mode=autoreset_mode)
        for row, env in enumerate(self.envs):
            env.row = row

    @property  # type: ignore[misc]
    def np_random(self) -> Generators:  # type: ignore[override]
        return Generators(self.get_attr("np_random"))

    def step(self, actions: Any) -> Any:
        if len(actions) != self.num_envs:
            raise IllegalAction(
                f"{self.num_envs} episodes take as many actions, not {len(actions)}"
            )
        over = [env.episodes.over for env in self.envs]
        if self.autoreset_mode is AutoresetMode.DISABLED and any(over):
            raise IllegalAction(f"episode {np.argmax(over)} is over; reset it with a reset_mask")
        each = list(iterate(self.action_space, actions))
        going = [row for row in range(self.num_envs) if not over[row]]
        move_together([self.envs[row] for row in going], [each[row] for row in going])
        return super().step(actions)
