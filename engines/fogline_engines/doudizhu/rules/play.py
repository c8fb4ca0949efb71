"""The rules of the deal and of card play, for hosted matches, the environment and batches alike."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from fogline_engines.doudizhu.rules.cards import DECK, Cards, holds, nth_card, without
from fogline_engines.doudizhu.rules.moves import (
    CARDS,
    FAMILY_BODY,
    FAMILY_START,
    KIND,
    PASS,
    ROCKET,
    SIZE,
    beats,
    is_bomb,
)
from fogline_engines.kernels.jit import Record, rule, subroutine, wide
from fogline_engines.kernels.threefry import WORD, Key, below, threefry

Tables: TypeAlias = NDArray[np.void]
Ids: TypeAlias = NDArray[np.int32]

SEATS = 4
#: Places at the table, in playing order. Without bidding, a seat's role is its number.
LANDLORD, DOWN, FRONT, UP = range(SEATS)
POSITIONS = ("landlord", "landlord_down", "landlord_front", "landlord_up")
DEALT, BOTTOM = 25, 8
MAX_TURNS = 417
NOBODY = -1
NO_TURN = -1
UNLIMITED = -1

#: The bits of the face-up level: the bottom's, and each role's hand's.
SHOWS_BOTTOM = 1
SHOWS_HAND = (2, 16, 8, 4)
MAX_FACE_UP_LEVEL = 31

#: The bomb counters: bombs of 6 or 7; of 8, and the rocket; of 4 or 5.
LARGE, HUGE, SMALL = range(3)

#: Why a move may not be played.
NO_FAULT, NOT_IN_HAND, MUST_LEAD, TOO_WEAK, QUOTA_SPENT = range(5)

TABLE = np.dtype(
    [
        ("hands", "i8", SEATS),
        ("played", "i8", SEATS),
        ("bottom", "i8"),
        ("landlord", "i8"),
        ("face_up", "i8"),
        ("turns", "i8"),
        ("went_out", "i8"),
        ("sizes", "i1", SEATS),
        ("bombs", "i1", 3),
        ("seat_bombs", "i1", SEATS),  # each seat's own large and huge ones
        ("bombs_left", "i1", SEATS),
        ("history", "i2", MAX_TURNS),
    ],
    align=True,
)

#: The streams of draws that come from one key.
DEAL_STREAM, NOISE_STREAM = range(2)


@rule
def clear(table: Record) -> None:
    for seat in range(SEATS):
        table["hands"][seat] = table["played"][seat] = 0
        table["sizes"][seat] = DEALT
        table["seat_bombs"][seat] = 0
        table["bombs_left"][seat] = UNLIMITED
    for counter in range(3):
        table["bombs"][counter] = 0
    table["turns"] = 0
    table["landlord"] = table["went_out"] = NOBODY


@subroutine
def deal(table: Record, key: Key, number: int) -> None:
    """Make the key's deal of this number: 25 cards each, and the bottom left face down."""
    clear(table)
    deck, left = DECK, SEATS * DEALT + BOTTOM
    for lap in range(DEALT):
        words = threefry(key, lap, number & WORD, number >> 32, DEAL_STREAM)
        for seat in range(SEATS):
            drawn = nth_card(deck, below(words[seat], left))
            table["hands"][seat] += drawn
            deck -= drawn
            left -= 1
    table["bottom"] = deck


@rule
def make_landlord(table: Record, seat: int) -> None:
    table["landlord"] = seat
    table["hands"][seat] += table["bottom"]
    table["sizes"][seat] += BOTTOM


@rule
def seat_of(table: Record, role: int) -> int:
    return (wide(table["landlord"]) + role) % SEATS


@rule
def role_of(table: Record, seat: int) -> int:
    return (seat - wide(table["landlord"])) % SEATS


@rule
def mover(table: Record) -> int:
    return seat_of(table, table["turns"])


@rule
def is_over(table: Record) -> bool:
    return bool(table["went_out"] != NOBODY)


@rule
def bottom_left(table: Record) -> Cards:
    return without(int(table["bottom"]), int(table["played"][table["landlord"]]))


@rule
def unseen(table: Record, seat: int) -> Cards:
    """The other three hands pooled, from what `seat` knows."""
    cards = DECK - wide(table["hands"][seat])
    for anyone in range(SEATS):
        cards -= table["played"][anyone]
    return cards


@rule
def latest_turn(table: Record, role: int) -> int:
    turn = wide(table["turns"]) - 1
    return max(NO_TURN, turn - (turn - role) % SEATS)


@rule
def turn_to_beat(table: Record) -> int:
    """The latest of the previous three turns that was no pass. With none, the mover leads."""
    turns = wide(table["turns"])
    for turn in range(turns - 1, max(NO_TURN, turns - SEATS), -1):
        if table["history"][turn] != PASS:
            return turn
    return NO_TURN


@rule
def move_at(table: Record, turn: int) -> int:
    return PASS if turn == NO_TURN else wide(table["history"][turn])


@rule
def _fault_in_turn(move: int, to_beat: int, bombs_left: int) -> int:
    if move == PASS:
        return MUST_LEAD if to_beat == PASS else NO_FAULT
    if to_beat != PASS and not beats(move, to_beat):
        return TOO_WEAK
    return QUOTA_SPENT if bombs_left == 0 and is_bomb(move) else NO_FAULT


@rule
def fault(table: Record, move: int) -> int:
    """Why the mover may not play `move`."""
    seat = mover(table)
    if not holds(table["hands"][seat], CARDS[move]):
        return NOT_IN_HAND
    return _fault_in_turn(move, move_at(table, turn_to_beat(table)), table["bombs_left"][seat])


@subroutine
def list_legal(table: Record, ids: Ids) -> int:
    """Write as many of the mover's legal ids as fit, ascending, and return how many there are."""
    if is_over(table):
        return 0
    seat = mover(table)
    hand, bombs_left = table["hands"][seat], table["bombs_left"][seat]
    to_beat = move_at(table, turn_to_beat(table))
    found = 0
    for family in range(len(FAMILY_BODY)):
        first = FAMILY_START[family]
        # Attached pairs never matter to a move's strength, so one answer serves the family.
        if holds(hand, FAMILY_BODY[family]) and not _fault_in_turn(first, to_beat, bombs_left):
            for move in range(first, FAMILY_START[family + 1]):
                if holds(hand, CARDS[move]):
                    if found < len(ids):
                        ids[found] = move
                    found += 1
    return found


@rule
def _count_bomb(table: Record, seat: int, move: int) -> None:
    if KIND[move] == ROCKET or SIZE[move] == 8:
        counter = HUGE
    else:
        counter = LARGE if SIZE[move] >= 6 else SMALL
    table["bombs"][counter] += 1
    if counter != SMALL:
        table["seat_bombs"][seat] += 1
    if table["bombs_left"][seat] != UNLIMITED:
        table["bombs_left"][seat] -= 1


@subroutine
def record_move(table: Record, move: int) -> None:
    """The part of a turn that everyone sees."""
    seat = mover(table)
    table["played"][seat] += CARDS[move]
    table["sizes"][seat] -= SIZE[move]
    if is_bomb(move):
        _count_bomb(table, seat, move)
    if table["sizes"][seat] == 0:
        table["went_out"] = seat
    table["history"][table["turns"]] = move
    table["turns"] += 1


@rule
def play(table: Record, move: int) -> None:
    table["hands"][mover(table)] -= CARDS[move]
    record_move(table, move)
