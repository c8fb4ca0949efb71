"""Hosted episodes' memory: one row for each. Views are made from its copy on the host."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.chance import Seed
from fogline_engines.kernels.cpu import Cpu
from fogline_engines.kernels.device import Array, Device, Launch, Records
from fogline_engines.lux import phases
from fogline_engines.lux.rules.board import SIZE, TEAMS
from fogline_engines.lux.rules.observations import blank_sights, for_kernels
from fogline_engines.lux.rules.parameters import Settings
from fogline_engines.lux.rules.records import GAME, ORDERS_SHAPE
from fogline_engines.lux.rules.tables import tables_on
from fogline_engines.lux.training.episode_results import new_ledger
from fogline_engines.training.seeding import SEED_CHAIN

_HOST = Cpu()


class _Block:
    """Some rows on one device."""

    def __init__(self, device: Device, size: int) -> None:
        self.device = device
        self.games = Records(device, size, GAME)
        self.actions = device.zeros((size, TEAMS, *ORDERS_SHAPE), np.int16)
        self.seen = blank_sights(size, TEAMS, zeros=device.zeros)
        self.powers = device.zeros((size, TEAMS, SIZE, SIZE), np.int16)
        self.inputs = self.games.bytes, self.actions
        self.outputs = self.games.bytes, self.powers, *self.seen.values()
        unused = Records(device, 1, SEED_CHAIN), blank_sights(1, TEAMS, zeros=device.zeros)
        self._memory = phases.Memory(
            self.games,
            self.actions.reshape(size, -1),
            for_kernels(self.seen),
            self.powers.reshape(size, TEAMS, -1),
            new_ledger(*unused, device.zeros, 1),
            tables_on(device),
        )
        self._launches: dict[phases.Program, Launch] = {}

    def run(self, program: phases.Program, rows: Array) -> None:
        if program not in self._launches:
            self._launches[program] = phases.bind(self.device, program, self._memory)
        self._launches[program](rows)


class Rows:
    def __init__(self, size: int, device: Device = _HOST) -> None:
        self._device = device
        self._allocate(size)

    def __len__(self) -> int:
        return len(self.games)

    def __getstate__(self) -> list[NDArray[Any]]:
        return [*self._host.inputs, *self._host.outputs]

    def __setstate__(self, arrays: list[NDArray[Any]]) -> None:
        """A copy lies on the CPU."""
        self._device = _HOST
        self._refill(len(arrays[0]), arrays)

    def _allocate(self, size: int) -> None:
        self._host = host = _Block(_HOST, size)
        self._remote = None if self._device.name == "cpu" else _Block(self._device, size)
        self.games, self.actions = host.games.read(), host.actions
        self.seen, self.powers = host.seen, host.powers
        self.steps = self.games["steps"]

    def _refill(self, size: int, arrays: list[NDArray[Any]]) -> None:
        self._allocate(size)
        for new, old in zip(self.__getstate__(), arrays, strict=True):
            new[: len(old)] = old

    def grow(self, size: int) -> None:
        self._refill(size, self.__getstate__())

    def run(self, program: phases.Program, rows: NDArray[np.int64]) -> None:
        if self._remote is None:
            self._host.run(program, rows)
            return
        # The rows go to the front of the device's block, so that each array takes one transfer.
        count, device = len(rows), self._device
        for there, here in zip(self._remote.inputs, self._host.inputs, strict=True):
            there[:count] = device.put(here[rows])
        self._remote.run(program, device.put(np.arange(count, dtype=np.int64)))
        for there, here in zip(self._remote.outputs, self._host.outputs, strict=True):
            here[rows] = device.get(there[:count])

    def reset(self, row: int, settings: Settings, seed: Seed) -> None:
        settings.store(self.games[row])
        self.games[row]["key"] = seed.key
        self.actions[row] = 0
        self.run(phases.RESET, np.array([row], dtype=np.int64))
