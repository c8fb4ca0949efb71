"""Where `commander` lets a move end. Whoever steps into range is shot first."""

from collections.abc import Iterable

from fogline_engines.hexwar.rules.hexes import Hex, distance
from fogline_engines.hexwar.rules.knowledge import Knowledge
from fogline_engines.hexwar.rules.units import Contact, Unit

#: Enemies may be waiting this far beyond what the faction sees.
_VISION_MARGIN = 2
# What each of these is worth, in hexes of progress.
_PER_DAMAGE_TAKEN, _PER_DAMAGE_DEALT, _PER_HEX_UNSCOUTED, _DYING = 1.0, 0.7, 1.5, 6


def best_end(
    knowledge: Knowledge, unit: Unit, wanted: Hex, threats: Iterable[Contact], caution: float
) -> Hex:
    """The free hex, or the unit's own, that best trades nearness to `wanted` against fire.

    `caution` runs from 1 down to 0, at which danger counts for nothing.
    """
    near = [e for e in threats if distance(e.pos, unit.pos) <= unit.mobility + e.attack_range]
    shooters = [e for e in near if e.ammo and unit.move_type in e.strike_types]
    targets = [e for e in knowledge.enemies.values() if e.move_type in unit.weapon.strike_types]
    spotters = [(friend.pos, friend.sight_radius()) for friend in knowledge.friend_at.values()]
    # An enemy has one shot, so each friend already in its range draws some of the fire.
    shares = [
        1 / (1 + sum(_covers(e, f.pos) for f in knowledge.friend_at.values() if f is not unit))
        for e in shooters
    ]

    def worth(end: Hex) -> float:
        taken = sum(
            share * max(0, enemy.damage - unit.defense)
            for enemy, share in zip(shooters, shares, strict=True)
            if _covers(enemy, end)
        )
        in_range = (
            e for e in targets if unit.ammo and distance(e.pos, end) <= unit.weapon.attack_range
        )
        dealt = max(map(unit.damage_to, in_range), default=0)
        depth = max(radius - distance(place, end) for place, radius in spotters)
        danger = _PER_DAMAGE_TAKEN * taken + _DYING * (taken >= unit.endurance)
        danger += _PER_HEX_UNSCOUTED * max(0, _VISION_MARGIN - depth)
        return _PER_DAMAGE_DEALT * dealt - caution * danger - distance(end, wanted)

    ends = [end for _, end in knowledge.move_range(unit).indexed if knowledge.looks_empty(end)]
    return max([wanted, unit.pos, *ends], key=worth)


def _covers(enemy: Contact, place: Hex) -> bool:
    return distance(enemy.pos, place) <= enemy.attack_range
