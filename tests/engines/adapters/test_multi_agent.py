import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test

from fogline_engines import BadConfig, IllegalAction, Seed, get_game
from fogline_engines.adapters import AECEnv, ParallelEnv
from tests.engines.adapters.environments import every_environment, sampled

# PettingZoo's advice on style, such as that agents' spaces had best be alike.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo.test.api_test")

STEPS = 520


def with_seeded_actions(env):
    for number, space in enumerate(env.action_spaces.values()):
        space.seed(number)
    return env


@every_environment
def test_pettingzoo_accepts_the_turn_based_environment(game, settings):
    api_test(with_seeded_actions(AECEnv(game, **settings)), num_cycles=120)
    seed_test(lambda: AECEnv(game, **settings), num_cycles=30)


@every_environment
def test_pettingzoo_accepts_the_parallel_environment(game, settings):
    parallel_api_test(with_seeded_actions(ParallelEnv(game, **settings)), num_cycles=120)
    parallel_seed_test(lambda: ParallelEnv(game, **settings), num_cycles=30)


@every_environment
def test_both_interfaces_play_the_same_episode_within_their_spaces(game, settings):
    parallel, turns = ParallelEnv(game, **settings), AECEnv(game, **settings)
    observations, infos = parallel.reset(seed=3)
    turns.reset(seed=3)
    for agent in parallel.agents:
        parallel.action_space(agent).seed(3)
    for _ in range(STEPS):
        actions = {
            agent: sampled(parallel.action_space(agent), observations[agent])
            for agent in parallel.agents
            if infos[agent]["to_act"]
        }
        for agent, action in actions.items():
            assert turns.agent_selection == agent
            turns.step(action)
        observations, rewards, terminated, truncated, infos = parallel.step(actions)
        assert (rewards, terminated) == (turns.rewards, turns.terminations)
        assert truncated == turns.truncations
        for agent, observation in observations.items():
            assert observation in parallel.observation_space(agent)
            assert not infos[agent]["illegal"]
        if not parallel.agents:
            assert all(terminated[agent] != truncated[agent] for agent in terminated)
            assert min(info["rank"] for info in infos.values()) == 1
            break


@every_environment
def test_spaces_do_not_depend_on_the_seed(game, settings):
    first, *others = (ParallelEnv(game, **settings) for _ in range(4))
    for other in others:
        assert other.observation_spaces == first.observation_spaces
        assert other.action_spaces == first.action_spaces


def test_a_seed_starts_the_episode_that_it_starts_elsewhere_and_fixes_the_next():
    lux, env = get_game("lux"), ParallelEnv("lux")
    told = lux.public_config(lux.config_model(), Seed.of(7))
    first = env.reset(seed=7)[0]["player_1"]
    names = ("unit_move_cost", "unit_sap_cost", "unit_sap_range", "unit_sensor_range")
    assert first["params"].tolist() == [told[name] for name in names]
    second = env.reset()
    env.reset(seed=7)
    assert data_equivalence(env.reset(), second)
    assert not data_equivalence(second[0]["player_1"], first)


def test_pennies_rewards_are_the_rules():
    env = ParallelEnv("pennies", seats=3, config={"rounds": 1})
    observations, _ = env.reset()
    assert [each["observation"].tolist() for each in observations.values()] == [[0], [0.5], [1]]
    _, rewards, terminated, _, infos = env.step({"player_0": 0, "player_1": 0, "player_2": 1})
    assert list(rewards.values()) == [0, 0, -1]
    assert all(terminated.values())
    assert [info["rank"] for info in infos.values()] == [1, 1, 3]
    with pytest.raises(IllegalAction, match="call reset"):
        env.step({})


def test_a_refused_action_leaves_the_episode_where_it_was():
    env = ParallelEnv("lux")
    env.reset(seed=0)
    stay = np.zeros((16, 3), int)
    with pytest.raises(IllegalAction, match="16 rows"):
        env.step({"player_0": stay, "player_1": stay[:3]})
    with pytest.raises(IllegalAction, match="player_1 is to act"):
        env.step({"player_0": stay})
    assert env.step({"player_0": stay, "player_1": stay})[0]["player_0"]["steps"] == 1


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"layout": "wide"}, "layout: no such field"),
        ({"config": {"round": 3}}, "round: no such field"),
        ({"seats": 1}, "2 to 64 seats"),
        ({"seats": 3, "setups": [None, None]}, "3 seats, but 2 setups"),
        ({"render_mode": "human"}, "no render mode 'human'"),
        ({"render_mode": "rgb_array", "viewer": 5}, "a seat from 0 to 4"),
    ],
)
def test_bad_settings_are_named(settings, cause):
    with pytest.raises(BadConfig, match=cause):
        AECEnv("pennies", **settings)
