"""The house bots for one hosted seat: each is a batch of one for its kernels."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from fogline_engines.chance import Chance
from fogline_engines.contract import HouseBot, View
from fogline_engines.lux.beliefs import GREEDY_MEMORY
from fogline_engines.lux.board import SLOTS
from fogline_engines.lux.greedy_bot import PHASE_COUNT, REMEMBER, SURVEY, greedy_on_cpu
from fogline_engines.lux.parameters import PARAMETERS
from fogline_engines.lux.random_bot import RANDOM_MEMORY, random_on_cpu
from fogline_engines.lux.records import ORDERS_SHAPE, SIGHT, shaped_sights
from fogline_engines.lux.views import load_seat_view


class KernelBot(HouseBot):
    """Its draws depend on its key and the step alone, so a restart changes none of its moves."""

    memory_type: ClassVar[np.dtype[np.void]]

    def __init__(self, config: Mapping[str, Any], seat: int, chance: Chance) -> None:
        super().__init__(config, seat, chance)
        self.memory = np.zeros(1, self.memory_type)
        self.memory["key"] = chance.seed().key
        self.memory["params"] = [config[each.name] if each.told else 0 for each in PARAMETERS]
        self.memory["team"] = seat
        self.memory["final_rules"] = config["rules"] == "final"
        self._action = np.zeros((1, 3 * SLOTS), dtype=np.int16)
        self._sight = np.zeros(1, SIGHT)
        self._seen = shaped_sights(self._sight)

    def _sight_of(self, view: View) -> NDArray[np.void]:
        load_seat_view(self._seen, view)
        return self._sight


class RandomLuxBot(KernelBot):
    memory_type = RANDOM_MEMORY

    def act(self, view: View, legal: Sequence[int] | None) -> NDArray[np.int16]:
        random_on_cpu(self.memory, self._sight_of(view), self._action)
        return self._action.reshape(ORDERS_SHAPE).copy()


class GreedyLuxBot(KernelBot):
    memory_type = GREEDY_MEMORY

    def observe(self, view: View) -> None:
        greedy_on_cpu(REMEMBER, SURVEY, self.memory, self._sight_of(view), self._action)

    def act(self, view: View, legal: Sequence[int] | None) -> NDArray[np.int16]:
        greedy_on_cpu(SURVEY, PHASE_COUNT, self.memory, self._sight_of(view), self._action)
        return self._action.reshape(ORDERS_SHAPE).copy()
