"""What a unit does outside combat: it is cleared, moves, recharges and spawns.

Conditions are joined with `&`, not `and`, so that many units can be judged at once.
"""

from fogline_engines.kernels.jit import Record, rule, short, wide
from fogline_engines.lux.rules.board import (
    ASTEROID,
    EDGE,
    LEFT,
    MAX_ENERGY,
    NEBULA,
    SLOTS,
    SPAWN_ENERGY,
    SPAWN_INTERVAL,
    UP,
    cell_at,
    clamp,
    heading,
)
from fogline_engines.lux.rules.parameters import MOVE_COST, NEBULA_ENERGY_REDUCTION, parameter


@rule
def is_kept(match_steps: int, energy: int) -> bool:
    """A new match starts with no units, and a unit left with negative energy is gone."""
    return (match_steps != 0) & (energy >= 0)


@rule
def clear(episode: Record, unit: int) -> None:
    episode["unit_mask"][unit] &= is_kept(episode["match_steps"], episode["unit_energy"][unit])


@rule
def _checked(coordinate: int, step: int) -> int:
    target = short(coordinate + step)
    return short(EDGE if (target < 0) | (target > EDGE) else target)


@rule
def cell_ahead(episode: Record, unit: int, kind: int) -> int:
    """The tile that can block a move.

    Off the map, -1 and 24 are both read as 23: the far side, or the unit's own tile.
    """
    dx, dy = heading(kind)
    return cell_at(_checked(episode["unit_x"][unit], dx), _checked(episode["unit_y"][unit], dy))


@rule
def can_move(energy: int, cost: int, tile_ahead: int) -> bool:
    return (energy >= cost) & (tile_ahead != ASTEROID)


@rule
def move(episode: Record, unit: int, kind: int, tile_ahead: int) -> None:
    """A move off the map is paid for and goes nowhere. Units never block each other."""
    xs, ys = episode["unit_x"], episode["unit_y"]
    energy, cost = episode["unit_energy"][unit], short(parameter(episode, MOVE_COST))
    tries = (episode["unit_mask"][unit] != 0) & (kind >= UP) & (kind <= LEFT)
    moves = short(tries & can_move(energy, cost, tile_ahead))
    dx, dy = heading(kind)
    x, y = short(xs[unit] + moves * dx), short(ys[unit] + moves * dy)
    episode["unit_energy"][unit] = energy - moves * cost
    xs[unit], ys[unit] = short(clamp(x, 0, EDGE)), short(clamp(y, 0, EDGE))


@rule
def recharge(episode: Record, unit: int, tile_type: int, tile_energy: int) -> None:
    """A unit's tile never kills it, and may rescue it from negative energy."""
    gain = tile_energy - wide(tile_type == NEBULA) * parameter(episode, NEBULA_ENERGY_REDUCTION)
    energy = wide(episode["unit_energy"][unit])
    beyond_rescue = (energy < 0) & (energy + gain < 0)
    episode["unit_energy"][unit] = energy if beyond_rescue else clamp(energy + gain, 0, MAX_ENERGY)


@rule
def spawn(episode: Record, team: int) -> None:
    """On every third step a team gets a unit in its corner, in its lowest empty slot."""
    if episode["match_steps"] % SPAWN_INTERVAL != 0:
        return
    for unit in range(team * SLOTS, (team + 1) * SLOTS):
        if not episode["unit_mask"][unit]:
            episode["unit_mask"][unit] = True
            episode["unit_x"][unit] = episode["unit_y"][unit] = team * EDGE
            episode["unit_energy"][unit] = SPAWN_ENERGY
            return
