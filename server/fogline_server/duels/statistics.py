"""What pairs of matches say of a bot's true score.

A pair's score lies between 0 and 1. Nothing more is assumed of it: the interval and the sequential
test both compare empirical likelihoods (Owen, 1988).
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from statistics import NormalDist
from typing import TypeAlias

import numpy as np

#: How many pairs had each score.
Tally: TypeAlias = Mapping[float, float]

CONFIDENCE = 0.95
#: The most often that the sequential test errs, in either direction.
ERROR_RATE = 0.05
#: A sequential test looks first after this many pairs.
FIRST_LOOK = 32

#: Half a pair with score 0 and half with score 1 allow for outcomes too rare to have been seen.
_PSEUDO_COUNTS = {0.0: 0.5, 1.0: 0.5}
_MAX_LOG_RATIO = NormalDist().inv_cdf((1 + CONFIDENCE) / 2) ** 2 / 2
_BISECTIONS = 30
_NEWTON_STEPS = 60


def elo_of(score: float) -> float:
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def score_of(elo: float) -> float:
    return float(1 / (1 + 10 ** (-elo / 400)))


def mean_score(tally: Tally) -> float:
    return sum(score * count for score, count in tally.items()) / sum(tally.values())


def is_plausible(tally: Tally, score: float) -> bool:
    return _log_ratio(tally, score) <= _MAX_LOG_RATIO


def score_interval(tally: Tally) -> tuple[float, float]:
    """The true scores that are plausible."""
    seen, plausible = mean_score(tally), partial(is_plausible, tally)
    low = 0.0 if seen == 0 else _bisect(plausible, seen, 0)
    high = 1.0 if seen == 1 else _bisect(plausible, seen, 1)
    return low, high


def mean_interval(values: Mapping[float, float], low: float, high: float) -> tuple[float, float]:
    """As `score_interval`, for values that lie between any two bounds."""
    if low == high:
        return low, high
    below, above = score_interval(as_shares(values, low, high))
    return low + below * (high - low), low + above * (high - low)


def as_shares(values: Mapping[float, float], low: float, high: float) -> Tally:
    shares: defaultdict[float, float] = defaultdict(float)
    for value, count in values.items():
        shares[min(max((value - low) / (high - low), 0), 1)] += count
    return shares


@dataclass(frozen=True)
class SequentialTest:
    """Wald's test of "no stronger" against "stronger by `margin` Elo"."""

    margin: float
    #: In a duel by score, a lead in the game's own units that takes the place of `margin`.
    lead: float | None = None

    #: The evidence, either way, at which it stops.
    bound = math.log((1 - ERROR_RATE) / ERROR_RATE)

    def evidence(self, tally: Tally) -> float:
        """The log-likelihood ratio, which is positive where it favours "stronger"."""
        return _log_ratio(tally, 0.5) - _log_ratio(tally, score_of(self.margin))

    def finds_stronger(self, tally: Tally) -> bool | None:
        """None while the answer is not clear."""
        return self.decide(self.evidence(tally))

    def lead_to_find(self, usual_lead: float) -> float:
        """The margin in a game's own score. It is as large a part of a match's usual lead, won or
        lost, as it is of a win, and so takes about as many matches to find."""
        return (2 * score_of(self.margin) - 1) * usual_lead

    @staticmethod
    def evidence_of_lead(leads: Mapping[float, float], widest: float, margin: float) -> float:
        """For "no lead" against "a lead of `margin`". No lead is wider than `widest`."""
        reach = max(widest, 2 * margin)
        shares = as_shares(leads, -reach, reach)
        return _log_ratio(shares, 0.5) - _log_ratio(shares, 0.5 + margin / (2 * reach))

    def decide(self, evidence: float) -> bool | None:
        return evidence > 0 if abs(evidence) >= self.bound else None


def rounds(pairs: int, max_size: int, *, sequential: bool) -> Iterator[int]:
    """The pairs to play between looks. A sequential test looks often while that is cheap."""
    played = 0
    while played < pairs:
        size = min(pairs - played, max_size, max(FIRST_LOOK, played // 4) if sequential else pairs)
        yield size
        played += size


def _log_ratio(tally: Tally, score: float) -> float:
    """The log of how much likelier the tally is as it stands than with this true mean score."""
    gaps = np.array([*tally, *_PSEUDO_COUNTS]) - score
    counts = np.array([*tally.values(), *_PSEUDO_COUNTS.values()])
    # The sum below is concave in the multiplier, and has a pole at each of these.
    low, multiplier, high = -1 / (1 - score), 0.0, 1 / score
    for _ in range(_NEWTON_STEPS):
        terms = gaps / (1 + multiplier * gaps)
        slope = float(counts @ terms)
        step = slope / float(counts @ terms**2)
        if slope * step < 1e-10:
            break
        low, high = (multiplier, high) if slope > 0 else (low, multiplier)
        multiplier = multiplier + step if low < multiplier + step < high else (low + high) / 2
    return float(counts @ np.log1p(multiplier * gaps))


def _bisect(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    """Where something stops holding. It is never asked at the two ends, which may be poles."""
    for _ in range(_BISECTIONS):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return (inside + outside) / 2
