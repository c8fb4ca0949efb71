"""Stable-Baselines3, and the flat spaces that it takes."""

import os

import numpy as np
import pytest

from fogline_engines import BadConfig
from fogline_engines.adapters import FlatEnv, GymEnv, OpponentPool, make_sb3_env, make_vector_env
from tests.engines.adapters.environments import GAMES, alike, fixed_policy

TINY = {"n_steps": 8, "batch_size": 8, "n_epochs": 1, "policy_kwargs": {"net_arch": [4]}, "seed": 0}


@pytest.fixture
def sb3():
    if not os.environ.get("CI"):
        pytest.importorskip("sb3_contrib", reason="needs the sb3 extra")
    import sb3_contrib
    import stable_baselines3
    import torch

    torch.set_num_threads(1)
    return stable_baselines3.PPO, sb3_contrib.MaskablePPO


def test_luxs_flat_actions_and_masks_mean_what_its_own_do():
    flat, own = FlatEnv("lux"), GymEnv("lux", masks=True)
    flat.reset(seed=0), own.reset(seed=0)
    assert flat.action_space.nvec.tolist() == [6, 15, 15] * 16
    for _ in range(5):
        flat_seen, seen = flat.step([2, 7, 7] * 16)[0], own.step(np.array([[2, 0, 0]] * 16))[0]
    assert flat_seen in flat.observation_space and "kind_mask" not in flat_seen
    assert all(np.array_equal(array.ravel(), seen[key].ravel()) for key, array in flat_seen.items())
    by_unit = np.split(flat.action_masks().reshape(16, -1), [6, 21], axis=1)
    assert alike(tuple(by_unit), (seen["kind_mask"], seen["dx_mask"], seen["dy_mask"]))
    assert flat.flattening.action([5, 0, 14] * 16)[0].tolist() == [5, -7, 7]


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_both_ppos_train_on_every_game_and_then_play_as_opponents(game, sb3):
    settings = GAMES[game]
    for algorithm, env in zip(
        sb3, (FlatEnv(game, **settings), make_sb3_env(game, 2, **settings)), strict=True
    ):
        model = algorithm("MultiInputPolicy", env, **TINY)
        before = model.policy.parameters_to_vector().copy()
        after = model.learn(8).policy.parameters_to_vector()
        assert np.isfinite(after).all() and (before != after).any()
    opponent = FlatEnv(game, **settings).as_opponent(model)
    envs = make_vector_env(game, 2, **settings | {"opponents": opponent})
    assert envs.step(fixed_policy(envs.reset(seed=0)[0]))[0] in envs.observation_space


@pytest.mark.slow
def test_our_vecenv_answers_as_sb3s_own_does(sb3):
    from stable_baselines3.common.vec_env import DummyVecEnv

    settings = GAMES["stage"] | {"opponents": OpponentPool({"random": 1, "idle": 1})}
    ours = make_sb3_env("stage", 2, **settings).unwrapped
    theirs = DummyVecEnv([lambda: FlatEnv("stage", **settings)] * 2)
    ours.seed(4), theirs.seed(4)
    assert alike(ours.reset(), theirs.reset())
    ends = 0
    for step in range(30):
        masks = tuple(ours.env_method("action_masks"))
        assert alike(masks, tuple(theirs.env_method("action_masks")))
        actions = fixed_policy({"action_mask": np.array(masks)}) + (step % 7 == 0)
        (*answer, infos), (*expected, expected_infos) = ours.step(actions), theirs.step(actions)
        assert alike((*answer, *infos), (*expected, *expected_infos))
        ends += answer[2].sum()
    assert ends > 2
    with pytest.raises(BadConfig, match="all the episodes at once"):
        ours.set_attr("opponents", "greedy", indices=0)


@pytest.mark.slow
def test_ppo_learns_to_side_with_the_majority(sb3):
    def ones(observations):
        return np.ones(len(observations["action_mask"]), int)

    env = make_sb3_env("pennies", 32, opponents=ones)
    model = sb3[0](
        "MultiInputPolicy", env, **TINY | {"batch_size": 256, "learning_rate": 0.1}, gamma=0
    )
    model.learn(4096)
    assert np.mean([each["r"] for each in model.ep_info_buffer]) > 12
