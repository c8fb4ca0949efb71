"""Routes. Each unit in turn takes the best of all ways to spend its next steps.

That is worked out backwards in time over the whole map, with the terrain as it will have drifted.
So one sum settles where to go, which way, and whether to recharge first.
"""

import numpy as np

from fogline_engines.kernels.jit import Record, rule, short, subroutine, wide
from fogline_engines.lux.bots.expert.claims import claim, rank_for, renew_claims
from fogline_engines.lux.bots.expert.goals import value_tiles
from fogline_engines.lux.bots.expert.grids import YS, neighbour, sort_slots
from fogline_engines.lux.bots.expert.records import HORIZON, MOVES, NOWHERE, WALL
from fogline_engines.lux.bots.expert.saps import UNARMED
from fogline_engines.lux.bots.expert.style import POINT
from fogline_engines.lux.bots.expert.tactics import energy_price, tactical_worth
from fogline_engines.lux.rules.board import CELLS, EDGE, MAX_ENERGY, SIZE, SLOTS, STAY, clamp
from fogline_engines.lux.rules.parameters import MOVE_COST, SAP_COST, parameter

#: A unit that holds a point tile plans no further ahead than this.
_HOLDER_HORIZON = 12
#: Prices are whole eighths. They and the span are bounded so that sums fit 16 bits.
_PRICE_BITS, _MAX_PRICE, _MAX_MOVE_PRICE, _MAX_SPAN = 3, 16.0, 200, 56
#: While a unit's route would strand it, it tries again with dearer energy, and at last only rests.
#: Each try has the least price of energy, and the unit's ambition.
_TRIES = (0.0, 1.0), (8.0, 1.0), (_MAX_PRICE, 1.0), (4.0, 0.0)
_OFF_MAP = -30000
#: Cells are numbered by column, so these keep a step up or down from leading into the next one.
_ABOVE, _BELOW = (np.where(end == YS, _OFF_MAP, -_OFF_MAP).astype(np.int16) for end in (0, EDGE))


@subroutine
def choose_moves(style: Record, memory: Record, board: Record) -> None:
    """Units choose in order of their distance from their goals, and the stronger first."""
    for y in range(SIZE):
        board["entering"][y] = board["entering"][SIZE + CELLS + y] = _OFF_MAP
    renew_claims(memory, board)
    for slot in range(SLOTS):
        board["next_cell"][slot], board["sap_cost"][slot] = NOWHERE, UNARMED
        goal = wide(memory["goal"][slot])
        board["urgency"][slot] = rank_for(board, slot, goal) if goal != NOWHERE else np.inf
    sort_slots(board["order"][:], board["urgency"][:])
    for slot in board["order"][:]:
        if board["cell"][slot] != NOWHERE:
            move, lead, goal = _plan(style, memory, board, slot)
            claim(style, memory, board, slot, goal)
            memory["action"][3 * slot] = move
            board["next_cell"][slot] = neighbour(board["cell"][slot], move)
            energy, cost = board["energy"][slot], parameter(memory, SAP_COST)
            if energy >= cost:
                paid = cost * energy_price(style, board, energy - cost // 2) * style["fight_price"]
                board["sap_cost"][slot] = paid + style["delay"] * lead + 1


@rule
def _plan(style: Record, memory: Record, board: Record, slot: int) -> tuple[int, float, int]:
    """A unit's move, how much better that is than to stay, and where its route ends."""
    here = board["cell"][slot]
    holds = memory["goal"][slot] == here and board["point_chance"][here] == 1
    steps = min(_HOLDER_HORIZON if holds else HORIZON, board["steps_left"])
    stay = min(max(int(style["span"]), HORIZON), _MAX_SPAN, board["steps_left"]) - steps + 1
    move, lead, goal = STAY, 0.0, here
    for least_price, ambition in _TRIES:
        price = min(max(energy_price(style, board, board["energy"][slot]), least_price), _MAX_PRICE)
        eighths = int(price * (1 << _PRICE_BITS))
        move_price = min(1 + int(price * parameter(memory, MOVE_COST)), _MAX_MOVE_PRICE)
        value_tiles(style, memory, board, slot, price, ambition)
        _value_stays(board, steps - 1, stay, int(eighths * min(style["stay_price"], 1.0)))
        _value_routes(board, steps - 1, eighths, move_price)
        move, lead = _first_move(style, memory, board, slot, move_price)
        goal, strands = _follow_route(memory, board, slot, move, steps, move_price)
        if not strands:
            break
    return move, lead, goal


@subroutine
def _value_stays(board: Record, last: int, stay: int, price: int) -> None:
    """After a route's last step, the unit stays where it is."""
    values, gains = board["values"][last * CELLS :], board["gains"][_terrain(board, last) :]
    for cell in range(CELLS):
        each_step = short(board["reward"][cell] + _priced(gains[cell], price))
        values[cell] = short(stay) * max(each_step, short(-POINT))


@subroutine
def _value_routes(board: Record, last: int, price: int, move_price: int) -> None:
    """`values` gets, for each step and tile, the most that a unit can earn from there on."""
    reward, entering, values = board["reward"], board["entering"], board["values"][last * CELLS :]
    for step in range(last - 1, -1, -1):
        later, walls = values, board["walls"][_terrain(board, step + 1) :]
        values, gains = board["values"][step * CELLS :], board["gains"][_terrain(board, step) :]
        for cell in range(CELLS):
            entering[SIZE + cell] = later[cell] + walls[cell] - move_price
        for cell in range(CELLS):
            up = min(entering[cell + SIZE - 1], _ABOVE[cell])
            down = min(entering[cell + SIZE + 1], _BELOW[cell])
            best = max(later[cell], entering[cell], entering[cell + 2 * SIZE], up, down)
            values[cell] = best + reward[cell] + _priced(gains[cell], price)


@rule
def _terrain(board: Record, step: int) -> int:
    return wide(board["terrain_at"][step]) * CELLS


@rule
def _priced(gain: int, price: int) -> int:
    return short(short(gain * short(price)) >> _PRICE_BITS)


@subroutine
def _first_move(
    style: Record, memory: Record, board: Record, slot: int, move_price: int
) -> tuple[int, float]:
    """The best move, with the fighting counted, and how much better it is than to stay."""
    here, energy, cost = board["cell"][slot], board["energy"][slot], parameter(memory, MOVE_COST)
    whim = style["whim"] * min(board["threat"][here], 1.0) / 15
    best, best_worth, staying = STAY, 0.0, 0.0
    for move in range(MOVES if energy >= cost else 1):
        there, moves = neighbour(here, move), move != STAY
        if there == NOWHERE or (moves and board["walls"][there] == WALL):
            continue
        worth = board["values"][there] - moves * move_price
        worth += whim * (board["whims"][slot] >> 4 * move & 15)
        worth += tactical_worth(style, memory, board, slot, there, energy - moves * cost)
        if not moves:
            staying = worth
        if not moves or worth > best_worth:
            best, best_worth = move, worth
    return best, best_worth - staying


@subroutine
def _follow_route(
    memory: Record, board: Record, slot: int, move: int, steps: int, move_price: int
) -> tuple[int, bool]:
    """Where the route ends, and whether that is because the unit runs out of energy."""
    cell, energy = board["cell"][slot], board["energy"][slot]
    for step in range(steps):
        values, terrain = board["values"][step * CELLS :], _terrain(board, step)
        if step > 0:
            move, best = STAY, wide(values[cell])
            for other in range(1, MOVES):
                there = neighbour(cell, other)
                if there != NOWHERE:
                    worth = values[there] + board["walls"][terrain + there] - move_price
                    if worth > best:
                        move, best = other, worth
        if move != STAY:
            if energy < parameter(memory, MOVE_COST):
                return cell, True
            cell, energy = neighbour(cell, move), energy - parameter(memory, MOVE_COST)
        energy = clamp(energy + board["gains"][terrain + cell], 0, MAX_ENERGY)
    return cell, False
