"""What is worked out once on the host and looked up by kernels: energy fields and vision."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from fogline_engines.kernels.device import Device, Records
from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.lux.rules.board import CELLS, EDGE, MAX_SENSOR_RANGE, PAIRS, SIZE
from fogline_engines.lux.rules.records import STAMP_BLOCK, STAMP_CELLS

#: Along one axis, where node 0 and the mirror of node 3 can stand. They part only under the
#: launch rules, whose clamp lets a node step off the map.
AXIS_PLACES = [(u, u) for u in range(SIZE)] + [(u, u - 1) for u in range(SIZE + 1)]
AXIS_PLACE_COUNT = len(AXIS_PLACES)
FIELD_COUNT = AXIS_PLACE_COUNT**2

SENSOR_RANGES = MAX_SENSOR_RANGE + 1
FINAL_OWN_TILE_VISION = 10

TABLES = np.dtype(
    [
        ("energy_fields", "i1", FIELD_COUNT * CELLS),
        ("vision_stamps", "u1", 2 * SENSOR_RANGES * SIZE * STAMP_CELLS + STAMP_BLOCK),
    ]
)


@cache
def host_tables() -> NDArray[np.void]:
    tables = np.zeros(1, TABLES)
    tables["energy_fields"] = np.rint(unrounded_energy_fields()).ravel()
    tables["vision_stamps"] = np.pad(_vision_stamps().ravel(), (STAMP_BLOCK, 0))
    return tables


def tables_on(device: Device) -> Records:
    return Records.of(device, host_tables())


def energy_fields() -> NDArray[np.int8]:
    fields: NDArray[np.int8] = host_tables()["energy_fields"].reshape(FIELD_COUNT, SIZE, SIZE)
    return fields


def unrounded_energy_fields() -> NDArray[np.float64]:
    """The field of each placement of the emitting nodes, by x place, y place, x and y.

    No value is within 1e-9 of a half, so every platform's sine rounds to the same table.
    """
    apart = np.arange(SIZE + 1)
    wave = 4 * np.sin(1.2 * np.hypot(apart[:, None], apart) + 1)
    u, v = np.array(AXIS_PLACES).T
    first, second = (abs(np.arange(SIZE) - place[:, None]) for place in (u, EDGE - v))
    fields: NDArray[np.float64] = wave[first[:, None, :, None], first[None, :, None, :]]
    fields += wave[second[None, :, :, None], second[:, None, None, :]]
    fields += 1.5 - fields.mean(axis=(2, 3), keepdims=True)
    # The nudge settles the few near-halves as the reference's float32 does.
    fields -= np.copysign(3e-6, fields)
    return fields


def _vision_stamps() -> NDArray[np.uint8]:
    """One unit's vision over the nine rows around it, by rule set, sensor range and its y."""
    final, reach, unit_y, cell = np.ogrid[:2, :SENSOR_RANGES, :SIZE, :STAMP_CELLS]
    distance = np.maximum(abs(cell // SIZE - MAX_SENSOR_RANGE), abs(cell % SIZE - unit_y))
    power = np.maximum(reach + 1 - distance, 0) + FINAL_OWN_TILE_VISION * final * (distance == 0)
    return np.asarray(power, dtype=np.uint8)


@rule
def _axis_place(u: int, v: int) -> int:
    return u if u == v else SIZE + u


@rule
def field_of_nodes(game: Record) -> int:
    """The number of the field that the nodes give where they stand now."""
    x_place = _axis_place(wide(game["node_x"][0]), EDGE - wide(game["node_y"][PAIRS]))
    y_place = _axis_place(wide(game["node_y"][0]), EDGE - wide(game["node_x"][PAIRS]))
    return AXIS_PLACE_COUNT * x_place + y_place
