"""Which pairings to play next: those that most reduce the doubt about the bots' order."""

import numpy as np
from numpy.typing import NDArray

from fogline_server.duels.league.strengths import Samples, Strengths, differences

#: The part of the matches that is spread evenly, before anything is known.
OPENING_SHARE = 0.25
#: A round adds this part of what has been played. Between rounds, the strengths are fitted again.
GROWTH = 0.35
#: Of a round's pairs, the most that are placed one by one. Beyond that they go in lots.
_MAX_LOTS = 32
#: How much a difference that is beyond doubt still counts, beside 1 for one that is wide open.
_SETTLED_WEIGHT = 0.02
#: Errors are taken to be this many times as large as they seem. With 1, a bot that had a lucky
#: start is played no more, and its interval misses the truth.
_CAUTION = 2.5


def opening_pairs(pairs: int, pairings: int) -> int:
    """What each pairing gets, out of so many pairs in all."""
    return max(int(OPENING_SHARE * pairs / pairings), 1)


def round_size(played: int, left: int) -> int:
    size = max(int(GROWTH * played), 8)
    return left if left < 1.5 * size else size


def allot(
    strengths: Strengths, samples: Samples, is_open: NDArray[np.bool_], pairs: int
) -> NDArray[np.int64]:
    """How many of `pairs` each pairing gets. Only those that are open get any."""
    first, second, bots = samples.first, samples.second, len(strengths.values)
    design = np.eye(bots)[first] - np.eye(bots)[second]
    precision = design.T @ ((samples.pairs * strengths.information)[:, None] * design)
    covariance = np.linalg.inv(precision + precision.trace() / bots**2)
    squared_gaps = (strengths.values[:, None] - strengths.values) ** 2
    allotted, lots = np.zeros(len(first), np.int64), min(pairs, _MAX_LOTS)
    for lot in np.diff(np.arange(lots + 1) * pairs // lots):
        spread = differences(covariance)
        np.fill_diagonal(spread, np.inf)
        # Each two bots count by how likely they are to be level. A pairing's worth is the part of
        # their difference's variance that it would remove, also by way of other bots.
        doubt = (np.exp(-squared_gaps / (2 * _CAUTION**2 * spread)) + _SETTLED_WEIGHT) / spread
        laplacian = np.diag(doubt.sum(1)) - doubt
        added = lot * strengths.information
        shrinking = added / (1 + added * spread[first, second])
        worth = shrinking * differences(covariance @ laplacian @ covariance)[first, second]
        best = np.where(is_open, worth, -1).argmax()
        allotted[best] += lot
        moved = covariance @ design[best]
        covariance = covariance - shrinking[best] * np.outer(moved, moved)
    return allotted
