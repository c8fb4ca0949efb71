"""The Lux bot whose notes are pictured in the manual."""

import numpy as np

from fogline_client import Bot


class Seeker(Bot):
    def start(self, match):
        self.goal, self.visits = np.array([12, 12]), np.zeros((24, 24))
        self.offsets = np.random.default_rng(1).integers(-5, 6, (16, 2))

    def act(self, turn):
        view = turn.view
        if view["relic_nodes_mask"].any():
            self.goal = view["relic_nodes"][view["relic_nodes_mask"]][0]
        places, targets = view["units"]["position"][turn.seat], self.goal + self.offsets
        alive = np.flatnonzero(view["units_mask"][turn.seat])
        self.visits += view["sensor_mask"]
        turn.log(f"{len(alive)} units head for {self.goal.tolist()}")
        turn.plot("Energy", view["units"]["energy"][turn.seat][alive].sum())
        turn.plot("Tiles in sight", view["sensor_mask"].sum())
        turn.heat("Steps in sight", self.visits)
        turn.mark(tile=self.goal, colour="red", label="goal")
        for unit in alive[-3:]:
            turn.mark(unit=unit, colour="lime", label="scout", to=targets[unit])
        dx, dy = (targets - places).T
        kind = np.where(abs(dx) > abs(dy), np.where(dx > 0, 2, 4), np.where(dy > 0, 3, 1))
        return np.column_stack([kind, np.zeros((16, 2), int)])
