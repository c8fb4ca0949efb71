"""The kernels that write a layout's blocks. They read only what the observing seat may know."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fogline_engines.doudizhu.rules import play as rules
from fogline_engines.doudizhu.rules.cards import BIG_JOKER, SMALL_JOKER, Cards, count
from fogline_engines.doudizhu.rules.moves import CARDS
from fogline_engines.doudizhu.rules.play import (
    DOWN,
    HUGE,
    LARGE,
    SHOWS_BOTTOM,
    SHOWS_HAND,
    SMALL,
    Ids,
)
from fogline_engines.doudizhu.training import layouts as block
from fogline_engines.doudizhu.training.layouts import FULL, NOWHERE
from fogline_engines.kernels.jit import Record, rule, subroutine, wide
from fogline_engines.kernels.threefry import WORD, Key, threefry

Features: TypeAlias = NDArray[Any]

#: The generator of what fills hidden rows.
NOISE = np.dtype([("key", "i8", 4), ("rows_drawn", "i8"), ("is_on", "?")], align=True)

_HIDDEN: Cards = -1


@rule
def put_cards(out: Features, cards: Cards) -> None:
    """Write a card vector, full or compressed by the length of `out`, over zeros."""
    if cards == 0:
        return
    is_full = len(out) == FULL
    for rank in range(SMALL_JOKER):
        copies, start = count(cards, rank), rank * (8 if is_full else 5)
        if copies > 4 and not is_full:
            out[start + 4] = 1
            copies -= 4
        for at in range(start, start + copies):
            out[at] = 1
    for copy in range(count(cards, SMALL_JOKER)):
        out[len(out) - 4 + copy] = 1
    for copy in range(count(cards, BIG_JOKER)):
        out[len(out) - 2 + copy] = 1


@rule
def _put_size(out: Features, cards_left: int) -> None:
    if cards_left > len(out):
        out[len(out) - 1] = 1
        cards_left -= len(out)
    if cards_left > 0:
        out[cards_left - 1] = 1


@rule
def _put_history(
    out: Features, table: Record, width: int, newest_first: bool, padding: int
) -> None:
    """The padding comes first, whatever the order."""
    turns, rows = wide(table["turns"]), len(out) // width
    shown = min(turns, rows)
    for at in range((rows - shown) * width):
        out[at] = padding
    for index in range(shown):
        turn = turns - 1 - index if newest_first else turns - shown + index
        start = (rows - shown + index) * width
        put_cards(out[start : start + width], CARDS[table["history"][turn]])


@rule
def seed_noise(noise: Record, key: Key) -> None:
    """Give the noise a key of its own, from which `key` cannot be worked out."""
    own_key = threefry(key, 0, 0, 0, rules.NOISE_STREAM)
    for index in range(4):
        noise["key"][index] = own_key[index]
    noise["rows_drawn"] = 0


@rule
def _put_noise(out: Features, noise: Record) -> None:
    row = wide(noise["rows_drawn"])
    noise["rows_drawn"] = row + 1
    words = threefry(noise["key"], row & WORD, row >> 32, 0, 0)
    for at in range(len(out)):
        out[at] = words[at >> 5] >> (at & 31) & 1


@rule
def _cards_in_block(table: Record, seat: int, kind: int, role: int) -> Cards:
    if kind == block.HAND:
        return wide(table["hands"][seat])
    if kind == block.UNSEEN:
        return rules.unseen(table, seat)
    if kind == block.PLAYED:
        return wide(table["played"][rules.seat_of(table, role)])
    if kind == block.TO_BEAT:
        return wide(CARDS[rules.move_at(table, rules.turn_to_beat(table))])
    if kind == block.LAST:
        return wide(CARDS[rules.move_at(table, rules.latest_turn(table, role))])
    # The rest are hidden unless face up, even from their owner.
    if kind == block.SHOWN_HAND:
        is_shown = table["face_up"] & SHOWS_HAND[role]
        return wide(table["hands"][rules.seat_of(table, role)]) if is_shown else _HIDDEN
    if not table["face_up"] & SHOWS_BOTTOM:
        return _HIDDEN
    return rules.bottom_left(table) if kind == block.BOTTOM_LEFT else wide(table["bottom"])


@subroutine
def write_state(
    table: Record, seat: int, plan: Record, noise: Record, x: Features, z: Features
) -> None:
    """Write `x_no_action` and `z`, both flat. An `x` that is too long ends in zeros."""
    x[:] = 0
    z[:] = 0
    bombs, start = table["bombs"], 0
    for index in range(plan["blocks"]):
        kind, role, length = plan["kind"][index], plan["role"][index], plan["length"][index]
        out = x[start:][:length] if start < plan["x_size"] else z[start - plan["x_size"] :][:length]
        start += length
        if kind == block.LEFT:
            _put_size(out, wide(table["sizes"][rules.seat_of(table, role)]))
        elif kind == block.BOMBS:
            out[bombs[LARGE]] = out[14 + bombs[HUGE]] = out[29 + bombs[SMALL]] = 1
        elif kind == block.LEGACY_BOMBS:
            out[bombs[LARGE] + bombs[HUGE]] = 1
        elif kind == block.SEAT_AND_LEVEL:
            out[rules.role_of(table, seat)] = 1
            for bit in range(5):
                out[4 + bit] = table["face_up"] >> bit & 1
        elif kind >= block.OLDEST_FIRST:
            newest_first = kind == block.NEWEST_FIRST
            _put_history(out, table, plan["width"], newest_first, plan["padding"][index])
        else:
            cards = _cards_in_block(table, seat, kind, role)
            if cards != _HIDDEN:
                put_cards(out, cards)
            elif noise["is_on"]:
                _put_noise(out, noise)


@rule
def _copy(source: Features, out: Features) -> None:
    for at in range(len(source)):  # several times faster than Numba's slice assignment
        out[at] = source[at]


@subroutine
def write_moves(
    table: Record,
    plan: Record,
    legal: Ids,
    x: Features,
    z: Features,
    x_batch: Features,
    z_batch: Features,
) -> None:
    """Write a flat row of `x_batch` and of `z_batch` for each legal move."""
    width, misplaced_at = plan["width"], plan["misplaced_at"]
    for index in range(len(legal)):
        x_row, z_row = x_batch[index], z_batch[index]
        _copy(x, x_row)
        x_row[len(x) :] = 0
        _copy(z, z_row[len(z_row) - len(z) :])
        action = x_row[plan["x_size"] :][:width] if plan["action_in_x"] else z_row[:width]
        action[:] = 0
        put_cards(action, CARDS[legal[index]])
        if misplaced_at != NOWHERE:
            misplaced = x_row[misplaced_at:][:width]
            misplaced[:] = 0
            put_cards(misplaced, table["played"][rules.seat_of(table, DOWN)])
