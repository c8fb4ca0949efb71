"""How hard a hand is to get rid of, when it is split into moves as well as it can be."""

import numpy as np
from numpy.typing import NDArray

from fogline_engines.doudizhu.cards import RANKS, SMALL_JOKER, TWO, Cards, count, holds
from fogline_engines.doudizhu.moves import CARDS, MOVES, Move
from fogline_engines.jit import cpu_kernel, rule, wide

#: The burden of a move that needs a lead to itself and will not win the next one. A move that
#: tends to win the lead weighs less, or less than nothing.
TURN = 100

#                    3    4   5   6   7   8   9   T   J   Q   K   A   2    X    D
_SINGLE = np.array([100, 98, 96, 93, 90, 86, 82, 77, 71, 64, 55, 42, 15, -10, -35])
_PAIR = np.array([100, 97, 94, 90, 86, 81, 75, 68, 60, 50, 38, 20, -15, -35, -55])
_TRIPLE = np.array([95, 91, 86, 80, 74, 67, 59, 50, 40, 28, 14, -5, -35])


def _burden(move: Move) -> int:
    match move.type:
        case "pass":
            return 0
        case "single":
            return int(_SINGLE[move.key])
        case "pair":
            return int(_PAIR[move.key])
        case "triple" | "triple_pair":
            return int(_TRIPLE[move.key])
        case "bomb":
            return -50 - 2 * move.key - 30 * (move.size - 4)
        case "rocket":
            return -200
    # Long and high runs are seldom beaten.
    return max(20, 100 - 4 * move.size - 4 * move.key)


BURDEN = np.array([_burden(move) for move in MOVES])

_RUNS = np.array([m.id for m in MOVES if m.type in ("straight", "pair_chain", "triple_chain")])
#: How many pairs each of those runs can carry.
_WINGS = np.array([MOVES[r].size // 3 if MOVES[r].type == "triple_chain" else 0 for r in _RUNS])
_MOST_RUNS = 7


def _burdens_of_groups() -> NDArray[np.int64]:
    """By rank and count: the burden of playing all of a rank's cards at once."""
    burdens = np.zeros((RANKS, 9), dtype=np.int64)
    for move in MOVES:
        if move.type in ("single", "pair", "triple", "bomb"):
            burdens[move.key, move.size] = BURDEN[move.id]
    return burdens


_GROUP = _burdens_of_groups()
_ROCKET = MOVES[-1].packed


@rule
def _burden_without_runs(hand: Cards, wings: int) -> int:
    """Each rank goes as one move, but for the lowest pairs, which triples carry."""
    total = 0
    if holds(hand, _ROCKET):
        total, hand = wide(BURDEN[-1]), hand - _ROCKET
    for rank in range(SMALL_JOKER):
        wings += count(hand, rank) == 3
    for rank in range(RANKS):
        if count(hand, rank) == 2 and wings > 0 and rank < TWO:
            wings -= 1
        else:
            total += _GROUP[rank, count(hand, rank)]
    return total


@cpu_kernel
def burden_of(hand: Cards) -> int:
    """The least total burden, by a depth-first search over the runs to take out."""
    runs = np.array([index for index in range(len(_RUNS)) if holds(hand, CARDS[_RUNS[index]])])
    taken = np.empty(_MOST_RUNS, dtype=np.int64)
    best = _burden_without_runs(hand, 0)
    depth = spent = wings = place = 0
    while depth > 0 or place < len(runs):
        if place < len(runs):
            if not holds(hand, CARDS[_RUNS[runs[place]]]):
                place += 1
                continue
            taken[depth], sign = place, 1
        else:
            place, sign = taken[depth - 1], -1
        run = runs[place]
        hand -= sign * CARDS[_RUNS[run]]
        spent += sign * BURDEN[_RUNS[run]]
        wings += sign * _WINGS[run]
        depth += sign
        if sign > 0:
            best = min(best, spent + _burden_without_runs(hand, wings))
        else:
            place += 1
    return best
