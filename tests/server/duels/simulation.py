"""Leagues under the real schedule and fit, with results drawn from known strengths."""

from collections import Counter

import numpy as np

from fogline_engines import Seed
from fogline_server.duels.league.league import League
from fogline_server.duels.outcomes import Outcome
from fogline_server.duels.statistics import score_of


def by_wins(random, gap, pairs, drawn=0.0, shared_luck=0.0):
    """With `shared_luck`, that share of seeds favours the same seat in both matches."""
    chance = score_of(gap)
    drawn = drawn * 4 * chance * (1 - chance) if abs(gap) < 200 else 0
    luck = random.random((pairs, 2))
    luck[:, 1] = np.where(random.random(pairs) < shared_luck, 1 - luck[:, 0], luck[:, 1])
    won = ((luck < chance - drawn / 2) * 1.0 + (luck < chance + drawn / 2)) / 2
    return [tuple(Outcome(w, (w, 1 - w)) for w in pair) for pair in won.tolist()]


def by_score(random, gap, pairs):
    """Stakes of 1, doubled again and again. The gap is the mean lead, in thousandths."""
    stakes = 2.0 ** random.binomial(4, 0.25, (pairs, 2))
    won = random.random((pairs, 2)) < 0.5 + gap / 1000 / (4 * 1.25**4)
    chips = np.where(won, stakes, -stakes).tolist()
    return [tuple(Outcome(float(c > 0), (c, -c)) for c in pair) for pair in chips]


def simulate(random, truth, pairs, draw, by="wins", adaptive=True):
    """The estimates and their standard errors, in the order and the units of `truth`."""
    bots = {f"{number:02}": None for number in range(len(truth))}
    league = League(bots, Seed.of(0), pairs, by)
    count = len(league.pairings)
    for allotted in league.rounds() if adaptive else [[pairs // count] * count]:
        for ((a, b), pairing), size in zip(league.pairings.items(), allotted, strict=True):
            if size:
                pairing.results += Counter(draw(random, truth[int(a)] - truth[int(b)], size))
    strengths, unit = league.strengths(), 1 if by == "wins" else 1000
    return unit * strengths.values, unit * np.sqrt(np.diag(strengths.covariance))
