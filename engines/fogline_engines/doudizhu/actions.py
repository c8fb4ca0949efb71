"""What a seat sends, which may be anything, turned into an id or refused with the cause."""

import re
from collections import Counter
from typing import Annotated, TypeAlias

import numpy as np
from pydantic import Field

from fogline_engines.doudizhu.near_misses import why_no_combination
from fogline_engines.doudizhu.rules import play as rules
from fogline_engines.doudizhu.rules.auction import MAX_BID, NO_BID, Auction
from fogline_engines.doudizhu.rules.cards import (
    CODES,
    COPIES,
    LETTERS,
    Cards,
    from_text,
    to_text,
    without,
)
from fogline_engines.doudizhu.rules.moves import ID_OF_CARDS, MOVES, PASS, Move
from fogline_engines.doudizhu.table import Table
from fogline_engines.errors import IllegalAction
from fogline_engines.kernels.jit import Record

#: The ids of a bid of 0 (a pass, as in card play), 1, 2 and 3. They follow the moves'.
BID_IDS = (PASS, *range(len(MOVES), len(MOVES) + MAX_BID))
LAST_ID = BID_IDS[-1]
#: In characters or list items. The longest move has 33 cards.
MAX_ACTION_LENGTH = 200

ActionModel: TypeAlias = (
    Annotated[int, Field(ge=0, le=LAST_ID, description="An id from `legal`.")]
    | Annotated[
        str,
        Field(
            max_length=MAX_ACTION_LENGTH,
            description="Cards in any order, such as '10 J Q K A' or 'tjqka'; 'pass'; or 'bid 2'.",
        ),
    ]
    | Annotated[
        list[str | int],
        Field(
            max_length=MAX_ACTION_LENGTH,
            description="One card an item, as a letter or as DouZero's number. Empty is a pass.",
        ),
    ]
)

_FROM_NUMPY = (np.ndarray, np.generic)
_BID = re.compile(r"BID(.*)")
_SEPARATORS = re.compile(r"[\s,]+")
_LETTER_OF_CODE = dict(zip(CODES, LETTERS, strict=True))
_TYPE_NAMES = {"triple_pair": "triple with a pair"}


def check_move(table: Table, action: object) -> int:
    """The id of a move that the table's mover may play."""
    action_id = read_id(action)
    if action_id in table.legal:
        return action_id
    if action_id >= len(MOVES):
        raise IllegalAction("bids are not taken during card play")
    raise IllegalAction(explain_fault(table.record, MOVES[action_id]))


def check_bid(auction: Auction, action: object) -> int:
    try:
        bid = BID_IDS.index(read_id(action))
    except ValueError:  # IllegalAction is one
        bid = None
    if bid in auction.open_bids():
        return BID_IDS[bid]
    choices = ", ".join(
        f"'{bid_text(choice)}' (id {BID_IDS[choice]})" for choice in auction.open_bids()
    )
    cause = "it is time to bid" if bid is None else f"a bid must be higher than {auction.highest}"
    raise IllegalAction(f"{cause}; your choices are {choices}")


def read_id(action: object) -> int:
    """The id that an action stands for, whether or not it is legal."""
    if isinstance(action, _FROM_NUMPY) and action.size <= MAX_ACTION_LENGTH:
        action = action.tolist()
    if type(action) is int:
        if 0 <= action <= LAST_ID:
            return action
        raise IllegalAction(f"an action id is from 0 to {LAST_ID}")
    text = _letters(action)
    if text == "PASS":
        return PASS
    if bid := _BID.fullmatch(text):
        if bid[1] not in ("0", "1", "2", "3"):
            raise IllegalAction("a bid is 1, 2 or 3")
        return BID_IDS[int(bid[1])]
    cards = _cards(text)
    if cards not in ID_OF_CARDS:
        raise IllegalAction(f"{to_text(cards)} is not a combination: {why_no_combination(cards)}")
    return ID_OF_CARDS[cards]


def read_cards(cards: object) -> Cards:
    """Cards as an action may give them, whether or not they are a combination."""
    return _cards(_letters(cards))


def explain_fault(table: Record, move: Move) -> str:
    fault = rules.fault(table, move.id)
    if fault == rules.NOT_IN_HAND:
        missing = to_text(without(move.packed, int(table["hands"][rules.mover(table)])))
        return f"{move.cards} is not in your hand, which lacks {missing}"
    if fault == rules.MUST_LEAD:
        return "you lead, so you cannot pass"
    if fault == rules.QUOTA_SPENT:
        return f"you cannot play {move.cards}: your bomb quota is spent"
    to_beat = MOVES[rules.move_at(table, rules.turn_to_beat(table))]
    return f"{move.cards} ({name_of(move)}) does not beat {to_beat.cards} ({name_of(to_beat)})"


def name_of(move: Move) -> str:
    """A move's type in words, with its length where that decides what it can beat."""
    name = _TYPE_NAMES.get(move.type, move.type.replace("_", " "))
    has_lengths = move.type in ("straight", "pair_chain", "triple_chain", "airplane", "bomb")
    return f"{move.size}-card {name}" if has_lengths else name


def bid_text(bid: int) -> str:
    return "pass" if bid == NO_BID else f"bid {bid}"


def _letters(action: object) -> str:
    if not isinstance(action, str | list | tuple):
        raise IllegalAction("an action is an id from `legal`, or cards such as '33344', or 'pass'")
    if len(action) > MAX_ACTION_LENGTH:
        raise IllegalAction(f"an action has at most {MAX_ACTION_LENGTH} characters or items")
    text = action if isinstance(action, str) else " ".join(map(_letter, action))
    return _SEPARATORS.sub("", text.upper().replace("10", "T"))


def _letter(item: object) -> str:
    if isinstance(item, str) and len(item) <= len("pass"):
        return item
    if isinstance(item, int | np.integer) and item in _LETTER_OF_CODE:
        return _LETTER_OF_CODE[int(item)]
    raise IllegalAction(
        "a card in a list is a letter or DouZero's number: 3 to 14 for 3 to A, "
        "17 for 2, and 20 and 30 for the jokers"
    )


def _cards(letters: str) -> Cards:
    for letter, copies in Counter(letters).items():
        if letter not in LETTERS:
            raise IllegalAction(f"{letter!a} is not a card; the cards are {' '.join(LETTERS)}")
        if copies > (most := COPIES[LETTERS.index(letter)]):
            raise IllegalAction(f"{letter * copies} is not in your hand: the decks hold {most}")
    return from_text(letters)
