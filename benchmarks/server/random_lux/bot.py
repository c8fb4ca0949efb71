"""Uniformly random actions in every game of a series."""

import numpy as np

from fogline_client import Bot


class Random(Bot):
    def start(self, match):
        self.random = np.random.default_rng()

    def act_batch(self, turn):
        actions = self.random.integers(-3, 4, (turn.games, 16, 3), np.int16)
        actions[..., 0] = self.random.integers(0, 6, (turn.games, 16), np.int16)
        return actions
