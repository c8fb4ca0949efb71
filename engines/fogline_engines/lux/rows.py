"""A batch's memory on the CPU: one row for each episode."""

import numpy as np
from numpy.typing import NDArray

from fogline_engines.chance import Seed
from fogline_engines.lux import phases
from fogline_engines.lux.board import TEAMS
from fogline_engines.lux.config import LuxConfig
from fogline_engines.lux.records import (
    DRAFT,
    GAME,
    ORDERS,
    ORDERS_SHAPE,
    SIGHT,
    WORK,
    shaped_sights,
)
from fogline_engines.lux.tables import host_tables


class Rows:
    """Each row keeps its own work record, which is where the full view finds vision power."""

    def __init__(self, size: int) -> None:
        self.games = np.zeros(size, GAME)
        self.orders = np.zeros(size, ORDERS)
        self.sights = np.zeros((size, TEAMS), SIGHT)
        self.works = np.zeros(size, WORK)
        self.drafts = np.zeros(1, DRAFT)
        self._tables = host_tables()
        self._name_fields()

    def __len__(self) -> int:
        return len(self.games)

    def _name_fields(self) -> None:
        # Picking a field out of a record array is slow enough to do only once.
        self.steps = self.games["steps"]
        self.actions = self.orders["actions"].reshape(len(self), TEAMS, *ORDERS_SHAPE, copy=False)
        self.seen = shaped_sights(self.sights)

    def grow(self, size: int) -> None:
        self.games, self.orders, self.sights, self.works = (
            np.concatenate(
                [old, np.zeros((size - len(old), *old.shape[1:]), old.dtype)], dtype=old.dtype
            )
            for old in (self.games, self.orders, self.sights, self.works)
        )
        self._name_fields()

    def run(self, program: phases.Program, rows: NDArray[np.int64]) -> None:
        phases.run_on_cpu(
            program,
            rows,
            self.games,
            self.orders,
            self.sights,
            self.works,
            self.drafts,
            self._tables,
        )

    def reset(self, row: int, config: LuxConfig, seed: Seed) -> None:
        game = self.games[row]
        game["final_rules"] = config.rules == "final"
        game["fixed_params"] = config.stored_parameters()
        game["key"] = seed.key
        self.actions[row] = 0
        self.run(phases.RESET, np.array([row], dtype=np.int64))
