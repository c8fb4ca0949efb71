"""Where each enemy can be, given every view so far."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from fogline_engines.hexwar.rules.board import Board
from fogline_engines.hexwar.rules.hexes import Hex, nearby, neighbours
from fogline_engines.hexwar.rules.units import NOWHERE, Contact, Unit, Weapon

NEVER = -1


@dataclass
class Track:
    """One enemy that is not known to be destroyed."""

    #: As it was last seen, or as it started.
    unit: Unit
    #: The hexes on which it can stand, and the carriers that it can be aboard.
    places: set[Hex]
    carriers: set[str] = field(default_factory=set)
    is_visible: bool = False
    #: The latest turn in which it can have moved unseen, and how far that could take it.
    moved_in: int = NEVER
    reach: frozenset[Hex] = frozenset()
    #: The latest turn in which it was seen to act.
    spent_in: int = NEVER

    @classmethod
    def starting_as(cls, unit: Unit) -> "Track":
        if unit.carried_by:
            return cls(unit, set(), {unit.carried_by})
        return cls(unit, {unit.pos})


class Watch:
    """The hexes on which a faction would see an enemy."""

    def __init__(self, board: Board, friends: Iterable[Unit], *, fog: bool) -> None:
        self._board, self._fog = board, fog
        self._spotters = [unit for unit in friends if unit.on_map]
        self._by_stealth: dict[int, set[Hex]] = {}

    def over(self, stealth_level: int) -> set[Hex]:
        if stealth_level not in self._by_stealth:
            terrain = self._board.terrain
            watched = self._by_stealth[stealth_level] = set() if self._fog else set(terrain)
            for unit in self._spotters:
                watched.update(
                    [unit.pos], nearby(unit.pos, unit.sight_radius(stealth_level), terrain)
                )
        return self._by_stealth[stealth_level]


def let_move(board: Board, tracks: Mapping[str, Track], team: int, turn: int) -> None:
    """Widen the tracks of a team's hidden units by all that they can do in one turn."""
    ready = [
        track
        for track in tracks.values()
        if track.unit.team_id == team and not track.is_visible and track.spent_in != turn
    ]
    moving = [track for track in ready if track.moved_in != turn]
    # A carrier releases before it moves, and its passenger may then move too.
    landings = [
        {
            place
            for carrier in track.carriers & tracks.keys()
            for place in _beside(tracks[carrier].places)
            if place in board.passable(track.unit.move_type)
        }
        for track in moving
    ]
    starts = [track.places | landed for track, landed in zip(moving, landings, strict=True)]
    carriers = {name: set(track.places) for name, track in tracks.items() if track.unit.hangar}
    for track, start in zip(moving, starts, strict=True):
        track.reach, track.moved_in = frozenset(_within_a_move(board, track.unit, start)), turn
    for track in ready:
        track.places |= track.reach  # a hex that was watched earlier in the turn may be so no more
    for track, start in zip(moving, starts, strict=True):
        for name, earlier in carriers.items():
            if tracks[name].unit.accepts(track.unit) and name not in track.carriers:
                docks = earlier | tracks[name].places
                if not (docks.isdisjoint(track.places) and docks.isdisjoint(_beside(start))):
                    track.carriers.add(name)


def _beside(places: Iterable[Hex]) -> set[Hex]:
    return {beside for place in places for beside in neighbours(place)}


def _within_a_move(board: Board, unit: Unit, starts: set[Hex]) -> set[Hex]:
    """`Reach`, from many hexes at once."""
    passable, found = board.passable(unit.move_type), set(starts)
    by_cost = defaultdict(set, {0: starts})
    for spent in range(int(unit.mobility)):
        for place in _beside(by_cost[spent]) - found:
            if place in passable and spent + passable[place] <= unit.mobility:
                by_cost[spent + passable[place]].add(place)
                found.add(place)
    return found


def as_seen(known: Unit | None, card: Mapping[str, Any]) -> Unit:
    """An enemy with what its card shows. Its maximums are at least what it has been seen with."""
    seen = Contact.from_card(card)
    known = known or Unit(
        **{name: card[name] for name in Contact._fields if name in Unit.__dataclass_fields__},
        max_endurance=0,
        max_fuel=0,
        weapons=(),
        weapon_idx=None,
        supply=None,
        hangar=None,
    )
    weapons = {weapon.name: weapon for weapon in known.weapons}
    if name := seen.current_weapon:
        most = max(seen.ammo, weapons[name].max_ammo if name in weapons else 0)
        weapons[name] = Weapon(name, seen.damage, seen.attack_range, most, seen.strike_types)
    return replace(
        known,
        pos=seen.pos,
        endurance=seen.endurance,
        fuel=seen.fuel,
        ammo=seen.ammo,
        max_endurance=max(known.max_endurance, seen.endurance),
        max_fuel=max(known.max_fuel, seen.fuel),
        weapons=tuple(weapons.values()),
        weapon_idx=list(weapons).index(name) if name else None,
    )


def unplaced(unit: Unit) -> Unit:
    return replace(unit, pos=NOWHERE, carried_by=None, passengers=(), commenced_action=False)
