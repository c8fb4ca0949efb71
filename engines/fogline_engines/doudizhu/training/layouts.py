"""The eight encodings, each as a list of blocks. They keep every oddity that trained models expect.

An observation is written as one row of features: `x_no_action`, and then `z`.
"""

from dataclasses import dataclass
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.guards import one_of
from fogline_engines.doudizhu.rules.play import DOWN, FRONT, LANDLORD, SEATS, UP

ENCODINGS = tuple(
    name + form
    for name in ("position", "position_legacy", "general", "unified")
    for form in ("", "_compressed")
)

#: The width of a card vector.
FULL, COMPRESSED = 108, 69
NOWHERE = -1

(
    HAND,
    UNSEEN,
    TO_BEAT,
    PLAYED,
    LAST,
    SHOWN_HAND,
    BOTTOM_LEFT,
    BOTTOM_DEALT,
    LEFT,
    BOMBS,
    LEGACY_BOMBS,
    SEAT_AND_LEVEL,
    OLDEST_FIRST,
    NEWEST_FIRST,
) = range(14)

#: Rows about all four seats run against the playing order.
_ROW_ORDER = (LANDLORD, UP, FRONT, DOWN)
_MAX_BLOCKS = 20

BLOCK_FIELDS = ("kind", "length", "role", "padding")
#: A layout, for kernels.
PLAN = np.dtype(
    [
        *[(field, "i4", _MAX_BLOCKS) for field in BLOCK_FIELDS],
        *[(field, "i4") for field in ("blocks", "width", "x_size", "z_size")],
        *[(field, "i4") for field in ("action_in_x", "misplaced_at")],
    ],
    align=True,
)


class Block(NamedTuple):
    kind: int
    length: int
    #: Whose cards, for the kinds that are about one seat.
    role: int = LANDLORD
    #: What fills the rows of a history that has too few turns.
    padding: int = 0


@dataclass(frozen=True, slots=True)
class Layout:
    """One encoding, for a mover in one role."""

    width: int
    x: list[Block]
    x_shape: tuple[int, ...]
    z: list[Block]
    z_shape: tuple[int, ...]
    #: Whether a move's cards follow `x_no_action` in `x_batch`. If not, they lead `z` in `z_batch`.
    action_in_x: bool = False
    #: The index from which `x_batch` holds down's played cards in place of what `x_no_action` has.
    misplaced_at: int = NOWHERE

    @property
    def x_batch_shape(self) -> tuple[int, ...]:
        return (self.x_shape[0] + self.width,) if self.action_in_x else self.x_shape

    @property
    def z_batch_shape(self) -> tuple[int, ...]:
        return self.z_shape if self.action_in_x else (self.z_shape[0] + 1, self.width)


def _left(role: int, width: int) -> Block:
    landlord, farmer = (33, 25) if width == FULL else (18, 17)
    return Block(LEFT, landlord if role == LANDLORD else farmer, role)


def _position(role: int, width: int, bombs: Block) -> Layout:
    x = [Block(HAND, width), Block(UNSEEN, width)]
    if role == LANDLORD:
        others = (UP, FRONT, DOWN)
        x += [Block(TO_BEAT, width), *(Block(PLAYED, width, other) for other in others)]
    else:
        others = (LANDLORD, UP if role == DOWN else DOWN, FRONT)  # front is its own second mate
        x += [*(Block(PLAYED, width, other) for other in others), Block(TO_BEAT, width)]
        x += [Block(LAST, width, other) for other in others]
    x += [*(_left(other, width) for other in others), bombs]
    return Layout(
        width,
        x,
        (sum(block.length for block in x),),
        [Block(OLDEST_FIRST, 20 * width)],
        (5, 4 * width),
        action_in_x=True,
        misplaced_at=x.index(Block(PLAYED, width, FRONT)) * width if role == FRONT else NOWHERE,
    )


def _state_rows(width: int) -> list[Block]:
    """Seven rows: all the hand sizes, the hand, the unseen cards, and what each has played."""
    return [
        *(_left(role, width) for role in _ROW_ORDER),
        Block(HAND, width),
        Block(UNSEEN, width),
        *(Block(PLAYED, width, role) for role in _ROW_ORDER),
    ]


def _general(width: int) -> Layout:
    z = [*_state_rows(width), Block(NEWEST_FIRST, 32 * width, padding=-1)]
    return Layout(width, [Block(BOMBS, 95)], (95,), z, (39, width))


def _unified(width: int) -> Layout:
    z = [
        Block(SEAT_AND_LEVEL, 13),
        Block(BOMBS, width - 13),
        *_state_rows(width),
        *(Block(SHOWN_HAND, width, role) for role in _ROW_ORDER),
        Block(BOTTOM_LEFT, width),
        Block(BOTTOM_DEALT, width),
    ]
    return Layout(width, [Block(NEWEST_FIRST, 96 * width)], (24, 4 * width), z, (14, width))


def layouts(name: object) -> tuple[Layout, ...]:
    """An encoding's layouts, by the mover's role."""
    encoding = one_of("encoding", name, ENCODINGS)
    width = COMPRESSED if encoding.endswith("_compressed") else FULL
    if encoding.startswith("position"):
        bombs = Block(LEGACY_BOMBS, 29) if "legacy" in encoding else Block(BOMBS, 95)
        return tuple(_position(role, width, bombs) for role in range(SEATS))
    return (_general(width) if encoding.startswith("general") else _unified(width),) * SEATS


def plans(by_role: tuple[Layout, ...]) -> NDArray[np.void]:
    records = np.zeros(SEATS, dtype=PLAN)
    for plan, layout in zip(records, by_role, strict=True):
        blocks = layout.x + layout.z
        for field in BLOCK_FIELDS:
            plan[field][: len(blocks)] = [getattr(block, field) for block in blocks]
        plan["blocks"], plan["width"] = len(blocks), layout.width
        plan["x_size"], plan["z_size"] = prod(layout.x_shape), prod(layout.z_shape)
        plan["action_in_x"], plan["misplaced_at"] = layout.action_in_x, layout.misplaced_at
    return records
