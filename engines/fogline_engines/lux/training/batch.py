"""Lux for training and for series: many episodes that step in one call."""

from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from fogline_engines.errors import BadConfig
from fogline_engines.kernels.device import Array, Launch, Records
from fogline_engines.lux import phases
from fogline_engines.lux.actions import read_actions
from fogline_engines.lux.bots.beliefs import GREEDY_MEMORY
from fogline_engines.lux.bots.briefing import brief
from fogline_engines.lux.bots.greedy import PHASE_COUNT, play_greedily
from fogline_engines.lux.bots.random import RANDOM_MEMORY, play_randomly
from fogline_engines.lux.rules.board import EPISODE_STEPS, SAP, SLOTS, TEAMS, UNITS
from fogline_engines.lux.rules.observations import SIGHT_FIELDS, blank_sights, for_kernels, official
from fogline_engines.lux.rules.parameters import (
    PARAMETERS,
    SAP_RANGE,
    TOLD,
    TOLD_CONSTANTS,
    Settings,
)
from fogline_engines.lux.rules.records import GAME, ORDERS_SHAPE
from fogline_engines.lux.rules.tables import tables_on
from fogline_engines.lux.training.episode_results import new_ledger
from fogline_engines.lux.training.masks import mask_actions
from fogline_engines.training.batch import LockstepBatch, Seats, Snapshot, Step

#: Each house bot's kernel, its memory, and the rest of its arguments.
_HOUSE_BOTS = {
    "random": (play_randomly, RANDOM_MEMORY, ()),
    "greedy": (play_greedily, GREEDY_MEMORY, (0, PHASE_COUNT)),
}


class LuxBatch(LockstepBatch):
    """Options are `rules`, and any parameter to fix. Every array's axes begin (game, seat)."""

    seats = TEAMS
    most_steps = EPISODE_STEPS
    house_bots = tuple(_HOUSE_BOTS)

    def __init__(self, *args: Any, rules: str = "final", **options: Any) -> None:
        fixed = {each.name: options.pop(each.name, None) for each in PARAMETERS}
        try:
            self._settings = Settings.checked(rules, fixed)
        except ValueError as fault:
            raise BadConfig(f"bad lux config: {fault}") from None
        super().__init__(*args, **options)
        device, n = self.device, self.n
        self._games, blank = self._records("games", GAME), np.zeros(1, GAME)
        self._settings.store(blank[0])
        self._games.write(blank)
        self._actions = device.zeros((n, TEAMS, *ORDERS_SHAPE), np.int16)
        seen, final_seen = (blank_sights(n, TEAMS, zeros=self._kept_zeros) for _ in range(2))
        ledger = new_ledger(self._chains, final_seen, self._kept_zeros, n)
        self.obs = seen | {"params": ledger.told}
        final_obs = final_seen | {"params": ledger.final_told}
        self._result = Step(self.obs, ledger.rewards, ledger.done, final_obs, ledger.scores)
        self._memory = phases.Memory(
            self._games,
            self._actions.reshape(n, -1),
            for_kernels(seen),
            device.zeros((1, 1, 1), np.int16),
            ledger,
            tables_on(device),
        )
        step = phases.BATCH_STEP + (phases.BATCH_RESET if self.auto_reset else ())
        self._play = phases.bind(device, step, self._memory)
        self._start = phases.bind(device, phases.BATCH_RESET, self._memory)
        self._bots: dict[tuple[str, int], tuple[Records, Launch, Launch]] = {}

    def action_masks(self) -> dict[str, Array]:
        """For each unit, the `kind`s, and the `dx` and `dy` of saps, that it can carry out.

        Offset 0 is the middle of `dx` and `dy`. The next call writes over these arrays.
        """
        self._require_start()
        masks, fill = self._masks
        fill(self._every_row)
        return masks

    def parameters(self) -> dict[str, NDArray[Any]]:
        """Every game's parameters, hidden ones included, in host memory."""
        self._require_start()
        columns = self.device.get(self._games.field("params")).T.astype(np.int64)
        return {each.name: each.shown(v) for each, v in zip(PARAMETERS, columns, strict=True)}

    def seat_views(self, seat: Seats) -> dict[str, Any]:
        own = self._part_of(seat)
        return official({name: own(self.obs[name]) for name in SIGHT_FIELDS})

    def public_configs(self) -> list[dict[str, Any]]:
        self._require_start()
        constant = {"rules": self._settings.rules, **TOLD_CONSTANTS}
        told = self.device.get(self.obs["params"][:, 0]).tolist()
        return [constant | dict(zip(TOLD, values, strict=True)) for values in told]

    def check(self, seat: Seats, actions: object) -> NDArray[np.int16]:
        units = self._part_of(seat)(self.obs["units_mask"])
        return read_actions(actions, units[np.arange(self.n), seat])

    def house_moves(self, name: str, seat: Seats) -> NDArray[np.int16]:
        seats = self._seat_of_each(seat)
        for team in np.unique(seats).tolist():
            self._let_choose(name, team, self.device.put(np.flatnonzero(seats == team)))
        return self._part_of(seats)(self._house_orders)

    def _reset(self, rows: Array) -> None:
        self._start(rows)
        for memories, _, _ in self._bots.values():
            memories.bytes[rows] = 0  # the same seed may come again

    def _step(self) -> Step:
        self._play(self._every_row)
        return self._result

    def _kind(self) -> tuple[Any, ...]:
        return *super()._kind(), self._settings

    def _make_room(self, snapshot: Snapshot) -> None:
        for name, team in product(_HOUSE_BOTS, range(TEAMS)):
            if f"{name} {team}" in snapshot.arrays:
                self._bot(name, team)

    def _kept_zeros(self, shape: tuple[int, ...], dtype: DTypeLike) -> Array:
        return self._array(f"array {len(self._kept)}", dtype, *shape[1:])

    def _house_actions(self, name: str, seat: int | None) -> Array:
        for team in range(TEAMS) if seat is None else (seat,):
            self._let_choose(name, team, self._every_row)
        return (self._house_orders if seat is None else self._house_orders[:, seat]).copy()

    def _let_choose(self, name: str, team: int, rows: Array) -> None:
        _, tell, act = self._bot(name, team)
        tell(rows)
        act(rows)

    def _bot(self, name: str, team: int) -> tuple[Records, Launch, Launch]:
        """A bot's memories, made on first use, and the launches that brief it and let it act."""
        if (name, team) not in self._bots:
            kernel, memory_type, rest = _HOUSE_BOTS[name]
            memories, bind = self._records(f"{name} {team}", memory_type), self.device.bind
            orders = self._house_orders.reshape(self.n, TEAMS, -1)
            self._bots[name, team] = (
                memories,
                bind(brief, self._games, self.obs["params"], memories, memories.bytes, team),
                bind(kernel, memories, self._memory.sights, orders, *rest),
            )
        return self._bots[name, team]

    @cached_property
    def _house_orders(self) -> Array:
        return self.device.zeros(self.action_shape, np.int16)

    @cached_property
    def _masks(self) -> tuple[dict[str, Array], Launch]:
        offsets = 2 * max(*PARAMETERS[SAP_RANGE].final, self._settings.fixed[SAP_RANGE]) + 1
        widths = {"kind": SAP + 1, "dx": offsets, "dy": offsets}
        masks = {k: self.device.zeros((self.n, TEAMS, SLOTS, w), bool) for k, w in widths.items()}
        by_unit = (mask.reshape(self.n, UNITS, -1) for mask in masks.values())
        sights, told = self._memory.sights, self.obs["params"]
        return masks, self.device.bind(mask_actions, sights, told, *by_unit)


BATCH = LuxBatch
