import numpy as np
import pytest

from fogline_server.contests.tournament.results.strength import estimate
from tests.server.contests.tournament.strength_simulation import coverage, played_by


@pytest.mark.slow
@pytest.mark.parametrize(
    ("tournaments", "size", "spread_elo", "settings"),
    [
        (40, 16, 200, {}),
        (40, 16, 400, {"games": 2}),
        (25, 32, 200, {"format": "swiss", "rounds": 7}),
        (40, 16, 200, {"seats": 4}),
    ],
)
def test_intervals_hold_the_truth_about_95_times_in_100(tournaments, size, spread_elo, settings):
    of_strength, of_rank = coverage(tournaments, size, spread_elo, **settings)
    assert 0.92 < of_strength < 0.98
    assert of_rank > 0.93


def test_the_order_of_results_does_not_matter():
    chance = np.random.default_rng(1)
    played = [(p.seats, p.result) for p in played_by(chance.normal(0, 200, 9), chance).pairings]
    assert estimate(9, 2, played) == estimate(9, 2, played[::-1])


def test_more_matches_tell_ranks_apart():
    def rank_ranges(games):
        tournament = played_by(np.array([250, 0, -250]), np.random.default_rng(2), games=games)
        told = estimate(3, 2, [(p.seats, p.result) for p in tournament.pairings])
        return [(each.best_rank, each.worst_rank) for each in told]

    assert rank_ranges(1) == [(1, 3)] * 3
    assert rank_ranges(100) == [(1, 1), (2, 2), (3, 3)]
