"""The `random` house bot: for each unit any of the six kinds, and any sap within range."""

from typing import Any

import numpy as np

from fogline_engines.kernels.jit import wide
from fogline_engines.kernels.kernel import DONE, LaneKernel
from fogline_engines.kernels.threefry import WORD, below, threefry
from fogline_engines.lux.bots.memory import COMMON_MEMORY
from fogline_engines.lux.rules.board import SAP, SLOTS
from fogline_engines.lux.rules.parameters import SAP_RANGE, parameter

RANDOM_MEMORY = np.dtype(COMMON_MEMORY, align=True)


@LaneKernel
def play_randomly(phase: int, row: int, lane: int, lanes: int, scratch: Any, arguments: Any) -> int:
    memories, observations, actions = arguments
    memory, team = memories[row], wide(memories[row]["team"])
    action = actions[row, team]
    reach = parameter(memory, SAP_RANGE)
    span = 2 * reach + 1
    for block in range(lane, SLOTS // 4, lanes):
        words = threefry(memory["key"], block, wide(observations.steps[row, team, 0]), 0, 0)
        for index in range(4):
            slot, word = 4 * block + index, words[index]
            # What one choice leaves of a word is as good as a new word for the next.
            for_dx = word * (SAP + 1) & WORD
            for_dy = for_dx * span & WORD
            kind = below(word, SAP + 1)
            action[3 * slot] = kind
            action[3 * slot + 1] = (below(for_dx, span) - reach) * wide(kind == SAP)
            action[3 * slot + 2] = (below(for_dy, span) - reach) * wide(kind == SAP)
    return DONE
