"""How hard a hand is to get rid of, when it is split into moves as well as it can be."""

import numpy as np
from numpy.typing import NDArray

from fogline_engines.doudizhu.rules.cards import ACE, RANKS, SMALL_JOKER, TWO, Cards, count, holds
from fogline_engines.doudizhu.rules.moves import CARDS, KIND, MOVES, PASS, SIZE, TRIPLE_CHAIN, Move
from fogline_engines.kernels.jit import rule, subroutine, wide

#: The cost of a move that needs a lead to itself and will not win the next one. A move that
#: tends to win the lead weighs less, or less than nothing.
TURN = 100
NO_MOVE = -1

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


def _groups() -> NDArray[np.int64]:
    """By rank and count: the move that plays all of a rank's cards at once."""
    moves = np.full((RANKS, 9), PASS)
    for move in MOVES:
        if move.type in ("single", "pair", "triple", "bomb"):
            moves[move.key, move.size] = move.id
    return moves


def _runs_by_shape() -> NDArray[np.int64]:
    """By copies of each rank, lowest rank and highest rank: the run, or a pass."""
    moves = np.full((4, TWO, TWO), PASS)
    for move in _RUN_MOVES:
        copies = count(move.packed, move.key)
        moves[copies, move.key, move.key + move.size // copies - 1] = move.id
    return moves


GROUP_MOVE = _groups()
_GROUP = MOVE_COST[GROUP_MOVE]
_RUN_MOVE = _runs_by_shape()
_ROCKET = MOVES[-1].packed
#: One card of each rank that runs may have.
_THREE_TO_ACE = sum(1 << 4 * rank for rank in range(ACE + 1))

_BY_CARDS = np.argsort(CARDS)
_SORTED_CARDS = CARDS[_BY_CARDS]


@rule
def move_of(cards: Cards) -> int:
    """The move that these cards make, or NO_MOVE."""
    low, span = 0, len(_SORTED_CARDS)
    while span > 1:
        half = span >> 1
        low += half if _SORTED_CARDS[low + half] <= cards else 0
        span -= half
    return wide(_BY_CARDS[low]) if _SORTED_CARDS[low] == cards else NO_MOVE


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


@subroutine
def best_run(hand: Cards) -> int:
    """The run that saves most over playing each rank by itself, or a pass if none saves."""
    best, most = PASS, 0
    for copies in range(1, 4):
        # A card for each rank of which there are enough, and then for each that starts a run.
        starts = enough = (hand + (8 - copies) * _THREE_TO_ACE) >> 3 & _THREE_TO_ACE
        for further in range(1, (5, 3, 2)[copies - 1]):
            starts &= enough >> 4 * further
        low = 0
        while starts >> 4 * low:
            saved, high = 0, low
            while count(starts, low) and count(enough, high):
                saved += _GROUP[high, count(hand, high)] - _GROUP[high, count(hand, high) - copies]
                run = _RUN_MOVE[copies, low, high]
                if run != PASS and saved - MOVE_COST[run] > most:
                    best, most = run, saved - MOVE_COST[run]
                high += 1
            low += 1
    return best


@subroutine
def rough_cost(hand: Cards) -> int:
    """`hand_cost` or somewhat more, far sooner: it takes out the best run until none helps."""
    best, run = _cost_without_runs(hand, 0), best_run(hand)
    spent = wings = 0
    while run != PASS:
        hand, spent = hand - CARDS[run], spent + MOVE_COST[run]
        wings += SIZE[run] // 3 if KIND[run] == TRIPLE_CHAIN else 0
        best, run = min(best, spent + _cost_without_runs(hand, wings)), best_run(hand)
    return best
