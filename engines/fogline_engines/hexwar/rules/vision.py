"""Who sees whom."""

from collections.abc import Iterable
from typing import Self

from fogline_engines.hexwar.rules.hexes import distance
from fogline_engines.hexwar.rules.units import Unit


class Vision:
    """Each unit's spotters, kept up as units come and go, so that a move costs one pass."""

    def __init__(self) -> None:
        #: By the id of a unit on the map: the ids of the enemies that spot it, with their factions.
        self._spotters: dict[str, dict[str, int]] = {}

    def copy(self) -> Self:
        other = type(self)()
        other._spotters = {agent_id: each.copy() for agent_id, each in self._spotters.items()}
        return other

    def seen_by(self, faction: int, unit: Unit) -> bool:
        return faction in self._spotters[unit.agent_id].values()

    def add(self, unit: Unit, others: Iterable[Unit]) -> None:
        spotters = self._spotters[unit.agent_id] = {}
        for other in others:
            if other.faction_id != unit.faction_id:
                gap = distance(unit.pos, other.pos)
                if gap <= other.sight_radius(unit.stealth_level):
                    spotters[other.agent_id] = other.faction_id
                if gap <= unit.sight_radius(other.stealth_level):
                    self._spotters[other.agent_id][unit.agent_id] = unit.faction_id

    def remove(self, unit: Unit) -> None:
        del self._spotters[unit.agent_id]
        for spotters in self._spotters.values():
            spotters.pop(unit.agent_id, None)
