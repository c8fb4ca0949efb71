from functools import partial

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.vector.utils import iterate
from gymnasium.wrappers.vector import RecordEpisodeStatistics

from fogline_engines import BadConfig, IllegalAction, Seed, get_game
from fogline_engines.adapters import GymEnv, make_vector_env
from fogline_engines.core.selfplay import play_out, seat_house_bot
from fogline_engines.rendering.pictures import Pictures
from tests.engines.adapters.environments import alike, every_environment, sampled_for_all

# Gymnasium's advice on style, such as that boxes had best run from -1 to 1.
pytestmark = pytest.mark.filterwarnings("ignore:.*WARN:UserWarning")


@every_environment
def test_gymnasium_accepts_the_single_environment(game, settings):
    render_mode = "rgb_array" if isinstance(get_game(game), Pictures) else None
    check_env(GymEnv(game, seat=1, render_mode=render_mode, **settings))


@every_environment
def test_a_vector_starts_the_single_episodes_and_keeps_to_its_spaces(game, settings):
    envs = make_vector_env(game, 2, **settings)
    observations, _ = first = envs.reset(seed=5)
    alone, _ = GymEnv(game, **settings).reset(seed=6)
    envs.single_action_space.seed(0)
    for _ in range(20):
        observations, rewards, *ends, _ = envs.step(sampled_for_all(envs, observations))
        assert observations in envs.observation_space
        assert [each.shape for each in (rewards, *ends)] == [(2,)] * 3
    assert data_equivalence(envs.reset(seed=5)[0], first[0])
    assert alike(list(iterate(envs.observation_space, first[0]))[1], alone)


@pytest.mark.parametrize("game", ["lux", "pennies"])
def test_a_learner_that_plays_as_a_house_bot_gets_that_bots_result(game):
    engine, seed = get_game(game), Seed.of(4)
    name, config = engine.default_house_bot, engine.config_model()
    env, bot = GymEnv(game, seat=1, opponents=name), seat_house_bot(engine, name, config, seed, 1)
    env.reset(seed=4)
    earned, over = 0, False
    while not over:
        bot.observe(view := env.episodes.views[1])
        _, reward, over, _, info = env.step(bot.act(view, env.episodes.legal(1)))
        earned += reward
    standing = play_out(engine, config, seed, [name] * engine.seats.default)
    assert (earned, info["score"], info["rank"]) == (*[standing.scores[1]] * 2, standing.ranks[1])


def play_idly(monkeypatch, envs, game):
    """The house bots of a batch and of a single game draw differently, so neither moves."""
    batch = envs._batch
    nothing = np.zeros((len(batch), *batch.action_shape[2:]), int)
    monkeypatch.setattr(batch, "house_actions", lambda name, seat: nothing)
    monkeypatch.setattr(get_game(game).house_bot("random"), "act", lambda *_: nothing[0])


@pytest.mark.parametrize("mode", AutoresetMode)
def test_a_batch_resets_as_gymnasiums_own_vector_does(mode, monkeypatch):
    settings = {"seats": 3, "seat": 2, "config": {"rounds": 3}}
    ours = make_vector_env("pennies", 3, autoreset_mode=mode, **settings)
    theirs = SyncVectorEnv([partial(GymEnv, "pennies", **settings)] * 3, autoreset_mode=mode)
    play_idly(monkeypatch, ours, "pennies")
    assert ours.metadata["autoreset_mode"] is mode
    assert alike(ours.reset(seed=[1, None, 3]), theirs.reset(seed=[1, None, 3]))
    ours.action_space.seed(0)
    for step in range(12):
        actions = ours.action_space.sample()
        answer = ours.step(actions)
        assert alike(answer, theirs.step(actions))
        again = answer[2] if mode is AutoresetMode.DISABLED else np.zeros(3, bool)
        again = again | [False, step == 0, False]  # so that the games end at different times
        if again.any():
            assert alike(*(each.reset(options={"reset_mask": again}) for each in (ours, theirs)))


def test_a_lux_batch_plays_the_single_episodes_to_the_end(monkeypatch):
    settings = {"seat": 1, "config": {"rules": "launch", "unit_sap_range": 9}, "masks": True}
    mode = AutoresetMode.SAME_STEP
    ours = make_vector_env("lux", 2, autoreset_mode=mode, **settings)
    theirs = SyncVectorEnv([partial(GymEnv, "lux", **settings)] * 2, autoreset_mode=mode)
    play_idly(monkeypatch, ours, "lux")
    assert alike(ours.reset(seed=8), theirs.reset(seed=8))
    ours.action_space.seed(0)
    for step in range(505):
        actions = ours.action_space.sample()
        answer, expected = ours.step(actions), theirs.step(actions)
        shared = slice(step == 504, None)  # each finds its next game's seed in its own way
        assert alike(answer[shared], expected[shared])
    assert answer[0]["steps"].tolist() == [0, 0]
    assert answer[4]["final_obs"][1] in ours.single_observation_space


def test_gymnasiums_wrappers_count_a_batchs_episodes():
    envs = RecordEpisodeStatistics(make_vector_env("pennies", 4, config={"rounds": 3}))
    envs.reset(seed=0)
    infos = [envs.step(np.ones(4, int))[4] for _ in range(7)]
    assert [step for step, info in enumerate(infos) if "episode" in info] == [2, 6]
    assert infos[6]["episode"]["l"].tolist() == [3] * 4
    assert infos[6]["episode"]["r"].tolist() == infos[6]["score"].tolist()


def test_a_vector_that_renders_draws_each_episode():
    envs = make_vector_env("lux", 2, render_mode="rgb_array", viewer=0)
    envs.reset(seed=0)
    envs.step(envs.action_space.sample())
    first, second = envs.render()
    assert first.shape == second.shape == (576, 800, 3)
    assert (first != second).any()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"seat": 5}, "seat must be a whole number from 0 to 4"),
        ({"opponents": "genius"}, "no house bot 'genius'"),
        ({"opponents": ["random"]}, "4 other seats, but 1 opponents"),
        ({"threads": 0}, "threads must be"),
    ],
)
def test_bad_settings_are_named(settings, cause):
    with pytest.raises(BadConfig, match=cause):
        make_vector_env("pennies", 2, **settings)


def test_bad_steps_are_refused():
    envs = make_vector_env("pennies", 2, autoreset_mode="Disabled", config={"rounds": 1})
    envs.reset()
    for actions, cause in [([0], "shape"), ([0.0, 1.0], "integers"), ([0, 2], "0 or 1")]:
        with pytest.raises(IllegalAction, match=cause):
            envs.step(actions)
    envs.step([0, 1])
    with pytest.raises(IllegalAction, match="episode 0 is over"):
        envs.step([0, 1])
    with pytest.raises(IllegalAction, match="call reset"):
        GymEnv("pennies").step(0)
