"""Observations for models, in DouZero's shape."""

from math import prod
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.chance import Seed
from fogline_engines.core.contract import View
from fogline_engines.core.guards import one_of
from fogline_engines.doudizhu.rules import play as rules
from fogline_engines.doudizhu.rules.moves import codes
from fogline_engines.doudizhu.rules.play import POSITIONS, SEATS, Ids, Tables
from fogline_engines.doudizhu.table import Table
from fogline_engines.doudizhu.training.features import (
    NOISE,
    Features,
    seed_noise,
    write_moves,
    write_state,
)
from fogline_engines.doudizhu.training.layouts import layouts, plans
from fogline_engines.doudizhu.views import known_table
from fogline_engines.errors import EngineError
from fogline_engines.kernels.jit import cpu_kernel

Observation: TypeAlias = dict[str, Any]

HIDDEN_FILLS = ("noise", "zeros")


def fills_with_noise(hidden_fill: object) -> bool:
    return one_of("hidden_fill", hidden_fill, HIDDEN_FILLS) == "noise"


def bare_observation(table: Table, role: int) -> Observation:
    return {
        "position": POSITIONS[role],
        "legal": table.legal.copy(),
        "legal_actions": list(map(codes, table.legal)),
    }


@cpu_kernel
def _encode(
    tables: Tables,
    role: int,
    plan_of_role: NDArray[np.void],
    noise: NDArray[np.void],
    ids: Ids,
    x: Features,
    z: Features,
    x_batch: Features,
    z_batch: Features,
) -> None:
    table, moves = tables[0], len(x_batch)
    plan, flat_z = plan_of_role[role], z.reshape(-1)
    write_state(table, rules.seat_of(table, role), plan, noise[0], x, flat_z)
    write_moves(table, plan, ids[:moves], x, flat_z, x_batch, z_batch)


class Encoder:
    """Turns the view of a seat that is to play into the arrays that the environment gives.

    `hidden_fill` is what `unified` puts in rows that are not face up: "noise" or "zeros".
    """

    def __init__(
        self, encoding: str, *, hidden_fill: str = "noise", seed: Seed | int | str | None = None
    ) -> None:
        self._layouts = layouts(encoding)
        self._plans = plans(self._layouts)
        self._noise = np.zeros(1, dtype=NOISE)
        self._noise["is_on"] = fills_with_noise(hidden_fill)
        seed_noise(self._noise[0], (Seed.fresh() if seed is None else Seed.of(seed)).key)
        self._shapes = [(each.x_batch_shape, each.z_batch_shape) for each in self._layouts]

    def encode(self, view: View) -> Observation:
        if view["phase"] != "play":
            raise EngineError(f"encodings cover card play only, and the phase is {view['phase']!r}")
        if view["hands"][view["to_act"]] is None:
            raise EngineError("an observation is made for the seat that is to play")
        return self.observe(known_table(view), len(view["history"]) % SEATS)

    def observe(self, table: Table, role: int) -> Observation:
        """What the seat in `role` observes, with a row for each of `table.legal`."""
        layout, (x_shape, z_shape), moves = (
            self._layouts[role],
            self._shapes[role],
            len(table.legal),
        )
        x, z = np.empty(prod(layout.x_shape), np.int8), np.empty(layout.z_shape, np.int8)
        x_batch = np.empty((moves, prod(x_shape)), np.float32)
        z_batch = np.empty((moves, prod(z_shape)), np.float32)
        _encode(
            table.array, role, self._plans, self._noise, table.legal_array, x, z, x_batch, z_batch
        )
        observation = bare_observation(table, role)
        observation["x_no_action"], observation["z"] = x.reshape(layout.x_shape), z
        observation["x_batch"] = x_batch.reshape(moves, *x_shape)
        observation["z_batch"] = z_batch.reshape(moves, *z_shape)
        return observation
