"""Who is heading where. A point tile belongs to the nearest unit that wants it, then the strongest.

Claims carry over from step to step, so that each unit plans around all of the others.
"""

from fogline_engines.kernels.jit import Record, rule, subroutine, wide
from fogline_engines.lux.bots.expert.grids import XS, YS, around, steps_between
from fogline_engines.lux.bots.expert.records import NOWHERE
from fogline_engines.lux.rules.board import CELLS, MAX_ENERGY, SLOTS, cell_at, mirror
from fogline_engines.lux.rules.parameters import SENSOR_RANGE, parameter

NOBODY = -1


@subroutine
def renew_claims(memory: Record, board: Record) -> None:
    for cell in range(CELLS):
        board["claimant"][cell], board["relieved"][cell] = NOBODY, False
    for slot in range(SLOTS):
        goal = wide(memory["goal"][slot])
        if goal != NOWHERE and may_claim(board, slot, goal):
            board["claimant"][goal] = slot


@rule
def may_claim(board: Record, slot: int, cell: int) -> bool:
    rival = wide(board["claimant"][cell])
    if rival == NOBODY or rival == slot:  # noqa: SIM109 (Numba compiles `in` slowly)
        return True
    return rank_for(board, slot, cell) < rank_for(board, rival, cell)


@rule
def rank_for(board: Record, slot: int, cell: int) -> int:
    """The less, the better the unit's right to the tile."""
    return steps_between(board["cell"][slot], cell) * (MAX_ENERGY + 1) - wide(board["energy"][slot])


@subroutine
def claim(style: Record, memory: Record, board: Record, slot: int, goal: int) -> None:
    """Later units get nothing for this tile or for what it sees, and keep their distance."""
    before, memory["goal"][slot] = memory["goal"][slot], goal
    if before != NOWHERE and board["claimant"][before] == slot:
        board["claimant"][before] = NOBODY
    if may_claim(board, slot, goal):
        board["claimant"][goal] = slot
    else:
        board["relieved"][goal] = True
    for x in around(XS[goal], 1):
        for y in around(YS[goal], 1):
            board["ground"][cell_at(x, y)] -= style["crowded"] * board["dropoff"]
    board["ground"][goal] -= style["crowded"] * (2 - board["dropoff"])
    if board["searching"]:
        width = 2 * parameter(memory, SENSOR_RANGE) + 1
        for x in around(XS[goal], width - 1):
            for y in around(YS[goal], width - 1):
                shared = (width - abs(x - XS[goal])) * (width - abs(y - YS[goal])) / width**2
                board["lookout"][cell_at(x, y)] *= 1 - shared
                board["lookout"][mirror(cell_at(x, y))] *= 1 - shared
