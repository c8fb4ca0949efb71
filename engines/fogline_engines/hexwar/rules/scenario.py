"""A scenario: the map and the units that a battle starts from."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fogline_engines.errors import BadConfig
from fogline_engines.hexwar.rules.board import Board
from fogline_engines.hexwar.rules.units import Unit

DEFAULT_TURN_LIMIT = 1000


@dataclass(frozen=True)
class Scenario:
    board: Board
    #: In file order.
    units: tuple[Unit, ...]
    #: Each team's faction. A number that no unit has as its team is left out.
    factions: Mapping[int, int]
    #: The same scenario as clean JSON data, with the keys map, units and terrain.
    data: dict[str, Any]
    turn_limit: int = DEFAULT_TURN_LIMIT

    @property
    def teams(self) -> int:
        return 1 + max(self.factions)


def check_team(scenario: Scenario, team: int) -> None:
    if team not in scenario.factions:
        raise BadConfig(f"team_id: this is none of the scenario's {len(scenario.factions)} teams")
