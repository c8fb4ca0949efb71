import re

import av
import numpy as np
import pytest

from fogline_engines import BadConfig
from fogline_engines.hexwar import HexwarEnv
from tests.engines.hexwar.support import enemy, field, order, own, play, save, scenario


def test_planes_hold_raw_values_at_q_r_and_fit_the_spaces():
    env = field(
        own((1, 2), fuel=2.5), enemy((3, 1), ammo=1), ground={(6, r): None for r in range(7)}
    )
    observation, info = env.reset()
    assert observation in env.observation_space
    assert (env.action_space.n, env.reward_space.low, env.reward_space.high) == (45, -1000, 1000)
    assert (len(observation), observation["union_fuel"].shape) == (17, (6, 7))
    own_values = {name: plane[1, 2] for name, plane in observation.items() if "union" in name}
    assert list(own_values.values()) == [10, 2, 5, 2.5, 3, 0, 1, 3]
    assert observation["enemy_ammo"][3, 1] == observation["enemy_ammo"].sum() == 1
    types = [observation[name].dtype for name in ("action_mask", "enemy_fuel", "enemy_defense")]
    assert types == [np.int8, np.float32, np.int16]
    assert info == {"next_team": 1, "accum_reward": [0, 0]}


def test_the_observation_is_for_the_team_now_to_act():
    observation, *_, info = play(field(max_team=3), 0)
    assert (observation["union_endurance"][6, 6], info["next_team"]) == (10, 2)
    assert info["accum_reward"] == [0, 0, 0]


def test_an_illegal_action_changes_nothing():
    env = field()
    before = env.view
    _, reward, _, _, info = env.step(25)
    assert (reward, info["exception"], env.view) == (0, "unknown_target", before)


def test_the_evaluation_is_from_the_chosen_factions_side():
    assert play(field(enemy((4, 2), endurance=3), faction_id=1), 25)[4]["eval_episode_return"] == -3


def test_look_ups_stay_within_the_view():
    env = field(enemy((4, 2), stealth_level=9))
    assert env.get_node({"q": 4, "r": 2}) == {
        "pos": [4, 2],
        "terrain_type": "plain",
        "agent_id": None,
    }
    assert (env.get_node((9, 9)), env.get_agent("E"), env.get_agents(["E"])) == (None, None, [])
    env.get_agent("A")["pos"][0] = 5
    assert env.get_agents_dict()["A"]["pos"] == [2, 2]


def test_bots_are_seeded_and_v0_attacks_when_it_can():
    def choices(env, choose):
        env.reset(seed=5)
        return [choose() for _ in range(200)]

    env = field()
    assert choices(env, env.random_action) == choices(env, env.bot_action)
    assert set(choices(env, env.bot_action)) == set(range(19))
    env = field(enemy((4, 2)), enemy((2, 4)) | {"agent_id": "F"})
    assert set(choices(env, env.bot_action)) == {25, 27}


def test_files_and_options_are_checked(tmp_path):
    assert HexwarEnv(save(tmp_path, scenario()), team_id=1).team_id == 1
    for name, value in {
        "max_team": 1,
        "team_id": 2,
        "faction_id": 2,
        "max_episode_steps": 0,
    }.items():
        with pytest.raises(BadConfig, match=name):
            HexwarEnv(tmp_path, **{name: value})
    with pytest.raises(BadConfig, match="no house bot 'v9'"):
        HexwarEnv(bot_version="v9")


def test_a_picture_shows_one_teams_view():
    hidden, elsewhere, seen = (
        field(enemy(pos, stealth_level=1)) for pos in [(5, 2), (6, 6), (4, 2)]
    )
    assert np.array_equal(hidden.render("rgb_array"), elsewhere.render("rgb_array"))
    assert not np.array_equal(hidden.render("rgb_array"), seen.render("rgb_array"))
    assert seen.render("human")["enemy_endurance"][4, 2] == 10


def test_the_end_of_an_episode_writes_each_teams_video(tmp_path):
    env = field(enemy((6, 2), endurance=1, info_level=0), replay_path=tmp_path / "films")
    play(env, 7, 0, 0, order("ATTACK", target_id="E"))
    lengths = {}
    for path in (tmp_path / "films").iterdir():
        with av.open(str(path)) as video:
            assert video.streams.video[0].average_rate == 4
            team = re.fullmatch(r"hexwar_\d{14}_Team(\d)\.mp4", path.name)[1]
            lengths[team] = sum(1 for _ in video.decode(video=0))
    # The opening, two turns' ends and an attack; for the first team, also a move of two hexes.
    assert lengths == {"1": 1 + 2 + 4 + (1 + 2), "2": 1 + 2 + 4}
