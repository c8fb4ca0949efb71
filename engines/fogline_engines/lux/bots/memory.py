"""What every house bot remembers, and how a batch sets that up when an episode begins."""

from typing import Any

from fogline_engines.kernels.jit import Record
from fogline_engines.kernels.kernel import Kernel
from fogline_engines.lux.kernels.observations import copy_values
from fogline_engines.lux.rules.parameters import PARAMETER_COUNT
from fogline_engines.training.seeding import house_bot_key

#: Of `params`, only those that players are told are filled in.
COMMON_MEMORY = [
    ("key", "i8", 4),
    ("params", "i2", PARAMETER_COUNT),
    ("team", "u1"),
    ("final_rules", "?"),
]


@Kernel
def init_memory(
    row: int,
    chains: Record,
    told: Any,
    memories: Record,
    as_bytes: Any,
    knowledge: Any,
    team: int,
    final_rules: bool,
) -> None:
    """Clear a memory that holds another episode's key, and fill it in for this one.

    `knowledge` is the bytes of the bot's `KNOWLEDGE`, if it has any.
    """
    memory, key = memories[row], house_bot_key(chains[row]["key"], team)
    held = memory["key"]
    if (held[0], held[1], held[2], held[3]) == key:
        return
    for index in range(as_bytes.shape[1]):
        as_bytes[row, index] = 0
    for index in range(knowledge.shape[1]):
        knowledge[row, index] = 0
    held[0], held[1], held[2], held[3] = key
    copy_values(told[row, team], memory["params"][: told.shape[2]], 0, 1)
    memory["team"], memory["final_rules"] = team, final_rules
