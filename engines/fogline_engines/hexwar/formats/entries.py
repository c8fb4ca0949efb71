"""The entries of scenario files and of updates, read as leniently as is unambiguous."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from fogline_engines.errors import BadConfig, explain
from fogline_engines.hexwar.rules.limits import (
    MAX_NAME_LENGTH,
    MAX_NUMBER,
    MAX_TEAMS,
    MAX_TYPES,
    MAX_WEAPONS,
)
from fogline_engines.hexwar.rules.units import rounded

Parsed = TypeVar("Parsed")

_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


def _text(value: object) -> object:
    """Numeric codes and ids match as text. Text is one line, with no control characters."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is int:
        return str(value)
    if not isinstance(value, str):
        return value
    return _BLANKS.sub(" ", unicodedata.normalize("NFC", value)).strip()


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).lower()


def _number(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("should be a number, not true or false")
    return value


def _pair(value: object) -> object:
    if isinstance(value, Mapping):
        fields = {str(key).strip().lower(): item for key, item in value.items()}
        value = [fields[axis] for axis in "qr" if axis in fields]
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise ValueError('a hex is [q, r] or {"q": q, "r": r}')
    return tuple(value)


Text = Annotated[str, StringConstraints(max_length=MAX_NAME_LENGTH), BeforeValidator(_text)]
Name = Annotated[
    str, StringConstraints(min_length=1, max_length=MAX_NAME_LENGTH), BeforeValidator(_text)
]
TypeName = Annotated[Name, AfterValidator(_folded)]
Whole = Annotated[int, Field(ge=0, le=MAX_NUMBER), BeforeValidator(_number)]
Amount = Annotated[
    float, Field(ge=0, le=MAX_NUMBER), BeforeValidator(_number), AfterValidator(rounded)
]
Side = Annotated[int, Field(ge=0, lt=MAX_TEAMS), BeforeValidator(_number)]
Coordinate = Annotated[int, BeforeValidator(_number)]
Position = Annotated[tuple[Coordinate, Coordinate], BeforeValidator(_pair)]


class Entry(BaseModel):
    model_config = ConfigDict(extra="ignore", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, data: object) -> object:
        """Unknown keys are ignored, so a key in other letter case must not be one."""
        if isinstance(data, cls):
            return data
        if not isinstance(data, Mapping):
            raise ValueError("should be an object, in braces")
        return {str(key).strip().lower(): item for key, item in data.items() if item is not None}


class HexEntry(Entry):
    pos: Position
    terrain_type: TypeName


class WeaponEntry(Entry):
    name: Name
    damage: Amount
    attack_range: Whole
    max_ammo: Whole
    strike_types: list[TypeName] = Field(max_length=MAX_TYPES)


class SupplyEntry(Entry):
    add_endurance: Amount | None = None
    add_ammo: Whole | None = None
    add_fuel: Amount | None = None


class HangarEntry(SupplyEntry):
    capacity: Whole
    available_types: list[TypeName] = Field(max_length=MAX_TYPES)


class UnitEntry(Entry):
    agent_id: Name
    name: Text = ""
    team_id: Side
    faction_id: Side
    agent_type: TypeName
    move_type: TypeName
    pos: Position | None = None
    carried_by: Text = ""
    max_endurance: Amount
    max_fuel: Amount
    mobility: Amount
    defense: Whole
    info_level: Whole
    stealth_level: Whole
    switchable_weapons: list[WeaponEntry] = Field(default=[], max_length=MAX_WEAPONS)
    endurance: Amount | None = None
    fuel: Amount | None = None
    ammo: Whole | None = None
    current_weapon: Text = ""
    supply: SupplyEntry | None = None
    hangar: HangarEntry | None = None

    @model_validator(mode="after")
    def _has_one_place(self) -> Self:
        if (self.pos is None) == (not self.carried_by):
            raise ValueError("pos: give either pos or carried_by")
        return self


class Location:
    """An entry of a list, for naming it in a refusal."""

    def __init__(self, source: str, index: int, agent_id: object = None) -> None:
        called = f" ({agent_id[:MAX_NAME_LENGTH]!r})" if isinstance(agent_id, str) else ""
        self._name = f"{source}, entry {index + 1}{called}"

    def __str__(self) -> str:
        return self._name

    def fault(self, field: str, cause: str) -> BadConfig:
        return BadConfig(f"{self}, {field}: {cause}")


def parse(adapter: TypeAdapter[Parsed], data: object, where: object) -> Parsed:
    try:
        return adapter.validate_python(data)
    except ValidationError as error:
        raise BadConfig(f"{where}, {explain(error.errors())}") from None


def parse_list(adapter: TypeAdapter[Parsed], data: object, source: str, limit: int) -> list[Parsed]:
    if not isinstance(data, list | tuple):
        raise BadConfig(f"{source}: should be a list of entries, in square brackets")
    if len(data) > limit:
        raise BadConfig(f"{source}: has {len(data):,} entries, and the limit is {limit:,}")
    return [
        parse(adapter, item, Location(source, index, _id_of(item)))
        for index, item in enumerate(data)
    ]


def weapon_called(name: str, names: Sequence[str]) -> int | None:
    folded = [each.lower() for each in names]
    return folded.index(name.lower()) if name.lower() in folded else None


def _id_of(item: Any) -> object:
    return item.get("agent_id") if isinstance(item, Mapping) else None
