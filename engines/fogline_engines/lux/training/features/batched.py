"""The features of a batch: both seats' knowledge, and the launches that follow each step."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from fogline_engines.kernels.device import Array, Device, Launch, Records
from fogline_engines.lux.inference.kernel import bind_inference
from fogline_engines.lux.inference.records import KNOWLEDGE
from fogline_engines.lux.kernels.phases import Memory
from fogline_engines.lux.rules.board import TEAMS
from fogline_engines.lux.training.features.kernel import Canvas, draw_features
from fogline_engines.lux.training.features.layout import (
    FEATURE_MEMORY,
    blank_features,
    flat_features,
)


class BatchFeatures:
    """`zeros` and `records` make memory that the batch's snapshots include."""

    def __init__(
        self,
        device: Device,
        memory: Memory,
        final_rules: bool,
        weights: NDArray[np.int64],
        zeros: Callable[..., Array],
        records: Callable[[str, np.dtype[np.void]], Records],
    ) -> None:
        results, n = memory.results, len(memory.actions)
        self.arrays, self.final_arrays = blank_features(n, zeros), blank_features(n, zeros)
        self._on_cpu, self._done = device.name == "cpu", results.done
        self._kept: list[Records] = []
        self._update: list[Launch] = []
        self._finish: list[Launch] = []
        every_row = device.put(np.ones(n, np.uint8))
        for team in range(TEAMS):
            knowledge = records(f"knowledge {team}", KNOWLEDGE)
            memories = records(f"features {team}", FEATURE_MEMORY)
            self._kept += knowledge, memories
            for launches, observations, arrays, wanted in (
                (self._update, memory.observations, self.arrays, every_row),
                (self._finish, results.final_observations, self.final_arrays, results.done),
            ):
                sources = knowledge, observations, results.told, team, final_rules
                launches.append(bind_inference(device, *sources, wanted, memory.tables))
                canvas = Canvas(
                    knowledge,
                    memories,
                    observations.sensor_mask,
                    flat_features(arrays),
                    wanted.view(np.uint8),
                    wanted is every_row,
                    device.put(weights),
                    results.rewards,
                )
                launches.append(device.bind(draw_features, canvas))

    def restart(self, rows: Array) -> None:
        """The rows hold other episodes than they did, perhaps from the middle."""
        for records in self._kept:
            records.bytes[rows] = 0
        for launch in self._update:
            launch(rows)

    def follow_step(self, rows: Array) -> None:
        """An episode that ended takes its last view first, for the row may now show the next."""
        # A GPU would have to be waited for, to tell whether any did.
        finish = [] if self._on_cpu and not self._done.any() else self._finish
        for launch in (*finish, *self._update):
            launch(rows)
