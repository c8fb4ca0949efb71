"""Pennies for a learner."""

import numpy as np
from numpy.typing import NDArray

from fogline_engines.contract import View
from fogline_engines.tensors import Encoder, EncoderOptions, Ids, Numbers


class PenniesEncoder(Encoder[EncoderOptions]):
    observation_space = Numbers((1,), np.float32, 0, 1)
    action_space = Ids(2)

    def observation(self, view: View) -> NDArray[np.float32]:
        return np.array([view["observation"]], dtype=np.float32)

    def reward(self, before: View, after: View, acted: bool) -> float:
        return float(after["rewards"][-1][self.seat])
