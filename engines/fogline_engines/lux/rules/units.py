"""What units do and suffer in a step: clear, move, sap, collide, void, recharge and spawn.

Conditions that depend on actions are joined with `&`, since a branch on them is a coin toss for
the processor. Arithmetic has loops of its own, in 16 bits, apart from loops that look up tiles:
the CPU then takes all the units at once.
"""

from fogline_engines.kernels.jit import Record, rule, short, wide
from fogline_engines.lux.rules.board import (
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
from fogline_engines.lux.rules.parameters import (
    MOVE_COST,
    NEBULA_ENERGY_REDUCTION,
    SAP_COST,
    SAP_DROPOFF,
    SAP_RANGE,
    SIXTEENTHS,
    VOID_FACTOR,
    parameter,
)
from fogline_engines.lux.rules.records import STACK_CELLS, STACK_ROW

#: A stack is one number: its energy, plus this for each of its units.
_A_UNIT = 1 << 16


@rule
def clear(game: Record, work: Record, units: int, lane: int, lanes: int) -> None:
    """A new match starts with no units, and a unit left with negative energy is gone."""
    mid_match = game["match_steps"] != 0
    for unit in range(lane, units, lanes):
        game["unit_mask"][unit] &= mid_match & (game["unit_energy"][unit] >= 0)
    for spot in range(lane, TEAMS * STACK_CELLS, lanes):
        work["stacks"][spot] = 0


@rule
def _checked(place: int, step: int) -> int:
    """Off the map, -1 and 24 are both read as 23: the far side, or the unit's own tile."""
    target = short(place + step)
    return short(EDGE if (target < 0) | (target > EDGE) else target)


@rule
def move(game: Record, orders: Record, work: Record, units: int, lane: int, lanes: int) -> None:
    xs, ys, energies = game["unit_x"], game["unit_y"], game["unit_energy"]
    for unit in range(lane, units, lanes):
        dx, dy = heading(orders[3 * unit])
        work["cell"][unit] = cell_at(_checked(xs[unit], dx), _checked(ys[unit], dy))
    for unit in range(lane, UNITS, lanes):
        work["ahead"][unit] = game["tile_type"][work["cell"][unit]]
    cost = short(parameter(game, MOVE_COST))
    for unit in range(lane, units, lanes):
        kind, energy = orders[3 * unit], energies[unit]
        dx, dy = heading(kind)
        able = (game["unit_mask"][unit] != 0) & (energy >= cost) & (work["ahead"][unit] != ASTEROID)
        moves = short(able & (kind >= UP) & (kind <= LEFT))
        x, y = short(xs[unit] + moves * dx), short(ys[unit] + moves * dy)
        xs[unit] = x = short(clamp(x, 0, EDGE))
        ys[unit] = y = short(clamp(y, 0, EDGE))
        energies[unit] = energy - moves * cost
        work["cell"][unit], work["stack"][unit] = cell_at(x, y), (x + 1) * STACK_ROW + y


@rule
def aim(game: Record, orders: Record, work: Record, units: int, lane: int, lanes: int) -> None:
    """Find the valid saps, from where the units now stand."""
    cost, reach = short(parameter(game, SAP_COST)), short(parameter(game, SAP_RANGE))
    for unit in range(lane, units, lanes):
        kind, dx, dy = orders[3 * unit], orders[3 * unit + 1], orders[3 * unit + 2]
        able = (game["unit_mask"][unit] != 0) & (game["unit_energy"][unit] >= cost)
        in_range = (dx >= -reach) & (dx <= reach) & (dy >= -reach) & (dy <= reach)
        x = short(game["unit_x"][unit] + dx * short(in_range))
        y = short(game["unit_y"][unit] + dy * short(in_range))
        work["saps"][unit] = (kind == SAP) & able & in_range & on_map(x, y)
        work["sap_x"][unit], work["sap_y"][unit] = x, y


@rule
def muster(game: Record, work: Record, team: int) -> None:
    """Note a team's stacks and saps as they are after moving. Combat is judged on these."""
    first = saps = team * SLOTS
    for unit in range(first, first + SLOTS):
        if game["unit_mask"][unit]:
            stack = team * STACK_CELLS + wide(work["stack"][unit])
            work["stacks"][stack] += _A_UNIT + wide(game["unit_energy"][unit])
        work["sappers"][saps] = unit
        saps += wide(work["saps"][unit])
    work["sap_count"][team] = saps - first


@rule
def fight(game: Record, work: Record, tables: Record, team: int, lane: int, lanes: int) -> None:
    """Sap, collide, void and recharge. Each unit's fate follows from the muster alone."""
    own, enemy = work["stacks"][team * STACK_CELLS :], work["stacks"][(1 - team) * STACK_CELLS :]
    field = tables["energy_fields"][wide(game["energy_field"]) * CELLS :]
    for unit in range(team * SLOTS + lane, (team + 1) * SLOTS, lanes):
        if not game["unit_mask"][unit]:
            continue
        spot = wide(work["stack"][unit])
        if enemy[spot] and wide(own[spot]) % _A_UNIT <= wide(enemy[spot]) % _A_UNIT:
            game["unit_mask"][unit] = False
            continue
        energy = wide(game["unit_energy"][unit])
        energy -= wide(work["saps"][unit]) * parameter(game, SAP_COST)
        if work["sap_count"][1 - team]:
            energy -= _sap_damage(game, work, 1 - team, unit)
        energy -= _void_damage(game, own, enemy, spot)
        game["unit_energy"][unit] = _recharged(game, field, wide(work["cell"][unit]), energy)


@rule
def _sap_damage(game: Record, work: Record, enemy_team: int, unit: int) -> int:
    x, y = position(game, unit)
    direct = adjacent = 0
    for index in range(work["sap_count"][enemy_team]):
        sap = work["sappers"][enemy_team * SLOTS + index]
        distance = max(abs(wide(work["sap_x"][sap]) - x), abs(wide(work["sap_y"][sap]) - y))
        direct += wide(distance == 0)
        adjacent += wide(distance == 1)
    cost = parameter(game, SAP_COST)
    return direct * cost + adjacent * cost * parameter(game, SAP_DROPOFF) // SIXTEENTHS


@rule
def _void_damage(game: Record, own: Record, enemy: Record, spot: int) -> int:
    row_before = max(spot - STACK_ROW, 0)  # never negative, which spares each index a check
    around = wide(enemy[row_before]) + wide(enemy[row_before + 2 * STACK_ROW])
    around += wide(enemy[row_before + STACK_ROW - 1]) + wide(enemy[row_before + STACK_ROW + 1])
    if around == 0:  # spares most units a division
        return 0
    shared_by = wide(own[spot]) // _A_UNIT
    return around % _A_UNIT * parameter(game, VOID_FACTOR) // (SIXTEENTHS * shared_by)


@rule
def _recharged(game: Record, field: Record, cell: int, energy: int) -> int:
    gain = wide(field[cell])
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
