"""Units as last seen, and what the changes in their energy say of the hidden parameters.

Actions are not in a view, so every action that fits is allowed for.
"""

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.lux.inference.parameters import bounds, is_known, narrow
from fogline_engines.lux.inference.records import UNKNOWN
from fogline_engines.lux.kernels.observations import Observation, unit_position
from fogline_engines.lux.rules.board import (
    EDGE,
    MATCH_STEPS,
    MAX_ENERGY,
    NEBULA,
    SLOTS,
    UNITS,
    cell_at,
    clamp,
    position,
)
from fogline_engines.lux.rules.combat import can_afford_sap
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
from fogline_engines.lux.rules.units import is_kept

#: No tile gives more energy.
_MOST_GAIN = 10
#: With more possible saps on a unit, nearly any loss can be explained.
_MOST_SAPS = 2


@rule
def forget_units(knowledge: Record, lane: int, lanes: int) -> None:
    for unit in range(lane, UNITS, lanes):
        knowledge["unit_mask"][unit] = knowledge["unit_energy"][unit] = 0
        knowledge["unit_x"][unit] = knowledge["unit_y"][unit] = 0
        knowledge["unit_seen_at"][unit] = UNKNOWN


@rule
def see_units(
    knowledge: Record, obs: Observation, scratch: Record, steps: int, lane: int, lanes: int
) -> None:
    follows = steps == knowledge["steps"] + 1
    # The view after a match's last step still shows that match's units.
    match_began = (steps - 1) // MATCH_STEPS * MATCH_STEPS + 1
    for unit in range(lane, UNITS, lanes):
        energy = scratch["unit_energy"][unit] = knowledge["unit_energy"][unit]
        scratch["unit_x"][unit], scratch["unit_y"][unit] = position(knowledge, unit)
        alive = (knowledge["unit_mask"][unit] != 0) & is_kept(knowledge["match_steps"], energy)
        scratch["unit_mask"][unit] = follows & alive
        knowledge["unit_mask"][unit] = obs.units_mask[unit]
        if obs.units_mask[unit]:
            x, y = unit_position(obs, unit)
            knowledge["unit_x"][unit] = clamp(x, 0, EDGE)
            knowledge["unit_y"][unit] = clamp(y, 0, EDGE)
            knowledge["unit_energy"][unit] = obs.unit_energy[unit]
            knowledge["unit_seen_at"][unit] = steps
        else:
            gone = (unit // SLOTS == knowledge["team"]) | (energy < 0)
            if gone | (knowledge["unit_seen_at"][unit] < match_began):
                knowledge["unit_seen_at"][unit] = UNKNOWN


@rule
def _distance_gone(knowledge: Record, scratch: Record, unit: int) -> int:
    (x, y), (from_x, from_y) = position(knowledge, unit), position(scratch, unit)
    return abs(x - from_x) + abs(y - from_y)


@rule
def count_lost(knowledge: Record, scratch: Record) -> None:
    lost, first = 0, wide(knowledge["team"]) * SLOTS
    for unit in range(first, first + SLOTS):
        lives = (knowledge["unit_mask"][unit] != 0) & (knowledge["unit_energy"][unit] >= 0)
        replaced = _distance_gone(knowledge, scratch, unit) > 1
        lost += wide((scratch["unit_mask"][unit] != 0) & (replaced | (not lives)))
    knowledge["units_lost"] = lost


@rule
def _is_followed(knowledge: Record, scratch: Record, unit: int) -> bool:
    """Whether both views show one unit in this slot. In its corner it might be a new one."""
    x, y = position(knowledge, unit)
    in_both = (scratch["unit_mask"][unit] != 0) & (knowledge["unit_mask"][unit] != 0)
    return in_both and x + y != 2 * EDGE * (unit // SLOTS)


@rule
def _on_edge(x: int, y: int) -> bool:
    """Only there can a unit pay for a move and stay where it is."""
    return min(x, y) == 0 or max(x, y) == EDGE


@rule
def _after_move(knowledge: Record, scratch: Record, unit: int) -> int:
    cost = _distance_gone(knowledge, scratch, unit) * parameter(knowledge, MOVE_COST)
    return wide(scratch["unit_energy"][unit]) - cost


@rule
def learn_from_own(knowledge: Record, obs: Observation, scratch: Record) -> None:
    """Nebula takes at most what a unit lost in it, and just that where no enemy can be yet."""
    if is_known(knowledge, NEBULA_ENERGY_REDUCTION):
        return
    team = wide(knowledge["team"])
    for unit in range(team * SLOTS, (team + 1) * SLOTS):
        x, y = position(knowledge, unit)
        cell, energy = cell_at(x, y), wide(knowledge["unit_energy"][unit])
        if knowledge["tile_type"][cell] != NEBULA or not _is_followed(knowledge, scratch, unit):
            continue
        if energy < 0 or not (obs.sensor_mask[cell] or knowledge["field_count"] == 1):
            continue
        loss = _after_move(knowledge, scratch, unit) + wide(knowledge["energy"][cell]) - energy
        corner, reach = EDGE * (1 - team), parameter(knowledge, SAP_RANGE) + 1
        walk = max(abs(x - corner) - reach, 0) + max(abs(y - corner) - reach, 0)
        safe = (
            0 < knowledge["match_steps"] <= walk and _distance_gone(knowledge, scratch, unit) == 1
        )
        least = loss if safe and energy < MAX_ENERGY else 0
        narrow(knowledge, NEBULA_ENERGY_REDUCTION, least, loss if energy > 0 else MAX_ENERGY)


@rule
def _list_sappers(knowledge: Record, scratch: Record) -> int:
    """The team's units that may have sapped: they stayed, and lost enough energy."""
    count, cost, first = 0, parameter(knowledge, SAP_COST), wide(knowledge["team"]) * SLOTS
    for unit in range(first, first + SLOTS):
        before = wide(scratch["unit_energy"][unit])
        may = scratch["unit_mask"][unit] != 0 and can_afford_sap(before, cost)
        if may and _is_followed(knowledge, scratch, unit):
            paid = knowledge["unit_energy"][unit] <= before - cost + _MOST_GAIN
            may = paid and _distance_gone(knowledge, scratch, unit) == 0
        scratch["sappers"][count] = unit
        count += wide(may)
    return count


@rule
def _adjacent_energy(knowledge: Record, scratch: Record, x: int, y: int) -> int:
    """What the team's units beside a tile had after their move, or `UNKNOWN`."""
    total, first = wide(0), wide(knowledge["team"]) * SLOTS
    for unit in range(first, first + SLOTS):
        from_x, from_y = position(scratch, unit)
        if not scratch["unit_mask"][unit] or abs(from_x - x) + abs(from_y - y) > 2:
            continue
        if not _is_followed(knowledge, scratch, unit):
            return UNKNOWN
        own_x, own_y = position(knowledge, unit)
        if abs(own_x - x) + abs(own_y - y) == 1:
            if _on_edge(own_x, own_y) and _distance_gone(knowledge, scratch, unit) == 0:
                return UNKNOWN
            total += _after_move(knowledge, scratch, unit)
    return total


@rule
def learn_from_enemies(knowledge: Record, obs: Observation, scratch: Record) -> None:
    """An enemy in sight can be hurt only by the team's own units, which are all in view."""
    sappers = UNKNOWN
    reach, first = parameter(knowledge, SAP_RANGE) + 1, (1 - wide(knowledge["team"])) * SLOTS
    for unit in range(first, first + SLOTS):
        energy = wide(knowledge["unit_energy"][unit])
        if not _is_followed(knowledge, scratch, unit) or not 0 < energy < MAX_ENERGY:
            continue
        if sappers == UNKNOWN:
            sappers = _list_sappers(knowledge, scratch)
        x, y = position(knowledge, unit)
        saps = 0
        for index in range(sappers):
            from_x, from_y = position(scratch, wide(scratch["sappers"][index]))
            saps += wide(max(abs(from_x - x), abs(from_y - y)) <= reach)
        in_nebula = obs.tile_type[cell_at(x, y)] == NEBULA
        of_saps = saps > 0 and not is_known(knowledge, SAP_DROPOFF)
        of_nebula = in_nebula and not is_known(knowledge, NEBULA_ENERGY_REDUCTION)
        if saps > _MOST_SAPS or (not (of_saps or of_nebula) and is_known(knowledge, VOID_FACTOR)):
            continue
        adjacent = _adjacent_energy(knowledge, scratch, x, y)
        if adjacent > 0 or (adjacent == 0 and (of_saps or of_nebula)):
            loss = _after_move(knowledge, scratch, unit) + obs.map_energy[cell_at(x, y)] - energy
            _explain(knowledge, scratch, unit, loss, saps, adjacent, in_nebula)


@rule
def _stack_size(knowledge: Record, unit: int) -> int:
    size, first = wide(0), unit // SLOTS * SLOTS
    for other in range(first, first + SLOTS):
        together = position(knowledge, other) == position(knowledge, unit)
        size += wide(together and knowledge["unit_mask"][other] != 0)
    return size


@rule
def _own_cost(knowledge: Record, scratch: Record, unit: int, deed: int) -> int:
    """What a unit paid besides a move that shows: nothing, a sap, or a move off the map."""
    cost = parameter(knowledge, SAP_COST if deed == 1 else MOVE_COST) if deed else 0
    x, y = position(knowledge, unit)
    stayed = _distance_gone(knowledge, scratch, unit) == 0
    possible = stayed and cost <= scratch["unit_energy"][unit] and (deed == 1 or _on_edge(x, y))
    return cost if possible or deed == 0 else UNKNOWN


@rule
def _explain(
    knowledge: Record, scratch: Record, unit: int, loss: int, saps: int, adjacent: int, nebula: bool
) -> None:
    """Keep the parameters with which its action, the saps, the void and nebula can make a loss."""
    cost, shares = parameter(knowledge, SAP_COST), SIXTEENTHS * _stack_size(knowledge, unit)
    dropoffs, voids = bounds(knowledge, SAP_DROPOFF), bounds(knowledge, VOID_FACTOR)
    drains = bounds(knowledge, NEBULA_ENERGY_REDUCTION) if nebula else (wide(0), wide(0))
    fit_dropoffs = fit_voids = fit_drains = wide(MAX_ENERGY), wide(UNKNOWN)
    for deed in range(3):
        paid = _own_cost(knowledge, scratch, unit, deed)
        for direct in range(0 if paid == UNKNOWN else saps + 1):
            for near in range(saps - direct + 1):
                # A parameter that plays no part is tried once, and all of its values fit.
                for dropoff in range(dropoffs[0], (dropoffs[1] if near else dropoffs[0]) + 1):
                    rest = loss - paid - direct * cost - near * cost * dropoff // SIXTEENTHS
                    for void in range(voids[0], (voids[1] if adjacent else voids[0]) + 1):
                        drain = rest - (adjacent * void // shares if adjacent else 0)
                        if drains[0] <= drain <= drains[1]:
                            fit_dropoffs = _hull(
                                fit_dropoffs, dropoff, dropoff if near else dropoffs[1]
                            )
                            fit_voids = _hull(fit_voids, void, void if adjacent else voids[1])
                            fit_drains = _hull(fit_drains, drain, drain)
    narrow(knowledge, SAP_DROPOFF, fit_dropoffs[0], fit_dropoffs[1])
    narrow(knowledge, VOID_FACTOR, fit_voids[0], fit_voids[1])
    if nebula:
        narrow(knowledge, NEBULA_ENERGY_REDUCTION, fit_drains[0], fit_drains[1])


@rule
def _hull(span: tuple[int, int], low: int, high: int) -> tuple[int, int]:
    return min(span[0], low), max(span[1], high)
