"""Lux for a learner: the official observation, flat, and the parameters that a team is told."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import model_validator

from fogline_engines.core.chance import Seed
from fogline_engines.core.contract import View
from fogline_engines.errors import BadConfig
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
    UNSEEN,
)
from fogline_engines.lux.rules.parameters import TOLD
from fogline_engines.lux.training.batch import LuxBatch
from fogline_engines.lux.training.features.layout import FEATURE_FIELDS
from fogline_engines.lux.training.features.rewards import read_weights
from fogline_engines.lux.training.features.seat import Features
from fogline_engines.lux.training.features.turning import turn_actions
from fogline_engines.lux.training.masks import bind_masks, blank_masks, sap_reach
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


class LuxOptions(EncoderOptions):
    #: Adds the batch's action masks.
    masks: bool = False
    #: Adds the batch's features. Seat 1's actions and masks are then turned.
    features: bool = False
    #: With features: a weight for each term of a shaped reward.
    rewards: dict[str, float] | None = None

    @model_validator(mode="after")
    def _rewards_fit(self) -> Self:
        try:
            read_weights(self.rewards, self.features)
        except BadConfig as error:
            raise ValueError(str(error)) from None
        return self

    @property
    def for_batch(self) -> dict[str, Any]:
        return {"features": self.features, "rewards": self.rewards}


class LuxEncoder(Encoder[LuxOptions]):
    action_mask_names = ("kind_mask", "dx_mask", "dy_mask")

    def __init__(self, briefing: Briefing[LuxOptions]) -> None:
        super().__init__(briefing)
        options, sap_range = self.options, self.config["unit_sap_range"]
        # These are laid out as a batch of one, which is what the masks' kernel takes.
        observations = blank_observations(1, TEAMS)
        told = np.array([[[self.config[name] for name in TOLD]] * TEAMS], dtype=np.int16)
        arrays = observations | {"params": told}
        if options.masks:
            masks, given = blank_masks(1, sap_range, np.zeros), for_kernels(observations)
            self._fill_masks = bind_masks(Cpu(), given, told, masks, turned=options.features)
            arrays |= {f"{name}_mask": mask for name, mask in masks.items()}
        self._own = {name: array[0, self.seat, ...] for name, array in arrays.items()}
        self._from_view = {name: self._own[name] for name in observations}
        spaces = {
            name: Numbers(array.shape, array.dtype, *_BOUNDS[name])
            for name, array in self._own.items()
        }
        self._features = None
        if options.features:
            self._features = Features(self.config, self.seat, options.rewards)
            self._features.observe(briefing.first_view)
            for name, (kind, shape, bounds) in FEATURE_FIELDS.items():
                spaces[name] = Numbers(shape, np.dtype(kind), *bounds)
        reach, self.observation_space = sap_reach(sap_range), spaces
        self.action_space = Numbers(
            ACTION_SHAPE, np.int16, (0, -reach, -reach), (SAP, reach, reach)
        )

    def observation(self, view: View) -> dict[str, NDArray[Any]]:
        load_seat_view(self._from_view, view)
        if self.options.masks:
            self._fill_masks(np.zeros(1, dtype=np.int64))
        features = self._features.observe(view) if self._features else {}
        return {name: array.copy() for name, array in self._own.items()} | features

    def game_action(self, action: Any) -> Any:
        return self._features.turn_back(action) if self._features else action

    learner_action = game_action

    def reward(self, before: View, after: View, acted: bool) -> float:
        """By default 1 for winning a match, so that an episode's add up to the official reward."""
        if self._features:
            self._features.observe(after)
            return float(self._features.reward)
        return float(after["team_wins"][self.seat] - before["team_wins"][self.seat])


def replay_batch(
    config: Mapping[str, Any], seeds: Sequence[Seed], actions: NDArray[Any], options: LuxOptions
) -> Replayed:
    batch = LuxBatch(len(seeds), list(seeds), auto_reset=False, **options.for_batch, **config)
    batch.reset()
    if options.features:
        by_step = np.array(actions.swapaxes(1, 2), np.int16, order="C")
        joint = by_step.reshape(batch.n * EPISODE_STEPS, TEAMS, -1)
        Cpu().bind(turn_actions, joint)(np.arange(len(joint), dtype=np.int64))
        actions = by_step.swapaxes(1, 2)
    shown = _arrays_of(batch, options)
    kept = {
        name: np.empty((batch.n, TEAMS, EPISODE_STEPS, *array.shape[2:]), array.dtype)
        for name, array in shown.items()
    }
    for step in range(EPISODE_STEPS):
        for name, array in _arrays_of(batch, options).items():
            kept[name][:, :, step] = array
        scores = batch.step(actions[:, :, step]).scores
    return Replayed(kept, scores, actions)


def _arrays_of(batch: LuxBatch, options: LuxOptions) -> dict[str, NDArray[Any]]:
    masks = batch.action_masks() if options.masks else {}
    return {**batch.obs, **{f"{name}_mask": mask for name, mask in masks.items()}}


class LuxSeatBatch(SimultaneousSeatBatch):
    batch: LuxBatch

    def __init__(self, seating: Seating) -> None:
        options = {**seating.options.for_batch, **seating.config}
        batch = LuxBatch(seating.n, threads=seating.threads, auto_reset=False, **options)
        super().__init__(batch, seating)

    def _arrays(self, seat: int) -> dict[str, NDArray[Any]]:
        arrays = _arrays_of(self.batch, self.seating.options)
        return {name: array[:, seat] for name, array in arrays.items()}
