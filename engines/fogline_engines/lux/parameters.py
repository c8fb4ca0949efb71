"""The eleven parameters that are drawn for each episode. Kernels hold them as whole numbers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fogline_engines.jit import Record, rule, wide
from fogline_engines.threefry import below

SIXTEENTHS = 16
THOUSANDTHS = 1000
#: Stands for a parameter that the caller left to chance.
DRAWN = -32768


class Parameter(NamedTuple):
    name: str
    #: What each rule set draws from, in units of 1 / `scale`.
    launch: Sequence[int]
    final: Sequence[int]
    scale: int = 1
    told: bool = False

    def stored(self, value: float | None) -> int:
        return DRAWN if value is None else round(value * self.scale)

    def shown(self, stored: int) -> float:
        return stored if self.scale == 1 else stored / self.scale


PARAMETERS = (
    Parameter("unit_move_cost", range(1, 6), range(1, 6), told=True),
    Parameter("unit_sap_cost", range(30, 51), range(30, 51), told=True),
    Parameter("unit_sap_range", range(3, 8), range(3, 8), told=True),
    Parameter("unit_sensor_range", range(2, 5), range(1, 5), told=True),
    Parameter("nebula_tile_vision_reduction", range(4), range(8)),
    Parameter("nebula_tile_energy_reduction", (0, 0, 10, 25), (0, 1, 2, 3, 5, 25)),
    Parameter("unit_sap_dropoff_factor", (4, 8, 16), (4, 8, 16), SIXTEENTHS),
    Parameter("unit_energy_void_factor", (1, 2, 4, 6), (1, 2, 4, 6), SIXTEENTHS),
    Parameter(
        "nebula_tile_drift_speed",
        (-50, -25, 25, 50),
        (-150, -100, -50, -25, 25, 50, 100, 150),
        THOUSANDTHS,
    ),
    Parameter("energy_node_drift_speed", range(10, 51, 10), range(10, 51, 10), THOUSANDTHS),
    Parameter("energy_node_drift_magnitude", range(3, 6), range(3, 6)),
)
PARAMETER_COUNT = len(PARAMETERS)
(
    MOVE_COST,
    SAP_COST,
    SAP_RANGE,
    SENSOR_RANGE,
    NEBULA_VISION_REDUCTION,
    NEBULA_ENERGY_REDUCTION,
    SAP_DROPOFF,
    VOID_FACTOR,
    TILE_DRIFT_SPEED,
    NODE_DRIFT_SPEED,
    NODE_DRIFT_MAGNITUDE,
) = range(PARAMETER_COUNT)

_LISTS = [values for each in PARAMETERS for values in (each.launch, each.final)]
_CHOICES = np.array([value for values in _LISTS for value in values], dtype=np.int64)
_LIST_STARTS = np.cumsum([0, *map(len, _LISTS)], dtype=np.int64)


@rule
def parameter(holder: Record, index: int) -> int:
    return wide(holder["params"][index])


@rule
def draw_parameter(game: Record, index: int, word: int) -> None:
    value = wide(game["fixed_params"][index])
    if value == DRAWN:
        which = 2 * index + wide(game["final_rules"])
        start, end = _LIST_STARTS[which], _LIST_STARTS[which + 1]
        value = _CHOICES[start + below(word, end - start)]
    game["params"][index] = value
