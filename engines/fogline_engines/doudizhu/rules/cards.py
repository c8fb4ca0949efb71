"""Cards. Suits play no part, so a hand or a move is a count of each rank.

The counts are packed into one integer, four bits a rank, so `+` pools cards and `-` removes them.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import TypeAlias

from fogline_engines.kernels.jit import rule

Cards: TypeAlias = int

#: The ranks, from weakest to strongest. X is the small joker and D the big one.
LETTERS = "3456789TJQKA2XD"
#: The same ranks, as DouZero numbers them.
CODES = (3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 17, 20, 30)
RANKS = len(LETTERS)
ACE, TWO, SMALL_JOKER, BIG_JOKER = map(LETTERS.index, "A2XD")
COPIES = (8,) * SMALL_JOKER + (2, 2)

_EVERY_OTHER_RANK = 0x0F0F_0F0F_0F0F_0F0F
_BORROWS = 0x1010_1010_1010_1010


@rule
def card(rank: int) -> Cards:
    return 1 << (4 * rank)


@rule
def count(cards: Cards, rank: int) -> int:
    return (cards >> (4 * rank)) & 15


@rule
def size(cards: Cards) -> int:
    total = 0
    for rank in range(RANKS):
        total += count(cards, rank)
    return total


@rule
def holds(hand: Cards, cards: Cards) -> bool:
    """Whether `hand` has at least as many of every rank as `cards`."""
    # Ranks are subtracted all at once, spaced out so that one that falls short clears a spare bit.
    even = (hand & _EVERY_OTHER_RANK | _BORROWS) - (cards & _EVERY_OTHER_RANK)
    odd = (hand >> 4 & _EVERY_OTHER_RANK | _BORROWS) - (cards >> 4 & _EVERY_OTHER_RANK)
    return even & odd & _BORROWS == _BORROWS


@rule
def without(cards: Cards, taken: Cards) -> Cards:
    """What is left of `cards` once each card of `taken` has removed its like, if there is one."""
    left = 0
    for rank in range(RANKS):
        left += card(rank) * max(0, count(cards, rank) - count(taken, rank))
    return left


@rule
def nth_card(cards: Cards, place: int) -> Cards:
    """The card at `place`, counting from 0 and from the weakest."""
    rank = 0
    while place >= count(cards, rank):
        place -= count(cards, rank)
        rank += 1
    return card(rank)


def pooled(ranks: Iterable[int]) -> Cards:
    return sum(map(card, ranks))


def ranks_of(cards: Cards) -> list[int]:
    return [rank for rank in range(RANKS) for _ in range(count(cards, rank))]


@lru_cache(maxsize=1 << 14)
def to_text(cards: Cards) -> str:
    return "".join([letter * count(cards, rank) for rank, letter in enumerate(LETTERS)])


@lru_cache(maxsize=1 << 14)
def from_text(text: str) -> Cards:
    """Read text that `to_text` wrote. What players send goes through `actions`."""
    return pooled(map(LETTERS.index, text))


DECK: Cards = sum(copies * card(rank) for rank, copies in enumerate(COPIES))
