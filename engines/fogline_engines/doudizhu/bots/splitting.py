"""How hard a hand is to get rid of, when it is split into moves as well as it can be."""

import numpy as np
from numpy.typing import NDArray

from fogline_engines.doudizhu.rules.cards import RANKS, SMALL_JOKER, TWO, Cards, count, holds
from fogline_engines.doudizhu.rules.moves import MOVES, Move
from fogline_engines.kernels.jit import rule, subroutine, wide

#: The cost of a move that needs a lead to itself and will not win the next one. A move that
#: tends to win the lead weighs less, or less than nothing.
TURN = 100

#                    3    4   5   6   7   8   9   T   J   Q   K   A   2    X    D
_SINGLE = np.array([100, 98, 96, 93, 90, 86, 82, 77, 71, 64, 55, 42, 15, -10, -35])
_PAIR = np.array([100, 97, 94, 90, 86, 81, 75, 68, 60, 50, 38, 20, -15, -35, -55])
_TRIPLE = np.array([95, 91, 86, 80, 74, 67, 59, 50, 40, 28, 14, -5, -35])


def _move_cost(move: Move) -> int:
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


MOVE_COST = np.array([_move_cost(move) for move in MOVES])

_RUN_MOVES = [move for move in MOVES if move.type in ("straight", "pair_chain", "triple_chain")]
_RUNS = np.array([move.packed for move in _RUN_MOVES])
_RUN_COST = np.array([MOVE_COST[move.id] for move in _RUN_MOVES])
#: How many pairs each run can carry.
_WINGS = np.array([move.size // 3 if move.type == "triple_chain" else 0 for move in _RUN_MOVES])


def _costs_of_groups() -> NDArray[np.int64]:
    """By rank and count: the cost of playing all of a rank's cards at once."""
    costs = np.zeros((RANKS, 9), dtype=np.int64)
    for move in MOVES:
        if move.type in ("single", "pair", "triple", "bomb"):
            costs[move.key, move.size] = MOVE_COST[move.id]
    return costs


_GROUP = _costs_of_groups()
_ROCKET = MOVES[-1].packed


@rule
def _cost_without_runs(hand: Cards, wings: int) -> int:
    """Each rank goes as one move, but for the lowest pairs, which triples carry."""
    total = 0
    if holds(hand, _ROCKET):
        total, hand = wide(MOVE_COST[-1]), hand - _ROCKET
    for rank in range(SMALL_JOKER):
        wings += count(hand, rank) == 3
    for rank in range(RANKS):
        if count(hand, rank) == 2 and wings > 0 and rank < TWO:
            wings -= 1
        else:
            total += _GROUP[rank, count(hand, rank)]
    return total


@subroutine
def hand_cost(hand: Cards) -> int:
    """The least total cost, by a depth-first search over the runs to take out."""
    best = _cost_without_runs(hand, 0)
    run = spent = wings = 0
    taken = 0  # a stack of runs, a byte each, counting from 1
    while taken or run < len(_RUNS):
        if run == len(_RUNS):
            run, taken = (taken & 255) - 1, taken >> 8
            hand, spent, wings = hand + _RUNS[run], spent - _RUN_COST[run], wings - _WINGS[run]
            run += 1
        elif holds(hand, _RUNS[run]):
            taken = taken << 8 | run + 1
            hand, spent, wings = hand - _RUNS[run], spent + _RUN_COST[run], wings + _WINGS[run]
            best = min(best, spent + _cost_without_runs(hand, wings))
        else:
            run += 1
    return best
