"""A team's observation as arrays: its action mask, and 16 planes indexed [q, r]."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.contract import View
from fogline_engines.hexwar.formats.entries import LARGEST_NUMBER
from fogline_engines.hexwar.rules.board import Board
from fogline_engines.hexwar.rules.legality import legal_ids
from fogline_engines.hexwar.rules.outlook import Outlook
from fogline_engines.training.tensors import Briefing, Encoder, EncoderOptions, Ids, Numbers

#: The value that each plane holds, with its type.
VALUES: dict[str, type[np.number[Any]]] = {
    **dict.fromkeys(("endurance", "mobility", "damage", "fuel"), np.float32),
    **dict.fromkeys(("info_level", "stealth_level", "defense", "ammo"), np.int16),
}
SIDES = ("union", "enemy")


def planes(outlook: Outlook) -> dict[str, NDArray[Any]]:
    shape = (outlook.board.width, outlook.board.height)
    friends = [unit.contact for unit in outlook.friend_at.values()]
    arrays = {}
    for side, units in zip(SIDES, (friends, list(outlook.enemies.values())), strict=True):
        places = tuple(np.array([unit.pos for unit in units], dtype=np.intp).reshape(-1, 2).T)
        for name, dtype in VALUES.items():
            plane = arrays[f"{side}_{name}"] = np.zeros(shape, dtype)
            plane[places] = [getattr(unit, name) for unit in units]
    return arrays


def action_mask(outlook: Outlook) -> NDArray[np.int8]:
    mask = np.zeros(outlook.ids.count, np.int8)
    mask[legal_ids(outlook)] = 1
    return mask


def observation(outlook: Outlook) -> dict[str, NDArray[Any]]:
    return {"action_mask": action_mask(outlook), **planes(outlook)}


def plane_spaces(board: Board) -> dict[str, Numbers]:
    return {
        f"{side}_{name}": Numbers((board.width, board.height), dtype, 0, LARGEST_NUMBER)
        for side in SIDES
        for name, dtype in VALUES.items()
    }


class HexwarEncoder(Encoder[EncoderOptions]):
    def __init__(self, briefing: Briefing[EncoderOptions]) -> None:
        super().__init__(briefing)
        self._board = Board.from_data(self.config["map"])
        self.observation_space = plane_spaces(self._board)
        self.action_space = Ids(briefing.first_view["action_count"])

    def observation(self, view: View) -> dict[str, NDArray[Any]]:
        return planes(Outlook.from_view(self._board, view))

    def reward(self, before: View, after: View, acted: bool) -> float:
        return float(after["accum_reward"] - before["accum_reward"])

    def truncated(self, final_view: View) -> bool:
        return bool(final_view["done_reason"] == "Truncated")
