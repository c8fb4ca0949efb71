"""Every registered game that has tensors, with each of its sample settings."""

import numpy as np
import pytest
from gymnasium.vector.utils import concatenate, create_empty_array, iterate

from fogline_engines import all_games
from fogline_engines.training.tensors import Tensors

every_environment = pytest.mark.parametrize(
    ("game", "settings"),
    [
        pytest.param(game.name, settings, id=f"{game.name}-{number}")
        for game in all_games()
        if isinstance(game, Tensors)
        for number, settings in enumerate(game.sample_environments)
    ],
)


def sampled(space, observation):
    if isinstance(observation, dict) and "action_mask" in observation:
        return space.sample(observation["action_mask"])
    return space.sample()


def sampled_for_all(envs, observations):
    space = envs.single_action_space
    actions = [sampled(space, each) for each in iterate(envs.observation_space, observations)]
    return concatenate(space, actions, create_empty_array(space, envs.num_envs))


def alike(ours, theirs):
    if isinstance(theirs, dict):
        return ours.keys() == theirs.keys() and all(alike(ours[k], theirs[k]) for k in theirs)
    is_objects = getattr(theirs, "dtype", None) == np.dtype(object) and theirs.ndim
    if isinstance(theirs, tuple) or is_objects:
        return len(ours) == len(theirs) and all(map(alike, ours, theirs))
    return np.array_equal(ours, theirs)


def last_legal(observations):
    """A policy for any game with ids."""
    masks = observations["action_mask"]
    return masks.shape[-1] - 1 - masks[..., ::-1].argmax(axis=-1)


def fixed_policy(observations):
    """A policy for any of the five games, whose actions depend on what it is shown."""
    if "action_mask" in observations:
        return last_legal(observations)
    own = observations["unit_position"].sum(axis=(-3, -1)) + observations["steps"][..., None] // 7
    return np.stack([own % 5, 0 * own, 0 * own], axis=-1)


#: The five games, each with settings in which it has some memory or chance of its own to lose.
GAMES = {
    "doudizhu": {"seat": 2, "encoding": "unified_compressed", "expand": False},
    "hexwar": {"seat": 1, "opponents": "v0", "config": {"max_episode_steps": 4}},
    "lux": {"seat": 1, "opponents": "greedy", "masks": True},
    "pennies": {"config": {"rounds": 5}},
    "stage": {"seat": 1, "config": {"turn_limit": 4}},
}
