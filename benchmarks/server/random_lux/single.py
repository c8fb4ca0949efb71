"""Random moves in one match."""

import numpy as np

from fogline_client import Bot


class RandomBot(Bot):
    async def act(self, turn):
        actions = np.zeros((16, 3), np.int16)
        actions[:, 0] = np.random.randint(5, size=16)
        return actions
