"""The hidden parameters' bounds, and the guesses within them.

The bounds start from all that a config can fix, since a seat is not told whether one did.
"""

from collections.abc import Sequence

import numpy as np

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.lux.inference.drift import has
from fogline_engines.lux.inference.records import NODE_SPEEDS, TILE_SPEEDS
from fogline_engines.lux.rules.parameters import (
    NEBULA_ENERGY_REDUCTION,
    NODE_DRIFT_MAGNITUDE,
    NODE_DRIFT_SPEED,
    PARAMETER_COUNT,
    PARAMETERS,
    SAP_DROPOFF,
    SIXTEENTHS,
    TILE_DRIFT_SPEED,
)

_DRAWN_BITS = 63
_MAXIMA = tuple(SIXTEENTHS if each.scale == SIXTEENTHS else each.maximum for each in PARAMETERS)


def _as_bits(values: Sequence[int]) -> int:
    return sum({1 << value for value in values if 0 <= value < _DRAWN_BITS})


#: By rule set and parameter: a bit for each value that is drawn. Speeds have their own sets.
_DRAWN = np.array([(_as_bits(each.launch), _as_bits(each.final)) for each in PARAMETERS]).T.copy()
_LAUNCH_TILE_SPEEDS = sum(
    1 << TILE_SPEEDS.index(speed) for speed in PARAMETERS[TILE_DRIFT_SPEED].launch
)


@rule
def start_parameters(knowledge: Record, told: Record) -> None:
    for index in range(PARAMETER_COUNT):
        if index < len(told):
            _set_bounds(knowledge, index, wide(told[index]), wide(told[index]))
        else:
            _set_bounds(knowledge, index, wide(0), wide(_MAXIMA[index]))
    every = (1 << len(TILE_SPEEDS)) - 1
    set_tile_speeds(knowledge, wide(every if knowledge["final_rules"] else _LAUNCH_TILE_SPEEDS))
    set_node_speeds(knowledge, wide((1 << len(NODE_SPEEDS)) - 1))


@rule
def bounds(knowledge: Record, index: int) -> tuple[int, int]:
    return wide(knowledge["params_low"][index]), wide(knowledge["params_high"][index])


@rule
def is_known(knowledge: Record, index: int) -> bool:
    low, high = bounds(knowledge, index)
    return low == high


@rule
def narrow(knowledge: Record, index: int, least: int, greatest: int) -> None:
    low, high = bounds(knowledge, index)
    if (least > low or greatest < high) and max(low, least) <= min(high, greatest):
        _set_bounds(knowledge, index, max(low, least), min(high, greatest))


@rule
def _set_bounds(knowledge: Record, index: int, low: int, high: int) -> None:
    knowledge["params_low"][index], knowledge["params_high"][index] = low, high
    knowledge["params"][index] = _guess(knowledge, index, low, high)


@rule
def _guess(knowledge: Record, index: int, low: int, high: int) -> int:
    if index == NEBULA_ENERGY_REDUCTION and high < _MAXIMA[index]:
        return high  # the least that a unit has lost there, which is seldom to an enemy as well
    drawn, end = _DRAWN[wide(knowledge["final_rules"]), index], min(high + 1, _DRAWN_BITS)
    count = 0
    for value in range(low, end):
        count += wide(has(drawn, value))
    skipped = count // 2  # the middle of the drawn values that are left
    if index == NODE_DRIFT_MAGNITUDE:
        skipped = 0  # the nodes soon move as far as they can
    elif index == SAP_DROPOFF:
        skipped = count - 1  # a full one looks like a direct hit, and so is never proven
    for value in range(low, end):
        skipped -= wide(has(drawn, value))
        if skipped < 0:
            return value
    return low


@rule
def set_tile_speeds(knowledge: Record, possible: int) -> None:
    knowledge["tile_speeds"] = possible
    _set_speed(knowledge, TILE_DRIFT_SPEED, TILE_SPEEDS, possible)


@rule
def set_node_speeds(knowledge: Record, possible: int) -> None:
    knowledge["node_speeds"] = possible
    _set_speed(knowledge, NODE_DRIFT_SPEED, NODE_SPEEDS, possible)


@rule
def _set_speed(knowledge: Record, index: int, speeds: Sequence[int], possible: int) -> None:
    """The guess is the slowest, as a faster one would probably have shown itself."""
    low = high = slowest = wide(0)
    for place in range(len(speeds)):
        if has(possible, place):
            high = wide(speeds[place])
            low = low or high
            if slowest == 0 or abs(high) < abs(slowest):
                slowest = high
    knowledge["params_low"][index], knowledge["params_high"][index] = low, high
    knowledge["params"][index] = slowest
