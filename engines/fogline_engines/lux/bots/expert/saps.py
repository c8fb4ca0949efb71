"""Sapping: the volley that is worth most over its cost, again and again until none is."""

from fogline_engines.kernels.jit import Record, rule, subroutine
from fogline_engines.lux.bots.expert.contacts import harm
from fogline_engines.lux.bots.expert.grids import (
    XS,
    YS,
    around,
    range_between,
    sort_slots,
    steps_between,
)
from fogline_engines.lux.bots.expert.records import MAX_VOLLEY, NOWHERE
from fogline_engines.lux.rules.board import CELLS, SAP, SLOTS, cell_at
from fogline_engines.lux.rules.parameters import SAP_COST, SAP_RANGE, parameter

#: The cost of a sap to a unit that has none to give.
UNARMED = 1e9


@subroutine
def choose_saps(style: Record, memory: Record, board: Record) -> None:
    """`board["sap_cost"]` holds what each unit would give up: energy, and the move it planned."""
    reach, action = parameter(memory, SAP_RANGE), memory["action"]
    _take_off_contact(board)
    _rank_gunners(board)
    while board["gunner_count"] > 0:
        _value_volleys(style, memory, board)
        target, size = _best_volley(board, reach)
        if target == NOWHERE:
            return
        _take_off_damage(memory, board, target, size)
        for rank in range(board["gunner_count"]):
            slot = board["order"][rank]
            cell = board["cell"][slot]
            if size > 0 and range_between(cell, target) <= reach:
                size -= 1
                action[3 * slot], board["sap_cost"][slot] = SAP, UNARMED
                action[3 * slot + 1] = XS[target] - XS[cell]
                action[3 * slot + 2] = YS[target] - YS[cell]
        _rank_gunners(board)


@rule
def _take_off_contact(board: Record) -> None:
    """No sap is spent on what the moves will do anyway, by the void or by ramming."""
    for index in range(board["contact_count"]):
        for slot in range(SLOTS):
            if board["next_cell"][slot] != NOWHERE:
                steps = steps_between(board["next_cell"][slot], board["contact_cell"][index])
                energy = board["energy"][slot]
                board["contact_life"][index] -= (steps == 1) * energy * board["void_factor"]
                if steps == 0 and energy > board["contact_energy"][index]:
                    board["contact_life"][index] = -1
        if board["contact_life"][index] < 0 and board["contact_seen"][index]:
            board["contact_chance"][index] = 0


@subroutine
def _rank_gunners(board: Record) -> None:
    sort_slots(board["order"][:], board["sap_cost"][:])
    board["gunner_count"] = 0
    for slot in range(SLOTS):
        board["gunner_count"] += board["sap_cost"][slot] < UNARMED


@rule
def _value_volleys(style: Record, memory: Record, board: Record) -> None:
    """For each tile, what one sap on it is worth, what two are, and so on."""
    volleys, cost = board["volleys"], parameter(memory, SAP_COST)
    for spot in range(MAX_VOLLEY * CELLS):
        volleys[spot] = 0
    for index in range(board["contact_count"]):
        target, gunners = board["contact_cell"][index], 0
        for rank in range(board["gunner_count"]):
            cell = board["cell"][board["order"][rank]]
            gunners += range_between(cell, target) <= parameter(memory, SAP_RANGE) + 1
        weight = board["contact_chance"][index]
        weight *= 1.0 if board["contact_seen"][index] else style["blind"]
        for size in range(min(gunners, MAX_VOLLEY)):
            loss = (size + 1.0) * cost
            splash = weight * harm(board, index, loss * board["dropoff"])
            for near_x in around(XS[target], 1):
                for near_y in around(YS[target], 1):
                    volleys[size * CELLS + cell_at(near_x, near_y)] += splash
            volleys[size * CELLS + target] += weight * harm(board, index, loss) - splash


@rule
def _best_volley(board: Record, reach: int) -> tuple[int, int]:
    """The target and the number of saps that gain most for each sap, from the cheapest gunners."""
    best, best_size, best_profit = NOWHERE, 0, 0.0
    for target in range(CELLS):
        if board["volleys"][target] > 0:
            size, cost = 0, 0.0
            for rank in range(board["gunner_count"]):
                slot = board["order"][rank]
                if size < MAX_VOLLEY and range_between(board["cell"][slot], target) <= reach:
                    cost += board["sap_cost"][slot]
                    profit = (board["volleys"][size * CELLS + target] - cost) / (size + 1)
                    size += 1
                    if profit > best_profit:
                        best, best_size, best_profit = target, size, profit
    return best, best_size


@rule
def _take_off_damage(memory: Record, board: Record, target: int, size: int) -> None:
    for index in range(board["contact_count"]):
        distance = range_between(board["contact_cell"][index], target)
        if distance <= 1:
            share = 1.0 if distance == 0 else board["dropoff"]
            board["contact_life"][index] -= share * size * parameter(memory, SAP_COST)
            if board["contact_life"][index] < 0:
                board["contact_chance"][index] = 0
