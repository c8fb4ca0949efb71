"""A team's observation as arrays: its action mask, and 16 planes indexed [q, r]."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fogline_engines.hexwar.rules.board import Board
from fogline_engines.hexwar.rules.knowledge import Knowledge
from fogline_engines.hexwar.rules.legality import legal_ids
from fogline_engines.hexwar.rules.limits import MAX_NUMBER
from fogline_engines.training.tensors import Numbers

#: The value that each plane holds, with its type.
VALUES: dict[str, type[np.number[Any]]] = {
    **dict.fromkeys(("endurance", "mobility", "damage", "fuel"), np.float32),
    **dict.fromkeys(("info_level", "stealth_level", "defense", "ammo"), np.int16),
}
SIDES = ("union", "enemy")


def planes(knowledge: Knowledge) -> dict[str, NDArray[Any]]:
    shape = (knowledge.board.width, knowledge.board.height)
    friends = [unit.contact for unit in knowledge.friend_at.values()]
    arrays = {}
    for side, units in zip(SIDES, (friends, list(knowledge.enemies.values())), strict=True):
        places = tuple(np.array([unit.pos for unit in units], dtype=np.intp).reshape(-1, 2).T)
        for name, dtype in VALUES.items():
            plane = arrays[f"{side}_{name}"] = np.zeros(shape, dtype)
            plane[places] = [getattr(unit, name) for unit in units]
    return arrays


def action_mask(knowledge: Knowledge) -> NDArray[np.int8]:
    mask = np.zeros(knowledge.ids.count, np.int8)
    mask[legal_ids(knowledge)] = 1
    return mask


def observation(knowledge: Knowledge) -> dict[str, NDArray[Any]]:
    return {"action_mask": action_mask(knowledge), **planes(knowledge)}


def plane_spaces(board: Board) -> dict[str, Numbers]:
    return {
        f"{side}_{name}": Numbers((board.width, board.height), dtype, 0, MAX_NUMBER)
        for side in SIDES
        for name, dtype in VALUES.items()
    }
