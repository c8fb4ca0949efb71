"""Mirroring an outside engine: one team's steps are predictions, which its updates correct."""

from collections.abc import Mapping
from dataclasses import replace

from pydantic import TypeAdapter

from fogline_engines.errors import BadConfig
from fogline_engines.hexwar.formats.entries import (
    Amount,
    Entry,
    Location,
    Name,
    Position,
    Text,
    Whole,
    parse_list,
    weapon_called,
)
from fogline_engines.hexwar.formats.scenario import check_ground, check_levels
from fogline_engines.hexwar.rules.forces import Forces
from fogline_engines.hexwar.rules.hexes import Hex, show
from fogline_engines.hexwar.rules.limits import MAX_UNITS
from fogline_engines.hexwar.rules.play import Battle
from fogline_engines.hexwar.rules.units import NOWHERE, Unit, rounded


class Report(Entry):
    """What the outside engine says of one unit."""

    agent_id: Name
    pos: Position
    fuel: Amount
    endurance: Amount
    commenced_action: bool
    current_weapon: Text = ""
    ammo: Whole


_REPORT = TypeAdapter(Report)
_LISTS = {"units": True, "spottedHostiles": False}  # whether each lists friends


class MirroredBattle(Battle):
    def update(self, data: object) -> float:
        """Apply all of an update, or raise BadConfig and apply none. Returns its reward."""
        before, faction = self.forces.units, self.factions[self.team]
        reported, locations = self._read(data)
        units = {
            agent_id: unit if unit.faction_id == faction else _off_the_map(unit)
            for agent_id, unit in before.items()
        } | reported
        _carry_unlisted_passengers(units, reported)
        self._assign_carriers(units, locations)
        reward = rounded(
            sum(
                before[agent_id].endurance - unit.endurance
                for agent_id, unit in reported.items()
                if unit.faction_id != faction
            )
        )
        self.accum_reward[self.team] = rounded(self.accum_reward[self.team] + reward)
        self.events, self.faction_events = [], {}
        self._add_event(
            "update", None, destroyed=[i for i, u in reported.items() if not u.endurance]
        )
        # The only enemies left on the map are those reported, and all of those are visible.
        self.replace_forces(Forces(units.values(), fog=False))
        return reward

    def _pass_turn(self) -> None:
        """The other teams play in the outside engine."""

    def _is_alive(self, unit: Unit) -> bool:
        return unit.endurance > 0

    def _read(self, data: object) -> tuple[dict[str, Unit], dict[str, Location]]:
        if not isinstance(data, Mapping) or not _LISTS.keys() & data.keys():
            raise BadConfig("an update is an object with the lists units and spottedHostiles")
        reported: dict[str, Unit] = {}
        locations = {}
        for source, friendly in _LISTS.items():
            reports = parse_list(_REPORT, data.get(source, ()), source, MAX_UNITS)
            for index, report in enumerate(reports):
                location = locations[report.agent_id] = Location(source, index, report.agent_id)
                unit = self.forces.units.get(report.agent_id)
                if unit is None or (unit.faction_id == self.factions[self.team]) != friendly:
                    side = "friendly" if friendly else "enemy"
                    raise location.fault("agent_id", f"the scenario has no such {side} unit")
                if report.agent_id in reported:
                    raise location.fault("agent_id", "is listed twice")
                reported[report.agent_id] = _as_reported(unit, report, location)
        return reported, locations

    def _assign_carriers(self, units: dict[str, Unit], locations: Mapping[str, Location]) -> None:
        """Work out, for each hex, who stands on it and who is aboard."""
        stacks: dict[Hex, list[Unit]] = {}
        for unit in units.values():
            if unit.in_play:
                stacks.setdefault(unit.pos, []).append(unit)
        for pos, stack in stacks.items():
            # Where two could carry each other, what was so before stays so.
            stack.sort(key=lambda unit: unit.carried_by is not None)
            carrier = next((unit for unit in stack if _can_carry(unit, stack)), None)
            if carrier is None:
                location = next(
                    locations[u.agent_id] for u in reversed(stack) if u.agent_id in locations
                )
                names = " and ".join(repr(unit.agent_id) for unit in stack[:3])
                raise location.fault("pos", f"{names} cannot share {show(pos)}")
            if carrier.agent_id in locations:
                check_ground(self.board, carrier, locations[carrier.agent_id])
            passengers = [unit.agent_id for unit in stack if unit is not carrier]
            stayed = [agent_id for agent_id in carrier.passengers if agent_id in passengers]
            aboard = tuple(dict.fromkeys(stayed + passengers))
            units[carrier.agent_id] = replace(carrier, carried_by=None, passengers=aboard)
            for passenger in passengers:
                units[passenger] = replace(
                    units[passenger], carried_by=carrier.agent_id, passengers=()
                )


def _as_reported(unit: Unit, report: Report, location: Location) -> Unit:
    weapon_idx = weapon_called(report.current_weapon, [weapon.name for weapon in unit.weapons])
    if report.current_weapon and weapon_idx is None:
        raise location.fault("current_weapon", f"it has no weapon {report.current_weapon!r}")
    unit = replace(
        unit,
        pos=report.pos,
        fuel=report.fuel,
        endurance=report.endurance,
        commenced_action=report.commenced_action,
        weapon_idx=weapon_idx,
        ammo=0 if weapon_idx is None else report.ammo,
    )
    check_levels(unit, location)
    if not unit.endurance:
        return unit.destroyed()
    return unit if unit.in_play else _off_the_map(unit)


def _off_the_map(unit: Unit) -> Unit:
    return replace(unit, pos=NOWHERE, carried_by=None, passengers=())


def _carry_unlisted_passengers(units: dict[str, Unit], reported: Mapping[str, Unit]) -> None:
    for agent_id, unit in units.items():
        if unit.carried_by and agent_id not in reported:
            carrier = units[unit.carried_by]
            if carrier.in_play:
                units[agent_id] = replace(unit, pos=carrier.pos)
            else:
                units[agent_id] = _off_the_map(unit) if carrier.endurance else unit.destroyed()


def _can_carry(carrier: Unit, stack: list[Unit]) -> bool:
    passengers = [unit for unit in stack if unit is not carrier]
    room = carrier.hangar.capacity if carrier.hangar else 0
    return len(passengers) <= room and all(map(carrier.accepts, passengers))
