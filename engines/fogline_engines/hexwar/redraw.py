"""For tests of secrecy: the same battle, with all that one faction cannot see drawn anew."""

import copy
from dataclasses import replace

from fogline_engines.core.chance import Chance
from fogline_engines.hexwar.rules.battle import Battle
from fogline_engines.hexwar.rules.forces import Forces
from fogline_engines.hexwar.rules.hexes import distance
from fogline_engines.hexwar.rules.units import Unit, tidy

_TRIES_TO_HIDE = 20


def redraw(battle: Battle, faction: int, chance: Chance) -> Battle:
    forces = Forces(battle.forces.units.values(), fog=battle.forces.fog)
    lookouts = [unit for unit in forces.friends(faction) if unit.on_map]
    for agent_id in list(forces.units):
        unit = forces.units[agent_id]
        if unit.faction_id == faction or not unit.in_play:
            continue
        if not forces.sees(faction, unit):
            unit = _with_other_levels(unit, chance)
            if unit.on_map:
                unit = _elsewhere(unit, battle, forces, lookouts, chance)
        stowed = [
            weapon if index == unit.weapon_idx else weapon._replace(damage=chance.below(10))
            for index, weapon in enumerate(unit.weapons)
        ]
        forces.put(replace(unit, weapons=tuple(stowed), commenced_action=bool(chance.below(2))))
    other = copy.copy(battle)
    other.turns_completed = battle.turns_completed.copy()
    other.accum_reward = [
        total if battle.factions.get(team) == faction else chance.below(100)
        for team, total in enumerate(battle.accum_reward)
    ]
    other.replace_forces(forces)
    return other


def _with_other_levels(unit: Unit, chance: Chance) -> Unit:
    return replace(
        unit,
        endurance=tidy(unit.max_endurance * (1 + chance.below(4)) / 4) or unit.endurance,
        fuel=tidy(unit.max_fuel * chance.below(5) / 4),
        ammo=chance.below(unit.weapon.max_ammo + 1),
    )


def _elsewhere(
    unit: Unit, battle: Battle, forces: Forces, lookouts: list[Unit], chance: Chance
) -> Unit:
    ground = list(battle.board.passable(unit.move_type))
    for _ in range(_TRIES_TO_HIDE):
        place = chance.choice(ground)
        spotted = any(
            distance(lookout.pos, place) <= lookout.sight_radius(unit.stealth_level)
            for lookout in lookouts
        )
        if place not in forces.at and not spotted:
            return replace(unit, pos=place)
    return unit
