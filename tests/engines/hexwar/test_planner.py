import pytest

from fogline_engines.hexwar import NoPlan
from tests.engines.hexwar.support import (
    carrier,
    enemy,
    facts,
    field,
    order,
    own,
    play,
    supplier,
    tank,
)


def kinds(plan):
    return [step and step["action_type"] for step in plan.steps]


def follow(env, turns, agent_id="A"):
    """The unit's step in each of its turns, while the enemy does nothing."""
    steps = []
    for _ in range(turns):
        steps.append(env.planner.todo_action(agent_id))
        if steps[-1]:
            play(env, steps[-1])
            assert env.planner.todo_action(agent_id) is None
        play(env, 0, 0)
    return steps


def test_commands_start_from_what_earlier_ones_leave_and_come_true():
    env = field(own((0, 0)))
    first, second = env.planner.move("A", (3, 0)), env.planner.move("A", (3, 3), start_time=3)
    assert [(plan.start_time, plan.end_time) for plan in (first, second)] == [(0, 1), (3, 4)]
    assert follow(env, 6) == [*first.steps, None, *second.steps, None]
    assert facts(env, "A", "pos", "fuel") == ([3, 3], second.projected.fuel) == ([3, 3], 4)
    assert env.planner.queue("A") == []


def test_the_goal_is_the_cheapest_free_one_with_the_lowest_q_then_r():
    planner = field(tank("F", (1, 2))).planner
    assert planner.move("A", {(1, 2), (3, 2), (2, 3), (2, 1), (0, 0)}).projected.pos == (2, 1)


def test_a_route_avoids_hexes_dearer_than_mobility():
    wall = {(3, r): "swamp" for r in range(7)}
    with pytest.raises(NoPlan, match="no_path"):
        field(ground=wall).planner.move("A", (4, 2))
    assert field(own(mobility=3), ground=wall).planner.move("A", (4, 2)).projected.fuel == 6


def test_a_unit_that_is_there_already_needs_no_step_and_a_spent_one_starts_next_turn():
    env = field()
    assert env.planner.move("A", (2, 2)).steps == ()
    play(env, 1)
    assert env.planner.move("A", (2, 2)).start_time == 1


def test_supply_goes_to_a_supplier_or_waits_there_a_turn():
    env = field(own(fuel=3), supplier((5, 2), add_fuel=4))
    going, waiting = env.planner.supply("A"), env.planner.supply("A")
    assert (kinds(going), going.projected.fuel) == (["MOVE"], 5)
    assert (kinds(waiting), waiting.projected.fuel, waiting.end_time) == ([None], 9, 1)
    leaving = env.planner.move("A", (3, 2))
    assert follow(env, 3) == [going.steps[0], None, leaving.steps[0]]
    assert facts(env, "A", "fuel") == (8,)


def test_an_attack_supplies_until_ammo_suffices_from_those_who_give_ammo():
    units = own(ammo=0), supplier((1, 2), "fuel", add_fuel=0), supplier((2, 0), add_ammo=1)
    env = field(*units, enemy((2, 5), info_level=0), war_fog=False)
    plan = env.planner.attack("A", "E", count=2)
    assert kinds(plan) == ["MOVE", None, "MOVE", "ATTACK", "ATTACK"]
    assert follow(env, 5) == list(plan.steps)
    assert facts(env, "E", "endurance") + facts(env, "A", "ammo") == (2, plan.projected.ammo)


def test_switch_goes_to_a_supplier_first():
    env = field(supplier((5, 2)))
    assert kinds(env.planner.switch("A", "FLAK")) == ["MOVE", "SWITCH_WEAPON"]
    follow(env, 2)
    assert facts(env, "A", "current_weapon") == ("flak",)
    assert env.planner.queue("A") == []


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ({"command": "move", "des": [9, 9]}, "no_path"),
        ({"command": "move", "des": [4, 2]}, "no_path"),
        ({"command": "supply"}, "no_supplier"),
        ({"command": "switch", "weapon": 1}, "no_supplier"),
        ({"command": "switch", "weapon": "laser"}, "no_weapon"),
        ({"command": "attack", "target_id": "E", "count": 4}, "no_weapon"),
        ({"command": "attack", "target_id": "nobody"}, "unknown_target"),
        ({"command": "release", "passenger": 0, "des": [1, 1]}, "unknown_target"),
        ({"command": "supply", "agent_id": "E"}, "unknown_agent"),
        ({"command": "dance"}, "bad_command"),
    ],
)
def test_a_failure_has_a_reason_and_leaves_the_queue_alone(command, reason):
    planner = field(enemy((4, 2))).planner
    queued = planner.move("A", (1, 1))
    with pytest.raises(NoPlan) as failure:
        planner.make_plan({"agent_id": "A"} | command)
    assert (failure.value.reason, planner.queue("A")) == (reason, [queued])
    planner.clear("A")
    assert planner.todo_action("A") is None


def test_an_ambush_replans_at_once():
    env = field(own((0, 2)), enemy((2, 2), stealth_level=9))
    env.planner.move("A", (4, 2))
    follow(env, 1)
    (plan,) = env.planner.queue("A")
    assert (plan.start_time, plan.projected.fuel) == (1, 5)
    follow(env, 2)
    assert facts(env, "A", "pos", "fuel") == ([4, 2], 5)


def test_a_command_that_cannot_be_replanned_is_dropped_and_reported():
    env = field(enemy((4, 2), stealth_level=9))
    doomed, _ = env.planner.move("A", (4, 2)), env.planner.move("A", (3, 3))
    follow(env, 2)
    assert env.planner.dropped == [(doomed.command, "no_path")]
    assert facts(env, "A", "pos") == ([3, 3],)


def test_an_attack_is_replanned_for_its_remaining_shots():
    env = field(enemy((4, 2), max_endurance=99))
    env.planner.attack("A", "E", count=3)
    play(env, env.planner.todo_action("A"), 0, order("MOVE", "E", des=[5, 2]), 0)
    steps = follow(env, 4)
    assert [step and step["action_type"] for step in steps] == ["MOVE", "ATTACK", "ATTACK", None]


def test_a_target_seen_to_die_completes_every_command_against_it():
    env = field(tank("F", (4, 4)), tank("weak", (4, 2), team=1, endurance=1))
    planner = env.planner
    planner.attack("A", "weak", count=3)
    planner.move("A", (1, 2))
    play(env, order("ATTACK", "F", target_id="weak"))
    assert (planner.todo_action("A"), planner.dropped) == (order("MOVE", des=[1, 2]), [])


def test_a_release_takes_the_lowest_usable_direction_or_waits():
    sea = dict.fromkeys([(4, 2), (2, 3), (2, 2), (3, 1), (4, 1)], "sea")
    env = field(own(None, carried_by="C"), carrier(), tank("F", (3, 3)), ground=sea)
    env.planner.release("C", "A", (4, 2))
    assert follow(env, 1, "C") == [None]
    play(env, order("MOVE", "F", des=[3, 4]))
    assert follow(env, 1, "C") == [order("RELEASE", "C", target_id=0, des=[3, 3])]
    assert env.planner.queue("C") == []


def test_releases_follow_their_passengers_as_the_list_closes_up():
    env = field(own(None, carried_by="C"), carrier(capacity=2), tank("B", carried_by="C"))
    env.planner.release("C", "A", (4, 2))
    env.planner.release("C", "B", (2, 2))
    follow(env, 2, "C")
    assert facts(env, "A", "pos") + facts(env, "B", "pos") == ([4, 2], [2, 2])


def test_a_step_that_was_not_taken_falls_behind_with_those_after_it():
    env = field(own((0, 0)))
    plan = env.planner.move("A", (4, 0))
    env.planner.move("A", (4, 1))
    play(env, 0, 0)
    assert [(p.start_time, p.end_time) for p in env.planner.queue("A")] == [(1, 2), (3, 3)]
    assert env.planner.todo_action("A") == plan.steps[0]
