"""An encoder's spaces as Gymnasium's."""

from typing import Any

import numpy as np
from gymnasium import spaces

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


def _converted(space: Space | Ids) -> spaces.Space[Any]:
    if isinstance(space, Ids):
        return spaces.Discrete(space.count)
    if isinstance(space, Numbers):
        dtype = np.dtype(space.dtype)
        low, high = (np.full(space.shape, bound, dtype) for bound in (space.low, space.high))
        return spaces.Box(low, high, space.shape, dtype.type)
    return spaces.Dict({name: _converted(part) for name, part in space.items()})
