import pytest

from fogline_engines import IllegalAction
from fogline_engines.hexwar import GAME
from fogline_engines.hexwar.rules.hexes import DIRECTIONS, distance, spiral_hex, spiral_index
from tests.engines.hexwar.support import (
    GUN,
    carrier,
    enemy,
    facts,
    field,
    hosted,
    order,
    own,
    play,
    scenario,
    supplier,
    tank,
)


def test_the_spiral_is_the_walk_around_each_ring():
    walk = [(0, 0)]
    for ring in range(1, 30):
        q, r = ring, 0
        for dq, dr in DIRECTIONS[2:] + DIRECTIONS[:2]:
            for _ in range(ring):
                walk.append((q, r))
                q, r = q + dq, r + dr
        assert distance((0, 0), walk[-1]) == ring
    assert [spiral_hex((0, 0), index) for index in range(len(walk))] == walk
    assert [spiral_index((0, 0), place) for place in walk] == list(range(len(walk)))


def test_the_budget_is_the_lesser_of_mobility_and_fuel():
    assert field(own(fuel=1.5)).legal_action_ids == list(range(7))
    assert field(own(mobility=2.9)).action_space_size == 45


def test_routes_cross_friends_but_not_visible_enemies():
    assert field(tank("F", (3, 2))).check_validity(7) == (True, None)
    assert field(enemy((3, 2))).check_validity(7) == (False, "unreachable")


def test_moving_onto_a_carrier_boards_it_and_pays_for_its_hex():
    env = field(own(mobility=3), carrier((4, 2)), ground={(4, 2): "forest"})
    play(env, order("MOVE", des=[4, 2]))
    assert facts(env, "A", "carried_by", "fuel") == ("C", 7)


def test_boarding_from_beside_is_free_whatever_the_terrain():
    env = field(own(fuel=0), carrier(move_type="ship"), ground={(3, 2): "sea"})
    play(env, order("INTERACT", des=[3, 2]))
    assert facts(env, "A", "carried_by", "fuel") == ("C", 0)
    env = field(carrier(move_type="ship"), ground={(3, 2): "sea"})
    assert env.check_validity(order("MOVE", des=[3, 2])) == (False, "impassable")


@pytest.mark.parametrize(
    "units",
    [
        [own(agent_type="jeep"), carrier()],
        [carrier(), tank("B", carried_by="C")],
        [carrier((2, 2), agent_id="A"), tank("B", carried_by="A"), carrier()],
        [tank("C", (3, 2))],
    ],
    ids=["wrong type", "full", "loaded carrier", "no hangar"],
)
def test_who_cannot_board(units):
    env = field(*units)
    assert env.check_validity(order("INTERACT", target_id="C")) == (False, "cannot_board")
    assert env.check_validity(order("MOVE", des=[3, 2])) == (False, "occupied")


def test_release_gives_the_hangars_amounts_then_the_supply_and_closes_up_the_list():
    ferry = carrier(capacity=2, gives={"add_fuel": 2, "add_ammo": 1}, supply={"add_fuel": 3})
    env = field(own(None, carried_by="C", fuel=1, ammo=0), ferry, tank("B", carried_by="C"))
    play(env, 0, 0)
    assert facts(env, "A", "fuel") == (1,)
    play(env, order("RELEASE", "C", target_id=0, des=[4, 2]))
    assert facts(env, "A", "fuel", "ammo") == (6, 1)
    assert facts(env, "C", "passengers", "commenced_action") == (["B"], False)


def test_release_needs_an_empty_hex_that_the_passenger_can_enter():
    env = field(own(None, carried_by="C"), carrier(), enemy((3, 3)), ground={(4, 2): "sea"})
    reasons = [env.check_validity(action_id)[1] for action_id in (57, 58, 59)]
    assert reasons == ["impassable", "occupied", None]


def test_every_adjacent_supplier_gives_once_and_none_to_itself():
    low_on_fuel = supplier(add_fuel=2) | {"fuel": 1}
    env = field(own(fuel=1), low_on_fuel, supplier((1, 2), "ally", team=2, add_fuel=0.5))
    play(env, 0, 0, 0)
    assert facts(env, "A", "fuel") + facts(env, "S", "fuel") == (3.5, 1)


def test_a_passenger_supplies_nobody():
    hidden_stores = supplier(None, add_fuel=0) | {"carried_by": "C"}
    env = field(own(fuel=1), carrier(), hidden_stores)
    assert env.check_validity(44) == (False, "no_supplier")
    play(env, 0, 0)
    assert facts(env, "A", "fuel") == (1,)


@pytest.mark.parametrize(
    ("units", "reason"),
    [
        ([own(ammo=0), enemy((3, 2))], "no_ammo"),
        ([own(switchable_weapons=[]), enemy((3, 2))], "no_ammo"),
        ([enemy((3, 2), move_type="air")], "cannot_strike"),
        ([enemy((5, 2))], "out_of_range"),
    ],
)
def test_what_an_attack_needs(units, reason):
    assert field(*units).check_validity(order("ATTACK", target_id="E")) == (False, reason)


def test_armour_can_stop_a_shot_and_fractions_add_up():
    assert play(field(enemy((4, 2), defense=9)), 25)[1] == 0
    needle = GUN | {"damage": 0.1, "max_ammo": 10}
    env = field(own(switchable_weapons=[needle]), enemy((4, 2), endurance=1, defense=0))
    _, _, terminated, _, info = play(env, *[25, 0, 0] * 9, 25)
    assert (terminated, info["accum_reward"]) == (True, [1, 0])


def test_without_fog_every_enemy_on_the_map_is_visible_but_no_passenger():
    env = field(enemy(None, carried_by="C"), carrier((6, 6), team=1), war_fog=False)
    assert [card["agent_id"] for card in env.view["enemies"]] == ["C"]


def test_allies_share_a_rank_and_a_faction_that_is_gone_ranks_behind_a_draw():
    others = tank("ally", (0, 0), team=2), tank("third", (6, 6), team=3, faction_id=2)
    state = hosted(scenario(enemy((4, 2), endurance=1), *others), max_episode_steps=1)
    state.apply({0: 25})
    state.apply({0: 0})
    standing = state.standing()
    assert (state.to_act, standing.ranks, standing.sides) == ((), (1, 4, 1, 1), (0, 1, 0, 2))
    assert standing.scores == (1, 0, 0, 0)


@pytest.mark.parametrize(
    ("action", "refusal"),
    [
        (45, "unknown_action: this team's ids run from 0 to 44"),
        ("7", "bad_action: an action is a whole-number id"),
        ({"action_type": "FLY"}, "bad_action: action_type"),
        (order("MOVE"), "bad_action: MOVE needs des"),
        (order("MOVE", des=[1]), r"bad_action: des: a hex is \[q, r\]"),
        (order("MOVE", des=[10**30, 0]), "impassable"),
        (order("MOVE", des=[2, 2]), "occupied"),
        (order("MOVE", "E", des=[5, 6]), "unknown_agent"),
        (order("RELEASE", target_id="B", des=[3, 2]), "bad_action: RELEASE takes"),
        (order("RELEASE", target_id=-1, des=[3, 2]), "unknown_target"),
        (order("SWITCH_WEAPON", weapon_idx=2), "no_weapon"),
    ],
)
def test_a_refusal_names_its_cause(action, refusal):
    with pytest.raises(IllegalAction, match=refusal):
        hosted(scenario()).check(0, action)


def test_a_structured_action_is_stored_as_its_id():
    assert hosted(scenario()).check(0, order("move", des={"q": 4, "r": 2})) == 7


def test_advice_lists_a_units_choices_with_their_routes_and_damage():
    data = scenario(carrier((2, 3)), enemy((4, 2), endurance=4))
    state, config = hosted(data), GAME.public_config(GAME.read_config({"scenario": data}))

    def ask(question):
        return GAME.advise(config, 0, state.view(0), state.legal(0), question)

    choices = {choice["id"]: choice for choice in ask({"agent_id": "A"})}
    assert list(choices) == [each for each in state.legal(0) if 0 < each < 45]
    assert (choices[8]["route"], choices[8]["cost"]) == ([[2, 2], [2, 3], [3, 3]], 2)
    assert (choices[8]["boards"], choices[2]["boards"]) == (False, True)
    assert (choices[25]["damage"], choices[25]["destroys"]) == (4, True)
    for question in ({"agent_id": "E"}, {"agent_id": []}, None):
        with pytest.raises(ValueError, match="one of your own units"):
            ask(question)
