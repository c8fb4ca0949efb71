"""The options of a hosted match."""

from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from fogline_engines.core.contract import Config
from fogline_engines.errors import BadConfig
from fogline_engines.hexwar.formats.scenario import PARTS, UNIT_FILE, read_scenario
from fogline_engines.hexwar.formats.scenario_files import built_in
from fogline_engines.hexwar.rules.limits import MAX_TURNS
from fogline_engines.hexwar.rules.scenario import Scenario, check_team


def _cleaned(scenario: object) -> object:
    if isinstance(scenario, str):
        built_in(scenario)
        return scenario
    if not isinstance(scenario, dict):
        raise BadConfig("give a built-in scenario's name, or an object with map and units")
    read = read_scenario(scenario)
    in_play = {unit.team_id for unit in read.units if unit.in_play}
    for team in set(range(read.teams)) - in_play:
        raise BadConfig(
            f"{UNIT_FILE}, team_id: team {team} has no unit in play. "
            "Each team is a seat, so number them from 0 without a gap"
        )
    return read.data


class HexwarConfig(Config):
    scenario: Annotated[
        Literal["duel", "coast", "front"] | dict[str, Any], BeforeValidator(_cleaned)
    ] = Field(
        default="duel",
        description="The map and its units.",
        json_schema_extra={"x-files": {**PARTS}},
    )
    max_episode_steps: int | None = Field(
        default=None,
        ge=1,
        le=MAX_TURNS,
        title="Turn limit",
        description="Team turns until a draw. By default, the scenario's own limit.",
    )
    war_fog: bool = Field(default=True, title="Fog", description="Whether enemies must be spotted.")
    team_id: int = Field(
        default=0,
        ge=0,
        title="First team",
        description="The seat that starts.",
        json_schema_extra={"x-seat": {}},
    )

    @model_validator(mode="after")
    def _first_team_exists(self) -> Self:
        check_team(self.loaded, self.team_id)
        return self

    @cached_property
    def loaded(self) -> Scenario:
        given = self.scenario
        return built_in(given) if isinstance(given, str) else read_scenario(given)

    @property
    def fixes_hidden_part(self) -> bool:
        """A built-in scenario is the same for everyone. Another's author knows its units."""
        return not isinstance(self.scenario, str)
