"""An equilibrium of Kuhn poker, found by OpenSpiel's CFR+. It plays `openspiel.kuhn_poker`."""

from functools import cache

import pyspiel

from fogline_client.openspiel import PolicyBot


@cache
def solved(name):
    solver = pyspiel.CFRPlusSolver(pyspiel.load_game(name))
    for _ in range(1000):
        solver.evaluate_and_update_policy()
    return solver.tabular_average_policy()


class Equilibrium(PolicyBot):
    def policy(self, game):
        return solved(str(game))  # a game itself cannot be a cache's key
