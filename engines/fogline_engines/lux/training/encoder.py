"""Lux for a learner: the official observation, flat, and the parameters that a team is told."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.chance import Seed
from fogline_engines.core.contract import View
from fogline_engines.kernels.cpu import Cpu
from fogline_engines.lux.kernels.observations import blank_observations, for_kernels
from fogline_engines.lux.rules.board import (
    ACTION_SHAPE,
    ASTEROID,
    EDGE,
    EPISODE_STEPS,
    LAST_MATCH_STEP,
    MATCH_STEPS,
    MATCHES,
    MAX_ENERGY,
    SAP,
    SLOTS,
    TEAMS,
    UNITS,
    UNSEEN,
)
from fogline_engines.lux.rules.parameters import PARAMETERS, SAP_RANGE, TOLD
from fogline_engines.lux.training.batch import LuxBatch
from fogline_engines.lux.training.masks import mask_actions
from fogline_engines.lux.views import load_seat_view
from fogline_engines.training.seat_batch import Seating, SimultaneousSeatBatch
from fogline_engines.training.tensors import Briefing, Encoder, EncoderOptions, Numbers, Replayed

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
    "params": (0, MAX_ENERGY),
    **dict.fromkeys(("kind_mask", "dx_mask", "dy_mask"), (0, 1)),
}
_MAX_DRAWN_SAP_RANGE = max(PARAMETERS[SAP_RANGE].final)


class LuxOptions(EncoderOptions):
    #: Adds the batch's action masks.
    masks: bool = False


class LuxEncoder(Encoder[LuxOptions]):
    action_mask_names = ("kind_mask", "dx_mask", "dy_mask")

    def __init__(self, briefing: Briefing[LuxOptions]) -> None:
        super().__init__(briefing)
        # A drawn range differs by seed and a space may not, so this covers every draw.
        reach = max(_MAX_DRAWN_SAP_RANGE, self.config["unit_sap_range"])
        # These are laid out as a batch of one, which is what the masks' kernel takes.
        observations = blank_observations(1, TEAMS)
        told = np.array([[[self.config[name] for name in TOLD]] * TEAMS], dtype=np.int16)
        arrays = observations | {"params": told}
        if self.options.masks:
            widths = {"kind_mask": SAP + 1, "dx_mask": 2 * reach + 1, "dy_mask": 2 * reach + 1}
            masks = {k: np.zeros((1, TEAMS, SLOTS, w), bool) for k, w in widths.items()}
            by_unit = (mask.reshape(1, UNITS, -1) for mask in masks.values())
            self._fill_masks = Cpu().bind(mask_actions, for_kernels(observations), told, *by_unit)
            arrays |= masks
        self._own = {name: array[0, self.seat, ...] for name, array in arrays.items()}
        self._from_view = {name: self._own[name] for name in observations}
        self.observation_space = {
            name: Numbers(array.shape, array.dtype, *_BOUNDS[name])
            for name, array in self._own.items()
        }
        self.action_space = Numbers(
            ACTION_SHAPE, np.int16, (0, -reach, -reach), (SAP, reach, reach)
        )

    def observation(self, view: View) -> dict[str, NDArray[Any]]:
        load_seat_view(self._from_view, view)
        if self.options.masks:
            self._fill_masks(np.zeros(1, dtype=np.int64))
        return {name: array.copy() for name, array in self._own.items()}

    def reward(self, before: View, after: View, acted: bool) -> float:
        """1 for winning a match, so that an episode's rewards add up to the official one."""
        return float(after["team_wins"][self.seat] - before["team_wins"][self.seat])


def replay_batch(
    config: Mapping[str, Any], seeds: Sequence[Seed], actions: NDArray[Any], options: LuxOptions
) -> Replayed:
    batch = LuxBatch(len(seeds), list(seeds), auto_reset=False, **config)
    batch.reset()
    shown = _arrays_of(batch, options)
    kept = {
        name: np.empty((batch.n, TEAMS, EPISODE_STEPS, *array.shape[2:]), array.dtype)
        for name, array in shown.items()
    }
    for step in range(EPISODE_STEPS):
        for name, array in _arrays_of(batch, options).items():
            kept[name][:, :, step] = array
        scores = batch.step(actions[:, :, step]).scores
    return Replayed(kept, scores)


def _arrays_of(batch: LuxBatch, options: LuxOptions) -> dict[str, NDArray[Any]]:
    masks = batch.action_masks() if options.masks else {}
    return {**batch.obs, **{f"{name}_mask": mask for name, mask in masks.items()}}


class LuxSeatBatch(SimultaneousSeatBatch):
    batch: LuxBatch

    def __init__(self, seating: Seating) -> None:
        batch = LuxBatch(seating.n, threads=seating.threads, auto_reset=False, **seating.config)
        super().__init__(batch, seating)

    def _arrays(self, seat: int) -> dict[str, NDArray[Any]]:
        arrays = _arrays_of(self.batch, self.seating.options)
        return {name: array[:, seat] for name, array in arrays.items()}
