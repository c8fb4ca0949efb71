"""What a step on each tile is worth to a unit, apart from the energy that it gives."""

import numpy as np

from fogline_engines.kernels.jit import Record, rule, subroutine, wide
from fogline_engines.lux.bots.expert.claims import may_claim
from fogline_engines.lux.bots.expert.grids import (
    XS,
    YS,
    around,
    corner_of,
    range_between,
    steps_between,
)
from fogline_engines.lux.bots.expert.records import LIKELY, NOWHERE
from fogline_engines.lux.bots.expert.style import POINT
from fogline_engines.lux.rules.board import CELLS, EDGE, MAX_ENERGY, SLOTS, cell_at
from fogline_engines.lux.rules.parameters import SAP_COST, SAP_RANGE, parameter

#: A holder is relieved only by a unit with this much more energy.
_RELIEF_MARGIN = 60
#: No step is worth more than this, or costs more, so that a route's sum fits 16 bits.
_MAX_REWARD = 400.0
_BEST_GAIN = 10
#: Beside point tiles, the middle of the map has this weight in where the front is.
_MIDDLE_WEIGHT = 0.1


@subroutine
def value_sites(style: Record, memory: Record, knowledge: Record, board: Record) -> None:
    """Price the point tiles, and slope the ground towards the front, where the enemy's are."""
    front_x = front_y = _MIDDLE_WEIGHT * EDGE / 2
    weights, reach = _MIDDLE_WEIGHT, style["front_reach"] * parameter(memory, SAP_RANGE)
    for site in range(board["site_count"]):
        cell = board["site_cell"][site]
        chance = board["point_chance"][cell]
        behind = _range_to_enemy_side(memory, board, cell) - reach
        contested = min(max(1 - behind / style["front_depth"], 0.0), 1.0)
        board["site_worth"][site] = chance * (POINT + style["contested"] * contested)
        board["site_worth"][site] += style["curiosity"] * board["learning"] * (chance < 1)
        # A holder needs energy only to fight, so it is not made to pay for all that it forgoes.
        danger = max(contested, min(board["threat"][cell], 1.0))
        board["danger"][cell] = danger
        need = style["quiet_need"] + style["front_need"] * danger
        board["site_rebate"][site] = (_BEST_GAIN - knowledge["energy"][cell]) * max(1 - need, 0.0)
        weight = chance * (contested + memory["holder_chance"][cell])
        front_x += weight * XS[cell]
        front_y += weight * YS[cell]
        weights += weight
    x, y, pull = np.float32(front_x / weights), np.float32(front_y / weights), style["pull"]
    for cell in range(CELLS):
        away = abs(np.float32(XS[cell]) - x) + abs(np.float32(YS[cell]) - y)
        board["ground"][cell] = -pull * away


@rule
def _range_to_enemy_side(memory: Record, board: Record, cell: int) -> int:
    """To the nearest point tile that is as near to the enemy's corner as to ours, or nearer."""
    corner = corner_of(memory["team"])
    least = max(EDGE - steps_between(corner, cell), 0)  # its own mirror is this far
    for site in range(board["site_count"]):
        other = board["site_cell"][site]
        if board["point_chance"][other] > LIKELY and steps_between(corner, other) >= EDGE:
            least = min(least, range_between(cell, other))
    return least


@subroutine
def value_tiles(
    style: Record, memory: Record, board: Record, slot: int, price: float, ambition: float
) -> None:
    """Fill `board["reward"]` for one unit. With no `ambition`, it cares only for its safety."""
    here, energy, reward = board["cell"][slot], board["energy"][slot], board["reward"]
    cost = parameter(memory, SAP_COST)
    armed = np.float32(style["in_range"] * max(energy - cost, 0) / MAX_ENERGY)
    frail = np.float32(style["exposed"] * board["hostility"] * min((cost + 1) / (energy + 1), 1.0))
    most = np.float32(_MAX_REWARD)
    x, y, falloff = XS[here], YS[here], np.float32(style["search_falloff"])
    for cell in range(CELLS):
        near = np.float32(1) - falloff * np.float32(abs(XS[cell] - x) + abs(YS[cell] - y))
        worth = np.float32(ambition) * (board["ground"][cell] + board["lookout"][cell] * near)
        worth += armed * board["targets"][cell] - frail * board["threat"][cell]
        reward[cell] = np.int32(min(max(worth, -most), most))
    for site in range(board["site_count"] if ambition else 0):
        cell, worth = board["site_cell"][site], _site_worth(style, memory, board, slot, site, price)
        if worth > 0:  # a point is a point, however far from the front
            worth += armed * board["targets"][cell] - frail * board["threat"][cell] / 2
            worth = max(worth - reward[cell], 0.0)
        _add(reward, cell, worth)
    if memory["goal"][slot] != NOWHERE and board["point_chance"][memory["goal"][slot]] == 0:
        _add(reward, memory["goal"][slot], style["resolve"])
    for enemy in range(SLOTS):
        if memory["enemy_chance"][enemy] > 0:
            _mind_enemy(style, memory, board, energy, enemy)


@rule
def _add(reward: Record, cell: int, worth: float) -> None:
    reward[cell] = int(min(max(reward[cell] + worth, -_MAX_REWARD), _MAX_REWARD))


@rule
def _site_worth(
    style: Record, memory: Record, board: Record, slot: int, site: int, price: float
) -> float:
    cell, energy = board["site_cell"][site], board["energy"][slot]
    worth = board["site_worth"][site] + price * board["site_rebate"][site]
    if not may_claim(board, slot, cell):
        return float(min(_relief(style, board, energy, cell), worth) * board["point_chance"][cell])
    caution = style["retreat"] if cell == board["cell"][slot] else style["timidity"]
    unready = max(1 - energy / style["ready"], 0.0) * min(board["hostility"], 1.0)
    worth *= max(1 - caution * board["danger"][cell] * unready * board["future"], 0.0)
    # Units that all sat still on unsure tiles would never learn which of them score.
    is_restless = board["whims"][slot] < style["restless"] * 2**32
    if is_restless and cell == board["cell"][slot] and board["point_chance"][cell] < 1:
        return 0.0
    held = memory["holder_chance"][cell]
    if energy > memory["holder_energy"][cell] + style["margin"]:
        return float(worth * (1 + held * (style["capture"] - 1)))
    return float(worth * (1 - held) - style["shun"] * held)


@rule
def _relief(style: Record, board: Record, energy: int, cell: int) -> float:
    """The worth of taking a weaker friend's place under fire."""
    spare = energy - board["energy"][board["claimant"][cell]] - _RELIEF_MARGIN
    if spare <= 0 or board["relieved"][cell]:
        return 0.0
    return float(style["relief"] * spare * min(board["threat"][cell], 1.0))


@rule
def _mind_enemy(style: Record, memory: Record, board: Record, energy: int, enemy: int) -> None:
    """Close in on a weaker enemy, which the void drains, and keep clear of a stronger one."""
    cell, theirs = memory["enemy_cell"][enemy], wide(memory["enemy_energy"][enemy])
    edge = (energy - theirs) / (energy + theirs + 1) * memory["enemy_chance"][enemy]
    worth = edge * (style["hunt"] if edge > 0 else style["shun"])
    for x in around(XS[cell], 1):
        for y in around(YS[cell], 1):
            is_beside = steps_between(cell, cell_at(x, y)) <= 1
            _add(board["reward"], cell_at(x, y), worth if is_beside else worth / 2)
