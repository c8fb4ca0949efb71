"""When terrain and energy nodes drift at each possible speed, tabulated from the rules."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fogline_engines.kernels.jit import rule, wide
from fogline_engines.lux.inference.records import NODE_SPEEDS, TILE_SPEEDS
from fogline_engines.lux.rules import world
from fogline_engines.lux.rules.board import CELLS, EPISODE_STEPS, SIZE, cell_at, clamp
from fogline_engines.lux.rules.parameters import PARAMETER_COUNT

LONGEST_WAIT = 100


def _drifts(are_due: Callable[[Any], Any], speeds: Sequence[int]) -> NDArray[np.int8]:
    """By rule set, speed and view: how many drifts were due in the steps before it."""
    counts = np.zeros((2, len(speeds), EPISODE_STEPS + 1), np.int8)
    for final, index in np.ndindex(2, len(speeds)):
        every_step = {"steps": np.arange(EPISODE_STEPS), "final_rules": final}
        counts[final, index, 1:] = np.cumsum(are_due(every_step | _at_speed(speeds[index])))
    return counts


def _waits(counts: NDArray[np.int8]) -> NDArray[np.int8]:
    """By rule set, speed and view: in how many steps the count next grows, if it is that soon."""
    waits = np.full_like(counts, LONGEST_WAIT)
    for ahead in range(LONGEST_WAIT, 0, -1):
        waits[..., :-ahead][counts[..., ahead:] > counts[..., :-ahead]] = ahead
    return waits


def _at_speed(speed: int) -> dict[str, Any]:
    return {"params": [speed] * PARAMETER_COUNT}


_TILE_DRIFTS = _drifts(world.tiles_are_due, TILE_SPEEDS)
# The field is a step behind the nodes.
_NODE_MOVES = np.insert(_drifts(world.nodes_are_due, NODE_SPEEDS)[..., :-1], 0, 0, axis=2)
_TILE_WAITS, _NODE_WAITS = _waits(_TILE_DRIFTS), _waits(_NODE_MOVES)
_EVERY_TILE: Any = np.divmod(np.arange(CELLS), SIZE)
_DRIFTED = np.array(
    [cell_at(*world.drift_tile(_at_speed(speed), *_EVERY_TILE)) for speed in (-1, 1)], np.int16
)


@rule
def tile_drifts(final_rules: bool, speed: int, steps: int) -> int:
    """How often terrain has drifted by the view of `steps`, at the speed of this index."""
    return wide(_TILE_DRIFTS[wide(final_rules), speed, clamp(steps, 0, EPISODE_STEPS)])


@rule
def tile_shift(final_rules: bool, speed: int, steps: int) -> int:
    """How far it has gone by then, in steps of (+1, -1)."""
    return tile_drifts(final_rules, speed, steps) * (1 if TILE_SPEEDS[speed] > 0 else -1)


@rule
def drifted(cell: int, speed: int) -> int:
    """Where one drift takes a tile."""
    return wide(_DRIFTED[wide(TILE_SPEEDS[speed] > 0), cell])


@rule
def node_moves(final_rules: bool, speed: int, steps: int) -> int:
    """How many of the nodes' moves show in the view of `steps`."""
    return wide(_NODE_MOVES[wide(final_rules), speed, clamp(steps, 0, EPISODE_STEPS)])


@rule
def until_tile_drift(final_rules: bool, speeds: int, steps: int) -> int:
    """In how many steps terrain next drifts, at the soonest of a set of speeds."""
    return _soonest(_TILE_WAITS[wide(final_rules)], speeds, steps)


@rule
def until_node_move(final_rules: bool, speeds: int, steps: int) -> int:
    """In how many steps the field may next change."""
    return _soonest(_NODE_WAITS[wide(final_rules)], speeds, steps)


@rule
def _soonest(waits: Any, speeds: int, steps: int) -> int:
    soonest = wide(LONGEST_WAIT)
    for speed in range(len(waits)):
        if has(speeds, speed):
            soonest = min(soonest, wide(waits[speed, clamp(steps, 0, EPISODE_STEPS)]))
    return soonest


@rule
def has(bits: int, index: int) -> bool:
    return (wide(bits) >> index) & 1 != 0
