"""How strong each entrant is, from all results at once, so that their order does not matter.

The model is Bradley and Terry's: a side's log-odds of beating another are the difference of their
mean strengths, plus what their seats are worth. Strengths are taken to be normal, with a spread
that is itself unknown; each candidate spread is fitted, and weighted by how well it explains the
results. The fit is by expectation propagation: with the few matches of a Swiss, a fit around the
mode favours spreads that are far too small, and its intervals are too narrow.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fogline_server.contests.scoring import seats_by_side, share
from fogline_server.matches.model import Result

Vector: TypeAlias = NDArray[np.float64]
#: Who sat in each seat, None being a stand-in, and how the match came out.
Played: TypeAlias = tuple[Sequence[int | None], Result]

ELO_PER_LOGIT = 400 / np.log(10)
_SPREADS = np.geomspace(30, 1200, 12) / ELO_PER_LOGIT
#: Before any result, the spread is taken to be within a factor of e of this, two times in three.
_USUAL_SPREAD = 200 / ELO_PER_LOGIT
#: Of the worth of a seat, of being the smaller side, and of the stand-in's strength. In log-odds.
_OTHER_SPREAD = 1.0
_MIN_NOISE = 0.25
_NORMAL_95 = 1.96
_DRAWS = 4000
_NODES, _NODE_WEIGHTS = np.polynomial.hermite_e.hermegauss(16)
#: All comparisons are updated at once, and would overshoot with whole steps.
_DAMPING = 0.7
#: A spread that is less likely than the best by this much, in logs, ends the search.
_HOPELESS = 8


@dataclass(frozen=True, slots=True)
class Strength:
    """In Elo points above the mean of the field, with 95% intervals for it and for its rank."""

    elo: int
    low: int
    high: int
    best_rank: int
    worst_rank: int


class _Fit(NamedTuple):
    mean: Vector
    covariance: Vector
    log_evidence: float


def estimate(entrants: int, seats: int, played: Iterable[Played]) -> list[Strength | None]:
    """None for an entrant who has played no match."""
    comparisons = _Comparisons(entrants, seats, played)
    known = np.flatnonzero(comparisons.seen[:entrants])
    strengths: list[Strength | None] = [None] * entrants
    if len(known) < 2:
        return strengths
    comparisons.allow_for_draws(comparisons.fit(_SPREADS[len(_SPREADS) // 2]).mean)
    fits: list[_Fit] = []
    for spread in _SPREADS:
        fits.append(comparisons.fit(spread))
        if fits[-1].log_evidence < max(fit.log_evidence for fit in fits) - _HOPELESS:
            break
    draws = ELO_PER_LOGIT * _draw(fits, known)
    draws -= draws.mean(1, keepdims=True)
    ranks = 1 + (-draws).argsort(1).argsort(1)
    best, worst = np.quantile(ranks, [0.025, 0.975], axis=0, method="nearest")
    for at, entrant in enumerate(known):
        elo, margin = float(draws[:, at].mean()), _NORMAL_95 * float(draws[:, at].std())
        strengths[entrant] = Strength(
            round(elo), round(elo - margin), round(elo + margin), int(best[at]), int(worst[at])
        )
    return strengths


def _draw(fits: Sequence[_Fit], known: NDArray[np.intp]) -> Vector:
    """Strengths as they might be. Draws come in opposite pairs, so that their mean is exact."""
    chance = np.random.default_rng(0)
    evidence = np.array([fit.log_evidence for fit in fits])
    weights = np.exp(evidence - evidence.max())
    parts = []
    for fit, pairs in zip(fits, np.rint(_DRAWS / 2 * weights / weights.sum()), strict=True):
        root = np.linalg.cholesky(fit.covariance[np.ix_(known, known)])
        noise = chance.standard_normal((int(pairs), len(known))) @ root.T
        parts += [fit.mean[known] + noise, fit.mean[known] - noise]
    return np.concatenate(parts)


class _Comparisons:
    """Each two sides of each match. Their log-odds are a short weighted sum of the unknowns."""

    def __init__(self, entrants: int, seats: int, played: Iterable[Played]) -> None:
        self._entrants = entrants
        stand_in, smaller_side, first_seat = entrants, entrants + 1, entrants + 2
        rows = []
        for seated, result in played:
            members = seats_by_side(result)
            for one, other in combinations(members, 2):
                smaller = np.sign(len(members[other]) - len(members[one]))
                terms = [(smaller_side, float(smaller))]
                for side, sign in ((one, 1), (other, -1)):
                    for seat in members[side]:
                        who, part = seated[seat], sign / len(members[side])
                        terms += [
                            (stand_in if who is None else who, part),
                            (first_seat + seat, part),
                        ]
                # Comparisons from one ranking share their luck. This weight gives a sum of them the
                # variance that a rank has.
                won = share(result, members[one], members[other])
                rows.append((terms, won, 3 / (len(members) + 1)))
        width = max((len(terms) for terms, _, _ in rows), default=0)
        padded = np.array([[*terms, *[(0, 0)] * (width - len(terms))] for terms, _, _ in rows])
        padded = padded.reshape(len(rows), width, 2)
        self._unknowns, self._parts = padded[..., 0].astype(np.intp), padded[..., 1]
        self._won = np.array([won for _, won, _ in rows])
        self._weights = np.array([weight for _, _, weight in rows])
        self.seen = np.zeros(first_seat + seats, bool)
        self.seen[self._unknowns[self._parts != 0]] = True
        # A comparison's likelihood is stood in for by exp(pull * odds - stiffness * odds**2 / 2).
        self._pull, self._stiffness = self._weights * (self._won - 0.5), self._weights / 4
        #: For each comparison, its cells of a matrix over the unknowns, and its weight in each.
        cells = len(self.seen) * self._unknowns[:, :, None] + self._unknowns[:, None, :]
        products = self._parts[:, :, None] * self._parts[:, None, :]
        self._cells, self._products = (
            each.reshape(len(rows), width**2) for each in (cells, products)
        )

    def allow_for_draws(self, unknowns: Vector) -> None:
        """A result that may be a fraction varies less than a win or a loss, and so tells more."""
        expected = 1 / (1 + np.exp(-self._log_odds(unknowns)))
        noise = 1 - (self._won * (1 - self._won)).sum() / (1 + (expected * (1 - expected)).sum())
        self._weights = self._weights / max(noise, _MIN_NOISE)

    def fit(self, spread: float) -> _Fit:
        """Starts from where the last fit ended."""
        size = len(self.seen)
        prior = np.where(np.arange(size) < self._entrants, spread, _OTHER_SPREAD) ** -2.0
        for _ in range(50):
            stiffness = (self._stiffness[:, None] * self._products).ravel()
            precision = np.bincount(self._cells.ravel(), stiffness, size**2).reshape(size, size)
            precision = precision + np.diag(prior)
            pulls = (self._pull[:, None] * self._parts).ravel()
            pull = np.bincount(self._unknowns.ravel(), pulls, size)
            covariance = np.linalg.inv(precision).astype(np.float64)
            mean = covariance @ pull
            variances = (covariance.ravel()[self._cells] * self._products).sum(1)
            log_scale, moved = self._match_moments(self._log_odds(mean), variances)
            if moved < 0.01:
                break
        volume = np.log(prior).sum() - np.linalg.slogdet(precision)[1] + pull @ mean
        unusual = np.log(spread / _USUAL_SPREAD) ** 2
        return _Fit(mean, covariance, float(log_scale + (volume - unusual) / 2))

    def _match_moments(self, means: Vector, variances: Vector) -> tuple[float, float]:
        """Make each stand-in move its comparison's odds as the true likelihood would.

        Returns the log of all that the stand-ins leave out, and the largest move in deviations.
        """
        odds = means + np.sqrt(variances) * _NODES[:, None]
        true = self._weights * (self._won * odds - np.logaddexp(0, odds))
        mass = np.exp(true - self._pull * odds + self._stiffness * odds**2 / 2)
        mass *= _NODE_WEIGHTS[:, None] / _NODE_WEIGHTS.sum()
        total = mass.sum(0)
        new_means = (mass * odds).sum(0) / total
        new_variances = (mass * (odds - new_means) ** 2).sum(0) / total
        self._pull = self._pull + _DAMPING * (new_means / new_variances - means / variances)
        self._stiffness = self._stiffness + _DAMPING * (1 / new_variances - 1 / variances)
        return np.log(total).sum(), (abs(new_means - means) / np.sqrt(variances)).max()

    def _log_odds(self, unknowns: Vector) -> Vector:
        return np.asarray((unknowns[self._unknowns] * self._parts).sum(1))
