"""A hosted seat's views as a batch would show them, so that a trained policy can play a match."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.contract import View
from fogline_engines.stage.rules.constants import COLOURS, MAX_AMOUNT, POINTS_TO_WIN
from fogline_engines.stage.rules.moves import ACTIONS
from fogline_engines.stage.training.features import LAYOUTS, observe
from fogline_engines.stage.training.rewards import Weights
from fogline_engines.stage.views import known_card_table, known_seat, known_shared
from fogline_engines.training.tensors import Briefing, Encoder, EncoderOptions, Ids, Numbers

#: The largest feature is a member's total hearts, in tens.
_MAX_FEATURE = COLOURS * MAX_AMOUNT // 10 + 1


class StageOptions(EncoderOptions):
    layout: Literal["standard", "standard_512", "standard_8192", "attention"] = "standard"
    win: float = Weights.win
    lose: float = Weights.lose
    scale: float = Weights.scale
    step_penalty: float = Weights.step_penalty


class StageEncoder(Encoder[StageOptions]):
    action_space = Ids(ACTIONS)

    def __init__(self, briefing: Briefing[StageOptions]) -> None:
        super().__init__(briefing)
        self._width = LAYOUTS[self.options.layout]
        self._weights = Weights(**self.options.model_dump(exclude={"layout"}))
        self._card_table = known_card_table(self.config)
        self.observation_space = Numbers((self._width,), np.float32, -1, _MAX_FEATURE)

    def observation(self, view: View) -> NDArray[np.float32]:
        out = np.zeros(self._width, np.float32)
        me, foe = known_seat(view, self.seat), known_seat(view, 1 - self.seat)
        observe(out, known_shared(view), me, foe, self._card_table)
        return out

    def reward(self, before: View, after: View, acted: bool) -> float:
        (own, opposing), (own_before, opposing_before) = self._points(after), self._points(before)
        lead_gained = own - opposing - (own_before - opposing_before)
        return self._weights.reward(
            lead_gained, acted, own >= POINTS_TO_WIN, opposing >= POINTS_TO_WIN
        )

    def truncated(self, final_view: View) -> bool:
        return max(self._points(final_view)) < POINTS_TO_WIN

    def _points(self, view: View) -> tuple[int, int]:
        return view["seats"][self.seat]["points"], view["seats"][1 - self.seat]["points"]
