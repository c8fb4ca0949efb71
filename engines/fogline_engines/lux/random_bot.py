"""The `random` house bot: for each unit any of the six kinds, and any sap within range."""

import numpy as np

from fogline_engines.jit import Record, cpu_kernel, rule, wide
from fogline_engines.lux.board import SAP, SLOTS
from fogline_engines.lux.parameters import SAP_RANGE, parameter
from fogline_engines.lux.records import BRIEFING
from fogline_engines.threefry import WORD, below, threefry

RANDOM_MEMORY = np.dtype(BRIEFING, align=True)


@rule
def act_randomly(memory: Record, sight: Record, action: Record, lane: int, lanes: int) -> None:
    """Fill `action`, a team's 48 values, in one phase."""
    reach = parameter(memory, SAP_RANGE)
    span = 2 * reach + 1
    for block in range(lane, SLOTS // 4, lanes):
        words = threefry(memory["key"], block, wide(sight["steps"]), 0, 0)
        for index in range(4):
            slot, word = 4 * block + index, words[index]
            # What one choice leaves of a word is as good as a new word for the next.
            for_dx = word * (SAP + 1) & WORD
            for_dy = for_dx * span & WORD
            kind = below(word, SAP + 1)
            action[3 * slot] = kind
            action[3 * slot + 1] = (below(for_dx, span) - reach) * wide(kind == SAP)
            action[3 * slot + 2] = (below(for_dy, span) - reach) * wide(kind == SAP)


@cpu_kernel
def random_on_cpu(memories: Record, sights: Record, actions: Record) -> None:
    for bot in range(len(memories)):
        act_randomly(memories[bot], sights[bot], actions[bot], 0, 1)
