"""The expert's turn: read the map, find the enemy, give each unit a route, then choose saps."""

from collections.abc import Callable
from typing import Any

from fogline_engines.kernels.jit import Record, rule, subroutine, wide
from fogline_engines.kernels.kernel import Kernel
from fogline_engines.lux.bots.expert.contacts import list_contacts, map_fields_of_fire
from fogline_engines.lux.bots.expert.enemies import follow_enemies
from fogline_engines.lux.bots.expert.goals import value_sites
from fogline_engines.lux.bots.expert.grids import neighbour, steps_between
from fogline_engines.lux.bots.expert.holders import locate_holders
from fogline_engines.lux.bots.expert.records import BOARD, NOWHERE
from fogline_engines.lux.bots.expert.routes import choose_moves
from fogline_engines.lux.bots.expert.saps import choose_saps
from fogline_engines.lux.bots.expert.scouting import value_lookouts
from fogline_engines.lux.bots.expert.survey import survey
from fogline_engines.lux.rules.board import CELLS, MAX_ENERGY, SAP, SLOTS, STAY
from fogline_engines.lux.rules.parameters import MOVE_COST, SAP_COST, parameter

#: A unit that has this much less energy than it should was hit, and did not just meet a new field.
_HIT = 18


class _BoardKernel(Kernel):
    """Decorates `body(rows, index, boards, arguments)`, for the CPU alone.

    The loop over rows calls it directly, since each function in between compiles all of it again.
    """

    scratch = BOARD

    def __init__(self, body: Callable[..., None]) -> None:
        self.body = body

    def _cpu_body(self) -> Callable[..., None]:
        return self.body


@_BoardKernel
def play_expertly(rows: Any, index: int, boards: Record, arguments: Any) -> None:
    row, board = rows[index], boards[0]
    memories, known, sensor_masks, actions, styles = arguments
    memory, knowledge, style = memories[row], known[row], styles[row % len(styles)]
    team = wide(memory["team"])
    sensed = sensor_masks[row, team]
    if memory["next_step"] != knowledge["steps"] + 1:  # a batch may ask twice
        survey(style, memory, knowledge, board)
        _look_back(memory, board)
        follow_enemies(memory, knowledge, board, sensed)
        locate_holders(memory, board, sensed)
        _begin_move(memory, board)
        if board["match_step"] > 0:  # a match's first step removes every unit
            list_contacts(style, memory, board, sensed)
            map_fields_of_fire(style, memory, board)
            value_lookouts(style, memory, knowledge, board)
            value_sites(style, memory, knowledge, board)
            choose_moves(style, memory, board)
            choose_saps(style, memory, board)
    for part in range(3 * SLOTS):
        actions[row, team, part] = memory["action"][part]


@subroutine
def _look_back(memory: Record, board: Record) -> None:
    if board["step"] != memory["next_step"] or board["match_step"] <= 1:
        _forget_units(memory)
    _note_hits(memory, board)


@subroutine
def _begin_move(memory: Record, board: Record) -> None:
    for slot in range(SLOTS):
        memory["own_cell"][slot] = board["cell"][slot]
        memory["own_energy"][slot] = board["energy"][slot]
    for index in range(3 * SLOTS):
        memory["action"][index] = STAY
    memory["next_step"] = board["step"] + 1


@rule
def _forget_units(memory: Record) -> None:
    for slot in range(SLOTS):
        memory["enemy_chance"][slot], memory["own_cell"][slot] = 0, NOWHERE
        memory["goal"][slot] = NOWHERE
        memory["action"][3 * slot] = STAY
    for cell in range(CELLS):
        memory["holder_chance"][cell] = 0


@rule
def _is_followed(memory: Record, board: Record, slot: int) -> bool:
    """Whether the slot holds the unit that it did a step ago."""
    cell, before = board["cell"][slot], wide(memory["own_cell"][slot])
    return bool(cell != NOWHERE and before != NOWHERE and steps_between(cell, before) <= 1)


@rule
def _was_obeyed(memory: Record, board: Record) -> bool:
    """As a teacher, the expert is asked about positions that other orders led to."""
    for slot in range(SLOTS):
        if _is_followed(memory, board, slot):
            kind = wide(memory["action"][3 * slot])
            ordered = neighbour(wide(memory["own_cell"][slot]), kind * (kind != SAP))
            if board["cell"][slot] != ordered and board["walls"][ordered] == 0:
                return False
    return True


@rule
def _note_hits(memory: Record, board: Record) -> None:
    """See from our units' energy which were hit, and which saps were not played as chosen."""
    obeyed, cost = _was_obeyed(memory, board), parameter(memory, SAP_COST)
    for slot in range(SLOTS):
        if not obeyed:
            memory["action"][3 * slot] = STAY
        if not _is_followed(memory, board, slot):
            memory["goal"][slot] = NOWHERE
            continue
        cell, energy = board["cell"][slot], wide(memory["own_energy"][slot])
        stayed = cell == memory["own_cell"][slot]
        if stayed and not obeyed and energy >= cost:
            continue  # a sap of its own would look like a hit
        due = energy - (not stayed) * parameter(memory, MOVE_COST) + board["gain"][cell]
        if memory["action"][3 * slot] == SAP:
            if 2 * (energy - board["energy"][slot]) >= cost:
                due -= cost
            else:
                memory["action"][3 * slot] = STAY
        lost = min(due, MAX_ENERGY) - board["energy"][slot]
        if stayed and memory["own_threat"][slot] > 0:
            memory["threats_stood"] += memory["own_threat"][slot]
            memory["saps_suffered"] += max(lost, 0) // max(cost, 1)
        if lost >= _HIT:
            memory["hit_at"][cell] = board["step"]
