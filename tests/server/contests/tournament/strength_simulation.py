"""Tournaments among entrants whose true strengths are known."""

import numpy as np

from fogline_server.contests.tournament import formats
from fogline_server.contests.tournament.results.standings import standings
from fogline_server.contests.tournament.results.strength import ELO_PER_LOGIT
from tests.server.contests.tournament.simulation import settle, tournament_of


def coverage(tournaments, size, spread_elo, seed=0, **settings):
    """The shares of the intervals, of strength and of rank, that hold the truth."""
    chance, strengths, ranks = np.random.default_rng(seed), [], []
    for _ in range(tournaments):
        truth = chance.normal(0, spread_elo, size)
        truth -= truth.mean()
        for row in standings(played_by(truth, chance, **settings)).standings:
            own, told = truth[int(row.name)], row.strength
            strengths.append(told.low <= own <= told.high)
            ranks.append(told.best_rank <= 1 + (truth > own).sum() <= told.worst_rank)
    return np.mean(strengths), np.mean(ranks)


def played_by(truth, chance, **settings):
    tournament = tournament_of(len(truth), **settings)
    while formats.plan(tournament) or (
        due := [each for each in tournament.pairings if each.is_open]
    ):
        for pairing in due:
            # With Gumbel noise, each two finish in the order that Elo's formula predicts.
            form = truth[[*pairing.seats]] / ELO_PER_LOGIT + chance.gumbel(size=len(pairing.seats))
            settle(tournament, pairing, (1 + (-form).argsort().argsort()).tolist())
    return tournament
