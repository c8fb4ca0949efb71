"""A Lux bot that heads for the middle until it sees a relic, then crowds around it."""

import numpy as np

from fogline_client import Bot, Turn


class RelicSeeker(Bot):
    goal = np.array([12, 12])

    def act(self, turn: Turn) -> np.ndarray:
        if turn.view["relic_nodes_mask"].any():
            self.goal = turn.view["relic_nodes"][turn.view["relic_nodes_mask"]][0]
        targets = self.goal + np.random.randint(-3, 4, (16, 2))
        dx, dy = (targets - turn.view["units"]["position"][turn.seat]).T
        kind = np.where(abs(dx) > abs(dy), np.where(dx > 0, 2, 4), np.where(dy > 0, 3, 1))
        return np.column_stack([kind, np.zeros((16, 2), int)])  # rows of [kind, sap dx, sap dy]
