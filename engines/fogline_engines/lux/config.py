"""A lobby's options: the rule set, and any parameters that are fixed instead of drawn."""

from typing import Any, ClassVar, Literal

from pydantic import Field, ValidationInfo, field_validator

from fogline_engines.contract import Config
from fogline_engines.lux.board import EDGE, MAX_ENERGY, MAX_SENSOR_RANGE
from fogline_engines.lux.parameters import PARAMETERS, SIXTEENTHS, THOUSANDTHS

_BY_NAME = {each.name: each for each in PARAMETERS}
_FRACTIONS = [each.name for each in PARAMETERS if each.scale > 1]
#: Official replays give 0.1 as float32 does, 0.10000000149011612. It means the same.
_FLOAT32_SLACK = 1e-8
_MOST_VISION_REDUCTION = 255


def _whole(most: int, description: str) -> Any:
    # Checked by a validator, so that a refusal names both ends of the span.
    span: dict[str, Any] = {"minimum": 0, "maximum": most}
    return Field(default=None, description=description, json_schema_extra=span)


class LuxConfig(Config):
    """A parameter that is left out is drawn from the seed."""

    hidden_fields: ClassVar[frozenset[str]] = frozenset(_BY_NAME)

    rules: Literal["final", "launch"] = Field(
        default="final", description="The rules of January 2025, or those of November 2024."
    )
    unit_move_cost: int | None = _whole(MAX_ENERGY, "Energy that a move costs.")
    unit_sap_cost: int | None = _whole(MAX_ENERGY, "Energy that a sap costs, and takes on a hit.")
    unit_sap_range: int | None = _whole(EDGE, "How far a sap reaches along each axis.")
    unit_sensor_range: int | None = _whole(MAX_SENSOR_RANGE, "How far a unit sees.")
    nebula_tile_vision_reduction: int | None = _whole(
        _MOST_VISION_REDUCTION, "Vision power that a nebula tile swallows."
    )
    nebula_tile_energy_reduction: int | None = _whole(
        MAX_ENERGY, "Energy that a step in nebula costs."
    )
    unit_sap_dropoff_factor: float | None = Field(
        default=None, description="The share of a sap felt next to its target, in sixteenths."
    )
    unit_energy_void_factor: float | None = Field(
        default=None, description="The share of adjacent enemies' energy lost, in sixteenths."
    )
    nebula_tile_drift_speed: float | None = Field(
        default=None, description="Tiles a step that nebula and asteroids drift."
    )
    energy_node_drift_speed: float | None = Field(
        default=None, description="How often energy nodes move, in moves a step."
    )
    energy_node_drift_magnitude: int | None = _whole(EDGE, "How far energy nodes move at most.")

    @field_validator(*(_BY_NAME.keys() - _FRACTIONS))
    @classmethod
    def _within_span(cls, value: int | None, info: ValidationInfo) -> int | None:
        span = cls.model_fields[str(info.field_name)].json_schema_extra
        assert isinstance(span, dict) and isinstance(span["maximum"], int)
        if value is not None and not 0 <= value <= span["maximum"]:
            raise ValueError(f"must be a whole number from 0 to {span['maximum']}")
        return value

    @field_validator(*_FRACTIONS)
    @classmethod
    def _exact(cls, value: float | None, info: ValidationInfo) -> float | None:
        if value is None:
            return None
        parameter = _BY_NAME[str(info.field_name)]
        if parameter.scale == THOUSANDTHS:
            # The reference times drift in float32, which is known to agree at these speeds only.
            rules = info.data.get("rules", "final")
            allowed = [parameter.shown(stored) for stored in getattr(parameter, rules)]
            wording = f"one of {', '.join(map(str, allowed))} under the {rules} rules"
        else:
            allowed = [parameter.shown(stored) for stored in range(SIXTEENTHS + 1)]
            wording = "a multiple of 0.0625 from 0 to 1"
        for exact in allowed:
            if abs(value - exact) < _FLOAT32_SLACK:
                return exact
        raise ValueError(f"must be {wording}")

    def stored_parameters(self) -> list[int]:
        return [each.stored(getattr(self, each.name)) for each in PARAMETERS]
