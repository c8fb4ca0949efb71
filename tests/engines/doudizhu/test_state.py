"""Card play in a hosted game: actions, refusals, scores and who sees what."""

from collections import Counter

import numpy as np
import pytest

from fogline_engines import BadConfig, Chance, IllegalAction, Seed
from fogline_engines.doudizhu import GAME, MOVES
from tests.engines.doudizhu import obvious
from tests.engines.doudizhu.support import legal_cards, play, refusal, stacked, start

HANDS = ["33344TJQKA2XD", "555566789", "7777778", "88888888XD"]


@pytest.mark.parametrize(
    "action",
    [
        *("TJQKA", "akqjt", "10JQKA", "a k q j 10", " J,10, Q,K,A\n"),
        *(["10", "j", "Q", "K", "a"], [14, 13, 12, 11, 10], (10, "J", 12, 13, 14)),
        *(np.array([10, 11, 12, 13, 14]), 233, np.int16(233), np.array(233)),
    ],
    ids=repr,
)
def test_an_action_is_an_id_or_the_cards_however_written(action):
    checked = stacked(HANDS).check(0, action)
    assert type(checked) is int
    assert MOVES[checked].cards == "TJQKA"


@pytest.mark.parametrize("action", [0, "pass", " PASS ", [], "", ["pass"]], ids=repr)
def test_ways_to_pass(action):
    assert play(stacked(HANDS), "3").check(1, action) == 0


@pytest.mark.parametrize(
    ("before", "action", "cause"),
    [
        ([], "444", "444 is not in your hand, which lacks 4"),
        ([], "3" * 16, "not in your hand"),
        ([], "XXX", "not in your hand"),
        ([], "3334", "3334 is not a combination: a triple carries a pair, never a single card"),
        ([], "3456", "a straight needs at least 5 cards in a row"),
        ([], "34568", "a straight cannot skip 7"),
        ([], "3344", "a pair chain needs at least 3 pairs in a row"),
        ([], "KKAA22", "a pair chain cannot hold a 2 or a joker"),
        ([], "333555", "a triple chain cannot skip 4"),
        ([], "3334455", "each triple carries one pair, or none does"),
        ([], "33344455", "each triple carries one pair, or none does"),
        ([], "333344", "a bomb, which is played alone"),
        ([], "334567", "the same number of cards of each rank"),
        ([], "XD", "XD is not a combination: a pair is two like jokers"),
        ([], "JQKA2", "not a combination: a straight cannot hold a 2 or a joker"),
        ([], "pass", "you lead, so you cannot pass"),
        ([], "3Z", "'Z' is not a card"),
        ([], "1 0", "'1' is not a card"),
        ([], "3\ud800", r"'\ud800' is not a card"),
        ([], [2], "17 for 2"),
        ([], [3.0], "a card in a list"),
        ([], "bid 2", "bids are not taken"),
        ([], 9083, "from 0 to 9082"),
        ([], 10**5000, "from 0 to 9082"),
        ([], {"cards": "3"}, "an action is an id"),
        ([], "3" * 10**6, "at most 200"),
        ([], np.zeros(10**6, int), "an action is an id"),
        (["A"], "9", "9 (single) does not beat A (single)"),
        (["TJQKA"], "56789", "does not beat TJQKA (5-card straight)"),
        (["33344"], "555", "555 (triple) does not beat 33344 (triple with a pair)"),
        (["3", "pass", "777777"], "88888", "88888 (5-card bomb) does not beat 777777"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_refusal_says_why_and_changes_nothing(before, action, cause):
    state = play(stacked(HANDS), *before)
    view = state.view("full")
    assert cause in refusal(state, action)
    with pytest.raises(IllegalAction):
        state.apply({state.to_act[0]: action})
    assert state.view("full") == view


def test_nobody_acts_out_of_turn_or_after_the_end():
    state = stacked(["3", "4", "5", "6"])
    assert state.legal(1) == []
    with pytest.raises(IllegalAction, match="not your turn"):
        state.check(1, "4")
    play(state, "3")
    with pytest.raises(IllegalAction, match="over"):
        state.check(1, "4")


def test_three_passes_give_the_lead_back_and_a_seat_that_can_only_pass_is_asked():
    state = play(stacked(["3D", "45", "56", "67"]), "D")
    for seat in (1, 2, 3):
        assert (state.to_act, legal_cards(state)) == ((seat,), ["pass"])
        assert state.view(seat)["to_beat"]["seat"] == 0
        play(state, "pass")
    assert (state.view(0)["to_beat"], legal_cards(state)) == (None, ["3"])
    assert (state.view(0)["latest_lead"], play(state, "3").view(0)["latest_lead"]) == (0, 4)


def test_only_bombs_of_six_or_more_double_the_score_and_farmers_win_together():
    state = play(stacked([*HANDS[:3], "88888888"]), "3", "5555", "777777", "88888888")
    view, standing = state.view("public"), state.standing()
    assert (view["bombs"], view["unit"], view["winner"]) == ([1, 1, 1], 4, "farmers")
    assert list(standing.scores) == view["scores"] == [-12, 4, 4, 4]
    assert (standing.ranks, standing.sides) == ((4, 1, 1, 1), (0, 1, 1, 1))


def test_a_deal_is_the_two_decks_and_favours_no_seat():
    big_jokers = Counter()
    for seed in range(1500):
        view = start(seed).view("full")
        assert [len(hand) for hand in view["hands"]] == view["sizes"] == [33, 25, 25, 25]
        assert obvious.tidy("".join(view["hands"])) == obvious.DECK
        assert len(view["bottom"]) == 8 and Counter(view["bottom"]) <= Counter(view["hands"][0])
        assert start(seed).view(0)["unseen"] == obvious.tidy("".join(view["hands"][1:]))
        big_jokers.update({seat: hand.count("D") for seat, hand in enumerate(view["hands"])})
    expected = [3000 * size / 108 for size in (33, 25, 25, 25)]
    assert [big_jokers[seat] for seat in range(4)] == pytest.approx(expected, rel=0.1)


def test_a_seed_deals_the_same_cards_for_good():
    assert start(1).view(0)["hand"] == "33333445567777789TTTTJJQKKKKAA22X"


@pytest.mark.parametrize("level", range(32))
def test_each_bit_of_the_level_shows_its_cards_and_no_others(level):
    state = start(face_up=level)
    truth = state.view("full")
    for viewer in (0, 1, 2, 3, "public"):
        view = state.view(viewer)
        assert view["hands"] == [
            hand if level & bit or seat == viewer else None
            for seat, (hand, bit) in enumerate(zip(truth["hands"], (2, 16, 8, 4), strict=True))
        ]
        bottom = truth["bottom"] if level & 1 or viewer == 0 else None
        assert view["bottom"] == view["bottom_left"] == bottom


def test_the_bottom_left_loses_what_the_landlord_plays():
    state = play(stacked(HANDS, bottom="344A"), "33344")
    assert (state.view(0)["bottom"], state.view(0)["bottom_left"]) == ("344A", "A")


@pytest.mark.parametrize("config", [{}, {"face_up": 1}, {"bidding": True}])
def test_a_redrawn_match_is_still_two_decks(config):
    state = start(**config)
    play(state, state.default_action(state.to_act[0]))
    view = state.redraw_hidden(1, Chance(Seed.of(2))).view("full")
    aside = view["bottom"] if view["phase"] == "bidding" else view["history"][0]
    assert obvious.tidy("".join(view["hands"]) + aside) == obvious.DECK


@pytest.mark.parametrize(
    ("config", "cause"),
    [({"face_up": 32}, "face_up"), ({"face_up": -1}, "face_up"), ({"bomb_quota": True}, "bidding")],
)
def test_bad_options_are_refused(config, cause):
    with pytest.raises(BadConfig, match=cause):
        GAME.read_config(config)
