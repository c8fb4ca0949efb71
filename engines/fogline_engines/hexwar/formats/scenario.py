"""A scenario: a map and its units, checked as a whole."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any

from pydantic import Field, TypeAdapter

from fogline_engines.errors import BadConfig
from fogline_engines.hexwar.formats.entries import (
    LARGEST_COORDINATE,
    MOST_TYPES,
    HexEntry,
    Place,
    TypeName,
    UnitEntry,
    Whole,
    parse,
    parse_list,
    show,
    weapon_called,
)
from fogline_engines.hexwar.rules.action_ids import block_sizes
from fogline_engines.hexwar.rules.board import STANDARD_COSTS, Board, Costs
from fogline_engines.hexwar.rules.hexes import Hex
from fogline_engines.hexwar.rules.units import NOWHERE, Unit

MAP_FILE, UNIT_FILE, TERRAIN_FILE = "MapInfo.json", "AgentsInfo.json", "Terrain.json"
#: The parts of a scenario given as data, and the files that they stand for.
PARTS = {"map": MAP_FILE, "units": UNIT_FILE, "terrain": TERRAIN_FILE}

MOST_HEXES = 16_384
MOST_UNITS = 1_000
#: For one team. This also bounds the work of listing its legal moves.
MOST_ACTION_IDS = 100_000
DEFAULT_TURN_LIMIT = 1000

_HEX, _UNIT = TypeAdapter(HexEntry), TypeAdapter(UnitEntry)
_Row = Annotated[dict[TypeName, Whole], Field(max_length=MOST_TYPES)]
_COSTS: TypeAdapter[Costs] = TypeAdapter(
    Annotated[dict[TypeName, _Row], Field(min_length=1, max_length=MOST_TYPES)]
)


@dataclass(frozen=True)
class Scenario:
    board: Board
    #: In file order.
    units: tuple[Unit, ...]
    #: Each team's faction. A number that no unit has as its team is left out.
    factions: Mapping[int, int]
    #: The same scenario as clean JSON data, with the keys of `PARTS`.
    data: dict[str, Any]
    turn_limit: int = DEFAULT_TURN_LIMIT

    @property
    def teams(self) -> int:
        return 1 + max(self.factions)


def read_scenario(data: Mapping[str, Any]) -> Scenario:
    """Raises BadConfig, naming the file, the entry and the field."""
    for part in data:
        if part not in PARTS:
            raise BadConfig(f"a scenario has map, units and terrain, not {repr(part)[:40]}")
    costs = STANDARD_COSTS if data.get("terrain") is None else _read_costs(data["terrain"])
    hexes = parse_list(_HEX, data.get("map"), MAP_FILE, MOST_HEXES)
    entries = parse_list(_UNIT, data.get("units"), UNIT_FILE, MOST_UNITS)
    board = _lay_out(hexes, costs)
    muster = _Muster(board)
    for index, entry in enumerate(entries):
        muster.enlist(entry, Place(UNIT_FILE, index, entry.agent_id))
    for index, entry in enumerate(entries):
        if entry.carried_by:
            muster.embark(entry, Place(UNIT_FILE, index, entry.agent_id))
    if len(set(muster.factions.values())) < 2:
        raise BadConfig(f"{UNIT_FILE}, faction_id: a battle needs at least two factions")
    clean = {
        "map": [{"pos": list(each.pos), "terrain_type": each.terrain_type} for each in hexes],
        "units": [entry.model_dump(mode="json", exclude_defaults=True) for entry in entries],
        "terrain": None if costs is STANDARD_COSTS else costs,
    }
    return Scenario(board, tuple(muster.units.values()), muster.factions, clean)


def check_ground(board: Board, unit: Unit, place: Place) -> None:
    """Refuse a unit that stands where it cannot."""
    if unit.pos not in board.terrain:
        raise place.fault("pos", f"{show(unit.pos)} is not on the map")
    if unit.pos not in board.passable(unit.move_type):
        terrain = board.terrain[unit.pos]
        raise place.fault("pos", f"{unit.move_type} cannot enter the {terrain} at {show(unit.pos)}")


def check_levels(unit: Unit, place: Place) -> None:
    """Refuse a unit that holds more than it can."""
    for field, level, most in (
        ("endurance", unit.endurance, unit.max_endurance),
        ("fuel", unit.fuel, unit.max_fuel),
        ("ammo", unit.ammo, unit.weapon.max_ammo),
    ):
        if level > most:
            raise place.fault(field, f"{level} is more than its maximum of {most}")


def _read_costs(data: Any) -> Costs:
    costs = parse(_COSTS, data, TERRAIN_FILE)
    if [len(row) for row in data.values()] != [len(row) for row in costs.values()]:
        raise BadConfig(f"{TERRAIN_FILE}: two names differ only in letter case or spaces")
    return costs


def _lay_out(hexes: list[HexEntry], costs: Costs) -> Board:
    terrain: dict[Hex, str] = {}
    for index, entry in enumerate(hexes):
        place = Place(MAP_FILE, index)
        if not all(0 <= coordinate <= LARGEST_COORDINATE for coordinate in entry.pos):
            raise place.fault("pos", f"q and r run from 0 to {LARGEST_COORDINATE}")
        if entry.pos in terrain:
            raise place.fault("pos", f"{show(entry.pos)} is listed twice")
        if entry.terrain_type not in costs:
            raise place.fault("terrain_type", _unknown(entry.terrain_type, costs))
        terrain[entry.pos] = entry.terrain_type
    if not terrain:
        raise BadConfig(f"{MAP_FILE}: lists no hexes")
    return Board(terrain, costs)


class _Muster:
    """The units read so far, against which the next is checked."""

    def __init__(self, board: Board) -> None:
        self.units: dict[str, Unit] = {}
        self.factions: dict[int, int] = {}
        self._board = board
        self._move_types = {name: None for row in board.costs.values() for name in row}
        self._standing: dict[Hex, str] = {}
        self._action_ids: dict[int, int] = {}

    def enlist(self, entry: UnitEntry, place: Place) -> None:
        unit = _build(entry, place)
        if unit.agent_id in self.units:
            raise place.fault("agent_id", "an earlier unit has this id")
        self._check_types(unit, place)
        check_levels(unit, place)
        faction = self.factions.setdefault(unit.team_id, unit.faction_id)
        if faction != unit.faction_id:
            raise place.fault("faction_id", f"team {unit.team_id} is already in faction {faction}")
        if unit.on_map:
            check_ground(self._board, unit, place)
            holder = self._standing.setdefault(unit.pos, unit.agent_id)
            if holder != unit.agent_id:
                raise place.fault("pos", f"{holder!r} already stands on {show(unit.pos)}")
        self._count_action_ids(unit, place)
        self.units[unit.agent_id] = unit

    def embark(self, entry: UnitEntry, place: Place) -> None:
        unit, carrier = self.units[entry.agent_id], self.units.get(entry.carried_by)
        if carrier is None:
            raise place.fault("carried_by", f"there is no unit {entry.carried_by!r}")
        if not carrier.on_map:
            raise place.fault("carried_by", f"{carrier.agent_id!r} does not stand on the map")
        if not carrier.accepts(unit):
            cause = f"{carrier.agent_id!r} is not a friendly carrier for a {unit.agent_type}"
            raise place.fault("carried_by", cause)
        if not carrier.has_room_for(unit):
            raise place.fault("carried_by", f"{carrier.agent_id!r} is full")
        aboard = (*carrier.passengers, unit.agent_id)
        self.units[carrier.agent_id] = replace(carrier, passengers=aboard)
        self.units[unit.agent_id] = replace(unit, pos=carrier.pos, carried_by=carrier.agent_id)

    def _check_types(self, unit: Unit, place: Place) -> None:
        named = [("move_type", unit.move_type)] + [
            (f"switchable_weapons.{index}.strike_types", name)
            for index, weapon in enumerate(unit.weapons)
            for name in weapon.strike_types
        ]
        for field, name in named:
            if name not in self._move_types:
                raise place.fault(field, _unknown(name, self._move_types))

    def _count_action_ids(self, unit: Unit, place: Place) -> None:
        sizes = block_sizes(unit)
        total = self._action_ids[unit.team_id] = self._action_ids.get(unit.team_id, 1) + sum(sizes)
        if total > MOST_ACTION_IDS:
            field = {sizes[0]: "mobility", sizes[1]: "attack_range"}.get(max(sizes), "hangar")
            cause = (
                f"this takes team {unit.team_id} past its limit of {MOST_ACTION_IDS:,} action ids"
            )
            raise place.fault(field, cause)


def _build(entry: UnitEntry, place: Place) -> Unit:
    names = [weapon.name for weapon in entry.switchable_weapons]
    if len({name.lower() for name in names}) < len(names):
        raise place.fault("switchable_weapons", "two weapons have one name")
    chosen = weapon_called(entry.current_weapon, names) if entry.current_weapon else 0
    if chosen is None:
        raise place.fault("current_weapon", _unknown(entry.current_weapon, dict.fromkeys(names)))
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
        raise place.fault("endurance" if unit.max_endurance else "max_endurance", "must be above 0")
    return unit


def _unknown(name: str, known: Mapping[str, object]) -> str:
    return f"{name!r} is not one of: {', '.join(known) or 'nothing'}"
