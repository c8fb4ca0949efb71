"""The 9,080 moves, numbered in the order in which they are listed here, and which beats which."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np

from fogline_engines.doudizhu.rules.cards import (
    ACE,
    CODES,
    RANKS,
    TWO,
    Cards,
    from_text,
    pooled,
    ranks_of,
    to_text,
)
from fogline_engines.kernels.jit import rule

TYPES = (
    "pass",
    "single",
    "pair",
    "triple",
    "triple_pair",
    "straight",
    "pair_chain",
    "triple_chain",
    "airplane",
    "bomb",
    "rocket",
)
(
    PASS,
    SINGLE,
    PAIR,
    TRIPLE,
    TRIPLE_PAIR,
    STRAIGHT,
    PAIR_CHAIN,
    TRIPLE_CHAIN,
    AIRPLANE,
    BOMB,
    ROCKET,
) = range(len(TYPES))


@dataclass(frozen=True, slots=True)
class Move:
    id: int
    type: str
    #: The rank that is compared: a run's lowest, and never an attached pair's.
    key: int
    size: int
    packed: Cards

    @property
    def cards(self) -> str:
        """The letters from weakest to strongest, or `pass`."""
        return to_text(self.packed) or "pass"


@dataclass(frozen=True, slots=True)
class _Family:
    """The moves that differ only in their attached pairs."""

    kind: int
    #: The ranks of the body, which has `copies` cards of each.
    ranks: range
    copies: int
    pairs: int = 0

    @property
    def body(self) -> Cards:
        return self.copies * pooled(self.ranks)

    def members(self) -> list[Cards]:
        body, others = self.body, [rank for rank in range(RANKS) if rank not in self.ranks]
        return [body + 2 * pooled(wings) for wings in combinations(others, self.pairs)]


def _runs(length: int, highest: int = ACE) -> list[range]:
    return [range(low, low + length) for low in range(highest - length + 2)]


def _families() -> Iterator[_Family]:
    any_rank, no_joker = _runs(1, highest=RANKS - 1), _runs(1, highest=TWO)
    yield _Family(PASS, range(0), 0)
    yield from (_Family(SINGLE, rank, 1) for rank in any_rank)
    yield from (_Family(PAIR, rank, 2) for rank in any_rank)
    yield from (_Family(TRIPLE, rank, 3) for rank in no_joker)
    yield from (_Family(TRIPLE_PAIR, rank, 3, pairs=1) for rank in no_joker)
    yield from (_Family(STRAIGHT, run, 1) for k in range(5, 13) for run in _runs(k))
    yield from (_Family(PAIR_CHAIN, run, 2) for k in range(3, 13) for run in _runs(k))
    yield from (_Family(TRIPLE_CHAIN, run, 3) for k in range(2, 12) for run in _runs(k))
    yield from (_Family(AIRPLANE, run, 3, pairs=k) for k in range(2, 7) for run in _runs(k))
    yield from (_Family(BOMB, rank, copies) for copies in range(4, 9) for rank in no_joker)
    yield _Family(ROCKET, range(TWO + 1, RANKS), 2)


def _number_moves() -> tuple[Move, ...]:
    moves: list[Move] = []
    for family in _families():
        name, key = TYPES[family.kind], family.ranks.start
        size = family.copies * len(family.ranks) + 2 * family.pairs
        for cards in family.members():
            moves.append(Move(len(moves), name, key, size, cards))
    return tuple(moves)


#: Every move, by id. The id of a pass is `PASS`, which is 0.
MOVES = _number_moves()
ID_OF_CARDS = {move.packed: move.id for move in MOVES}

# The same facts, by id, for kernels.
CARDS = np.array([move.packed for move in MOVES], dtype=np.int64)
KIND = np.array([TYPES.index(move.type) for move in MOVES], dtype=np.int8)
KEY = np.array([move.key for move in MOVES], dtype=np.int8)
SIZE = np.array([move.size for move in MOVES], dtype=np.int8)

#: Family `f` has the ids from `FAMILY_START[f]` up to `FAMILY_START[f + 1]`.
FAMILY_BODY = np.array([family.body for family in _families()], dtype=np.int64)
FAMILY_START = np.flatnonzero(np.diff([KIND, SIZE, KEY], prepend=-1, append=-1).any(axis=0))


@cache
def codes(move: int) -> tuple[int, ...]:
    """A move's cards as DouZero numbers them."""
    return tuple(CODES[rank] for rank in ranks_of(MOVES[move].packed))


def id_of_text(text: str) -> int:
    """The id of a move as a view writes it."""
    return PASS if text == "pass" else ID_OF_CARDS[from_text(text)]


@rule
def is_bomb(move: int) -> bool:
    """The rocket counts as one."""
    return bool(KIND[move] >= BOMB)


@rule
def beats(move: int, other: int) -> bool:
    if is_bomb(move):
        return move > other  # bombs come last, by size and then rank, and the rocket after them
    alike = KIND[move] == KIND[other] and SIZE[move] == SIZE[other]
    return bool(alike and KEY[move] > KEY[other])
