"""What is worked out once on the host and looked up by kernels: energy fields and vision."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from fogline_engines.kernels.device import Device, Records
from fogline_engines.lux.kernels.layout import STAMP_BLOCK, STAMP_CELLS
from fogline_engines.lux.rules.board import CELLS, MAX_SENSOR_RANGE, SIZE
from fogline_engines.lux.rules.energy import FIELD_COUNT, unrounded_energy_fields
from fogline_engines.lux.rules.vision import unit_vision

SENSOR_RANGES = MAX_SENSOR_RANGE + 1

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


def _vision_stamps() -> NDArray[np.uint8]:
    """One unit's vision over the nine columns around it, by rule set, sensor range and its y."""
    unit_y, cell = np.ogrid[:SIZE, :STAMP_CELLS]
    distance = np.maximum(abs(cell // SIZE - MAX_SENSOR_RANGE), abs(cell % SIZE - unit_y))
    sensors = [(reach, final) for final in (False, True) for reach in range(SENSOR_RANGES)]
    return np.array([unit_vision(distance, *sensor) for sensor in sensors], dtype=np.uint8)
