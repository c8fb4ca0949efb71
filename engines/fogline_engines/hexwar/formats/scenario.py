"""Reading a scenario from JSON data, and checking it as a whole."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field, TypeAdapter

from fogline_engines.errors import BadConfig
from fogline_engines.hexwar.formats.entries import (
    HexEntry,
    Location,
    TypeName,
    UnitEntry,
    Whole,
    parse,
    parse_list,
    weapon_called,
)
from fogline_engines.hexwar.rules.action_ids import block_sizes
from fogline_engines.hexwar.rules.board import STANDARD_COSTS, Board, Costs
from fogline_engines.hexwar.rules.hexes import Hex, show
from fogline_engines.hexwar.rules.limits import (
    MAX_ACTION_IDS,
    MAX_COORDINATE,
    MAX_HEXES,
    MAX_TYPES,
    MAX_UNITS,
)
from fogline_engines.hexwar.rules.scenario import Scenario
from fogline_engines.hexwar.rules.units import NOWHERE, Unit

MAP_FILE, UNIT_FILE, TERRAIN_FILE = "MapInfo.json", "AgentsInfo.json", "Terrain.json"
#: The parts of a scenario given as data, and the files that they stand for.
PARTS = {"map": MAP_FILE, "units": UNIT_FILE, "terrain": TERRAIN_FILE}

_HEX, _UNIT = TypeAdapter(HexEntry), TypeAdapter(UnitEntry)
_Row = Annotated[dict[TypeName, Whole], Field(max_length=MAX_TYPES)]
_COSTS: TypeAdapter[Costs] = TypeAdapter(
    Annotated[dict[TypeName, _Row], Field(min_length=1, max_length=MAX_TYPES)]
)


def read_scenario(data: Mapping[str, Any]) -> Scenario:
    """Raises BadConfig, naming the file, the entry and the field."""
    for part in data:
        if part not in PARTS:
            raise BadConfig(f"a scenario has map, units and terrain, not {repr(part)[:40]}")
    for part in ("map", "units"):
        if part not in data:
            raise BadConfig(f"{PARTS[part]} is missing: a scenario needs its {part} too")
    costs = STANDARD_COSTS if data.get("terrain") is None else _read_costs(data["terrain"])
    hexes = parse_list(_HEX, data.get("map"), MAP_FILE, MAX_HEXES)
    entries = parse_list(_UNIT, data.get("units"), UNIT_FILE, MAX_UNITS)
    board = _lay_out(hexes, costs)
    roster = _Roster(board)
    for index, entry in enumerate(entries):
        roster.add(entry, Location(UNIT_FILE, index, entry.agent_id))
    for index, entry in enumerate(entries):
        if entry.carried_by:
            roster.put_aboard(entry, Location(UNIT_FILE, index, entry.agent_id))
    if len(set(roster.factions.values())) < 2:
        raise BadConfig(f"{UNIT_FILE}, faction_id: a battle needs at least two factions")
    clean = {
        "map": [{"pos": list(each.pos), "terrain_type": each.terrain_type} for each in hexes],
        "units": [entry.model_dump(mode="json", exclude_defaults=True) for entry in entries],
        "terrain": None if costs is STANDARD_COSTS else costs,
    }
    return Scenario(board, tuple(roster.units.values()), roster.factions, clean)


def check_ground(board: Board, unit: Unit, location: Location) -> None:
    """Refuse a unit that stands where it cannot."""
    if unit.pos not in board.terrain:
        raise location.fault("pos", f"{show(unit.pos)} is not on the map")
    if unit.pos not in board.passable(unit.move_type):
        terrain = board.terrain[unit.pos]
        raise location.fault(
            "pos", f"{unit.move_type} cannot enter the {terrain} at {show(unit.pos)}"
        )


def check_levels(unit: Unit, location: Location) -> None:
    """Refuse a unit that holds more than it can."""
    for field, level, limit in (
        ("endurance", unit.endurance, unit.max_endurance),
        ("fuel", unit.fuel, unit.max_fuel),
        ("ammo", unit.ammo, unit.weapon.max_ammo),
    ):
        if level > limit:
            raise location.fault(field, f"{level} is more than its maximum of {limit}")


def _read_costs(data: Any) -> Costs:
    costs = parse(_COSTS, data, TERRAIN_FILE)
    if [len(row) for row in data.values()] != [len(row) for row in costs.values()]:
        raise BadConfig(f"{TERRAIN_FILE}: two names differ only in letter case or spaces")
    return costs


def _lay_out(hexes: list[HexEntry], costs: Costs) -> Board:
    terrain: dict[Hex, str] = {}
    for index, entry in enumerate(hexes):
        location = Location(MAP_FILE, index)
        if not all(0 <= coordinate <= MAX_COORDINATE for coordinate in entry.pos):
            raise location.fault("pos", f"q and r run from 0 to {MAX_COORDINATE}")
        if entry.pos in terrain:
            raise location.fault("pos", f"{show(entry.pos)} is listed twice")
        if entry.terrain_type not in costs:
            raise location.fault("terrain_type", _unknown(entry.terrain_type, costs))
        terrain[entry.pos] = entry.terrain_type
    if not terrain:
        raise BadConfig(f"{MAP_FILE}: lists no hexes")
    return Board(terrain, costs)


class _Roster:
    """The units read so far, against which the next is checked."""

    def __init__(self, board: Board) -> None:
        self.units: dict[str, Unit] = {}
        self.factions: dict[int, int] = {}
        self._board = board
        self._move_types = {name: None for row in board.costs.values() for name in row}
        self._standing: dict[Hex, str] = {}
        self._action_ids: dict[int, int] = {}

    def add(self, entry: UnitEntry, location: Location) -> None:
        unit = _build(entry, location)
        if unit.agent_id in self.units:
            raise location.fault("agent_id", "an earlier unit has this id")
        self._check_types(unit, location)
        check_levels(unit, location)
        faction = self.factions.setdefault(unit.team_id, unit.faction_id)
        if faction != unit.faction_id:
            raise location.fault(
                "faction_id", f"team {unit.team_id} is already in faction {faction}"
            )
        if unit.on_map:
            check_ground(self._board, unit, location)
            holder = self._standing.setdefault(unit.pos, unit.agent_id)
            if holder != unit.agent_id:
                raise location.fault("pos", f"{holder!r} already stands on {show(unit.pos)}")
        self._count_action_ids(unit, location)
        self.units[unit.agent_id] = unit

    def put_aboard(self, entry: UnitEntry, location: Location) -> None:
        unit, carrier = self.units[entry.agent_id], self.units.get(entry.carried_by)
        if carrier is None:
            raise location.fault("carried_by", f"there is no unit {entry.carried_by!r}")
        if not carrier.on_map:
            raise location.fault("carried_by", f"{carrier.agent_id!r} does not stand on the map")
        if not carrier.accepts(unit):
            cause = f"{carrier.agent_id!r} is not a friendly carrier for a {unit.agent_type}"
            raise location.fault("carried_by", cause)
        if not carrier.has_room_for(unit):
            raise location.fault("carried_by", f"{carrier.agent_id!r} is full")
        aboard = (*carrier.passengers, unit.agent_id)
        self.units[carrier.agent_id] = replace(carrier, passengers=aboard)
        self.units[unit.agent_id] = replace(unit, pos=carrier.pos, carried_by=carrier.agent_id)

    def _check_types(self, unit: Unit, location: Location) -> None:
        named = [("move_type", unit.move_type)] + [
            (f"switchable_weapons.{index}.strike_types", name)
            for index, weapon in enumerate(unit.weapons)
            for name in weapon.strike_types
        ]
        for field, name in named:
            if name not in self._move_types:
                raise location.fault(field, _unknown(name, self._move_types))

    def _count_action_ids(self, unit: Unit, location: Location) -> None:
        sizes = block_sizes(unit)
        total = self._action_ids[unit.team_id] = self._action_ids.get(unit.team_id, 1) + sum(sizes)
        if total > MAX_ACTION_IDS:
            field = {sizes[0]: "mobility", sizes[1]: "attack_range"}.get(max(sizes), "hangar")
            cause = (
                f"this takes team {unit.team_id} past its limit of {MAX_ACTION_IDS:,} action ids"
            )
            raise location.fault(field, cause)


def _build(entry: UnitEntry, location: Location) -> Unit:
    names = [weapon.name for weapon in entry.switchable_weapons]
    if len({name.lower() for name in names}) < len(names):
        raise location.fault("switchable_weapons", "two weapons have one name")
    chosen = weapon_called(entry.current_weapon, names) if entry.current_weapon else 0
    if chosen is None:
        raise location.fault("current_weapon", _unknown(entry.current_weapon, dict.fromkeys(names)))
    weapon = entry.switchable_weapons[chosen] if names else None
    full_ammo = weapon.max_ammo if weapon else 0
    unit = Unit.from_card(
        entry.model_dump()
        | {
            "name": entry.name or entry.agent_id,
            "pos": entry.pos or NOWHERE,
            "endurance": entry.max_endurance if entry.endurance is None else entry.endurance,
            "fuel": entry.max_fuel if entry.fuel is None else entry.fuel,
            "ammo": full_ammo if entry.ammo is None else entry.ammo,
            "current_weapon": weapon and weapon.name,
            "commenced_action": False,
            "carried_by": None,
            "passengers": (),
        }
    )
    if not unit.endurance:
        raise location.fault(
            "endurance" if unit.max_endurance else "max_endurance", "must be above 0"
        )
    return unit


def _unknown(name: str, known: Mapping[str, object]) -> str:
    return f"{name!r} is not one of: {', '.join(known) or 'nothing'}"
