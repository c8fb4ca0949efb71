"""Plays as lux_bot.py does, but in all the matches of a series with one call."""

import numpy as np

from fogline_client import BatchTurn, Bot, Match


class RelicSeekers(Bot):
    def start(self, match: Match) -> None:
        self.goals = np.full((match.games or 1, 2), 12)

    def act_batch(self, turn: BatchTurn) -> np.ndarray:
        rows, seen = np.arange(turn.games), turn.view["relic_nodes_mask"]
        relics = turn.view["relic_nodes"][rows, seen.argmax(axis=1)]
        self.goals = np.where(seen.any(axis=1, keepdims=True), relics, self.goals)
        targets = self.goals[:, None] + np.random.randint(-3, 4, (turn.games, 16, 2))
        dx, dy = np.moveaxis(targets - turn.view["units"]["position"][rows, turn.seats], -1, 0)
        actions = np.zeros((turn.games, 16, 3), np.int16)  # rows of [kind, sap dx, sap dy]
        across, down = np.where(dx > 0, 2, 4), np.where(dy > 0, 3, 1)
        actions[..., 0] = np.where(abs(dx) > abs(dy), across, down)
        return actions
