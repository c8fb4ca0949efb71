"""The rules for units and terrain, spread over lanes.

Loops of 16-bit arithmetic are kept apart from loops that look up tiles, so that the CPU can
vectorise them. Those run up to `count`, which is `UNITS` in a form that the compiler cannot see.
"""

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.lux.kernels.layout import STACK_CELLS, STACK_STRIDE
from fogline_engines.lux.rules import combat, units, world
from fogline_engines.lux.rules.board import (
    CELLS,
    EDGE,
    SIZE,
    SLOTS,
    TEAMS,
    UNITS,
    cell_at,
    position,
)

#: A stack is packed into one number: its energy, plus this for each of its units.
_ONE_UNIT = 1 << 16


@rule
def clear(episode: Record, scratch: Record, count: int, lane: int, lanes: int) -> None:
    for unit in range(lane, count, lanes):
        units.clear(episode, unit)
    for spot in range(lane, TEAMS * STACK_CELLS, lanes):
        scratch["stacks"][spot] = 0


@rule
def move(
    episode: Record, actions: Record, scratch: Record, count: int, lane: int, lanes: int
) -> None:
    for unit in range(lane, count, lanes):
        scratch["cell"][unit] = units.cell_ahead(episode, unit, actions[3 * unit])
    for unit in range(lane, UNITS, lanes):
        scratch["tile_ahead"][unit] = episode["tile_type"][scratch["cell"][unit]]
    for unit in range(lane, count, lanes):
        units.move(episode, unit, actions[3 * unit], scratch["tile_ahead"][unit])
        x, y = position(episode, unit)
        scratch["cell"][unit], scratch["stack"][unit] = cell_at(x, y), (x + 1) * STACK_STRIDE + y


@rule
def aim_saps(
    episode: Record, actions: Record, scratch: Record, count: int, lane: int, lanes: int
) -> None:
    for unit in range(lane, count, lanes):
        kind, dx, dy = actions[3 * unit], actions[3 * unit + 1], actions[3 * unit + 2]
        saps, x, y = combat.aim_sap(episode, unit, kind, dx, dy)
        scratch["saps"][unit], scratch["sap_x"][unit], scratch["sap_y"][unit] = saps, x, y


@rule
def tally(episode: Record, scratch: Record, team: int) -> None:
    """Add up a team's stacks and list its saps, so that each unit can then fight on its own."""
    first = end = team * SLOTS
    for unit in range(first, first + SLOTS):
        if episode["unit_mask"][unit]:
            stack = team * STACK_CELLS + wide(scratch["stack"][unit])
            scratch["stacks"][stack] += _ONE_UNIT + wide(episode["unit_energy"][unit])
        scratch["sappers"][end] = unit
        end += wide(scratch["saps"][unit])
    scratch["sap_count"][team] = end - first


@rule
def fight(
    episode: Record, scratch: Record, tables: Record, team: int, lane: int, lanes: int
) -> None:
    """Sap, collide, void and recharge, a unit at a time. None reads what another has lost."""
    stacks = scratch["stacks"]
    own, enemy = stacks[team * STACK_CELLS :], stacks[(1 - team) * STACK_CELLS :]
    field = tables["energy_fields"][wide(episode["energy_field"]) * CELLS :]
    for unit in range(team * SLOTS + lane, (team + 1) * SLOTS, lanes):
        if not episode["unit_mask"][unit]:
            continue
        spot, cell = wide(scratch["stack"][unit]), wide(scratch["cell"][unit])
        combat.pay_for_sap(episode, unit, scratch["saps"][unit])
        if scratch["sap_count"][1 - team]:
            direct_hits, adjacent_hits = _count_hits(episode, scratch, 1 - team, unit)
            combat.suffer_saps(episode, unit, direct_hits, adjacent_hits)
        if enemy[spot]:
            combat.collide(episode, unit, _energy(own[spot]), _energy(enemy[spot]))
        # What follows also changes the energy of a unit just removed, which nothing reads.
        combat.void(episode, unit, _size(own[spot]), _adjacent_energy(enemy, spot))
        units.recharge(episode, unit, episode["tile_type"][cell], wide(field[cell]))


@rule
def _energy(stack: int) -> int:
    return wide(stack) % _ONE_UNIT


@rule
def _size(stack: int) -> int:
    return wide(stack) // _ONE_UNIT


@rule
def _adjacent_energy(stacks: Record, spot: int) -> int:
    left = max(spot - STACK_STRIDE, 0)  # never negative, which spares each index a check
    total = wide(stacks[left]) + wide(stacks[left + 2 * STACK_STRIDE])
    total += wide(stacks[left + STACK_STRIDE - 1]) + wide(stacks[left + STACK_STRIDE + 1])
    return _energy(total)


@rule
def _count_hits(episode: Record, scratch: Record, enemy_team: int, unit: int) -> tuple[int, int]:
    x, y = position(episode, unit)
    direct_hits = adjacent_hits = 0
    for index in range(scratch["sap_count"][enemy_team]):
        sapper = scratch["sappers"][enemy_team * SLOTS + index]
        target_x, target_y = wide(scratch["sap_x"][sapper]), wide(scratch["sap_y"][sapper])
        direct, adjacent = combat.sap_hit(x, y, target_x, target_y)
        direct_hits += wide(direct)
        adjacent_hits += wide(adjacent)
    return direct_hits, adjacent_hits


@rule
def shift_tiles(episode: Record, scratch: Record, lane: int, lanes: int) -> None:
    """Drift the terrain into scratch memory. Each column turns by one tile, as a block copy."""
    if world.tiles_are_due(episode):
        for x in range(lane, SIZE, lanes):
            to_x, to_y = world.drift_tile(episode, x, 0)
            up, down = wide(to_y == EDGE), wide(to_y != EDGE)
            column = episode["tile_type"][cell_at(x, 0) :]
            drifted = scratch["drifted_tiles"][cell_at(to_x, 0) :]
            for y in range(EDGE):
                drifted[y + down] = column[y + up]
            drifted[EDGE * up] = column[EDGE * down]


@rule
def store_tiles(episode: Record, scratch: Record, lane: int, lanes: int) -> None:
    if world.tiles_are_due(episode):
        for cell in range(lane, CELLS, lanes):
            episode["tile_type"][cell] = scratch["drifted_tiles"][cell]
