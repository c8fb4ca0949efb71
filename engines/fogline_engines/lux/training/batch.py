"""Lux for training and for series: many episodes that step in one call."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from fogline_engines.core.guards import true_or_false
from fogline_engines.errors import BadConfig
from fogline_engines.kernels.device import Array, Device, Launch, Records
from fogline_engines.kernels.kernel import Kernel
from fogline_engines.lux.actions import read_actions
from fogline_engines.lux.bots.expert.launch import bind_expert
from fogline_engines.lux.bots.expert.records import EXPERT_MEMORY
from fogline_engines.lux.bots.greedy import GREEDY_MEMORY, play_greedily
from fogline_engines.lux.bots.memory import init_memory
from fogline_engines.lux.bots.random import RANDOM_MEMORY, play_randomly
from fogline_engines.lux.inference.kernel import bind_inference
from fogline_engines.lux.inference.records import KNOWLEDGE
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
from fogline_engines.lux.rules.board import ACTION_SHAPE, EPISODE_STEPS, TEAMS
from fogline_engines.lux.rules.parameters import (
    PARAMETERS,
    SAP_RANGE,
    TOLD,
    TOLD_CONSTANTS,
    EpisodeConfig,
)
from fogline_engines.lux.rules.records import EPISODE
from fogline_engines.lux.training.features.batched import BatchFeatures
from fogline_engines.lux.training.features.rewards import read_weights
from fogline_engines.lux.training.features.turning import turn_actions
from fogline_engines.lux.training.masks import bind_masks, blank_masks
from fogline_engines.training.batch import LockstepBatch, Seats, Snapshot, Step


def _binder(kernel: Kernel) -> Callable[..., Launch]:
    def bind(device: Device, *arguments: Any) -> Launch:
        return device.bind(kernel, *arguments)

    return bind


#: What binds each house bot's kernel, its memory, and whether it takes the seat's knowledge.
_HOUSE_BOTS: dict[str, tuple[Callable[..., Launch], np.dtype[np.void], bool]] = {
    "random": (_binder(play_randomly), RANDOM_MEMORY, False),
    "greedy": (_binder(play_greedily), GREEDY_MEMORY, True),
    "expert": (bind_expert, EXPERT_MEMORY, True),
}
_NOTHING = np.dtype([("unused", "u1")])


class _Bot(NamedTuple):
    memories: Records
    knowledge: Records
    #: In turn, they make a move.
    launches: list[Launch]


class LuxBatch(LockstepBatch):
    """Options are `rules`, any parameter to fix, `features`, and with those `rewards`.

    Every array's axes begin (row, seat). With features, seat 1's actions and masks are turned.
    """

    seats = TEAMS
    most_steps = EPISODE_STEPS
    house_bots = tuple(_HOUSE_BOTS)

    def __init__(
        self,
        *args: Any,
        rules: str = "final",
        features: bool = False,
        rewards: Mapping[str, float] | None = None,
        **options: Any,
    ) -> None:
        self.features, weights = (
            true_or_false("features", features),
            read_weights(rewards, features),
        )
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
        self._features = None
        if self.features:
            kept = self._kept_zeros, self._records
            self._features = BatchFeatures(device, self._memory, rules == "final", weights, *kept)
            self.obs |= self._features.arrays
            final_obs |= self._features.final_arrays
            self._turn_back = self._bind_turning(self._actions)
        self._bots: dict[tuple[str, int], _Bot] = {}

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
        for bot in self._bots.values():
            bot.memories.bytes[rows] = 0  # the same seed may come again
        if self._features:
            self._features.restart(rows)

    def _step(self) -> Step:
        if self._features:
            self._turn_back(self._every_row)
        self._play(self._every_row)
        if self._features:
            self._features.follow_step(self._every_row)
        return self._result

    def _misfit(self, state: Any) -> str | None:
        from fogline_engines.lux.state import LuxState

        if not isinstance(state, LuxState):
            return "it is not a state of Lux"
        rules = "final" if state.arrays()[0]["final_rules"] else "launch"
        if rules != self._config.rules:
            return f"it has the {rules} rules, and the batch the {self._config.rules} rules"
        return None

    def _load(self, states: Sequence[Any], rows: NDArray[np.int64]) -> None:
        distinct = {id(state): state for state in states}
        places = {key: place for place, key in enumerate(distinct)}
        which = [places[id(state)] for state in states]
        records, views = zip(*(state.arrays() for state in distinct.values()), strict=True)
        episodes, put = np.array(list(records), EPISODE)[which], self.device.put
        episodes["fixed_params"] = self._config.fixed  # the row's later episodes are the batch's
        self._episodes.write(episodes, put(rows))
        for name in OBSERVATION_FIELDS:
            self.obs[name][put(rows)] = put(np.array([view[name] for view in views])[which])
        self.obs["params"][put(rows)] = put(episodes["params"][:, None, : len(TOLD)])
        if self._features:
            self._features.restart(put(rows))

    def _kind(self) -> tuple[Any, ...]:
        return *super()._kind(), self._config, self.features

    def _make_room(self, snapshot: Snapshot) -> None:
        for name, team in product(_HOUSE_BOTS, range(TEAMS)):
            if f"{name} {team}" in snapshot.arrays:
                self._bot(name, team)

    def _kept_zeros(self, shape: tuple[int, ...], dtype: DTypeLike) -> Array:
        return self._array(f"array {len(self._kept)}", dtype, *shape[1:])

    def _house_actions(self, name: str, seat: int | None) -> Array:
        for team in range(TEAMS) if seat is None else (seat,):
            self._run_bot(name, team, self._every_row)
        if self.features and seat != 0:
            self._turn_choices(self._every_row)
        return (self._house_choices if seat is None else self._house_choices[:, seat]).copy()

    def _run_bot(self, name: str, team: int, rows: Array) -> None:
        for launch in self._bot(name, team).launches:
            launch(rows)

    def _bot(self, name: str, team: int) -> _Bot:
        """Its memory is made on first use."""
        if (name, team) not in self._bots:
            bind_bot, memory_type, infers = _HOUSE_BOTS[name]
            memories, bind = self._records(f"{name} {team}", memory_type), self.device.bind
            knowledge = self._records(f"{name} {team} knows", KNOWLEDGE if infers else _NOTHING)
            observations, told = self._memory.observations, self.obs["params"]
            actions = self._house_choices.reshape(self.n, TEAMS, -1)
            kept = memories, memories.bytes, knowledge.bytes
            final, tables = self._config.rules == "final", self._memory.tables
            launches = [bind(init_memory, self._chains, told, *kept, team, final)]
            if infers:
                sources = knowledge, observations, told, team, final
                launches.append(bind_inference(self.device, *sources, tables=tables))
            known = (knowledge,) if infers else ()
            launches.append(bind_bot(self.device, memories, *known, observations, actions))
            self._bots[name, team] = _Bot(memories, knowledge, launches)
        return self._bots[name, team]

    @cached_property
    def _house_choices(self) -> Array:
        return self.device.zeros(self.action_shape, np.int16)

    @cached_property
    def _masks(self) -> tuple[dict[str, Array], Launch]:
        masks = blank_masks(self.n, self._config.fixed[SAP_RANGE], self.device.zeros)
        observations, told = self._memory.observations, self.obs["params"]
        return masks, bind_masks(self.device, observations, told, masks, turned=self.features)

    def _bind_turning(self, actions: Array) -> Launch:
        return self.device.bind(turn_actions, actions.reshape(self.n, TEAMS, -1))

    @cached_property
    def _turn_choices(self) -> Launch:
        return self._bind_turning(self._house_choices)


BATCH = LuxBatch
