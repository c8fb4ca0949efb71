"""The `greedy` house bot: each unit heads for the best free goal, and saps what is in range."""

from typing import Any

import numpy as np

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.kernels.kernel import DONE, LaneKernel
from fogline_engines.kernels.threefry import threefry
from fogline_engines.lux.bots.memory import COMMON_MEMORY
from fogline_engines.lux.inference.records import CERTAIN, NO_POINTS, UNLIKELY
from fogline_engines.lux.kernels.observations import Observation, observation_of, unit_position
from fogline_engines.lux.rules.board import (
    APPEARANCE_WINDOW,
    ASTEROID,
    CELLS,
    EDGE,
    LEFT,
    MATCH_STEPS,
    NEBULA,
    PAIRS,
    SAP,
    SIZE,
    SLOTS,
    STAY,
    UP,
    cell_at,
    heading,
    on_map,
)
from fogline_engines.lux.rules.combat import can_afford_sap, can_sap
from fogline_engines.lux.rules.parameters import MOVE_COST, SAP_COST, SAP_RANGE, parameter

SURVEY, PLAN, ROUTE = range(3)

#: Beyond what every bot has, this is scratch for a single step.
GREEDY_MEMORY = np.dtype(
    [
        *COMMON_MEMORY,
        ("open_rows", "i4", SIZE),  # bit y of row x: no asteroid is known there
        ("goal_count", "i4"),
        ("goal_x", "i1", CELLS),
        ("goal_y", "i1", CELLS),
        ("goal_worth", "i2", CELLS),
        ("goal_of", "i2", SLOTS),
        ("enemy_left", "i2", SLOTS),
        ("reached_rows", "i4", SLOTS * SIZE),
    ],
    align=True,
)

#: What goals are worth. Each step of distance takes `_STEP` off.
_POINT_TILE, _POSSIBLE_TILE, _UNSEARCHED_LOOKOUT, _STEP = 120, 75, 50, 3
_TAKEN = -1000
#: Lookouts lie on a lattice that even the shortest sensors cover the map from.
_LOOKOUT_SPACING = 3
_SEARCH_AGAIN_AFTER = 25
#: A unit that can pay for fewer moves than this rests wherever it gains energy.
_RESERVE_MOVES = 8
_MAX_ROUTE_STEPS = 2 * SIZE
#: This bot is a yardstick, and stays short-sighted: it goes only by tiles that it has seen lately,
#: and takes nebula's drain to be about the mean.
_TRUSTED_STEPS, _NEBULA_DRAIN = 12, 6


@rule
def _is_trusted(knowledge: Record, cell: int) -> bool:
    return wide(knowledge["seen_at"][cell]) >= max(wide(knowledge["steps"]) - _TRUSTED_STEPS, 0)


@rule
def _expected_gain(knowledge: Record, cell: int) -> int:
    """The energy that a step on this tile should bring."""
    drain = wide(knowledge["tile_type"][cell] == NEBULA) * _NEBULA_DRAIN
    return (wide(knowledge["energy"][cell]) - drain) * wide(_is_trusted(knowledge, cell))


@rule
def _odds(knowledge: Record, cell: int) -> int:
    """The chance in percent that a tile gives points, leaving aside relics that are not found."""
    chance = wide(knowledge["point_chance"][cell])
    return chance if chance > UNLIKELY else NO_POINTS


@rule
def _survey(memory: Record, knowledge: Record, lane: int, lanes: int) -> None:
    for x in range(lane, SIZE, lanes):
        row = 0
        for y in range(SIZE):
            cell = cell_at(x, y)
            blocked = (knowledge["tile_type"][cell] == ASTEROID) & _is_trusted(knowledge, cell)
            row |= wide(not blocked) << y
        memory["open_rows"][x] = row


@rule
def _search_horizon(knowledge: Record, step: int) -> int:
    """A tile last seen at or before this step may hide a relic. -1 if none is left to find."""
    horizon = -1
    for pair in range(PAIRS):
        if (knowledge["pairs_found"] >> pair) & 1:
            continue
        if not knowledge["final_rules"]:
            horizon = 0
        elif step >= MATCH_STEPS * pair:
            latest = MATCH_STEPS * pair + APPEARANCE_WINDOW
            horizon = max(min(latest, step - _SEARCH_AGAIN_AFTER), 0)
    return horizon


@rule
def _list_goals(memory: Record, knowledge: Record) -> None:
    """Tiles that give or may give points, and lookouts: to search from, or else to recharge on."""
    horizon, count = _search_horizon(knowledge, wide(knowledge["steps"])), 0
    for x in range(SIZE):
        for y in range(SIZE):
            cell = cell_at(x, y)
            odds = _odds(knowledge, cell)
            if odds != NO_POINTS:
                worth = _POINT_TILE if odds == CERTAIN else _POSSIBLE_TILE + odds // 4
            elif x % _LOOKOUT_SPACING == 1 and y % _LOOKOUT_SPACING == 1:
                worth = _expected_gain(knowledge, cell) - abs(x + y - EDGE)
                worth += _UNSEARCHED_LOOKOUT * wide(knowledge["seen_at"][cell] + 1 <= horizon)
            else:
                continue
            if (memory["open_rows"][x] >> y) & 1:
                memory["goal_x"][count], memory["goal_y"][count] = x, y
                memory["goal_worth"][count] = worth
                count += 1
    memory["goal_count"] = count


@rule
def _take_goal(memory: Record, x: int, y: int, must_move: bool) -> int:
    """Claim the best goal for a unit at (x, y), and name its cell."""
    best, best_value = -1, _TAKEN
    for goal in range(memory["goal_count"]):
        distance = abs(wide(memory["goal_x"][goal]) - x) + abs(wide(memory["goal_y"][goal]) - y)
        value = wide(memory["goal_worth"][goal]) - _STEP * distance
        if value > best_value and not (must_move and distance == 0):
            best, best_value = goal, value
    if best < 0:
        return cell_at(x, y)
    memory["goal_worth"][best] = _TAKEN
    return cell_at(wide(memory["goal_x"][best]), wide(memory["goal_y"][best]))


@rule
def _assign_goals(memory: Record, knowledge: Record, obs: Observation) -> None:
    """Units on point tiles choose first, so that nobody takes a tile from under them."""
    words = threefry(memory["key"], 0, wide(obs.steps[0]), 0, 0)
    for turn in range(2 * SLOTS):
        slot = turn % SLOTS
        unit = wide(memory["team"]) * SLOTS + slot
        if not obs.units_mask[unit]:
            continue
        x, y = unit_position(obs, unit)
        odds = _odds(knowledge, cell_at(x, y))
        if (odds == CERTAIN) == (turn < SLOTS):
            # Units that all sat still on unsure tiles would never learn which of them score.
            percent = ((words[slot // 4] >> (slot % 4 * 8)) & 255) * CERTAIN >> 8
            must_move = odds != NO_POINTS and percent >= (odds + CERTAIN) // 2
            memory["goal_of"][slot] = _take_goal(memory, x, y, must_move)


@rule
def _plan_saps(memory: Record, knowledge: Record, obs: Observation, action: Record) -> None:
    """Sap from a goal, or with energy to spare. Skip enemies that other saps will remove."""
    own, enemies = wide(memory["team"]) * SLOTS, (1 - wide(memory["team"])) * SLOTS
    cost, sap_range = parameter(memory, SAP_COST), parameter(memory, SAP_RANGE)
    left = memory["enemy_left"]
    for enemy in range(SLOTS):
        left[enemy] = obs.unit_energy[enemies + enemy]  # negative if unseen
    for slot in range(SLOTS):
        action[3 * slot] = action[3 * slot + 1] = action[3 * slot + 2] = STAY
        x, y = unit_position(obs, own + slot)
        energy = wide(obs.unit_energy[own + slot])
        spare, arrived = energy - cost, memory["goal_of"][slot] == cell_at(x, y)
        if not can_afford_sap(energy, cost) or (not arrived and spare < 2 * cost):
            continue
        target, best_odds = -1, -1
        for enemy in range(SLOTS):
            ex, ey = unit_position(obs, enemies + enemy)
            if left[enemy] >= 0 and can_sap(energy, x, y, ex - x, ey - y, cost, sap_range):
                odds = _odds(knowledge, cell_at(ex, ey))  # an enemy that scores stays put
                if odds > best_odds:
                    target, best_odds = enemy, odds
        if target >= 0 and (best_odds != NO_POINTS or spare >= cost):
            ex, ey = unit_position(obs, enemies + target)
            action[3 * slot], action[3 * slot + 1], action[3 * slot + 2] = SAP, ex - x, ey - y
            left[target] -= cost


@rule
def _first_move(memory: Record, knowledge: Record, slot: int, x: int, y: int) -> int:
    """Flood outwards from a unit's goal until it is next to the unit, then go by most energy."""
    reached, goal = memory["reached_rows"][slot * SIZE :], wide(memory["goal_of"][slot])
    for row in range(SIZE):
        reached[row] = wide(row == goal // SIZE) << (goal % SIZE)
    for _ in range(_MAX_ROUTE_STEPS):
        best, best_gain = STAY, _TAKEN
        for kind in range(UP, LEFT + 1):
            dx, dy = heading(kind)
            if on_map(x + dx, y + dy) and (reached[x + dx] >> (y + dy)) & 1:
                gain = _expected_gain(knowledge, cell_at(x + dx, y + dy))
                if gain > best_gain:
                    best, best_gain = kind, gain
        if best != STAY:
            return best
        before = 0
        for row in range(SIZE):
            bits, after = wide(reached[row]), wide(reached[min(row + 1, EDGE)])
            spread = before | after | bits << 1 | bits >> 1
            reached[row] = bits | spread & wide(memory["open_rows"][row])
            before = bits
    return STAY


@rule
def _route(
    memory: Record, knowledge: Record, obs: Observation, action: Record, lane: int, lanes: int
) -> None:
    for slot in range(lane, SLOTS, lanes):
        unit = wide(memory["team"]) * SLOTS + slot
        if not obs.units_mask[unit] or action[3 * slot] == SAP:
            continue
        x, y = unit_position(obs, unit)
        tired = obs.unit_energy[unit] < _RESERVE_MOVES * parameter(memory, MOVE_COST)
        rests = tired and _expected_gain(knowledge, cell_at(x, y)) > 0
        if not rests and memory["goal_of"][slot] != cell_at(x, y):
            action[3 * slot] = _first_move(memory, knowledge, slot, x, y)


@LaneKernel
def play_greedily(phase: int, row: int, lane: int, lanes: int, scratch: Any, arguments: Any) -> int:
    memories, known, observations, actions = arguments
    memory, knowledge, team = memories[row], known[row], wide(memories[row]["team"])
    obs, action = observation_of(observations, row, team), actions[row, team]
    if phase == SURVEY:
        _survey(memory, knowledge, lane, lanes)
    elif phase == PLAN:
        if lane == 0:
            _list_goals(memory, knowledge)
            _assign_goals(memory, knowledge, obs)
            _plan_saps(memory, knowledge, obs, action)
    else:
        _route(memory, knowledge, obs, action, lane, lanes)
    return DONE if phase == ROUTE else phase + 1
