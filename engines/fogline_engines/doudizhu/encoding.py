"""Observations for models, in DouZero's shape."""

from math import prod
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fogline_engines.chance import Seed
from fogline_engines.contract import View
from fogline_engines.doudizhu import table as rules
from fogline_engines.doudizhu.cells import NOISE, Cells, write_moves, write_state
from fogline_engines.doudizhu.layouts import layouts, plans
from fogline_engines.doudizhu.moves import codes
from fogline_engines.doudizhu.single import Table
from fogline_engines.doudizhu.table import POSITIONS, SEATS, Ids, Tables
from fogline_engines.doudizhu.views import known_table
from fogline_engines.errors import BadConfig, EngineError
from fogline_engines.jit import cpu_kernel

Observation: TypeAlias = dict[str, Any]

HIDDEN_FILLS = ("noise", "zeros")


def new_noise(hidden_fill: object, seeds: list[Seed]) -> NDArray[np.void]:
    """A generator for each seed, from which no deal of that seed can be worked out."""
    if not isinstance(hidden_fill, str) or hidden_fill not in HIDDEN_FILLS:
        raise BadConfig(f"hidden_fill is 'noise' or 'zeros', not {repr(hidden_fill)[:40]}")
    noise = np.zeros(len(seeds), dtype=NOISE)
    noise["key"] = [seed.derive("hidden rows").key for seed in seeds]
    noise["is_on"] = hidden_fill == "noise"
    return noise


def bare_observation(table: Table, role: int) -> Observation:
    return {
        "position": POSITIONS[role],
        "legal": table.legal.copy(),
        "legal_actions": list(map(codes, table.legal)),
    }


@cpu_kernel
def _encode(
    tables: Tables,
    plan_of_role: NDArray[np.void],
    noise: NDArray[np.void],
    ids: Ids,
    x: Cells,
    z: Cells,
    x_batch: Cells,
    z_batch: Cells,
) -> None:
    table, moves = tables[0], len(x_batch)
    seat = rules.mover(table)
    plan, flat_z = plan_of_role[rules.role_of(table, seat)], z.reshape(-1)
    write_state(table, seat, plan, noise[0], x, flat_z)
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
        self._noise = new_noise(hidden_fill, [Seed.fresh() if seed is None else Seed.of(seed)])
        self._shapes = [(each.x_batch_shape, each.z_batch_shape) for each in self._layouts]

    def encode(self, view: View) -> Observation:
        if view["phase"] != "play":
            raise EngineError(f"encodings cover card play only, and the phase is {view['phase']!r}")
        if view["hands"][view["to_act"]] is None:
            raise EngineError("an observation is made for the seat that is to play")
        return self.observe(known_table(view), len(view["history"]) % SEATS)

    def observe(self, table: Table, role: int) -> Observation:
        """The observation of a table whose mover has this role."""
        layout, (x_shape, z_shape), moves = (
            self._layouts[role],
            self._shapes[role],
            len(table.legal),
        )
        x, z = np.empty(prod(layout.x_shape), np.int8), np.empty(layout.z_shape, np.int8)
        x_batch = np.empty((moves, prod(x_shape)), np.float32)
        z_batch = np.empty((moves, prod(z_shape)), np.float32)
        _encode(table.array, self._plans, self._noise, table.legal_array, x, z, x_batch, z_batch)
        observation = bare_observation(table, role)
        observation["x_no_action"], observation["z"] = x.reshape(layout.x_shape), z
        observation["x_batch"] = x_batch.reshape(moves, *x_shape)
        observation["z_batch"] = z_batch.reshape(moves, *z_shape)
        return observation
