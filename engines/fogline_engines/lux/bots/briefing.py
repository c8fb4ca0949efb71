"""What a house bot of a batch is told when an episode begins."""

from typing import Any

from fogline_engines.kernels.jit import Record
from fogline_engines.kernels.kernel import Kernel
from fogline_engines.lux.rules.observations import copy_values
from fogline_engines.training.seeding import house_bot_key


@Kernel
def brief(row: int, games: Record, told: Any, memories: Record, as_bytes: Any, team: int) -> None:
    """A bot that holds another episode's key forgets all, and starts on this one."""
    memory, key = memories[row], house_bot_key(games[row]["key"], team)
    held = memory["key"]
    if (held[0], held[1], held[2], held[3]) == key:
        return
    for index in range(as_bytes.shape[1]):
        as_bytes[row, index] = 0
    held[0], held[1], held[2], held[3] = key
    copy_values(told[row, team], memory["params"][: told.shape[2]], 0, 1)
    memory["team"], memory["final_rules"] = team, games[row]["final_rules"]
