"""An encoder's spaces as Gymnasium's."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from fogline_engines.training.tensors import Encoder, Ids, Numbers, Space


def action_space(encoder: Encoder[Any]) -> spaces.Space[Any]:
    return _converted(encoder.action_space)


def observation_space(encoder: Encoder[Any]) -> spaces.Space[Any]:
    """A game with action ids has its mask beside the observation, as in PettingZoo's own."""
    observation = _converted(encoder.observation_space)
    if not isinstance(encoder.action_space, Ids):
        return observation
    mask = spaces.Box(0, 1, (encoder.action_space.count,), np.int8)
    return spaces.Dict({"observation": observation, "action_mask": mask})


def choices(space: Numbers) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For each integer of an action: its lowest value, and how many it has."""
    low, high = (np.full(space.shape, bound, np.int64) for bound in (space.low, space.high))
    return low, high - low + 1


def flat_masks(
    space: Ids | Numbers, names: tuple[str, ...], observations: Any
) -> NDArray[np.bool_]:
    """For each of a batch of observations, the masks of the action's integers one after another."""
    if isinstance(space, Ids):
        return np.asarray(observations["action_mask"], dtype=bool)
    if names and all(name in observations for name in names):
        joined = np.concatenate([observations[name] for name in names], axis=-1, dtype=bool)
        return joined.reshape(len(joined), -1)
    some = next(iter(observations.values())) if isinstance(observations, dict) else observations
    return np.ones((len(some), choices(space)[1].sum()), dtype=bool)


def _converted(space: Space | Ids) -> spaces.Space[Any]:
    if isinstance(space, Ids):
        return spaces.Discrete(space.count)
    if isinstance(space, Numbers):
        dtype = np.dtype(space.dtype)
        low, high = (np.full(space.shape, bound, dtype) for bound in (space.low, space.high))
        return spaces.Box(low, high, space.shape, dtype.type)
    return spaces.Dict({name: _converted(part) for name, part in space.items()})
