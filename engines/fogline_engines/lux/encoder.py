"""Lux for a learner: the official observation, flat, and the parameters that a team is told."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fogline_engines.contract import View
from fogline_engines.lux.board import (
    ASTEROID,
    EDGE,
    EPISODE_STEPS,
    LAST_MATCH_STEP,
    MATCH_STEPS,
    MATCHES,
    MAX_ENERGY,
    SAP,
    SLOTS,
    UNSEEN,
)
from fogline_engines.lux.parameters import PARAMETERS, SAP_RANGE
from fogline_engines.lux.records import ORDERS_SHAPE
from fogline_engines.lux.sights import blank_sights
from fogline_engines.lux.views import load_seat_view
from fogline_engines.tensors import Briefing, Encoder, EncoderOptions, Numbers

_TOLD = [each.name for each in PARAMETERS if each.told]
_BOUNDS = {
    "unit_position": (UNSEEN, EDGE),
    "unit_energy": (np.iinfo(np.int16).min, MAX_ENERGY),
    "units_mask": (0, 1),
    "sensor_mask": (0, 1),
    "map_energy": (-20, 20),
    "tile_type": (UNSEEN, ASTEROID),
    "relic_nodes": (UNSEEN, EDGE),
    "relic_nodes_mask": (0, 1),
    "team_points": (0, SLOTS * MATCH_STEPS),
    "team_wins": (0, MATCHES),
    "steps": (0, EPISODE_STEPS),
    "match_steps": (0, LAST_MATCH_STEP),
}
_FARTHEST_DRAWN_SAP = max(PARAMETERS[SAP_RANGE].final)


class LuxEncoder(Encoder[EncoderOptions]):
    def __init__(self, briefing: Briefing[EncoderOptions]) -> None:
        super().__init__(briefing)
        self._seen = blank_sights(1)
        self._params = np.array([self.config[name] for name in _TOLD], dtype=np.int16)
        self.observation_space = {
            name: Numbers(field.shape[1:], field.dtype, *_BOUNDS[name])
            for name, field in self._seen.items()
        } | {"params": Numbers(self._params.shape, np.int16, 0, MAX_ENERGY)}
        # A drawn range differs by seed and a space may not, so this covers every draw.
        reach = max(_FARTHEST_DRAWN_SAP, self.config["unit_sap_range"])
        self.action_space = Numbers(
            ORDERS_SHAPE, np.int16, (0, -reach, -reach), (SAP, reach, reach)
        )

    def observation(self, view: View) -> dict[str, NDArray[Any]]:
        load_seat_view(self._seen, view)
        observation = {name: np.array(field[0]) for name, field in self._seen.items()}
        return observation | {"params": self._params.copy()}

    def reward(self, before: View, after: View, acted: bool) -> float:
        """1 for winning a match, so that an episode's rewards add up to the official one."""
        return float(after["team_wins"][self.seat] - before["team_wins"][self.seat])
