"""OpenSpiel's tensors for a learner."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.contract import View
from fogline_engines.errors import BadConfig
from fogline_engines.openspiel.variant import TENSORS
from fogline_engines.training.tensors import Briefing, Encoder, EncoderOptions, Ids, Numbers


class TensorOptions(EncoderOptions):
    #: By default, the information state if the game has one, as in OpenSpiel's own environment.
    tensor: Literal["information_state", "observation"] | None = None


class OpenSpielEncoder(Encoder[TensorOptions]):
    def __init__(self, briefing: Briefing[TensorOptions]) -> None:
        super().__init__(briefing)
        view, wanted = briefing.first_view, self.options.tensor
        provided = [name for name in TENSORS if name in view]
        self._field = f"{wanted}_tensor" if wanted else provided[0]
        if self._field not in provided:
            only = provided[0].removesuffix("_tensor")
            raise BadConfig(f"this game has no {wanted} tensor; it has {only}")
        # OpenSpiel declares no bounds.
        self.observation_space = Numbers((view[self._field]["size"],), np.float32, -np.inf, np.inf)
        self.action_space = Ids(view["action_count"])

    def observation(self, view: View) -> NDArray[Any]:
        sparse = view[self._field]
        dense = np.zeros(sparse["size"], dtype=np.float32)
        dense[sparse["at"]] = sparse["values"]
        return dense

    def reward(self, before: View, after: View, acted: bool) -> float:
        return float(after["score"] - before["score"])

    def truncated(self, view: View) -> bool:
        return bool(view["cut_short"])
