"""All the units of a battle: where they stand, and which of them a faction sees."""

import copy
from collections.abc import Iterable
from dataclasses import replace
from typing import Self

from fogline_engines.hexwar.rules.hexes import Hex
from fogline_engines.hexwar.rules.units import Unit
from fogline_engines.hexwar.rules.vision import Vision


class Forces:
    def __init__(self, units: Iterable[Unit], *, fog: bool) -> None:
        self.fog = fog
        #: By id, in file order. Those out of play stay listed.
        self.units = {unit.agent_id: unit for unit in units}
        self.at: dict[Hex, Unit] = {}
        self._vision = Vision()
        for unit in self.units.values():
            if unit.on_map:
                self._vision.add(unit, self.at.values())
                self.at[unit.pos] = unit

    def copy(self) -> Self:
        other = copy.copy(self)
        other.units, other.at, other._vision = (
            self.units.copy(),
            self.at.copy(),
            self._vision.copy(),
        )
        return other

    def put(self, unit: Unit) -> None:
        """Replace the unit that has this id. Its passengers travel with it."""
        before, self.units[unit.agent_id] = self.units[unit.agent_id], unit
        if before.on_map and unit.on_map and before.pos == unit.pos:
            self.at[unit.pos] = unit
            return
        if before.on_map:
            del self.at[before.pos]
            self._vision.remove(before)
        if unit.on_map:
            self._vision.add(unit, self.at.values())
            self.at[unit.pos] = unit
        for passenger in unit.passengers:
            self.units[passenger] = replace(self.units[passenger], pos=unit.pos)

    def sees(self, faction: int, enemy: Unit) -> bool:
        return enemy.on_map and (not self.fog or self._vision.seen_by(faction, enemy))

    def friends(self, faction: int) -> list[Unit]:
        return [u for u in self.units.values() if u.faction_id == faction and u.in_play]

    def visible_enemies(self, faction: int) -> list[Unit]:
        return [u for u in self.units.values() if u.faction_id != faction and self.sees(faction, u)]
