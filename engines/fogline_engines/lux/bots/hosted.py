"""The house bots for one hosted seat: each is a batch of one for its kernels."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.chance import Chance
from fogline_engines.core.contract import HouseBot, View
from fogline_engines.kernels.cpu import Cpu
from fogline_engines.kernels.device import Launch, Records
from fogline_engines.lux.bots.expert.launch import bind_expert
from fogline_engines.lux.bots.expert.records import EXPERT_MEMORY
from fogline_engines.lux.bots.greedy import GREEDY_MEMORY, play_greedily
from fogline_engines.lux.bots.random import RANDOM_MEMORY, play_randomly
from fogline_engines.lux.inference.seat import SeatKnowledge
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


class RandomLuxBot(KernelBot):
    memory_type = RANDOM_MEMORY

    def __init__(self, config: Mapping[str, Any], seat: int, chance: Chance) -> None:
        super().__init__(config, seat, chance)
        observations, actions = blank_observations(1, TEAMS), self._actions.reshape(1, TEAMS, -1)
        self._own_obs = {name: field[:, seat] for name, field in observations.items()}
        self._choose = Cpu().bind(play_randomly, self._memories, for_kernels(observations), actions)

    def act(self, view: View, legal: Sequence[int] | None) -> NDArray[np.int16]:
        load_seat_view(self._own_obs, view)
        self._choose(_ONLY_ROW)
        return np.array(self._actions[0, self.seat])


class InferringBot(KernelBot):
    """Its kernel takes (memories, knowledge, observations, actions), as in a batch."""

    def __init__(self, config: Mapping[str, Any], seat: int, chance: Chance) -> None:
        super().__init__(config, seat, chance)
        known = self._knowledge = SeatKnowledge(config, seat)
        actions = self._actions.reshape(1, TEAMS, -1)
        self._choose = self._bind(self._memories, known.records, known.observations, actions)

    @abstractmethod
    def _bind(self, *arguments: Any) -> Launch: ...

    def observe(self, view: View) -> None:
        self._knowledge.observe(view)

    def act(self, view: View, legal: Sequence[int] | None) -> NDArray[np.int16]:
        self._knowledge.observe(view)
        self._choose(_ONLY_ROW)
        return np.array(self._actions[0, self.seat])


class GreedyLuxBot(InferringBot):
    memory_type = GREEDY_MEMORY

    def _bind(self, *arguments: Any) -> Launch:
        return Cpu().bind(play_greedily, *arguments)


class ExpertLuxBot(InferringBot):
    memory_type = EXPERT_MEMORY

    def _bind(self, *arguments: Any) -> Launch:
        return bind_expert(Cpu(), *arguments)

    def observe(self, view: View) -> None:
        """It remembers its own saps and goals, so after a restart it chooses them again."""
        self.act(view, None)
