import math
from collections import Counter

import numpy as np
import pytest

from fogline_server.duels.statistics import (
    SequentialTest,
    elo_of,
    mean_interval,
    rounds,
    score_interval,
    score_of,
)


def pairs(random, elo, count):
    return Counter((random.binomial(2, score_of(elo), count) / 2).tolist())


def test_elo_and_score():
    assert elo_of(10 / 11) == pytest.approx(400)
    assert score_of(-400) == pytest.approx(1 / 11)
    assert (elo_of(0), elo_of(0.5), elo_of(1)) == (-math.inf, 0, math.inf)


def test_with_many_pairs_the_interval_is_the_textbook_one():
    reach = 1.96 * math.sqrt(0.125 / 10_000)
    interval = score_interval({0: 2500, 0.5: 5000, 1: 2500})
    assert interval == pytest.approx((0.5 - reach, 0.5 + reach), abs=1e-5)


def test_pairs_that_all_agree_still_leave_doubt():
    low, high = score_interval({0.5: 50})
    assert 0.45 < low < 0.49 and 0.51 < high < 0.55
    low, high = score_interval({1: 50})
    assert 0.9 < low < 0.95 and high == 1
    assert score_interval({0: 50}) == pytest.approx((0, 1 - low))
    assert score_interval({1: 1})[0] < 0.5


@pytest.mark.slow
@pytest.mark.parametrize(("elo", "count"), [(0, 10), (100, 200), (500, 50)])
def test_intervals_hold_the_truth_as_often_as_they_claim(elo, count):
    random = np.random.default_rng(0)
    intervals = [score_interval(pairs(random, elo, count)) for _ in range(300)]
    assert 0.92 <= np.mean([low <= score_of(elo) <= high for low, high in intervals]) <= 0.99


@pytest.mark.parametrize("elo", [0, 40])
def test_the_sequential_test_errs_no_more_than_it_claims(elo):
    random, test = np.random.default_rng(0), SequentialTest(margin=40)

    def verdict():
        tally = Counter()
        for size in rounds(10_000, 512, sequential=True):
            tally += pairs(random, elo, size)
            if (found := test.finds_stronger(tally)) is not None:
                return found
        return None

    assert np.mean([verdict() is not (elo > 0) for _ in range(500)]) <= 0.06


def test_rounds_add_up():
    assert list(rounds(1100, 512, sequential=False)) == [512, 512, 76]
    looks = list(rounds(5000, 512, sequential=True))
    assert (sum(looks), looks[0], max(looks)) == (5000, 32, 512)


def test_a_mean_of_any_scale_has_the_textbook_interval_too():
    reach = 1.96 * 30 / math.sqrt(10_000)
    assert mean_interval({-20: 5000, 40: 5000}, -20, 40) == pytest.approx(
        (10 - reach, 10 + reach), abs=1e-3
    )
    assert mean_interval({3: 10}, 3, 3) == (3, 3)
