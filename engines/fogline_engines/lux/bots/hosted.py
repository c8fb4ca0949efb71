"""The house bots for one hosted seat: each is a batch of one for its kernels."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.chance import Chance
from fogline_engines.core.contract import HouseBot, View
from fogline_engines.kernels.cpu import Cpu
from fogline_engines.kernels.device import Launch, Records
from fogline_engines.kernels.kernel import Kernel
from fogline_engines.lux.bots.beliefs import GREEDY_MEMORY
from fogline_engines.lux.bots.greedy import PHASE_COUNT, REMEMBER, SURVEY, play_greedily
from fogline_engines.lux.bots.random import RANDOM_MEMORY, play_randomly
from fogline_engines.lux.kernels.observations import blank_observations, for_kernels
from fogline_engines.lux.rules.board import ACTION_SHAPE, TEAMS
from fogline_engines.lux.rules.parameters import PARAMETERS
from fogline_engines.lux.views import load_seat_view

_ONLY_ROW = np.zeros(1, dtype=np.int64)


class KernelBot(HouseBot):
    """Its draws depend on its key and the step alone, so a restart changes none of its moves."""

    memory_type: np.dtype[np.void]

    def __init__(self, config: Mapping[str, Any], seat: int, chance: Chance) -> None:
        super().__init__(config, seat, chance)
        self._memories = Records(Cpu(), 1, self.memory_type)
        memory = self._memories.read()
        memory["key"] = chance.seed().key
        memory["params"] = [config[each.name] if each.told else 0 for each in PARAMETERS]
        memory["team"] = seat
        memory["final_rules"] = config["rules"] == "final"
        self._actions = np.zeros((1, TEAMS, *ACTION_SHAPE), dtype=np.int16)
        self._observations = blank_observations(1, TEAMS)
        self._own_obs = {name: field[:, seat] for name, field in self._observations.items()}

    def _bind(self, kernel: Kernel, *rest: int) -> Launch:
        actions = self._actions.reshape(1, TEAMS, -1)
        return Cpu().bind(kernel, self._memories, for_kernels(self._observations), actions, *rest)

    def _run(self, launch: Launch, view: View) -> NDArray[np.int16]:
        load_seat_view(self._own_obs, view)
        launch(_ONLY_ROW)
        return np.array(self._actions[0, self.seat])


class RandomLuxBot(KernelBot):
    memory_type = RANDOM_MEMORY

    def __init__(self, config: Mapping[str, Any], seat: int, chance: Chance) -> None:
        super().__init__(config, seat, chance)
        self._choose = self._bind(play_randomly)

    def act(self, view: View, legal: Sequence[int] | None) -> NDArray[np.int16]:
        return self._run(self._choose, view)


class GreedyLuxBot(KernelBot):
    memory_type = GREEDY_MEMORY

    def __init__(self, config: Mapping[str, Any], seat: int, chance: Chance) -> None:
        super().__init__(config, seat, chance)
        self._observe = self._bind(play_greedily, REMEMBER, SURVEY)
        self._choose = self._bind(play_greedily, SURVEY, PHASE_COUNT)

    def observe(self, view: View) -> None:
        self._run(self._observe, view)

    def act(self, view: View, legal: Sequence[int] | None) -> NDArray[np.int16]:
        return self._run(self._choose, view)
