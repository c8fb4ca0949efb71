"""One test for each fault of the reference environment that these rules do not share."""

import pytest

from fogline_engines.hexwar import NoPlan
from tests.engines.hexwar.support import (
    FLAK,
    GUN,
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


def test_empty_hexes_are_not_enemies():
    env = field(own(info_level=0, mobility=3))
    play(env, order("MOVE", des=[5, 2]))
    assert facts(env, "A", "pos") == ([5, 2],)
    assert env.view["enemies"] == []


def test_allies_share_sight_and_only_units_on_the_map_have_any():
    far = enemy((6, 2))
    assert field(far, tank("ally", (6, 4), team=2)).get_agent("E")
    passenger = tank("P", carried_by="C", info_level=9)
    assert not field(far, carrier(info_level=0), passenger).get_agent("E")
    assert field(own(info_level=0), enemy((3, 2))).get_agent("E")
    env = field(far, tank("spotter", (5, 2), endurance=1), team_id=1)
    play(env, order("ATTACK", "E", target_id="spotter"), 0)
    assert not env.get_agent("E")


def test_hidden_targets_and_stated_hexes_are_not_trusted():
    env = field(enemy((4, 2), stealth_level=9), tank("seen", (2, 5), team=1))
    attacks = [{"target_id": "E"}, {"target_id": "nobody"}, {"des": [4, 2]}, {"des": [0, 2]}]
    refusals = {env.step(order("ATTACK", **aim))[4]["exception_message"] for aim in attacks}
    assert refusals == {"unknown_target: no such enemy is in sight"}
    lie = order("ATTACK", target_id="seen", des=[2, 3])
    assert env.check_validity(lie) == (False, "target_mismatch")
    with pytest.raises(NoPlan, match="unknown_target"):
        env.planner.attack("A", "E")
    assert env.format_agents(["E", "nobody"]) == ""


def test_spent_and_dead_units_cannot_act_in_either_form():
    env = field(tank("F", (5, 5), endurance=1))
    play(env, 1)
    for action in (2, order("MOVE", des=[3, 3])):
        assert env.check_validity(action) == (False, "spent")
    play(env, 0, order("ATTACK", "E", target_id="F"), 0)
    for action in (45, order("MOVE", "F", des=[4, 5])):
        assert env.check_validity(action) == (False, "unknown_agent")


def test_supply_comes_once_at_the_end_of_a_turn_and_only_to_the_living():
    units = own(endurance=1), supplier(add_endurance=1), tank("F", (0, 6)), enemy((2, 4))
    env = field(*units)
    play(env, order("MOVE", "F", des=[0, 5]))
    assert facts(env, "A", "endurance") == (1,)
    play(env, 0)
    assert facts(env, "A", "endurance") == (2,)
    play(env, order("ATTACK", "E", target_id="A"), 0, 0, 0)
    assert env.get_agent("A") is None


def test_boarding_frees_the_hex_and_release_clears_the_list():
    env = field(carrier(), tank("F", (1, 2)))
    play(env, 37, order("MOVE", "F", des=[2, 2]), 0, 0, 57)
    assert facts(env, "F", "pos") == ([2, 2],)
    assert facts(env, "C", "passengers") + facts(env, "A", "carried_by") == ([], None)


def test_passengers_travel_and_die_with_the_carrier():
    env = field(own(None, carried_by="C"), carrier(endurance=1), tank("F", (0, 0)), enemy((6, 2)))
    play(env, order("MOVE", "C", des=[4, 2]))
    assert facts(env, "A", "pos") == ([4, 2],)
    play(env, 0, order("ATTACK", "E", target_id="C"), 0)
    assert [card["agent_id"] for card in env.get_agents()] == ["F"]


def test_boarding_release_and_switching_do_not_repeat():
    env = field(own(None, carried_by="C"), carrier())
    play(env, 57, order("INTERACT", target_id="C"))
    assert env.check_validity(57) == (False, "spent")
    env = field(supplier())
    play(env, 44)
    assert env.check_validity(43) == (False, "spent")


def test_each_passenger_and_direction_has_a_release_id():
    env = field(own(None, carried_by="C"), carrier(capacity=2), tank("B", carried_by="C"))
    releases = [a for a in env.legal_actions if a["action_type"] == "RELEASE"]
    assert len({(action["target_id"], *action["des"]) for action in releases}) == 12
    play(env, 57 + 6 + 1)
    assert facts(env, "B", "pos", "carried_by") == ([3, 3], None)


def test_ids_decode_fully():
    env = field(carrier(), enemy((4, 2)))
    assert env.id_to_action(25) == order("ATTACK", des=[4, 2], target_id="E")
    assert env.id_to_action(37) == order("INTERACT", des=[3, 2], target_id="C")
    assert env.id_to_action(44) == order("SWITCH_WEAPON", weapon_idx=1)


def test_an_ambush_cannot_stack_friends():
    blind = tank("F", (3, 2), info_level=0)
    env = field(own(mobility=3, info_level=0), blind, enemy((4, 2), stealth_level=9))
    assert env.check_validity(order("MOVE", des=[5, 2])) == (False, "unreachable")


def test_the_nearest_hex_is_nearest_to_the_hex_asked_for():
    env = field(own((0, 3), info_level=9), enemy((6, 0)))
    play(env, order("MOVE", des=[6, 0]))
    assert facts(env, "A", "pos") == ([2, 3],)  # 4 away, as are two hexes with higher ids


def test_rewards_go_to_the_acting_team_and_add_up_over_the_match():
    env = field(enemy((4, 2)), tank("ally", (4, 4), team=2), max_episode_steps=4)
    play(env, 25, 0, order("ATTACK", "E", target_id="A"), 0)
    info = play(env, order("ATTACK", "ally", target_id="E"), 0, 0)[4]
    assert (info["accum_reward"], info["eval_episode_return"]) == ([4, 4, 4], 4)


def test_planes_omit_the_dead_and_placeholders():
    env = field(tank("P", (-1, -1)), tank("weak", (4, 2), team=1, endurance=1))
    observation = play(env, 25)[0]
    assert observation["union_endurance"].nonzero() == ([2], [2])
    assert not observation["enemy_fuel"].any()


def test_eliminated_teams_are_skipped_and_a_mirrored_defeat_is_reported():
    env = field(enemy((4, 2), endurance=1), tank("other", (6, 6), team=3))
    assert play(env, 25, 0)[4]["next_team"] == 4
    env = field(use_real_engine=True)
    _, _, terminated, _, info = env.update({"units": [report("A", (2, 2), endurance=0)]})
    assert (terminated, info["next_team"], env.view["winner"]) == (True, -1, 1)


def test_an_update_replaces_what_was_spotted_and_every_cache():
    env = field(use_real_engine=True)
    env.update({"spottedHostiles": [report("E", (4, 2))]})
    assert {7, 25} & set(env.legal_action_ids) == {25}
    env.update({"spottedHostiles": [report("E", (2, 4))]})
    assert {7, 25} & set(env.legal_action_ids) == {7}
    assert facts(env, "E", "pos") == ([2, 4],)


def test_plans_heed_start_times_allied_suppliers_and_the_new_weapons_range():
    weapons = [GUN, FLAK | {"attack_range": 3}]
    plane = enemy((5, 2), move_type="air")
    env = field(own(switchable_weapons=weapons), supplier((1, 2), team=2), plane)
    plan = env.planner.attack("A", "E", start_time=1)
    assert [step["action_type"] for step in plan.steps] == ["SWITCH_WEAPON", "ATTACK"]
    assert (plan.start_time, plan.end_time, env.planner.todo_action("A")) == (1, 2, None)


def test_a_replan_comes_before_later_commands_and_is_never_illegal():
    env = field(own((0, 0)), tank("F", (2, 1)))
    planner = env.planner
    planner.move("A", (4, 0))
    planner.move("A", (4, 2))
    play(env, order("MOVE", "F", des=[2, 0]))
    assert planner.todo_action("A") == order("MOVE", des=[1, 0])
    assert [plan.command.des for plan in planner.queue("A")] == [[(4, 0)], [(4, 2)]]
