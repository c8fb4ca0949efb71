"""Two simple entrants for the example tournament."""

import numpy as np

from fogline_client import Bot, Turn


class Explorer(Bot):
    """Each unit keeps a heading for a while, and so covers ground."""

    version = "1"
    headings = np.zeros(16, int)

    def act(self, turn: Turn) -> np.ndarray:
        turning = np.random.random(16) < 0.25
        self.headings = np.where(turning, np.random.randint(1, 5, 16), self.headings)
        return np.column_stack([self.headings, np.zeros((16, 2), int)])


class Homebody(Bot):
    """Never moves. Any bot should beat it."""

    def act(self, turn: Turn) -> np.ndarray:
        return np.zeros((16, 3), int)
