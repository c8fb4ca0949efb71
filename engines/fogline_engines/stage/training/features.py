"""A seat's observation as floats, and its mask.

Nine tenths of either is always zero. These rules write only the places that can be anything else,
so an array starts out as zeros and is written by nothing but them.
"""

from typing import Any

import numpy as np

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.stage.rules import moves
from fogline_engines.stage.rules.constants import (
    CARD_IDS,
    COLOURS,
    DECK_SIZE,
    EMPTY,
    GROUPS,
    HISTORY,
    MAX_LIVES,
    SLOTS,
)

SHORT_WIDTH, ATTENTION_WIDTH = 512, 2240
#: A layout is known by its width.
LAYOUTS = {
    "standard": 2304,
    "standard_512": SHORT_WIDTH,
    "standard_8192": 8192,
    "attention": ATTENTION_WIDTH,
}

_OWN_SLOTS, _OPPOSING_SLOTS, _HAND, _LIVES = 10, 70, 130, 530
_CARD_STRIDE, _LIFE_STRIDE = 20, 10
_HAND_CARDS = 20

_TOKEN = 64
_HAND_TOKENS = 16
_OWN_STAGE_TOKENS, _LIVE_TOKENS, _OPPOSING_STAGE_TOKENS, _HISTORY_TOKENS = 1024, 1216, 1600, 1792
_GLOBALS = 2176
_BLADES, _TAPPED, _HEARTS, _GROUP, _POSITION, _SIDE = 3, 4, 8, 22, 58, 59


@rule
def ratio(amount: int, whole: int) -> Any:
    """One correctly rounded division, which every device does alike."""
    return np.float32(amount) / np.float32(whole)


@rule
def observe(out: Record, shared: Record, me: Record, foe: Record, card_table: Record) -> None:
    if len(out) == ATTENTION_WIDTH:
        observe_tokens(out, shared, me, foe, card_table)
    else:
        observe_standard(out, shared, me, foe, card_table)


@rule
def write_mask(mask: Record, shared: Record, to_act: bool) -> None:
    for action in range(moves.ACTIVATE + SLOTS):
        mask[action] = False
    for position in range(DECK_SIZE):
        mask[moves.SET_LIVE + position] = False
    for index in range(wide(shared["legal_size"]) if to_act else 0):
        mask[shared["legal"][index]] = True


@rule
def observe_standard(
    out: Record, shared: Record, me: Record, foe: Record, card_table: Record
) -> None:
    out[0] = ratio(me["points"], 3)
    out[1] = ratio(foe["points"], 3)
    out[2] = ratio(me["energy"], 12)
    out[3] = ratio(me["hand_size"], 60)
    out[4] = ratio(me["deck_size"], 60)
    out[5] = ratio(shared["round"], 100)
    for slot in range(SLOTS):
        own = _OWN_SLOTS + _CARD_STRIDE * slot
        write_member(out, own, card_table, wide(me["stage"][slot]))
        out[own + 5] = np.float32(me["tapped"][slot])
        write_member(
            out, _OPPOSING_SLOTS + _CARD_STRIDE * slot, card_table, wide(foe["stage"][slot])
        )
    short = len(out) == SHORT_WIDTH
    for position in range(_HAND_CARDS - wide(short)):
        at, card = _HAND + _CARD_STRIDE * position, card_in_hand(me, position)
        if card == EMPTY and out[at] == 0:
            break  # a hand has no gaps, so the rest is clear too
        write_name(out, at, card)
        out[at + 2] = ratio(card_table["cost"][card], 10)
        out[at + 3] = np.float32(card_table["type"][card])
    for position in range(0 if short else MAX_LIVES):
        write_name(out, _LIVES + _LIFE_STRIDE * position, card_in_lives(me, position))


@rule
def write_name(out: Record, at: int, card: int) -> None:
    out[at] = np.float32(card != EMPTY)
    out[at + 1] = ratio(card, CARD_IDS)


@rule
def write_member(out: Record, at: int, card_table: Record, card: int) -> None:
    write_name(out, at, card)
    out[at + 2] = ratio(card_table["cost"][card], 10)
    out[at + 3] = ratio(card_table["blades"][card], 5)
    out[at + 4] = ratio(card_table["total_hearts"][card], 10)


@rule
def observe_tokens(
    out: Record, shared: Record, me: Record, foe: Record, card_table: Record
) -> None:
    for position in range(_HAND_TOKENS):
        at, card = _TOKEN * position, card_in_hand(me, position)
        if card == EMPTY and out[at] == 0:
            break
        if write_token(out, at, card_table, card, 1, position, 1):
            write_blades(out, at, card_table, card)
            write_hearts(out, at, card_table, card)
            write_group(out, at, card_table, card)
    for slot in range(SLOTS):
        at, card = _OWN_STAGE_TOKENS + _TOKEN * slot, wide(me["stage"][slot])
        if write_token(out, at, card_table, card, 2, slot, 1):
            write_blades(out, at, card_table, card)
            write_hearts(out, at, card_table, card)
            write_group(out, at, card_table, card)
        out[at + _TAPPED] = np.float32(me["tapped"][slot])
    for position in range(MAX_LIVES):
        at, card = _LIVE_TOKENS + _TOKEN * position, card_in_lives(me, position)
        if write_token(out, at, card_table, card, 3, position, 1):
            write_hearts(out, at, card_table, card)
    for slot in range(SLOTS):
        at, card = _OPPOSING_STAGE_TOKENS + _TOKEN * slot, wide(foe["stage"][slot])
        if write_token(out, at, card_table, card, 4, slot, -1):
            write_blades(out, at, card_table, card)
            write_hearts(out, at, card_table, card)
        out[at + _TAPPED] = np.float32(foe["tapped"][slot])
    for age in range(HISTORY):
        write_token(
            out, _HISTORY_TOKENS + _TOKEN * age, card_table, wide(foe["history"][age]), 5, age, -1
        )

    out[_GLOBALS] = ratio(me["points"], 10)
    out[_GLOBALS + 1] = ratio(foe["points"], 10)
    out[_GLOBALS + 2] = ratio(shared["round"], 20)
    out[_GLOBALS + 3] = ratio(4, 10)  # the one phase in which a seat acts
    out[_GLOBALS + 4] = ratio(me["energy"], 10)
    out[_GLOBALS + 5] = ratio(me["deck_size"], 40)
    out[_GLOBALS + 6] = ratio(min(wide(me["hand_size"]), _HAND_TOKENS), 15)
    out[_GLOBALS + 7] = ratio(foe["energy"], 10)
    out[_GLOBALS + 8] = ratio(foe["hand_size"], 10)
    out[_GLOBALS + 9] = ratio(foe["deck_size"], 40)
    out[_GLOBALS + 10] = ratio(foe["trash_size"], 10)


@rule
def write_token(
    out: Record, at: int, card_table: Record, card: int, zone: int, position: int, side: int
) -> bool:
    """Write what every token has. False if the token already shows this card, or is clear."""
    name = ratio(card, CARD_IDS)
    if out[at + 5] == name:
        return False
    present = wide(card != EMPTY)
    out[at] = np.float32(present)
    out[at + 1] = ratio(card_table["type"][card], 2)
    out[at + 2] = ratio(card_table["cost"][card], 10)
    out[at + 5] = name
    out[at + 6] = ratio(present * zone, 5)
    out[at + _POSITION] = ratio(present * position, 10)
    out[at + _SIDE] = np.float32(present * side)
    return True


@rule
def write_blades(out: Record, at: int, card_table: Record, card: int) -> None:
    out[at + _BLADES] = ratio(card_table["blades"][card], 5)


@rule
def write_hearts(out: Record, at: int, card_table: Record, card: int) -> None:
    for colour in range(COLOURS):
        out[at + _HEARTS + colour] = ratio(card_table["hearts"][card * COLOURS + colour], 5)


@rule
def write_group(out: Record, at: int, card_table: Record, card: int) -> None:
    for group in range(GROUPS):
        out[at + _GROUP + group] = np.float32(0)
    out[at + _GROUP + wide(card_table["group"][card])] = np.float32(card != EMPTY)


@rule
def card_in_hand(me: Record, position: int) -> int:
    return wide(me["hand"][position]) if position < me["hand_size"] else EMPTY


@rule
def card_in_lives(me: Record, position: int) -> int:
    return wide(me["lives"][position]) if position < me["lives_size"] else EMPTY
