"""A game whose score is what counts."""

import pytest

from fogline_engines import Standing
from fogline_server.contests.ladder.ratings import Rating, updated
from fogline_server.contests.scoring import points
from fogline_server.contests.tournament.results.strength import estimate
from fogline_server.matches.referee.progress import result_of


def hand(*chips, score_range=(-6, 6), forfeits=None):
    standing = Standing.by_score(chips, score_range=score_range)
    return result_of(standing, forfeits or [None] * len(chips), "played_out")


def test_points_follow_the_lead_and_a_forfeit_loses_all():
    assert points(hand(3, -3)) == [0.75, 0.25]
    assert points(hand(10, 8, score_range=(0, 10))) == pytest.approx([0.6, 0.4])
    assert points(hand(6, 0, -6)) == [0.875, 0.5, 0.125]
    assert points(hand(1, -1, forfeits=["resigned", None])) == [0, 1]


def test_only_such_a_games_result_has_a_range():
    assert hand(1, -1).model_dump()["score_range"] == [-6, 6]
    assert "score_range" not in hand(1, -1, score_range=None).model_dump()


@pytest.mark.parametrize(("score_range", "leader"), [(None, 1), ((-6, 6), 0)])
def test_who_wins_chips_but_fewer_hands_leads_where_the_score_counts(score_range, leader):
    hands = [hand(chips, -chips, score_range=score_range) for chips in (-1, 6, -1, -1) * 20]
    totals = [sum(own) for own in zip(*map(points, hands), strict=True)]
    assert totals[leader] > totals[1 - leader]
    ratings = [Rating(player="careful"), Rating(player="bluffer")]
    for result in hands:
        for rating, (mu, sigma) in zip(ratings, updated(ratings, result), strict=True):
            rating.mu, rating.sigma = mu, sigma
    assert ratings[leader].rating > ratings[1 - leader].rating
    seated = [((0, 1), result) for result in hands[:40]] + [
        ((1, 0), hand(*result.scores[::-1], score_range=score_range)) for result in hands[40:]
    ]
    assert estimate(2, 2, seated)[leader].elo > 0
