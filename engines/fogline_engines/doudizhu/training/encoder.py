"""Dou Dizhu for the PettingZoo and Gymnasium adapters."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fogline_engines.core.contract import View
from fogline_engines.doudizhu.rules.moves import MOVES
from fogline_engines.doudizhu.training.layouts import layouts
from fogline_engines.doudizhu.training.observations import Encoder, Observation
from fogline_engines.doudizhu.training.rewards import objective_number, reward
from fogline_engines.doudizhu.views import known_table
from fogline_engines.errors import BadConfig
from fogline_engines.training import tensors


class DouDizhuOptions(tensors.EncoderOptions):
    encoding: str = "general"
    objective: str = "wp"
    hidden_fill: str = "noise"
    #: With False, the info has no `x_batch` and `z_batch`.
    expand: bool = True


class DouDizhuEncoder(tensors.Encoder[DouDizhuOptions]):
    """`x_no_action` and `z` are the observation. The rows for each legal move are in the info."""

    def __init__(self, briefing: tensors.Briefing[DouDizhuOptions]) -> None:
        super().__init__(briefing)
        if self.config["bidding"]:
            raise BadConfig("the encodings cover card play only, so bidding must be off")
        options = self.options
        self._objective = objective_number(options.objective)
        self._encoder = Encoder(
            options.encoding, hidden_fill=options.hidden_fill, seed=self.chance.seed()
        )
        self._latest: tuple[View, Observation] | None = None
        layout = layouts(options.encoding)[self.seat]
        self.action_space = tensors.Ids(len(MOVES))
        self.observation_space = {
            "x_no_action": tensors.Numbers(layout.x_shape, np.int8, 0, 1),
            "z": tensors.Numbers(layout.z_shape, np.int8, min(b.padding for b in layout.z), 1),
        }

    def observation(self, view: View) -> Observation:
        return {name: self._encoded(view)[name].copy() for name in ("x_no_action", "z")}

    def reward(self, before: View, after: View, acted: bool) -> float:
        if after["phase"] != "over":
            return 0.0
        return reward(known_table(after).record, self.seat, self._objective)

    def info(self, view: View, legal: Sequence[int] | None) -> dict[str, Any]:
        if not legal:
            return {}
        if not self.options.expand:
            return {"legal": list(legal)}
        return {name: self._encoded(view)[name] for name in ("legal", "x_batch", "z_batch")}

    def _encoded(self, view: View) -> Observation:
        """A view is encoded once, so that `z` and `z_batch` share their noise."""
        if self._latest is None or self._latest[0] is not view:
            table = known_table(view)
            if view["to_act"] != self.seat or not self.options.expand:
                table.legal = []
            self._latest = view, self._encoder.observe(table, self.seat)
        return self._latest[1]
