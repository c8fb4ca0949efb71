"""Each bot's strength, from all pairings at once.

By wins, the log-odds of a win are the difference of two strengths (Bradley and Terry, 1952), fitted
with Firth's correction (1993), which keeps a bot that never lost finite. By score, the mean lead is
that difference. The covariance is a sandwich estimate over pairs of matches, so it gains from
whatever luck the swapped seats cancel, and assumes no shape for the scores.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fogline_server.duels.outcomes import Measure

Array: TypeAlias = NDArray[np.float64]

ELO_PER_LOGIT = 400 / np.log(10)
#: Each bot's results get imaginary noise, so that a run of equal results still leaves doubt. It is
#: the variance of one pair of coin tosses, where a result's range is 1.
_PSEUDO_VARIANCE = 0.125
_MAX_STEPS = 200


class Samples(NamedTuple):
    """A value for each pairing. A pair's result is the first bot's share of wins, or its lead."""

    first: NDArray[np.intp]
    second: NDArray[np.intp]
    pairs: Array
    sums: Array
    sums_of_squares: Array


class Strengths(NamedTuple):
    """Relative to the mean of the field: in Elo, or in the game's own score."""

    values: Array
    covariance: Array
    #: For each pairing, the precision that one more pair would add to its bots' difference.
    information: Array

    def spread_of_difference(self) -> Array:
        """The variance of each bot's strength minus each other's."""
        return differences(self.covariance)


def differences(covariance: Array) -> Array:
    own = np.diag(covariance)
    return np.maximum(own[:, None] + own - 2 * covariance, 1e-300)


def estimate(bots: int, samples: Samples, by: Measure, widest_lead: float = 1) -> Strengths:
    """Every pairing must have a pair."""
    first, second, pairs, sums, squares = samples
    design = np.eye(bots)[first] - np.eye(bots)[second]

    def inverse(weights: Array) -> tuple[Array, Array]:
        """Of the information, with the mean held at 0; and each pairing's leverage."""
        level = weights.mean()
        inverted = np.linalg.inv(design.T @ (weights[:, None] * design) + level)
        inverted -= 1 / (level * bots**2)
        return inverted, weights * differences(inverted)[first, second]

    if by == "score":
        slopes, unit, reach = np.ones(len(pairs)), 1.0, widest_lead or 1
        bread, leverage = inverse(pairs)
        values = bread @ (design.T @ sums)
        expected = design @ values
    else:
        values, unit, reach = np.zeros(bots), ELO_PER_LOGIT, 1.0
        for _ in range(_MAX_STEPS):
            expected = 1 / (1 + np.exp(-design @ values))
            slopes = expected * (1 - expected)
            bread, leverage = inverse(pairs * slopes)
            # A pair is two matches, so half a match of Firth's is a quarter of a pair.
            step = bread @ (design.T @ (sums - pairs * expected + leverage * (0.5 - expected) / 2))
            values = values + step / max(abs(step).max(), 1)
            if abs(step).max() < 1e-4:
                break
    residuals = np.maximum(squares - 2 * expected * sums + pairs * expected**2, 0)
    # The fit has moved toward each pair, by the pair's own leverage.
    noise = residuals / np.maximum(1 - leverage / pairs, 0.5)
    noise += leverage * _PSEUDO_VARIANCE * reach**2
    covariance = bread @ (design.T @ (noise[:, None] * design)) @ bread
    # One figure for all, or a pairing's lucky start would change how often it is played.
    dispersion = noise.sum() / (pairs * slopes).sum()
    return Strengths(unit * values, unit**2 * covariance, slopes / dispersion / unit**2)
