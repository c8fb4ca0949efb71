"""Following the enemies that are in sight, or were lately, and foreseeing their moves.

Nothing is assumed of the opponent for long. Each move that an enemy could make has a kind, such as
"on a point tile and stood still, it stays", and the expert counts how often each kind is taken.
"""

import numpy as np

from fogline_engines.kernels.jit import Record, rule, subroutine, wide
from fogline_engines.lux.bots.expert.grids import corner_of, neighbour, range_between, steps_between
from fogline_engines.lux.bots.expert.records import LIKELY, MOVES, NOWHERE
from fogline_engines.lux.rules.board import (
    MAX_ENERGY,
    SAP,
    SLOTS,
    STAY,
    cell_at,
    clamp,
    heading,
    position,
)
from fogline_engines.lux.rules.parameters import MOVE_COST, SAP_COST, parameter

#: An enemy's last move, if it was not in sight before it.
_UNKNOWN = -1
#: A move's kind joins: whether the enemy is on a point tile; whether it last stood still, moved or
#: was out of sight; the way that it goes; whether to a better tile; and whom it meets there.
_STAYS, _GOES_ON, _ADVANCES, _RETREATS, _TURNS_BACK = range(5)
_WAYS = 5
_NOBODY, _PREY, _PERIL = range(3)
_MEETINGS = 3
#: What the first guess is multiplied by, for each.
_APPEAL = (1.0, 2.0, 0.7)
#: How often each way is taken at first, by place and by last move, and the weight of that guess.
_FIRST_GUESS = np.array(
    [
        [[0.6, 0.0, 0.14, 0.06, 0.0], [0.15, 0.4, 0.3, 0.08, 0.06], [0.2, 0.0, 0.32, 0.08, 0.0]],
        [[0.9, 0.0, 0.03, 0.02, 0.0], [0.55, 0.15, 0.12, 0.06, 0.08], [0.75, 0.0, 0.08, 0.04, 0.0]],
    ]
).ravel()
_GUESS_WEIGHT = 6
#: An enemy out of sight is forgotten once it is less likely than this to be where it is put.
_FORGET_BELOW = 0.15


@subroutine
def damage_dealt(memory: Record, board: Record, cell: int) -> float:
    """What our last step's saps took from an enemy on this tile."""
    action, hits = memory["action"], 0.0
    for slot in range(SLOTS):
        if action[3 * slot] == SAP:
            offset = cell_at(wide(action[3 * slot + 1]), wide(action[3 * slot + 2]))
            distance = range_between(memory["own_cell"][slot] + offset, cell)
            hits += 1.0 if distance == 0 else board["dropoff"] * (distance == 1)
    return hits * parameter(memory, SAP_COST)


@subroutine
def follow_enemies(memory: Record, knowledge: Record, board: Record, sensed: Record) -> None:
    for slot in range(SLOTS):
        unit = (1 - wide(memory["team"])) * SLOTS + slot
        if not knowledge["unit_mask"][unit]:
            if memory["enemy_chance"][slot] > 0:
                _follow_into_fog(memory, board, sensed, slot)
        elif knowledge["unit_energy"][unit] < 0:
            memory["enemy_chance"][slot] = 0
        else:
            x, y = position(knowledge, unit)
            memory["enemy_move"][slot] = _count_move(memory, slot, cell_at(x, y))
            memory["enemy_cell"][slot], memory["enemy_chance"][slot] = cell_at(x, y), 1
            memory["enemy_energy"][slot] = knowledge["unit_energy"][unit]
        if memory["enemy_chance"][slot] > 0:
            _foresee(memory, board, slot)


@rule
def _count_move(memory: Record, slot: int, cell: int) -> int:
    """Learn from the move that took an enemy to `cell`, and name it."""
    made = _UNKNOWN
    if memory["enemy_chance"][slot] == 1:
        for move in range(MOVES):
            kind = memory["forecast_kind"][slot * MOVES + move]
            is_made = neighbour(memory["enemy_cell"][slot], move) == cell
            made = move if is_made else made
            if kind != _UNKNOWN:
                memory["offered"][kind] += 1
                memory["taken"][kind] += is_made
    return made


@rule
def _follow_into_fog(memory: Record, board: Record, sensed: Record, slot: int) -> None:
    """Put an enemy on the likeliest unseen tile. It may also have run into one of our units."""
    best, best_chance, total = STAY, 0.0, 1e-3
    for move in range(MOVES):
        chance, cell = (
            memory["forecast"][slot * MOVES + move],
            neighbour(memory["enemy_cell"][slot], move),
        )
        if chance > 0 and not sensed[cell]:
            total += chance
            if chance > best_chance:
                best, best_chance = move, chance
        for own in range(SLOTS):
            total += chance * (board["cell"][own] == cell)
    cell = neighbour(memory["enemy_cell"][slot], best)
    energy = memory["enemy_energy"][slot] - (best != STAY) * parameter(memory, MOVE_COST)
    energy -= int(damage_dealt(memory, board, cell))
    chance = memory["enemy_chance"][slot] * best_chance / total
    memory["enemy_chance"][slot] = chance if chance >= _FORGET_BELOW and energy >= 0 else 0
    memory["enemy_cell"][slot], memory["enemy_move"][slot] = cell, best
    memory["enemy_energy"][slot] = clamp(energy + board["gain"][cell], 0, MAX_ENERGY)


@rule
def _foresee(memory: Record, board: Record, slot: int) -> None:
    here, last = wide(memory["enemy_cell"][slot]), wide(memory["enemy_move"][slot])
    holds = board["point_chance"][here] > LIKELY
    situation = 3 * holds + (2 if last == _UNKNOWN else wide(last != STAY))
    can_move = memory["enemy_energy"][slot] >= parameter(memory, MOVE_COST)
    goal, forecast, total = _goal_of(memory, board, here), memory["forecast"][slot * MOVES :], 0.0
    for move in range(MOVES):
        there, kind, weight = neighbour(here, move), _UNKNOWN, 1.0 if move == STAY else 0.0
        if can_move and there != NOWHERE and (move == STAY or board["walls"][there] == 0):
            way = situation * _WAYS + _way(move, last, here, there, goal)
            meets = _meeting(board, there, wide(memory["enemy_energy"][slot]))
            kind = (2 * way + _is_better(board, here, there)) * _MEETINGS + meets
            taken = memory["taken"][kind] + _GUESS_WEIGHT * _FIRST_GUESS[way] * _APPEAL[meets]
            weight = taken / (memory["offered"][kind] + _GUESS_WEIGHT)
        forecast[move], memory["forecast_kind"][slot * MOVES + move] = weight, kind
        total += weight
    for move in range(MOVES):
        forecast[move] /= total


@rule
def _goal_of(memory: Record, board: Record, cell: int) -> int:
    """The nearest point tile that the enemy does not hold, or else our corner."""
    goal = corner_of(memory["team"])
    for site in range(board["site_count"]):
        tile = board["site_cell"][site]
        is_free = tile != cell and memory["holder_chance"][tile] < LIKELY
        if is_free and steps_between(cell, tile) < steps_between(cell, goal):
            goal = tile
    return goal


@rule
def _way(move: int, last: int, here: int, there: int, goal: int) -> int:
    (dx, dy), (last_dx, last_dy) = heading(move), heading(last)
    advances = steps_between(there, goal) < steps_between(here, goal)
    if move == STAY:
        return _STAYS
    if dx == -last_dx and dy == -last_dy:
        return _TURNS_BACK
    if move == last and advances:
        return _GOES_ON
    return _ADVANCES if advances else _RETREATS


@rule
def _is_better(board: Record, here: int, there: int) -> bool:
    """A point tile, or one with more energy. To a unit that stays: one with some energy."""
    if there == here:
        return bool(board["gain"][here] > 0)
    return bool(board["point_chance"][there] > LIKELY or board["gain"][there] > board["gain"][here])


@rule
def _meeting(board: Record, cell: int, energy: int) -> int:
    """Whether a stronger unit of ours can reach the tile, or else a weaker one stands on it."""
    for move in range(MOVES):
        near = neighbour(cell, move)
        if near != NOWHERE and board["own_stack"][near] > energy + 1:
            return _PERIL
    return _PREY if board["own_stack"][cell] > 0 else _NOBODY


@rule
def chance_that_holders_stay(memory: Record) -> float:
    way = 3 * _WAYS + _STAYS
    poor, rich = 2 * way * _MEETINGS, (2 * way + 1) * _MEETINGS
    taken = memory["taken"][poor] + memory["taken"][rich]
    offered = memory["offered"][poor] + memory["offered"][rich]
    return float((taken + _GUESS_WEIGHT * _FIRST_GUESS[way]) / (offered + _GUESS_WEIGHT))
