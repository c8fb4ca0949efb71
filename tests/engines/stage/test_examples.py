"""The worked examples of the rules, in their order."""

import pytest

from fogline_engines.stage.formats.card_sets import read_card_set
from tests.engines.stage.support import (
    PASS,
    after_ability,
    arranged,
    events,
    floats,
    observed,
    play,
    reward_of_round,
    seat,
)


def test_1_legal_ids():
    assert arranged({"hand": [1, 10, 101]}).legal(0) == [0, 1, 2, 3, 402]


def test_2_a_replacement_costs_the_difference():
    state = play(arranged({"hand": [9, 1], "stage": [0, 4, 0]}), 2)
    assert events(state, "play")[0]["price"] == 3
    assert (seat(state)["trash"], seat(state)["hand"], state.legal(0)) == ([4], [1], [0, 201])


def test_3_on_play():
    own = seat(play(arranged({"hand": [3], "deck": [5, 2]}), 1))
    assert (own["hand"], own["deck"], own["unspent"]) == ([5], [2], 1)


def test_4_headliner_compiles():
    assert read_card_set("starter").cards[12].abilities["on_play"].program == [
        (206, 0, 0, 0),
        (101, 3, 0, 0),
        (14, 1, 0, 0),
        (100, 3, 0, 0),
        (203, 0, 0, 0),
        (10, 1, 0, 0),
        (999, 0, 0, 0),
    ]


@pytest.mark.parametrize(("held", "drawn"), [(2, 2), (5, 3)])
def test_5_each_condition_overwrites_the_flag(held, drawn):
    program = [[204, 5, 0, 0], [10, 1, 0, 0], [213, 3, 0, 0], [10, 2, 0, 0]]
    assert len(events(after_ability(program, {"hand": [1] * held}), "draw")) == drawn


def test_6_a_loop_halts_and_a_jump_may_leave():
    state = after_ability([[10, 1, 0, 0], [100, -1, 0, 0]], {"hand": [1] * 6, "deck": [2] * 54})
    assert (seat(state)["hand_size"], seat(state)["deck_size"]) == (60, 0)
    assert seat(after_ability([[100, 9, 0, 0], [10, 1, 0, 0]]))["hand"] == []


@pytest.mark.parametrize(("before", "after", "deck"), [(3, 5, [1]), (11, 12, [2, 1])])
def test_7_charge(before, after, deck):
    own = seat(after_ability([[17, 2, 0, 0]], {"deck": [5, 2, 1], "energy": before}))
    assert (own["energy"], own["unspent"], own["deck"], own["trash"]) == (after, after, deck, [])


def test_8_coaches_cannot_loop():
    assert play(arranged({"stage": [8, 8, 0]}), 200, 201).legal(0) == [0]
    state = play(arranged({"stage": [8, 8, 0]}), 201, 200)
    assert not seat(state)["stage"][1]["tapped"]
    assert state.legal(0) == [0]


def test_9_hearts_serve_one_live():
    state = arranged({"stage": [1, 5, 0], "tapped": [1, 1, 0], "lives": [101, 101]})
    assert reward_of_round(state) == pytest.approx(49.95)
    view = state.view("full")
    assert (seat(state)["trash"], seat(state)["lives"]) == ([101], [101])
    assert [(each["points"], each["energy"]) for each in view["seats"]] == [(1, 4), (0, 4)]
    assert (view["round"], view["leader"], state.to_act) == (2, 1, (1,))


def test_10_the_cheer():
    own = {"stage": [1, 5, 0], "lives": [102], "deck": [3, 101, 1]}
    state = play(arranged(own), PASS, PASS)
    assert events(state, "pool")[0]["hearts"] == {"red": 1, "yellow": 1, "blue": 2, "any": 1}
    assert (events(state, "total")[0]["total"], seat(state)["trash"]) == (2, [3, 101, 102])
    state = play(arranged(own | {"tapped": [0, 1, 0]}), PASS, PASS)
    assert (seat(state)["lives"], seat(state)["points"]) == ([102], 0)


def test_11_the_last_point():
    able = {"stage": [1, 5, 0], "lives": [101], "points": 2}
    state = arranged(able, able)
    assert reward_of_round(state) == pytest.approx(-0.05)
    assert (state.to_act, state.standing().scores, state.standing().ranks) == ((), (3, 3), (1, 1))
    state = arranged(able, {"points": 2})
    assert reward_of_round(state) == pytest.approx(149.95)
    assert (state.to_act, state.standing().ranks) == ((), (1, 2))


SHOWN = {
    "hand": [5, 101],
    "deck": [1] * 52,
    "stage": [0, 4, 0],
    "tapped": [0, 1, 0],
    "lives": [102],
}


def test_12_the_standard_layout():
    obs = observed(arranged(SHOWN)).tolist()
    assert [obs[2], obs[5]] == floats(0.25, 0.01)
    assert obs[30:36] == floats(1, 0.002, 0.2, 0.2, 0.1, 1)
    assert obs[150:154] == floats(1, 0.0505, 0, 2)
    assert obs[530:532] == floats(1, 0.051)


def test_13_the_attention_layout():
    obs = observed(arranged(SHOWN), "attention")
    places = [1, 12, 23, 78, 122, 1092, 1097, 1222, 2179, 2181]
    assert obs[places].tolist() == floats(0.5, 0.4, 1, 0.6, 0.1, 1, 0.2, 0.6, 0.4, 1.3)


def test_14_a_set_live_stays_secret():
    states = [play(arranged({}, {"hand": [1, 101, 102]}), PASS, 1, 400 + h) for h in (0, 1)]
    obs = observed(states[0], "attention")
    assert obs[[1797, 1851, 1856]].tolist() == floats(0.0005, -1, 0)
    assert seat(states[0], 1)["lives"] != seat(states[1], 1)["lives"]
    assert states[0].view(0) == states[1].view(0)
    assert (obs == observed(states[1], "attention")).all()
