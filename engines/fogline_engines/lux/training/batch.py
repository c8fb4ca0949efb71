"""Lux for training and for series: many episodes that step in one call."""

from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from fogline_engines.errors import BadConfig
from fogline_engines.kernels.device import Array, Launch, Records
from fogline_engines.lux.actions import read_actions
from fogline_engines.lux.bots.beliefs import GREEDY_MEMORY
from fogline_engines.lux.bots.greedy import PHASE_COUNT, play_greedily
from fogline_engines.lux.bots.memory import init_memory
from fogline_engines.lux.bots.random import RANDOM_MEMORY, play_randomly
from fogline_engines.lux.kernels import phases
from fogline_engines.lux.kernels.episode_results import new_results
from fogline_engines.lux.kernels.layout import STEP_DETAILS
from fogline_engines.lux.kernels.observations import (
    OBSERVATION_FIELDS,
    blank_observations,
    for_kernels,
    official,
)
from fogline_engines.lux.kernels.tables import tables_on
from fogline_engines.lux.rules.board import ACTION_SHAPE, EPISODE_STEPS, SAP, SLOTS, TEAMS, UNITS
from fogline_engines.lux.rules.parameters import (
    PARAMETERS,
    SAP_RANGE,
    TOLD,
    TOLD_CONSTANTS,
    EpisodeConfig,
)
from fogline_engines.lux.rules.records import EPISODE
from fogline_engines.lux.training.masks import mask_actions
from fogline_engines.training.batch import LockstepBatch, Seats, Snapshot, Step

#: Each house bot's kernel, its memory, and the rest of its arguments.
_HOUSE_BOTS = {
    "random": (play_randomly, RANDOM_MEMORY, ()),
    "greedy": (play_greedily, GREEDY_MEMORY, (0, PHASE_COUNT)),
}


class LuxBatch(LockstepBatch):
    """Options are `rules`, and any parameter to fix. Every array's axes begin (row, seat)."""

    seats = TEAMS
    most_steps = EPISODE_STEPS
    house_bots = tuple(_HOUSE_BOTS)

    def __init__(self, *args: Any, rules: str = "final", **options: Any) -> None:
        fixed = {each.name: options.pop(each.name, None) for each in PARAMETERS}
        try:
            self._config = EpisodeConfig.checked(rules, fixed)
        except ValueError as error:
            raise BadConfig(f"bad lux config: {error}") from None
        super().__init__(*args, **options)
        device, n = self.device, self.n
        self._episodes, blank = self._records("games", EPISODE), np.zeros(1, EPISODE)
        self._config.store(blank[0])
        self._episodes.write(blank)
        self._actions = device.zeros((n, TEAMS, *ACTION_SHAPE), np.int16)
        arrays, final_arrays = (
            blank_observations(n, TEAMS, zeros=self._kept_zeros) for _ in range(2)
        )
        results = new_results(self._chains, final_arrays, self._kept_zeros, n)
        self.obs = arrays | {"params": results.told}
        final_obs = final_arrays | {"params": results.final_told}
        self._result = Step(self.obs, results.rewards, results.done, final_obs, results.scores)
        self._memory = phases.Memory(
            self._episodes,
            self._actions.reshape(n, -1),
            for_kernels(arrays),
            Records(device, 1, STEP_DETAILS),
            results,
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
        """Every episode's parameters, hidden ones included, in host memory."""
        self._require_start()
        columns = self.device.get(self._episodes.field("params")).T.astype(np.int64)
        return {each.name: each.shown(v) for each, v in zip(PARAMETERS, columns, strict=True)}

    def seat_views(self, seat: Seats) -> dict[str, Any]:
        own = self._part_of(seat)
        return official({name: own(self.obs[name]) for name in OBSERVATION_FIELDS})

    def public_configs(self) -> list[dict[str, Any]]:
        self._require_start()
        constant = {"rules": self._config.rules, **TOLD_CONSTANTS}
        told = self.device.get(self.obs["params"][:, 0]).tolist()
        return [constant | dict(zip(TOLD, values, strict=True)) for values in told]

    def check(self, seat: Seats, actions: object) -> NDArray[np.int16]:
        units = self._part_of(seat)(self.obs["units_mask"])
        return read_actions(actions, units[np.arange(self.n), seat])

    def house_moves(self, name: str, seat: Seats) -> NDArray[np.int16]:
        seats = self._seat_of_each(seat)
        for team in np.unique(seats).tolist():
            self._run_bot(name, team, self.device.put(np.flatnonzero(seats == team)))
        return self._part_of(seats)(self._house_choices)

    def _reset(self, rows: Array) -> None:
        self._start(rows)
        for memories, _, _ in self._bots.values():
            memories.bytes[rows] = 0  # the same seed may come again

    def _step(self) -> Step:
        self._play(self._every_row)
        return self._result

    def _kind(self) -> tuple[Any, ...]:
        return *super()._kind(), self._config

    def _make_room(self, snapshot: Snapshot) -> None:
        for name, team in product(_HOUSE_BOTS, range(TEAMS)):
            if f"{name} {team}" in snapshot.arrays:
                self._bot(name, team)

    def _kept_zeros(self, shape: tuple[int, ...], dtype: DTypeLike) -> Array:
        return self._array(f"array {len(self._kept)}", dtype, *shape[1:])

    def _house_actions(self, name: str, seat: int | None) -> Array:
        for team in range(TEAMS) if seat is None else (seat,):
            self._run_bot(name, team, self._every_row)
        return (self._house_choices if seat is None else self._house_choices[:, seat]).copy()

    def _run_bot(self, name: str, team: int, rows: Array) -> None:
        _, initialise, choose = self._bot(name, team)
        initialise(rows)
        choose(rows)

    def _bot(self, name: str, team: int) -> tuple[Records, Launch, Launch]:
        """A bot's memories, made on first use, and the launches that initialise them and choose."""
        if (name, team) not in self._bots:
            kernel, memory_type, rest = _HOUSE_BOTS[name]
            memories, bind = self._records(f"{name} {team}", memory_type), self.device.bind
            actions = self._house_choices.reshape(self.n, TEAMS, -1)
            self._bots[name, team] = (
                memories,
                bind(
                    init_memory, self._episodes, self.obs["params"], memories, memories.bytes, team
                ),
                bind(kernel, memories, self._memory.observations, actions, *rest),
            )
        return self._bots[name, team]

    @cached_property
    def _house_choices(self) -> Array:
        return self.device.zeros(self.action_shape, np.int16)

    @cached_property
    def _masks(self) -> tuple[dict[str, Array], Launch]:
        offsets = 2 * max(*PARAMETERS[SAP_RANGE].final, self._config.fixed[SAP_RANGE]) + 1
        widths = {"kind": SAP + 1, "dx": offsets, "dy": offsets}
        masks = {k: self.device.zeros((self.n, TEAMS, SLOTS, w), bool) for k, w in widths.items()}
        by_unit = (mask.reshape(self.n, UNITS, -1) for mask in masks.values())
        observations, told = self._memory.observations, self.obs["params"]
        return masks, self.device.bind(mask_actions, observations, told, *by_unit)


BATCH = LuxBatch
