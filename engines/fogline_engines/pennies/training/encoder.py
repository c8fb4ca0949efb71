"""Pennies for a learner."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.contract import View
from fogline_engines.pennies.training.batch import PenniesBatch
from fogline_engines.training.seat_batch import Seating, SimultaneousSeatBatch
from fogline_engines.training.tensors import Encoder, EncoderOptions, Ids, Numbers


class PenniesEncoder(Encoder[EncoderOptions]):
    observation_space = Numbers((1,), np.float32, 0, 1)
    action_space = Ids(2)

    def observation(self, view: View) -> NDArray[np.float32]:
        return np.array([view["observation"]], dtype=np.float32)

    def reward(self, before: View, after: View, acted: bool) -> float:
        return float(after["rewards"][-1][self.seat])


class PenniesSeatBatch(SimultaneousSeatBatch):
    def __init__(self, seating: Seating) -> None:
        options = {"seats": len(seating.players), "auto_reset": False, **seating.config}
        super().__init__(PenniesBatch(seating.n, threads=seating.threads, **options), seating)
        self._mask = np.ones((seating.n, 2), dtype=np.int8)

    def _arrays(self, seat: int) -> dict[str, NDArray[Any]]:
        return {"observation": self.batch.obs[:, seat, None], "action_mask": self._mask}
