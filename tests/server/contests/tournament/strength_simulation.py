"""Contests among entrants whose true strengths are known."""

import numpy as np

from fogline_server.contests.tournament import formats
from fogline_server.contests.tournament.standings import standings
from fogline_server.contests.tournament.strength import ELO_PER_LOGIT
from tests.server.contests.tournament.simulation import contest_of, settle


def coverage(contests, size, spread_elo, seed=0, **terms):
    """The shares of the intervals, of strength and of rank, that hold the truth."""
    chance, strengths, ranks = np.random.default_rng(seed), [], []
    for _ in range(contests):
        truth = chance.normal(0, spread_elo, size)
        truth -= truth.mean()
        for row in standings(played_by(truth, chance, **terms)).standings:
            own, told = truth[int(row.name)], row.strength
            strengths.append(told.low <= own <= told.high)
            ranks.append(told.best_rank <= 1 + (truth > own).sum() <= told.worst_rank)
    return np.mean(strengths), np.mean(ranks)


def played_by(truth, chance, **terms):
    contest = contest_of(len(truth), **terms)
    while formats.plan(contest) or (due := [each for each in contest.pairings if each.is_open]):
        for pairing in due:
            # With Gumbel noise, each two finish in the order that Elo's formula predicts.
            form = truth[[*pairing.seats]] / ELO_PER_LOGIT + chance.gumbel(size=len(pairing.seats))
            settle(contest, pairing, (1 + (-form).argsort().argsort()).tolist())
    return contest
