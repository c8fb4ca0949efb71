"""Units as values that never change, and the cards that show them in a view."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self, TypeAlias

from fogline_engines.hexwar.rules.hexes import Hex

Card: TypeAlias = dict[str, Any]

#: Where a unit is when it is not in play.
NOWHERE: Hex = (-1, -1)


def rounded(amount: float) -> float:
    """Six decimals, so that ten hits of 0.1 destroy an endurance of 1. Whole amounts are ints."""
    amount = round(amount, 6)
    return int(amount) if amount == int(amount) else amount


class Weapon(NamedTuple):
    name: str
    damage: float
    attack_range: int
    max_ammo: int
    strike_types: tuple[str, ...]


class Amounts(NamedTuple):
    """A positive amount adds, 0 fills completely, and None gives nothing."""

    add_endurance: float | None
    add_ammo: int | None
    add_fuel: float | None

    @classmethod
    def read(cls, module: Mapping[str, Any]) -> Self:
        return cls._make(module.get(name) for name in cls._fields)

    def to_data(self) -> dict[str, Any]:
        return {name: amount for name, amount in self._asdict().items() if amount is not None}


class Hangar(NamedTuple):
    capacity: int
    available_types: tuple[str, ...]
    amounts: Amounts


class Contact(NamedTuple):
    """All that is known of a visible enemy."""

    agent_id: str
    name: str
    team_id: int
    faction_id: int
    agent_type: str
    move_type: str
    pos: Hex
    endurance: float
    mobility: float
    fuel: float
    info_level: int
    stealth_level: int
    defense: int
    current_weapon: str | None
    damage: float
    attack_range: int
    strike_types: tuple[str, ...]
    ammo: int

    @classmethod
    def from_card(cls, card: Mapping[str, Any]) -> Self:
        contact = cls._make(card[name] for name in cls._fields)
        return contact._replace(pos=tuple(card["pos"]), strike_types=tuple(card["strike_types"]))


UNARMED = Weapon("", 0, 0, 0, ())


@dataclass(frozen=True)
class Unit:
    agent_id: str
    name: str
    team_id: int
    faction_id: int
    agent_type: str
    move_type: str
    max_endurance: float
    max_fuel: float
    mobility: float
    defense: int
    info_level: int
    stealth_level: int
    weapons: tuple[Weapon, ...]
    supply: Amounts | None
    hangar: Hangar | None
    #: A passenger's is its carrier's.
    pos: Hex
    endurance: float
    fuel: float
    weapon_idx: int | None
    ammo: int
    commenced_action: bool = False
    carried_by: str | None = None
    passengers: tuple[str, ...] = ()

    @property
    def in_play(self) -> bool:
        return self.pos != NOWHERE

    @property
    def on_map(self) -> bool:
        return self.pos != NOWHERE and self.carried_by is None

    @property
    def weapon(self) -> Weapon:
        return UNARMED if self.weapon_idx is None else self.weapons[self.weapon_idx]

    @property
    def budget(self) -> float:
        return min(self.mobility, self.fuel)

    def sight_radius(self, stealth_level: int = 0) -> int:
        """How far off it spots an enemy with this stealth. Nothing hides from a neighbour."""
        return max(1, self.info_level - stealth_level)

    def damage_to(self, target: "Unit | Contact") -> float:
        return rounded(min(max(0, self.weapon.damage - target.defense), target.endurance))

    def accepts(self, other: "Unit") -> bool:
        """Whether this is a carrier for units like `other`, full or not."""
        return (
            self.hangar is not None
            and other.agent_type in self.hangar.available_types
            and other.faction_id == self.faction_id
            and other.agent_id != self.agent_id
        )

    def has_room_for(self, other: "Unit") -> bool:
        room = self.hangar is not None and len(self.passengers) < self.hangar.capacity
        return room and self.accepts(other) and not other.passengers

    def supplied(self, supplies: Iterable[Amounts | None]) -> Self:
        unit = self
        for amounts in filter(None, supplies):
            unit = replace(
                unit,
                endurance=_topped_up(unit.endurance, amounts.add_endurance, unit.max_endurance),
                ammo=int(_topped_up(unit.ammo, amounts.add_ammo, unit.weapon.max_ammo)),
                fuel=_topped_up(unit.fuel, amounts.add_fuel, unit.max_fuel),
            )
        return unit

    def armed_with(self, weapon_idx: int) -> Self:
        return replace(self, weapon_idx=weapon_idx, ammo=self.weapons[weapon_idx].max_ammo)

    def destroyed(self) -> Self:
        return replace(self, endurance=0, pos=NOWHERE, carried_by=None, passengers=())

    @cached_property
    def contact(self) -> Contact:
        weapon = self.weapon
        return Contact(
            self.agent_id,
            self.name,
            self.team_id,
            self.faction_id,
            self.agent_type,
            self.move_type,
            self.pos,
            self.endurance,
            self.mobility,
            self.fuel,
            self.info_level,
            self.stealth_level,
            self.defense,
            weapon.name or None,
            weapon.damage,
            weapon.attack_range,
            weapon.strike_types,
            self.ammo,
        )

    @cached_property
    def enemy_card(self) -> Card:
        """What enemies who see the unit are told."""
        return _with_lists(self.contact._asdict())

    @cached_property
    def card(self) -> Card:
        """What friends are told."""
        hangar = self.hangar and {
            "capacity": self.hangar.capacity,
            "available_types": list(self.hangar.available_types),
            **self.hangar.amounts.to_data(),
        }
        return self.enemy_card | {
            "max_endurance": self.max_endurance,
            "max_fuel": self.max_fuel,
            "sight_radius": self.sight_radius(),
            "switchable_weapons": [_with_lists(weapon._asdict()) for weapon in self.weapons],
            "supply": self.supply and self.supply.to_data(),
            "hangar": hangar,
            "commenced_action": self.commenced_action,
            "carried_by": self.carried_by,
            "passengers": list(self.passengers),
        }

    @classmethod
    def from_card(cls, card: Mapping[str, Any]) -> Self:
        weapons = tuple(
            Weapon(
                w["name"], w["damage"], w["attack_range"], w["max_ammo"], tuple(w["strike_types"])
            )
            for w in card["switchable_weapons"]
        )
        names = [weapon.name for weapon in weapons]
        supply, hangar = card["supply"], card["hangar"]
        return cls(
            agent_id=card["agent_id"],
            name=card["name"],
            team_id=card["team_id"],
            faction_id=card["faction_id"],
            agent_type=card["agent_type"],
            move_type=card["move_type"],
            max_endurance=card["max_endurance"],
            max_fuel=card["max_fuel"],
            mobility=card["mobility"],
            defense=card["defense"],
            info_level=card["info_level"],
            stealth_level=card["stealth_level"],
            weapons=weapons,
            supply=None if supply is None else Amounts.read(supply),
            hangar=hangar
            and Hangar(hangar["capacity"], tuple(hangar["available_types"]), Amounts.read(hangar)),
            pos=tuple(card["pos"]),
            endurance=card["endurance"],
            fuel=card["fuel"],
            weapon_idx=names.index(card["current_weapon"]) if card["current_weapon"] else None,
            ammo=card["ammo"],
            commenced_action=card["commenced_action"],
            carried_by=card["carried_by"],
            passengers=tuple(card["passengers"]),
        )


def _topped_up(level: float, amount: float | None, limit: float) -> float:
    if amount is None:
        return level
    return limit if amount == 0 else rounded(min(level + amount, limit))


def _with_lists(fields: Card) -> Card:
    return {name: list(value) if type(value) is tuple else value for name, value in fields.items()}
