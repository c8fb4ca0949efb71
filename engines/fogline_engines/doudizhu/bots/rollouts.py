"""Playing a table out in microseconds: `greedy`'s tactics, on fewer moves and rougher costs."""

import numpy as np

from fogline_engines.doudizhu.bots.splitting import (
    GROUP_MOVE,
    NO_MOVE,
    best_run,
    move_of,
    rough_cost,
)
from fogline_engines.doudizhu.bots.tactics import penalty_of_playing
from fogline_engines.doudizhu.rules import play as rules
from fogline_engines.doudizhu.rules.cards import RANKS, SMALL_JOKER, TWO, Cards, card, count, holds
from fogline_engines.doudizhu.rules.moves import (
    CARDS,
    KIND,
    MOVES,
    PASS,
    SIZE,
    TRIPLE,
    TRIPLE_CHAIN,
    beats,
    is_bomb,
)
from fogline_engines.doudizhu.rules.play import NO_TURN
from fogline_engines.kernels.jit import Record, rule, subroutine, wide

_MEMO_BITS = 13
_MAX_OPTIONS = 48
_ROCKET = MOVES[-1].id
#: Odd, and with well-mixed bits.
_HASH = 0x2545_F491_4F6C_DD1D

#: What one search keeps between rollouts. Zeros are a valid start.
SCRATCH = np.dtype(
    [
        ("work", "i8"),  # it grows with the time spent, and is the same on every machine
        ("options", "i8", _MAX_OPTIONS),
        ("memo", "i8", 2 << _MEMO_BITS),  # hands, each followed by its cost
    ],
    align=True,
)


@rule
def _cost(scratch: Record, hand: Cards) -> int:
    memo, place = scratch["memo"], 2 * (hand * _HASH >> 64 - _MEMO_BITS & (1 << _MEMO_BITS) - 1)
    scratch["work"] += 1
    if memo[place] != hand:
        memo[place], memo[place + 1] = hand, rough_cost(hand)
        scratch["work"] += 4
    return wide(memo[place + 1])


@rule
def _with_wings(move: int, loose: Cards) -> int:
    """A triple or a chain of them with the lowest of the loose pairs, if there are enough."""
    if KIND[move] != TRIPLE and KIND[move] != TRIPLE_CHAIN:
        return move
    cards, wanted = CARDS[move], SIZE[move] // 3
    for rank in range(TWO):
        if wanted and count(loose, rank) == 2:
            cards, wanted = cards + 2 * card(rank), wanted - 1
    winged = move_of(cards)
    return move if wanted or winged == NO_MOVE else winged


@rule
def _list_leads(hand: Cards, may_bomb: bool, options: Record) -> int:
    """The parts of the hand's split."""
    found, run = 0, best_run(hand)
    while run != PASS:
        options[found], found = run, found + 1
        hand -= CARDS[run]
        run = best_run(hand)
    for rank in range(RANKS):
        copies = count(hand, rank)
        if copies:
            options[found], found = (
                GROUP_MOVE[rank, copies if may_bomb else min(copies, 3)],
                found + 1,
            )
    for place in range(found):
        options[place] = _with_wings(options[place], hand)
    return found


@rule
def _list_answers(hand: Cards, may_bomb: bool, to_beat: int, options: Record) -> int:
    """Whole bombs, and the weakest moves of the same shape that beat `to_beat`."""
    found = 0
    if may_bomb:
        for rank in range(SMALL_JOKER):
            if count(hand, rank) >= 4 and beats(GROUP_MOVE[rank, count(hand, rank)], to_beat):
                options[found], found = GROUP_MOVE[rank, count(hand, rank)], found + 1
        if holds(hand, CARDS[_ROCKET]):
            options[found], found = _ROCKET, found + 1
    move = to_beat + 1
    while not is_bomb(to_beat) and KIND[move] == KIND[to_beat] and SIZE[move] == SIZE[to_beat]:
        if holds(hand, CARDS[move]) and beats(move, to_beat) and found < _MAX_OPTIONS:
            options[found], found = move, found + 1
        move += 1
    return found


@subroutine
def quick_move(table: Record, scratch: Record) -> int:
    seat, turn, options = rules.mover(table), rules.turn_to_beat(table), scratch["options"]
    hand, may_bomb = table["hands"][seat], table["bombs_left"][seat] != 0
    if turn == NO_TURN:
        found, least = _list_leads(hand, may_bomb, options), 1 << 62
    else:
        found, least = _list_answers(hand, may_bomb, rules.move_at(table, turn), options), 0
    best, cost = PASS, _cost(scratch, hand)
    for place in range(found):
        move = options[place]
        penalty = penalty_of_playing(table, turn, move, cost, _cost(scratch, hand - CARDS[move]))
        if penalty < least:
            best, least = move, penalty
    scratch["work"] += 2
    return best


@rule
def play_out(table: Record, scratch: Record) -> None:
    while not rules.is_over(table):
        rules.play(table, quick_move(table, scratch))
