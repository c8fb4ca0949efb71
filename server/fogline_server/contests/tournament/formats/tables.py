"""Balanced tables, for three seats or more.

Picture the entrants on a circle. A round takes one table's places on it, and turns that pattern
all the way round. So everyone sits in each seat exactly once a round, however many entered, and
two entrants meet as often as the patterns span the distance between them.
"""

import numpy as np
from numpy.typing import NDArray

from fogline_server.contests.tournament.model import Tournament
from fogline_server.contests.tournament.settings import MAX_ROUNDS

RULES = (
    "In each round everyone plays once from every seat, at tables chosen so that all meet about "
    "equally often. A house bot stands in for a missing entrant, who gets no points."
)

_TRIES = 24
#: Meeting evenly matters this much more than meeting evenly from each two seats.
_MEETINGS_WEIGHT = 100


def plan(tournament: Tournament) -> None:
    if tournament.of_stage(1):
        return
    seeds = tournament.header.seeds
    found = patterns(len(seeds), tournament.settings.table_size, tournament.settings.rounds)
    for number, pattern in enumerate(found, 1):
        for turn in range(len(seeds)):
            seats = [seeds[(place + turn) % len(seeds)] for place in pattern]
            tournament.pair(number, turn + 1, 0, seats)


def patterns(entrants: int, seats: int, rounds: int | None) -> list[list[int]]:
    """By default, enough rounds for all to meet, and for each to have each other as a partner."""
    chance = np.random.default_rng(0)
    #: How often each two seats have been each distance apart.
    spans = np.zeros((seats, seats, entrants), np.int64)
    found: list[list[int]] = []
    while len(found) < (rounds or MAX_ROUNDS):
        best = min(
            (_pattern(spans, chance) for _ in range(_TRIES)), key=lambda p: _unevenness(p[1])
        )
        found.append(best[0])
        spans = best[1]
        if rounds is None and len(found) >= seats - 1 and spans.sum((0, 1))[1:].all():
            break
    return found


def _pattern(
    spans: NDArray[np.int64], chance: np.random.Generator
) -> tuple[list[int], NDArray[np.int64]]:
    """Give each seat in turn the place that adds least to distances that are already common."""
    seats, _, entrants = spans.shape
    spans, places = spans.copy(), [0]
    for seat in range(1, seats):
        apart = (np.arange(entrants) - np.array(places)[:, None]) % entrants
        common = _MEETINGS_WEIGHT * spans.sum((0, 1)) + spans[:seat, seat]
        costs = np.take_along_axis(common, apart, 1).sum(0) + chance.random(entrants)
        costs[places] = np.inf
        place = int(costs.argmin())
        for other, distance in enumerate(apart[:, place]):
            spans[other, seat, distance] += 1
            spans[other, seat, -distance] += 1
        places.append(place)
    return places, spans


def _unevenness(spans: NDArray[np.int64]) -> int:
    return int(_MEETINGS_WEIGHT * (spans.sum((0, 1)) ** 2).sum() + (spans**2).sum())
