"""Seat 1's side of the map, mirrored onto seat 0's. Turning twice changes nothing."""

from typing import Any

from fogline_engines.kernels.jit import rule, wide
from fogline_engines.kernels.kernel import Kernel
from fogline_engines.lux.rules.board import DOWN, EDGE, LEFT, RIGHT, SLOTS, UP

_MOST = 2**15 - 1


@rule
def turned_tile(x: int, y: int, turns: bool) -> tuple[int, int]:
    return (EDGE - y, EDGE - x) if turns else (x, y)


@rule
def turned_kind(kind: int) -> int:
    """The mirror swaps up with right, and down with left."""
    if UP <= kind <= RIGHT:
        return UP + RIGHT - kind
    return DOWN + LEFT - kind if DOWN <= kind <= LEFT else kind


@Kernel
def turn_actions(row: int, actions: Any) -> None:
    """Turn seat 1's in place. They are flat, by row and seat."""
    action = actions[row, 1]
    for slot in range(SLOTS):
        kind, dx, dy = (
            wide(action[3 * slot]),
            wide(action[3 * slot + 1]),
            wide(action[3 * slot + 2]),
        )
        action[3 * slot] = turned_kind(kind)
        action[3 * slot + 1], action[3 * slot + 2] = min(-dy, _MOST), min(-dx, _MOST)
