"""The published models: an action, and a lobby's rule set and fixed parameters."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, ValidationInfo, field_validator

from fogline_engines.core.contract import Config
from fogline_engines.lux.actions import MAX_VALUE, MIN_VALUE
from fogline_engines.lux.rules.board import SLOTS
from fogline_engines.lux.rules.parameters import PARAMETERS, EpisodeConfig

_BY_NAME = {each.name: each for each in PARAMETERS}

_Value = Annotated[int, Field(ge=MIN_VALUE, le=MAX_VALUE)]
ActionModel = Annotated[
    list[tuple[_Value, _Value, _Value]],
    Field(
        min_length=SLOTS,
        max_length=SLOTS,
        description="[kind, dx, dy] for each unit slot. "
        "Kinds: 0 stay, 1 up, 2 right, 3 down, 4 left, 5 sap the tile at (dx, dy) from the unit.",
    ),
]


def _whole(name: str, description: str) -> Any:
    # Checked by a validator, so that a refusal names both ends of the span.
    span: dict[str, Any] = {"minimum": 0, "maximum": _BY_NAME[name].maximum}
    return Field(default=None, description=description, json_schema_extra=span)


class LuxConfig(Config):
    """A parameter that is left out is drawn from the seed."""

    hidden_fields: ClassVar[frozenset[str]] = frozenset(_BY_NAME)

    rules: Literal["final", "launch"] = Field(
        default="final", description="The rules of January 2025, or those of November 2024."
    )
    unit_move_cost: int | None = _whole("unit_move_cost", "Energy that a move costs.")
    unit_sap_cost: int | None = _whole(
        "unit_sap_cost", "Energy that a sap costs, and takes on a hit."
    )
    unit_sap_range: int | None = _whole("unit_sap_range", "How far a sap reaches along each axis.")
    unit_sensor_range: int | None = _whole("unit_sensor_range", "How far a unit sees.")
    nebula_tile_vision_reduction: int | None = _whole(
        "nebula_tile_vision_reduction", "Vision power that a nebula tile swallows."
    )
    nebula_tile_energy_reduction: int | None = _whole(
        "nebula_tile_energy_reduction", "Energy that a step in nebula costs."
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
    energy_node_drift_magnitude: int | None = _whole(
        "energy_node_drift_magnitude", "How far energy nodes move at most."
    )

    @field_validator(*_BY_NAME)
    @classmethod
    def _allowed(cls, value: float | None, info: ValidationInfo) -> float | None:
        if value is None:
            return None
        return _BY_NAME[str(info.field_name)].checked(value, info.data.get("rules", "final"))

    @property
    def episode_config(self) -> EpisodeConfig:
        return EpisodeConfig.checked(self.rules, vars(self))
