"""Our vectors beside Gymnasium's own."""

from functools import partial

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AsyncVectorEnv, AutoresetMode, SyncVectorEnv

from fogline_engines import BadConfig, IllegalAction
from fogline_engines.adapters import GymEnv, make_vector_env
from tests.engines.adapters.environments import GAMES, alike, fixed_policy, last_legal

NEXT, SAME, DISABLED = AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP, AutoresetMode.DISABLED


@pytest.mark.slow_except("stage-short")
@pytest.mark.parametrize(
    ("game", "mode", "settings"),
    [
        ("doudizhu", NEXT, {"encoding": "position_compressed", "seat": 2, "objective": "adp"}),
        ("doudizhu", SAME, {"opponents": ["greedy", "random", last_legal], "expand": False}),
        ("doudizhu", DISABLED, GAMES["doudizhu"] | {"config": {"face_up": 5}}),
        pytest.param("stage", SAME, GAMES["stage"], id="stage-short"),
        ("stage", NEXT, {"opponents": "greedy", "setups": [None, "Rivals"], "win": 0.1}),
        ("stage", DISABLED, {"opponents": last_legal, "seat": 1, "layout": "attention"}),
        ("hexwar", NEXT, {"opponents": last_legal, "config": {"max_episode_steps": 3}}),
    ],
)
def test_a_turn_based_vector_gives_exactly_what_single_environments_do(game, mode, settings):
    ours = make_vector_env(game, 2, autoreset_mode=mode, **settings)
    theirs = SyncVectorEnv([partial(GymEnv, game, **settings)] * 2, autoreset_mode=mode)
    assert isinstance(ours, SyncVectorEnv) == (game == "hexwar")
    answer, rng, ends, masked = ours.reset(seed=3), np.random.default_rng(0), 0, 0
    assert alike(answer, theirs.reset(seed=3))
    while ends < 3 or not masked:
        masks = answer[0]["action_mask"]
        actions = (rng.random(masks.shape) * (masks | (rng.random((2, 1)) < 0.1))).argmax(axis=1)
        answer, expected = ours.step(actions), theirs.step(actions)
        assert alike(answer, expected)
        assert data_equivalence(answer[:4], expected[:4], exact=True)  # the types too
        over = answer[2] | answer[3]
        ends, masked = ends + over.sum(), masked + answer[4]["illegal"].sum()
        if mode is DISABLED and over.any():
            answer = ours.reset(options={"reset_mask": over})
            assert alike(answer, theirs.reset(options={"reset_mask": over}))


@pytest.mark.parametrize("game", ["doudizhu", "stage", "hexwar"])
def test_what_is_no_id_is_refused_and_moves_no_row(game):
    envs, twin = (make_vector_env(game, 2, **GAMES[game]) for _ in range(2))
    actions = last_legal(envs.reset(seed=0)[0])
    twin.reset(seed=0)
    for bad in ([actions[0], 10**6], [actions[0], -1], actions * 1.0, actions[:1]):
        with pytest.raises(IllegalAction):
            envs.step(np.array(bad))
    assert alike(envs.step(actions), twin.step(actions))


@pytest.mark.slow_except("Sync")
@pytest.mark.parametrize("kind", [SyncVectorEnv, AsyncVectorEnv])
@pytest.mark.parametrize("game", GAMES)
def test_gymnasiums_own_vectors_take_every_game(game, kind):
    envs, alone = kind([partial(GymEnv, game)] * 2), GymEnv(game)
    try:
        actions = fixed_policy(envs.reset(seed=0)[0])
        infos = envs.step(actions)[4]
    finally:
        envs.close(terminate=True)
    alone.reset(seed=1)
    info = alone.step(actions[1])[4]
    assert alike({key: infos[key][1] for key in info}, info)


def test_dou_dizhus_info_is_still_a_dict_of_arrays():
    info = GymEnv("doudizhu").reset(seed=0)[1]
    for same in (info, dict(info), dict(info.items())):
        assert list(info) == ["legal", "x_batch", "z_batch", "illegal"]
        assert type(same["z_batch"]) is np.ndarray and len(same["z_batch"]) == len(info["legal"])
    assert list(GymEnv("doudizhu", expand=False).reset(seed=0)[1]) == ["legal", "illegal"]


@pytest.mark.parametrize("game", GAMES)
def test_a_vector_answers_for_its_rows_as_gymnasiums_does(game):
    ours = make_vector_env(game, 2, **GAMES[game])
    theirs = SyncVectorEnv([partial(GymEnv, game, **GAMES[game])] * 2)
    for envs in (ours, theirs):
        envs.reset(seed=4)
        envs.set_attr("label", ["a", "b"])
    for name in ("seat", "players", "action_space", "render_mode", "np_random_seed", "label"):
        assert ours.get_attr(name) == theirs.get_attr(name)
    assert alike(ours.call("action_masks"), theirs.call("action_masks"))
    assert ours.np_random.random() == theirs.np_random[0].random()
    assert [each.random() for each in ours.np_random] == [it.random() for it in theirs.np_random]
    with pytest.raises(AttributeError, match="colour"):
        ours.get_attr("colour")


def test_a_batchs_rows_cannot_be_stepped_or_seated_one_by_one():
    envs = make_vector_env("pennies", 2)
    with pytest.raises(AttributeError, match="no 'step' of their own"):
        envs.call("step", 0)
    with pytest.raises(BadConfig, match="share their opponents"):
        envs.set_attr("opponents", ["random", last_legal])
