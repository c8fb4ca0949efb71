"""Every registered game that has tensors, with each of its sample settings."""

import pytest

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
