"""Hexwar for the PettingZoo and Gymnasium adapters."""

from typing import Any

from numpy.typing import NDArray

from fogline_engines.core.contract import View
from fogline_engines.hexwar.rules.board import Board
from fogline_engines.hexwar.rules.knowledge import Knowledge
from fogline_engines.hexwar.training.features import plane_spaces, planes
from fogline_engines.training.tensors import Briefing, Encoder, EncoderOptions, Ids


class HexwarEncoder(Encoder[EncoderOptions]):
    def __init__(self, briefing: Briefing[EncoderOptions]) -> None:
        super().__init__(briefing)
        self._board = Board.from_data(self.config["map"])
        self.observation_space = plane_spaces(self._board)
        self.action_space = Ids(briefing.first_view["action_count"])

    def observation(self, view: View) -> dict[str, NDArray[Any]]:
        return planes(Knowledge.from_view(self._board, view))

    def reward(self, before: View, after: View, acted: bool) -> float:
        return float(after["accum_reward"] - before["accum_reward"])

    def truncated(self, final_view: View) -> bool:
        return bool(final_view["done_reason"] == "Truncated")
