"""Hosted episodes' memory: one row for each. Views are made from its copy on the host."""

import weakref
from collections import deque
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.chance import Seed
from fogline_engines.kernels.cpu import Cpu
from fogline_engines.kernels.device import Array, Device, Launch, Records
from fogline_engines.lux.kernels import phases
from fogline_engines.lux.kernels.episode_results import new_results
from fogline_engines.lux.kernels.layout import STEP_DETAILS
from fogline_engines.lux.kernels.observations import blank_observations, for_kernels
from fogline_engines.lux.kernels.tables import tables_on
from fogline_engines.lux.rules.board import ACTION_SHAPE, SIZE, SLOTS, TEAMS
from fogline_engines.lux.rules.parameters import EpisodeConfig
from fogline_engines.lux.rules.records import EPISODE
from fogline_engines.training.seeding import SEED_CHAIN

_HOST = Cpu()


class _Block:
    """Some rows on one device."""

    def __init__(self, device: Device, size: int) -> None:
        self.device = device
        self.records = Records(device, size, EPISODE)
        self.actions = device.zeros((size, TEAMS, *ACTION_SHAPE), np.int16)
        self.observations = blank_observations(size, TEAMS, zeros=device.zeros)
        self.details = Records(device, size, STEP_DETAILS)
        self.inputs = self.records.bytes, self.actions
        self.outputs = self.records.bytes, self.details.bytes, *self.observations.values()
        unused = Records(device, 1, SEED_CHAIN), blank_observations(1, TEAMS, zeros=device.zeros)
        self._memory = phases.Memory(
            self.records,
            self.actions.reshape(size, -1),
            for_kernels(self.observations),
            self.details,
            new_results(*unused, device.zeros, 1),
            tables_on(device),
        )
        self._launches: dict[phases.Schedule, Launch] = {}

    def run(self, schedule: phases.Schedule, rows: Array) -> None:
        if schedule not in self._launches:
            self._launches[schedule] = phases.bind(self.device, schedule, self._memory)
        self._launches[schedule](rows)


#: Rows of copies that are gone. To make and bind one takes twenty times as long as to fill it.
_SPARE_ROWS: deque[_Block] = deque(maxlen=256)


class Episodes:
    def __init__(self, size: int, device: Device = _HOST) -> None:
        self._device = device
        self._allocate(size)

    @classmethod
    def single(cls) -> Self:
        """One row on the CPU, to be reset or copied into. Its arrays are good while it lives."""
        try:
            block = _SPARE_ROWS.pop()
        except IndexError:
            block = _Block(_HOST, 1)
        made = cls.__new__(cls)
        made._device = _HOST
        made._use(block)
        weakref.finalize(made, _SPARE_ROWS.append, block)
        return made

    def copy_of(self, row: int) -> Self:
        copy = self.single()
        for new, old in zip(copy.__getstate__(), self.__getstate__(), strict=True):
            new[0] = old[row]
        return copy

    def __len__(self) -> int:
        return len(self.records)

    def __getstate__(self) -> list[NDArray[Any]]:
        return [*self._host.inputs, *self._host.outputs]

    def __setstate__(self, arrays: list[NDArray[Any]]) -> None:
        """A copy lies on the CPU."""
        self._device = _HOST
        self._refill(len(arrays[0]), arrays)

    def _allocate(self, size: int) -> None:
        self._use(_Block(_HOST, size))

    def _use(self, host: _Block) -> None:
        self._host, size = host, len(host.actions)
        self._on_gpu = None if self._device.name == "cpu" else _Block(self._device, size)
        self.records, self.actions = host.records.read(), host.actions
        self.observations = host.observations
        self.vision_power = host.details.field("vision_power").reshape(size, TEAMS, SIZE, SIZE)
        #: Which units carried out a sap in the last step.
        self.saps = host.details.field("saps").view(bool).reshape(size, TEAMS, SLOTS)
        self.steps = self.records["steps"]

    def _refill(self, size: int, arrays: list[NDArray[Any]]) -> None:
        self._allocate(size)
        for new, old in zip(self.__getstate__(), arrays, strict=True):
            new[: len(old)] = old

    def grow(self, size: int) -> None:
        self._refill(size, self.__getstate__())

    def run(self, schedule: phases.Schedule, rows: NDArray[np.int64]) -> None:
        if self._on_gpu is None:
            self._host.run(schedule, rows)
            return
        # The rows go to the front of the device's block, so that each array takes one transfer.
        count, device = len(rows), self._device
        for there, here in zip(self._on_gpu.inputs, self._host.inputs, strict=True):
            there[:count] = device.put(here[rows])
        self._on_gpu.run(schedule, device.put(np.arange(count, dtype=np.int64)))
        for there, here in zip(self._on_gpu.outputs, self._host.outputs, strict=True):
            here[rows] = device.get(there[:count])

    def reset(self, row: int, config: EpisodeConfig, seed: Seed) -> None:
        config.store(self.records[row])
        self.records[row]["key"] = seed.key
        self.actions[row] = 0
        self.run(phases.RESET, np.array([row], dtype=np.int64))
        self.saps[row] = False
