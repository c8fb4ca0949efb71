"""With Lux's features seat 1 is turned. Each way to play it must turn its actions exactly once."""

import copy
import pickle
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

from fogline_client import Bot
from fogline_engines import BadConfig, make_batch
from fogline_engines.adapters import AECEnv, FlatEnv, GymEnv, ParallelEnv, make_vector_env
from fogline_engines.lux import Features
from tests.engines.adapters.environments import alike

OPTIONS = {"features": True, "masks": True, "rewards": {"tiles_seen": 1}}
SEED, STEPS = 3, 8


def rightwards(observations):
    """To a turned seat, right is up."""
    return np.where(observations["unit_cells"][..., :16, None] >= 0, [2, 0, 0], 0)


class Rightwards(Bot):
    def start(self, match):
        self.features = Features(match.config, match.seat)

    def act(self, turn):
        return self.features.turn_back(rightwards(self.features.observe(turn.view)))


@pytest.fixture(scope="module")
def expected():
    """By seat: the last observation and reward of a batch in which both go rightwards."""
    batch = make_batch("lux", 1, [SEED], features=True, rewards=OPTIONS["rewards"])
    batch.reset()
    for _ in range(STEPS):
        step = batch.step(rightwards(batch.obs))
    assert step.obs["unit_position"][0, 1, 1, 0].tolist() == [23, 23 - (STEPS - 1)]
    arrays = step.obs | {f"{name}_mask": mask for name, mask in batch.action_masks().items()}
    return [({k: v[0, seat] for k, v in arrays.items()}, step.rewards[0, seat]) for seat in (0, 1)]


@pytest.mark.parametrize("make", [GymEnv, partial(make_vector_env, n=1)], ids=["single", "vector"])
@pytest.mark.parametrize("opponent", [rightwards, Rightwards])
@pytest.mark.parametrize("seat", [0, 1])
def test_a_learner_its_opponent_and_their_copies_play_as_in_a_batch(make, opponent, seat, expected):
    env = make("lux", seat=seat, opponents=opponent, **OPTIONS)
    observation, _ = env.reset(seed=SEED)
    for step in range(STEPS):
        observation, reward, *_ = env.step(rightwards(observation))
        if step == 3:
            env = pickle.loads(pickle.dumps(copy.deepcopy(env)))
    if make is not GymEnv:
        observation, reward = {name: array[0] for name, array in observation.items()}, reward[0]
    assert alike((observation, reward), expected[seat])


def test_so_do_pettingzoos_agents(expected):
    parallel, in_turns = ParallelEnv("lux", **OPTIONS), AECEnv("lux", **OPTIONS)
    observations, _ = parallel.reset(seed=SEED)
    in_turns.reset(seed=SEED)
    for _ in range(STEPS):
        observations, rewards, *_ = parallel.step(
            {agent: rightwards(each) for agent, each in observations.items()}
        )
        for _ in range(2):
            in_turns.step(rightwards(in_turns.last()[0]))
    for agent, own in zip(parallel.agents, expected, strict=True):
        assert alike((observations[agent], rewards[agent]), own)
        assert alike((in_turns.observe(agent), in_turns.rewards[agent]), own)


def test_so_do_flat_actions(expected):
    env = FlatEnv("lux", seat=1, opponents=rightwards, **OPTIONS)
    observation, _ = env.reset(seed=SEED)
    for _ in range(STEPS):
        observation = env.step((rightwards(observation) + np.array([0, 7, 7])).ravel())[0]
    assert observation in env.observation_space
    assert np.array_equal(observation["planes"], expected[1][0]["planes"])
    assert np.array_equal(env.action_masks().reshape(16, -1)[:, :6], expected[1][0]["kind_mask"])


@pytest.mark.parametrize("features", [True, False])
def test_a_model_that_was_trained_with_the_other_turning_is_refused(features):
    model = SimpleNamespace(predict=lambda observation, deterministic: None)
    opponent = FlatEnv("lux", features=features).as_opponent(model)
    env = GymEnv("lux", opponents=opponent, features=not features)
    env.reset()
    with pytest.raises(BadConfig, match="'planes'; give them the same options"):
        env.step(np.zeros((16, 3), int))


@pytest.mark.parametrize("make", [GymEnv, partial(make_vector_env, n=2)], ids=["single", "vector"])
@pytest.mark.parametrize("name", ["random", "greedy", "expert"])
def test_a_house_bot_plays_the_same_with_features_and_in_a_copy(make, name):
    turned, plain = (make("lux", opponents=name, features=on) for on in (True, False))
    turned.reset(seed=SEED), plain.reset(seed=SEED)
    idle = np.zeros(plain.action_space.shape, int)
    for step in range(12):
        turned.step(idle), plain.step(idle)
        if step == 3:
            turned = copy.deepcopy(turned)
    first, second = (
        env.episodes.state.view(1) if make is GymEnv else env._batch.seat_views(1)
        for env in (turned, plain)
    )
    assert alike(first, second)
