"""The eleven parameters that are drawn for each episode. Kernels hold them as whole numbers."""

from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any, NamedTuple, Self

import numpy as np

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.kernels.threefry import below
from fogline_engines.lux.rules.board import (
    EDGE,
    LAST_MATCH_STEP,
    MATCHES,
    MAX_ENERGY,
    MAX_SENSOR_RANGE,
    SIZE,
    SLOTS,
    TEAMS,
)

SIXTEENTHS = 16
THOUSANDTHS = 1000
#: Stands for a parameter that the caller left to chance.
DRAWN = -32768
#: Official replays give 0.1 as float32 does, 0.10000000149011612. It means the same.
_FLOAT32_SLACK = 1e-8


class Parameter(NamedTuple):
    name: str
    #: What each rule set draws from, in units of 1 / `scale`.
    launch: Sequence[int]
    final: Sequence[int]
    scale: int = 1
    told: bool = False
    #: The greatest value that a whole number can be fixed at.
    maximum: int = MAX_ENERGY

    def checked(self, value: Any, rules: str) -> float:
        """The value to fix this parameter at. Raises ValueError, naming what is allowed."""
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        if self.scale == 1:
            if is_number and isinstance(value, Integral) and 0 <= int(value) <= self.maximum:
                return int(value)
            raise ValueError(f"must be a whole number from 0 to {self.maximum}")
        if self.scale == THOUSANDTHS:
            # The reference times drift in float32, which is known to agree at these speeds only.
            allowed = [self.shown(stored) for stored in getattr(self, rules)]
            wording = f"one of {', '.join(map(str, allowed))} under the {rules} rules"
        else:
            allowed = [self.shown(stored) for stored in range(SIXTEENTHS + 1)]
            wording = "a multiple of 0.0625 from 0 to 1"
        for exact in allowed:
            if is_number and abs(value) <= 1 and abs(float(value) - exact) < _FLOAT32_SLACK:
                return float(exact)
        raise ValueError(f"must be {wording}")

    def stored(self, value: float | None) -> int:
        return DRAWN if value is None else round(value * self.scale)

    def shown(self, stored: Any) -> Any:
        return stored if self.scale == 1 else stored / self.scale


PARAMETERS = (
    Parameter("unit_move_cost", range(1, 6), range(1, 6), told=True),
    Parameter("unit_sap_cost", range(30, 51), range(30, 51), told=True),
    Parameter("unit_sap_range", range(3, 8), range(3, 8), told=True, maximum=EDGE),
    Parameter("unit_sensor_range", range(2, 5), range(1, 5), told=True, maximum=MAX_SENSOR_RANGE),
    Parameter("nebula_tile_vision_reduction", range(4), range(8), maximum=255),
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
    Parameter("energy_node_drift_magnitude", range(3, 6), range(3, 6), maximum=EDGE),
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

#: The names of those that players are told, which come first.
TOLD = tuple(each.name for each in PARAMETERS if each.told)
TOLD_CONSTANTS = {
    "max_units": SLOTS,
    "match_count_per_episode": MATCHES,
    "max_steps_in_match": LAST_MATCH_STEP,
    "map_height": SIZE,
    "map_width": SIZE,
    "num_teams": TEAMS,
}


class EpisodeConfig(NamedTuple):
    """What an episode starts from, besides its seed."""

    rules: str
    #: Each parameter as it is stored, or `DRAWN`.
    fixed: tuple[int, ...]

    @classmethod
    def checked(cls, rules: str, values: Mapping[str, Any]) -> Self:
        if rules not in ("final", "launch"):
            raise ValueError("rules: must be 'final' or 'launch'")
        fixed = []
        for each in PARAMETERS:
            value = values.get(each.name)
            try:
                fixed.append(each.stored(None if value is None else each.checked(value, rules)))
            except ValueError as error:
                raise ValueError(f"{each.name}: {error}") from None
        return cls(rules, tuple(fixed))

    def store(self, episode: Record) -> None:
        episode["final_rules"] = self.rules == "final"
        episode["fixed_params"] = self.fixed


_LISTS = [values for each in PARAMETERS for values in (each.launch, each.final)]
_CHOICES = np.array([value for values in _LISTS for value in values], dtype=np.int64)
_LIST_STARTS = np.cumsum([0, *map(len, _LISTS)], dtype=np.int64)


@rule
def parameter(record: Record, index: int) -> int:
    return wide(record["params"][index])


@rule
def draw_parameter(episode: Record, index: int, word: int) -> None:
    value = wide(episode["fixed_params"][index])
    if value == DRAWN:
        which = 2 * index + wide(episode["final_rules"])
        start, end = _LIST_STARTS[which], _LIST_STARTS[which + 1]
        value = _CHOICES[start + below(word, end - start)]
    episode["params"][index] = value
