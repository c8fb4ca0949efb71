"""What pairs of matches say of a bot's true score.

A pair's score lies between 0 and 1. Nothing more is assumed of it: the interval and the sequential
test both compare empirical likelihoods (Owen, 1988).
"""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from statistics import NormalDist
from typing import TypeAlias

#: How many pairs had each score.
Tally: TypeAlias = Mapping[float, float]

CONFIDENCE = 0.95
#: The most often that the sequential test errs, in either direction.
ERROR_RATE = 0.05
#: A sequential test looks first after this many pairs.
FIRST_LOOK = 32

#: Half a pair with score 0 and half with score 1 allow for outcomes too rare to have been seen.
_PSEUDO_COUNTS = ((0.0, 0.5), (1.0, 0.5))
_MAX_LOG_RATIO = NormalDist().inv_cdf((1 + CONFIDENCE) / 2) ** 2 / 2
_BISECTIONS = 30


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


@dataclass(frozen=True)
class SequentialTest:
    """Wald's test of "no stronger" against "stronger by `margin` Elo"."""

    margin: float

    #: The evidence, either way, at which it stops.
    bound = math.log((1 - ERROR_RATE) / ERROR_RATE)

    def evidence(self, tally: Tally) -> float:
        """The log-likelihood ratio, which is positive where it favours "stronger"."""
        return _log_ratio(tally, 0.5) - _log_ratio(tally, score_of(self.margin))

    def finds_stronger(self, tally: Tally) -> bool | None:
        """None while the answer is not clear."""
        evidence = self.evidence(tally)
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
    gaps = [(value - score, count) for value, count in (*tally.items(), *_PSEUDO_COUNTS)]

    def is_rising(multiplier: float) -> bool:
        return sum([count * gap / (1 + multiplier * gap) for gap, count in gaps]) > 0

    multiplier = _bisect(is_rising, -1 / (1 - score), 1 / score)
    return sum(count * math.log1p(multiplier * gap) for gap, count in gaps)


def _bisect(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    """Where something stops holding. It is never asked at the two ends, which may be poles."""
    for _ in range(_BISECTIONS):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return (inside + outside) / 2
