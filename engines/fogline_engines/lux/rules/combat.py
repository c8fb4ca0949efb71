"""How units hurt each other: saps, collisions and the energy void.

A stack is a team's units on one tile. Stacks' sizes and energies are taken just after the move.
"""

from fogline_engines.kernels.jit import Record, rule, short, wide
from fogline_engines.lux.rules.board import EDGE, SAP
from fogline_engines.lux.rules.parameters import (
    SAP_COST,
    SAP_DROPOFF,
    SAP_RANGE,
    SIXTEENTHS,
    VOID_FACTOR,
    parameter,
)


@rule
def can_afford_sap(energy: int, cost: int) -> bool:
    return energy >= cost


@rule
def sap_offsets(coordinate: int, sap_range: int) -> tuple[int, int]:
    """The least and greatest offset along one axis: a sap stays in range, and on the map."""
    to_first, to_last = short(coordinate), short(EDGE - short(coordinate))
    return short(-min(short(sap_range), to_first)), min(short(sap_range), to_last)


@rule
def sap_reaches(coordinate: int, offset: int, sap_range: int) -> bool:
    least, greatest = sap_offsets(coordinate, sap_range)
    return (offset >= least) & (offset <= greatest)


@rule
def can_sap(energy: int, x: int, y: int, dx: int, dy: int, cost: int, sap_range: int) -> bool:
    """The target need not be in sight, and may be the unit's own tile."""
    in_reach = sap_reaches(x, dx, sap_range) & sap_reaches(y, dy, sap_range)
    return can_afford_sap(energy, cost) & in_reach


@rule
def aim_sap(episode: Record, unit: int, kind: int, dx: int, dy: int) -> tuple[bool, int, int]:
    """Whether a unit saps and, if so, at which x and y."""
    cost, sap_range = short(parameter(episode, SAP_COST)), short(parameter(episode, SAP_RANGE))
    x, y = episode["unit_x"][unit], episode["unit_y"][unit]
    tries = (episode["unit_mask"][unit] != 0) & (kind == SAP)
    saps = tries & can_sap(episode["unit_energy"][unit], x, y, dx, dy, cost, sap_range)
    return saps, short(x + dx * short(saps)), short(y + dy * short(saps))


@rule
def sap_hit(x: int, y: int, target_x: int, target_y: int) -> tuple[bool, bool]:
    """Whether a sap lands on a tile, and whether on one of the eight around it."""
    distance = max(abs(target_x - x), abs(target_y - y))
    return distance == 0, distance == 1


@rule
def pay_for_sap(episode: Record, unit: int, saps: bool) -> None:
    """A sap costs the same whether it hits or misses."""
    _lose_energy(episode, unit, wide(saps) * parameter(episode, SAP_COST))


@rule
def suffer_saps(episode: Record, unit: int, direct_hits: int, adjacent_hits: int) -> None:
    """A direct hit takes what a sap costs. Adjacent ones take a share, rounded down in all."""
    cost = parameter(episode, SAP_COST)
    splash = adjacent_hits * cost * parameter(episode, SAP_DROPOFF) // SIXTEENTHS
    _lose_energy(episode, unit, direct_hits * cost + splash)


@rule
def collide(episode: Record, unit: int, own_energy: int, enemy_energy: int) -> None:
    """Where two stacks share a tile, the one with less energy is removed. On a tie both are."""
    if own_energy <= enemy_energy:
        episode["unit_mask"][unit] = False


@rule
def void(episode: Record, unit: int, stack_size: int, adjacent_energy: int) -> None:
    """A stack shares the loss to the enemies on the four tiles beside it, even those removed."""
    if adjacent_energy > 0:
        loss = adjacent_energy * parameter(episode, VOID_FACTOR) // (SIXTEENTHS * stack_size)
        _lose_energy(episode, unit, loss)


@rule
def _lose_energy(episode: Record, unit: int, loss: int) -> None:
    episode["unit_energy"][unit] = wide(episode["unit_energy"][unit]) - loss
