"""Fifteen examples that were worked on paper from the rules."""

import pytest

from fogline_engines.hexwar import NoPlan
from fogline_engines.hexwar.rules.hexes import spiral_index
from tests.engines.hexwar.support import (
    carrier,
    enemy,
    facts,
    field,
    order,
    own,
    play,
    report,
    supplier,
    tank,
)


def test_01_spiral_indices():
    offsets = [(1, 0), (1, -1), (2, 0), (1, 1), (2, -1), (3, 0)]
    assert [spiral_index((0, 0), offset) for offset in offsets] == [1, 6, 7, 8, 18, 19]


def test_02_id_blocks():
    env = field()
    kinds = [env.id_to_action(action_id)["action_type"] for action_id in range(45)]
    blocks = {"END_OF_TURN": 1, "MOVE": 18, "ATTACK": 18, "INTERACT": 6, "SWITCH_WEAPON": 2}
    assert kinds == [kind for kind, size in blocks.items() for _ in range(size)]
    assert env.reset()[0]["action_mask"].tolist() == [1] * 19 + [0] * 26


def test_03_moving_costs_fuel_by_terrain():
    env = field()
    play(env, 7)
    assert facts(env, "A", "pos", "fuel") == ([4, 2], 8)
    assert env.legal_action_ids == [0]
    env = field(ground={(3, 2): "forest"})
    assert env.check_validity(7) == (False, "unreachable")
    play(env, 1)
    assert facts(env, "A", "fuel") == (8,)


def test_04_attack():
    env = field(enemy((4, 2)))
    observation, reward, terminated, *_ = play(env, 25)
    assert (reward, terminated, observation["enemy_endurance"][4, 2]) == (4, False, 6)
    assert facts(env, "E", "endurance") + facts(env, "A", "ammo") == (6, 2)
    _, reward, terminated, _, info = play(field(enemy((4, 2), endurance=3)), 25)
    assert (reward, terminated, info["next_team"]) == (3, True, -1)


@pytest.mark.parametrize(
    ("units", "visible"),
    [
        ([enemy((4, 2), stealth_level=1)], True),
        ([enemy((5, 2), stealth_level=1)], False),
        ([enemy((3, 2), stealth_level=9)], True),
        ([enemy((5, 2), stealth_level=9), tank("ally", (6, 2), team=2)], True),
    ],
)
def test_05_sight(units, visible):
    assert (field(*units).get_agent("E") is not None) == visible


def test_06_a_hidden_enemy_changes_nothing_until_it_ambushes():
    env = field(enemy((4, 2), stealth_level=9))
    assert env.legal_action_ids == field().legal_action_ids
    for target in ("E", "nobody"):
        assert env.check_validity(order("ATTACK", target_id=target)) == (False, "unknown_target")
    play(env, 7)
    assert facts(env, "A", "pos", "fuel", "commenced_action") == ([3, 2], 9, True)
    assert facts(env, "E", "pos") == ([4, 2],)
    assert env.view["events"][0]["ambush"] == [4, 2]


def test_07_a_move_onto_a_visible_enemy_stops_nearest():
    env = field(tank("F", (3, 2)), enemy((4, 2), stealth_level=9))
    assert env.get_agent("E")
    assert env.id_to_action(8)["des"] == [3, 3]
    play(env, order("MOVE", des=[4, 2]))
    assert facts(env, "A", "pos") == ([3, 3],)


@pytest.mark.parametrize(
    ("lurking", "route", "fuel"),
    [((3, 3), [[2, 2], [2, 3]], 9), ((4, 2), [[2, 2], [2, 3], [3, 3], [4, 3]], 7)],
)
def test_08_route_ties(lurking, route, fuel):
    env = field(own(mobility=3), enemy(lurking, stealth_level=9))
    play(env, order("MOVE", des=[4, 3]))
    assert env.view["events"][0]["route"] == route
    assert facts(env, "A", "pos", "fuel") == (route[-1], fuel)


def test_09_supply():
    env = field(own(fuel=2, ammo=0, endurance=5), supplier(add_fuel=3, add_ammo=0))
    play(env, 0, 0)
    assert facts(env, "A", "fuel", "ammo", "endurance") == (5, 3, 5)


def test_10_switch():
    env = field(own(ammo=0), supplier(add_fuel=3, add_ammo=0))
    assert env.check_validity(43) == (False, "no_weapon")
    play(env, 44)
    assert facts(env, "A", "current_weapon", "ammo", "commenced_action") == ("flak", 2, True)


def test_11_board_and_release():
    env = field(carrier())
    kinds = [env.id_to_action(action_id)["action_type"] for action_id in range(45, 63)]
    assert kinds == ["MOVE"] * 6 + ["INTERACT"] * 6 + ["RELEASE"] * 6
    assert env.action_space_size == 63
    play(env, 37)
    assert facts(env, "A", "carried_by") == ("C",)
    assert env.get_node((2, 2))["agent_id"] is None
    assert not set(range(57, 63)) & set(env.legal_action_ids)
    play(env, 0, 0, 57)
    assert facts(env, "A", "pos", "commenced_action") == ([4, 2], False)


def test_12_passengers_die_with_their_carrier():
    env = field(own(None, carried_by="C"), carrier(endurance=4), enemy((4, 2)), team_id=1)
    _, reward, terminated, *_ = play(env, order("ATTACK", "E", target_id="C"))
    assert (reward, terminated, env.view["winner"]) == (4, True, 1)


def test_13_move_commands():
    plan = field(own((0, 0))).planner.move("A", (5, 0))
    assert [step["des"] for step in plan.steps] == [[2, 0], [4, 0], [5, 0]]
    assert (plan.end_time, plan.projected.fuel) == (2, 5)
    with pytest.raises(NoPlan, match="no_path"):
        field(own((0, 0), fuel=4)).planner.move("A", (5, 0))
    plan = field(own((0, 0), mobility=1), tank("F", (1, 0))).planner.move("A", (2, 0))
    assert [step["des"] for step in plan.steps] == [[0, 1], [1, 1], [2, 0]]
    assert plan.projected.fuel == 7


def test_14_mirroring():
    env = field(use_real_engine=True)
    sighting = {"units": [], "spottedHostiles": [report("E", (4, 2), endurance=7)]}
    assert env.update(sighting)[1] == 3
    observation, reward, *_ = env.update(sighting)
    assert (reward, observation["enemy_endurance"][4, 2]) == (0, 7)
    observation, _, terminated, *_ = env.update({"units": [], "spottedHostiles": []})
    assert not any(plane.any() for name, plane in observation.items() if name.startswith("enemy"))
    assert not terminated


def test_15_the_turn_limit_is_a_draw():
    env = field(max_episode_steps=2)
    _, _, terminated, truncated, info = play(env, 0, 0)
    assert (terminated, truncated, info["done_reason"]) == (False, True, "Truncated")
    assert env.view["winner"] is None
