"""For tests of secrecy: the same battle, with all that one faction cannot see drawn anew."""

from dataclasses import replace

from fogline_engines.core.chance import Chance
from fogline_engines.hexwar.rules.forces import Forces
from fogline_engines.hexwar.rules.hexes import distance
from fogline_engines.hexwar.rules.play import Battle
from fogline_engines.hexwar.rules.units import Unit, rounded

_MAX_HIDING_TRIES = 20


def redraw(battle: Battle, faction: int, chance: Chance) -> Battle:
    forces = Forces(battle.forces.units.values(), fog=battle.forces.fog)
    spotters = [unit for unit in forces.friends(faction) if unit.on_map]
    for agent_id in list(forces.units):
        unit = forces.units[agent_id]
        if unit.faction_id == faction or not unit.in_play:
            continue
        if not forces.sees(faction, unit):
            unit = _with_other_levels(unit, chance)
            if unit.on_map:
                unit = _elsewhere(unit, battle, forces, spotters, chance)
        stowed = [
            weapon if index == unit.weapon_idx else weapon._replace(damage=chance.below(10))
            for index, weapon in enumerate(unit.weapons)
        ]
        forces.put(replace(unit, weapons=tuple(stowed), commenced_action=bool(chance.below(2))))
    other = battle.copy()
    other.accum_reward = [
        total if battle.factions.get(team) == faction else chance.below(100)
        for team, total in enumerate(battle.accum_reward)
    ]
    other.replace_forces(forces)
    return other


def _with_other_levels(unit: Unit, chance: Chance) -> Unit:
    return replace(
        unit,
        endurance=rounded(unit.max_endurance * (1 + chance.below(4)) / 4) or unit.endurance,
        fuel=rounded(unit.max_fuel * chance.below(5) / 4),
        ammo=chance.below(unit.weapon.max_ammo + 1),
    )


def _elsewhere(
    unit: Unit, battle: Battle, forces: Forces, spotters: list[Unit], chance: Chance
) -> Unit:
    ground = list(battle.board.passable(unit.move_type))
    for _ in range(_MAX_HIDING_TRIES):
        place = chance.choice(ground)
        spotted = any(
            distance(spotter.pos, place) <= spotter.sight_radius(unit.stealth_level)
            for spotter in spotters
        )
        if place not in forces.at and not spotted:
            return replace(unit, pos=place)
    return unit
