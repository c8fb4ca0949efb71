import pytest

from fogline_engines import BadConfig
from tests.engines.hexwar.support import carrier, enemy, facts, field, own, play, report, tank


def mirror(*units, **options):
    return field(*units, use_real_engine=True, **options)


def unarmed(agent_id, pos, **changes):
    return report(agent_id, pos, current_weapon="", ammo=0, **changes)


def test_ending_a_turn_keeps_the_team():
    env = mirror()
    assert play(env, 7, 0)[4]["next_team"] == 1
    assert facts(env, "A", "pos", "commenced_action") == ([4, 2], False)


def test_an_update_overrides_a_predicted_death_and_result():
    env = mirror(enemy((4, 2), endurance=3))
    assert play(env, 25)[2]
    update = {"units": [report("A", (2, 2))], "spottedHostiles": [report("E", (4, 2), endurance=2)]}
    _, reward, terminated, _, info = env.update(update)
    assert (reward, terminated, info["accum_reward"]) == (-2, False, [1, 0])
    assert 25 in env.legal_action_ids


def test_only_listed_enemies_are_visible_however_far_and_the_rest_keep_their_endurance():
    env = mirror(tank("near", (3, 2), team=1, endurance=6), enemy(stealth_level=9))
    env.update({"spottedHostiles": [report("E", (6, 6))]})
    assert [card["agent_id"] for card in env.view["enemies"]] == ["E"]
    play(env, 1)
    assert env.update({"spottedHostiles": [report("near", (5, 5), endurance=5)]})[1] == 1


def test_placeholders_are_alive_and_can_be_placed():
    env = mirror(tank("P", (-1, -1)), enemy((-1, -1)))
    assert env.reset()[1]["next_team"] == 1
    env.update({"units": [report("P", (0, 0), current_weapon="flak", ammo=1, fuel=4)]})
    assert facts(env, "P", "pos", "damage", "ammo", "fuel") == ([0, 0], 4, 1, 4)
    assert facts(env, "A", "pos") == ([2, 2],)
    assert 45 in env.legal_action_ids


def test_a_unit_on_its_carriers_hex_is_aboard_until_reported_elsewhere():
    env = mirror(carrier())
    env.update({"units": [report("A", (3, 2))]})
    assert facts(env, "C", "passengers") + facts(env, "A", "carried_by") == (["A"], "C")
    env.update({"units": [unarmed("C", (5, 5))]})
    assert facts(env, "A", "pos", "carried_by") == ([5, 5], "C")
    env.update({"units": [unarmed("A", (0, 0))]})
    assert facts(env, "C", "passengers") == ([],)
    assert facts(env, "A", "carried_by", "current_weapon") == (None, None)


def test_units_may_swap_hexes_in_one_update():
    env = mirror(tank("F", (0, 0)))
    env.update({"units": [report("A", (0, 0)), report("F", (2, 2))]})
    assert env.get_node((2, 2))["agent_id"] == "F"


def test_the_planner_follows_updates():
    env = mirror(own((0, 0)), enemy((2, 0)), tank("other", (6, 6), team=1))
    env.planner.attack("A", "E")
    env.planner.move("A", (0, 2))
    env.update({"spottedHostiles": [report("E", (2, 0), endurance=0)]})
    assert (env.planner.todo_action("A")["des"], env.planner.dropped) == ([0, 2], [])


@pytest.mark.parametrize(
    ("entry", "refusal"),
    [
        (report("nobody", (1, 1)), r"units, entry 2 \('nobody'\), agent_id: .* no such friendly"),
        (report("E", (1, 1)), "no such friendly"),
        (report("A", (1, 1)), "listed twice"),
        (report("F", (9, 9)), r"pos: \(9, 9\) is not on the map"),
        (report("F", (5, 5)), r"pos: 'A' and 'F' cannot share \(5, 5\)"),
        (report("F", (1, 1), fuel=-1), "fuel: must be at least"),
        (report("F", (1, 1), ammo=4), "ammo: 4 is more than its maximum of 3"),
        (report("F", (1, 1), current_weapon="laser"), "current_weapon"),
        ({"agent_id": "F"}, "pos: Field required"),
    ],
)
def test_a_bad_update_changes_nothing(entry, refusal):
    env = mirror(tank("F", (0, 0)), enemy((4, 2)))
    before = env.view
    with pytest.raises(BadConfig, match=refusal):
        env.update({"units": [report("A", (5, 5)), entry]})
    assert (env.view, env.get_node((2, 2))["agent_id"]) == (before, "A")


def test_updates_need_the_option():
    with pytest.raises(BadConfig, match="use_real_engine"):
        field().update({"units": []})
