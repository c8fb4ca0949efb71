"""One test for each place where the reference simulator and these rules might part."""

import numpy as np
import pytest

from fogline_engines import make_batch
from tests.engines.stage.support import (
    PASS,
    after_ability,
    arranged,
    cards_on_stage,
    events,
    floats,
    observed,
    play,
    random_walk,
    refusal,
    seat,
    start,
    starter_with,
)


def holds(condition, own=None, opposing=None, **more):
    return bool(events(after_ability([condition, [14, 1, 0, 0]], own, opposing, **more), "boost"))


def test_passing_is_offered_at_every_decision():
    assert all(PASS in each.legal(each.to_act[0]) for each in random_walk(start()) if each.to_act)


def test_an_empty_hand_position_cannot_be_played():
    state = arranged({"hand": [1]})
    assert refusal(state, 4) == refusal(state, 401) == "your hand has no card at that position"
    assert seat(state)["stage"] == [None, None, None]


def test_the_full_price_is_paid_from_owned_energy():
    state = arranged({"hand": [7, 5, 1]})
    assert refusal(state, 1) == "that costs 4 energy, and you have 3 unspent"
    assert play(state, 4).legal(0) == [PASS]


def test_the_opponent_pays_and_runs_abilities_and_the_lead_alternates():
    state = play(arranged({}, {"hand": [3, 10], "deck": [5, 2]}), PASS, 1)
    assert (seat(state, 1)["unspent"], seat(state, 1)["hand"]) == (1, [10, 5])
    assert play(state, PASS).to_act == (1,)
    assert play(state, PASS, PASS).to_act == (0,)


def test_the_first_round_condition_reads_the_round():
    assert holds([200, 0, 0, 0], {"trash": [1, 2]})
    assert not holds([200, 0, 0, 0], {"trash": [1]}, round=2)


@pytest.mark.parametrize("condition", [[207, 0, 0, 0], [220, 0, 0, 0], [220, -3, 0, 0]])
def test_ahead_compares_with_the_opponent(condition):
    assert holds(condition, {"points": 2}, {"points": 1})
    assert not holds(condition, {"points": 1}, {"points": 1})


def test_conditions_202_206_208_can_fail_and_effect_20_draws():
    own = {"stage": [0, 0, 5]}
    assert [holds([202, v, 4, 0], own) for v in (0, 2, 3)] == [True, True, False]
    assert not holds([202, 0, 1, 0], own)
    assert [holds([206, 0, 0, 0], slot=slot) for slot in range(3)] == [False, True, False]
    assert [holds([208, v, 1, 0], own) for v in (1, 2)] == [True, False]
    assert seat(after_ability([[20, 2, 0, 0]]))["hand_size"] == 2


def test_210_reads_the_opposing_trash():
    assert [holds([210, v, 0, 0], {}, {"trash": [1, 2]}) for v in (2, 3)] == [True, False]
    assert not holds([210, 0, 0, 0], {"trash": [1]})


def test_history_gains_a_live_only_when_it_is_revealed():
    state = play(arranged({"stage": [1, 5, 0], "hand": [103, 101]}), 400, 400)
    assert state.view(1)["seats"][0]["history"] == []
    assert play(state, PASS, PASS).view(1)["seats"][0]["history"] == [101]


def test_a_replaced_member_is_trashed_and_a_recalled_live_returns():
    own = seat(after_ability([[13, 0, 0, 1]], {"stage": [4, 0, 0], "lives": [101, 102, 103]}))
    assert (own["trash"], own["hand"], own["lives"]) == ([4], [102], [101, 103])


def test_bonuses_apply_for_one_round():
    ability = [{"blades": 2}, {"hearts": 1, "colour": "green"}, {"boost": 4}]
    state = play(after_ability(ability, {"lives": [101]}), PASS, PASS)
    assert events(state, "pool")[0]["hearts"] == {"red": 2, "green": 1}
    assert events(state, "total")[0]["total"] == 5
    own = seat(state)
    assert (own["stage"][0]["bonus_blades"], own["bonus_hearts"], own["boost"]) == (0, {}, 0)


def test_hearts_and_boost_award_no_points():
    state = play(after_ability([[12, 1, 0, 0], [14, 9, 0, 0]], {"lives": [103]}), PASS, PASS)
    assert (events(state, "total")[0]["total"], seat(state)["points"]) == (0, 0)


@pytest.mark.parametrize(
    ("hearts", "lives", "passed"),
    [
        ([0, 2, 0, 0, 2, 0, 4], [102, 102], [102]),
        ([0, 2, 0, 0, 2, 0, 6], [102, 102], [102, 102]),
        ([4, 0, 0, 0, 0, 0, 1], [102], []),
        ([3, 0, 0, 0, 0, 0, 2], [102], [102]),
        ([0, 1, 0, 0, 1, 6, 0], [103, 102, 101], [102, 101]),
    ],
)
def test_lives_are_checked_cumulatively_and_any_is_wild(hearts, lives, passed):
    state = play(arranged({"bonus_hearts": hearts, "lives": lives}), PASS, PASS)
    assert [event["card"] for event in events(state, "live_passed")] == passed


def test_a_refresh_shuffles():
    trash = list(range(1, 31))
    own = seat(after_ability([{"draw": 1}], {"deck": [], "trash": trash}))
    order = own["hand"] + own["deck"]
    assert (sorted(order), own["trash"]) == (trash, [])
    assert order not in (trash, trash[::-1])


def test_no_lives_are_set_at_first_and_three_fit():
    assert [seat(start(), number)["lives"] for number in (0, 1)] == [[], []]
    state = play(arranged({"hand": [101] * 4}), 400, 400, 400)
    assert refusal(state, 400) == "you already have 3 lives set"


def test_playing_and_activating_have_their_own_programs_and_limits():
    cards = starter_with(on_play=[{"boost": 1}], on_activate=[{"boost": 10}])
    state = play(arranged({"hand": [50, 50]}, cards=cards), 1)
    assert seat(state)["boost"] == 1
    assert refusal(state, 1) == "you have already played into that slot this round"
    assert seat(play(state, 200))["boost"] == 11

    state = play(arranged({"stage": [4, 0, 0], "hand": [4]}), 200, 1)
    assert not seat(state)["stage"][0]["tapped"]
    assert refusal(state, 200) == "you have already activated that slot this round"


def test_energy_stops_at_twelve():
    state = after_ability([{"charge": 99}])
    assert (seat(state)["energy"], seat(state)["deck_size"]) == (12, 11)
    assert seat(play(state, PASS, PASS))["energy"] == 12


def test_ids_and_observations_count_a_hand_without_gaps():
    state = play(arranged({"hand": [1, 2, 101]}), 1)
    assert state.legal(0) == [PASS, 2, 3, 401]
    assert observed(state)[[131, 151, 170]].tolist() == floats(0.001, 0.0505, 0)
    assert cards_on_stage(seat(play(state, 2))) == [1, 2, 0]


def test_opposing_counts_are_current_after_a_reset():
    obs = make_batch("stage", 1, layout="attention", force_start_order=0).reset()
    assert obs[0, 2183:2187].tolist() == floats(0.3, 0.6, 1.35, 0)


def test_features_hold_the_plain_group_and_id():
    cards = starter_with({"id": 1999, "name": "Last", "type": "member", "group": 6})
    obs = observed(arranged({"hand": [1999, 1999]}, cards=cards), "attention")
    assert obs[22:29].tolist() == [0, 0, 0, 0, 0, 0, 1]
    assert obs[[5, 69]].tolist() == floats(0.9995, 0.9995)


def test_start_order_and_opponent_are_honoured():
    for leader in (0, 1):
        assert {start(seed, force_start_order=leader).to_act for seed in range(8)} == {(leader,)}
    assert {start(seed).to_act for seed in range(8)} == {(0,), (1,)}

    def opposing_members(opponent):
        obs = make_batch("stage", 32, opponent=opponent, force_start_order=1).reset()
        return np.sum(obs[:, [70, 90, 110]])

    assert opposing_members("idle") == opposing_members(2) == 0
    assert opposing_members("heuristic") == opposing_members(0) > 32
