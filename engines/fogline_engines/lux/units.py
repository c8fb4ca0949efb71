"""What units do and suffer in a step: clear, move, sap, collide, void, recharge and spawn.

Conditions that depend on actions are joined with `&`, since a branch on them is a coin toss for
the processor.
"""

from fogline_engines.jit import Record, rule, wide
from fogline_engines.lux.board import (
    ASTEROID,
    CELLS,
    EDGE,
    LEFT,
    MAX_ENERGY,
    NEBULA,
    SAP,
    SLOTS,
    SPAWN_ENERGY,
    SPAWN_EVERY,
    TEAMS,
    UNITS,
    UP,
    cell_at,
    clamp,
    heading,
    on_map,
    position,
)
from fogline_engines.lux.parameters import (
    MOVE_COST,
    NEBULA_ENERGY_REDUCTION,
    SAP_COST,
    SAP_DROPOFF,
    SAP_RANGE,
    SIXTEENTHS,
    VOID_FACTOR,
    parameter,
)
from fogline_engines.lux.records import STACK_CELLS, STACK_ROW


@rule
def clear(game: Record, work: Record, lane: int, lanes: int) -> None:
    """A new match starts with no units, and a unit left with negative energy is gone."""
    mid_match = game["match_steps"] != 0
    for unit in range(lane, UNITS, lanes):
        game["unit_mask"][unit] &= mid_match & (game["unit_energy"][unit] >= 0)
    for spot in range(lane, TEAMS * STACK_CELLS, lanes):
        work["stack_energy"][spot] = 0
    for spot in range(lane, TEAMS * STACK_CELLS, lanes):
        work["stack_size"][spot] = 0


@rule
def move(game: Record, orders: Record, lane: int, lanes: int) -> None:
    cost = parameter(game, MOVE_COST)
    for unit in range(lane, UNITS, lanes):
        kind, energy = wide(orders[3 * unit]), wide(game["unit_energy"][unit])
        x, y = position(game, unit)
        dx, dy = heading(kind)
        # Off the map, -1 and 24 are both read as 23: the far side, or the unit's own tile.
        checked = cell_at(
            EDGE if x + dx < 0 else min(x + dx, EDGE), EDGE if y + dy < 0 else min(y + dy, EDGE)
        )
        able = game["unit_mask"][unit] & (energy >= cost) & (game["tile_type"][checked] != ASTEROID)
        moves = wide(able & (kind >= UP) & (kind <= LEFT))
        game["unit_x"][unit] = clamp(x + moves * dx, 0, EDGE)
        game["unit_y"][unit] = clamp(y + moves * dy, 0, EDGE)
        game["unit_energy"][unit] = energy - moves * cost


@rule
def _stack(team: int, x: int, y: int) -> int:
    return team * STACK_CELLS + (x + 1) * STACK_ROW + y


@rule
def muster(game: Record, orders: Record, work: Record, team: int) -> None:
    """Note a team's stacks and valid saps as they are after moving. Combat is judged on these."""
    cost, reach = parameter(game, SAP_COST), parameter(game, SAP_RANGE)
    saps = 0
    for unit in range(team * SLOTS, (team + 1) * SLOTS):
        if not game["unit_mask"][unit]:
            continue
        x, y = position(game, unit)
        energy, stack = wide(game["unit_energy"][unit]), _stack(team, x, y)
        work["stack_energy"][stack] += energy
        work["stack_size"][stack] += 1

        dx, dy = wide(orders[3 * unit + 1]), wide(orders[3 * unit + 2])
        valid = (orders[3 * unit] == SAP) & (energy >= cost)
        valid &= (max(abs(dx), abs(dy)) <= reach) & on_map(x + dx, y + dy)
        work["saps"][unit] = valid
        if valid:
            work["sap_x"][team * SLOTS + saps] = x + dx
            work["sap_y"][team * SLOTS + saps] = y + dy
            saps += 1
    work["sap_count"][team] = saps


@rule
def fight(game: Record, work: Record, tables: Record, lane: int, lanes: int) -> None:
    """Sap, collide, void and recharge. Each unit's fate follows from the muster alone."""
    for unit in range(lane, UNITS, lanes):
        if not game["unit_mask"][unit]:
            continue
        team = unit // SLOTS
        x, y = position(game, unit)
        own, enemy = _stack(team, x, y), _stack(1 - team, x, y)
        if work["stack_size"][enemy] and work["stack_energy"][own] <= work["stack_energy"][enemy]:
            game["unit_mask"][unit] = False
            continue
        energy = wide(game["unit_energy"][unit])
        energy -= wide(work["saps"][unit]) * parameter(game, SAP_COST)
        energy -= _sap_damage(game, work, 1 - team, x, y)
        energy -= _void_damage(game, work, own, enemy)
        game["unit_energy"][unit] = _recharged(game, tables, cell_at(x, y), energy)


@rule
def _sap_damage(game: Record, work: Record, enemy_team: int, x: int, y: int) -> int:
    direct = adjacent = 0
    for sap in range(enemy_team * SLOTS, enemy_team * SLOTS + wide(work["sap_count"][enemy_team])):
        distance = max(abs(wide(work["sap_x"][sap]) - x), abs(wide(work["sap_y"][sap]) - y))
        direct += wide(distance == 0)
        adjacent += wide(distance == 1)
    cost = parameter(game, SAP_COST)
    return direct * cost + adjacent * cost * parameter(game, SAP_DROPOFF) // SIXTEENTHS


@rule
def _void_damage(game: Record, work: Record, own: int, enemy: int) -> int:
    stacks = work["stack_energy"]
    around = wide(stacks[enemy - 1]) + wide(stacks[enemy + 1])
    around += wide(stacks[enemy - STACK_ROW]) + wide(stacks[enemy + STACK_ROW])
    if around == 0:  # spares most units a division
        return 0
    return around * parameter(game, VOID_FACTOR) // (SIXTEENTHS * wide(work["stack_size"][own]))


@rule
def _recharged(game: Record, tables: Record, cell: int, energy: int) -> int:
    gain = wide(tables["energy_fields"][wide(game["energy_field"]) * CELLS + cell])
    gain -= wide(game["tile_type"][cell] == NEBULA) * parameter(game, NEBULA_ENERGY_REDUCTION)
    beyond_rescue = (energy < 0) & (energy + gain < 0)
    return energy if beyond_rescue else clamp(energy + gain, 0, MAX_ENERGY)


@rule
def spawn(game: Record, team: int) -> None:
    if game["match_steps"] % SPAWN_EVERY != 0:
        return
    for unit in range(team * SLOTS, (team + 1) * SLOTS):
        if not game["unit_mask"][unit]:
            game["unit_mask"][unit] = True
            game["unit_x"][unit] = game["unit_y"][unit] = team * EDGE
            game["unit_energy"][unit] = SPAWN_ENERGY
            return
