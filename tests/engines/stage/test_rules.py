"""What the worked examples and the quirks leave out: the rest of the rules, and who sees what."""

import pytest

from fogline_engines import BadConfig, EngineError, IllegalAction
from tests.engines.stage.support import (
    GAME,
    PASS,
    TESTER,
    after_ability,
    arranged,
    assert_no_card_made_or_lost,
    events,
    play,
    random_walk,
    refusal,
    seat,
    start,
    starter_with,
)


def test_the_deal():
    view = start(5).view("full")
    for shown in view["seats"]:
        assert (shown["hand_size"], shown["deck_size"], shown["unspent"]) == (6, 54, 3)
        assert shown["deck_list"] == sorted([*range(1, 13), 101, 102, 103] * 4)
    assert view["seats"][0]["deck"] != view["seats"][1]["deck"]


def test_a_shuffle_is_even():
    tops = [seat(start(seed))["hand"][0] for seed in range(600)]
    counts = [tops.count(card) for card in set(tops)]
    assert len(counts) == 15
    assert sum((count - 40) ** 2 / 40 for count in counts) < 36  # chi-squared, at 0.1%


def test_a_cheaper_replacement_is_free_and_loses_the_bonus_blades():
    own = {"stage": [12, 0, 0], "bonus_blades": [5, 0, 0], "tapped": [1, 0, 0], "hand": [1]}
    own = seat(play(arranged(own), 1))
    assert (own["unspent"], own["stage"][0]["bonus_blades"], own["stage"][0]["tapped"]) == (3, 0, 0)


def test_a_cheer_that_empties_the_deck_does_not_reveal_a_card_twice():
    own = {"stage": [12, 10, 0], "lives": [103], "deck": [1], "trash": [2, 2]}
    state = play(arranged(own), PASS, PASS)
    assert [event["card"] for event in events(state, "cheer")] == [1, 2, 2]
    assert sorted(seat(state)["deck"] + seat(state)["hand"]) == [1, 2, 2]


def test_a_seat_without_lives_does_not_cheer():
    state = play(arranged({"stage": [12, 0, 0]}), PASS, PASS)
    assert not events(state, "cheer") and not events(state, "point")


def test_the_leader_performs_first_and_the_higher_total_scores():
    own, opposing = ({"bonus_hearts": [2] * 7, "lives": [live]} for live in (101, 102))
    state = play(arranged(own, opposing), PASS, PASS)
    assert [(event["seat"], event["total"]) for event in events(state, "total")] == [(0, 1), (1, 2)]
    assert state.standing().scores == (0, 1)


def test_charge_does_not_refresh():
    own = seat(after_ability([{"charge": 3}], {"deck": [1], "trash": [2]}))
    assert (own["energy"], own["trash"]) == (4, [2])


def test_the_turn_limit_ends_the_match_on_points():
    state = play(arranged({}, {"points": 1}, turn_limit=3), PASS, PASS, PASS)
    assert state.to_act
    assert (play(state, PASS).to_act, state.standing().ranks) == ((), (2, 1))
    with pytest.raises(IllegalAction):
        state.apply({0: PASS})


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        (4, "only a member can be played into a slot"),
        (181, "no action has this id"),
        (200, "that slot is empty"),
        (201, "that member has no ability to activate"),
        (202, "that member is tapped"),
        (400, "only a live can be set"),
        (460, "no action has this id"),
        ("0", "an action is one of the legal ids, not '0'"),
    ],
)
def test_a_refusal_gives_its_reason(action, reason):
    own = {"hand": [1, 101], "stage": [0, 1, 4], "tapped": [0, 0, 1]}
    assert refusal(arranged(own), action) == reason


def test_an_unchecked_action_never_reaches_the_kernel():
    with pytest.raises(IllegalAction, match="no card at that position"):
        arranged().apply({0: 180})


@pytest.mark.parametrize("deck", ["Classic", "Chorus", "Rivals"])
def test_cards_are_kept_and_turns_are_short(deck):
    for seed in range(4):
        length = 0
        for state in random_walk(start(seed, (deck, deck)), seed):
            assert_no_card_made_or_lost(state)
            length = 0 if events(state, "pass") else length + 1
            assert length < 28


def test_each_viewer_is_shown_its_own_share():
    ability = [{"draw": 1}, {"charge": 1}, {"recall_live": 0}]
    state = after_ability(ability, {"deck": [5, 6], "lives": [101]})
    named = {
        viewer: [event.get("card") for event in state.view(viewer)["events"][1:]]
        for viewer in (0, 1, "public", "full")
    }
    assert named == {0: [5, None, 101], 1: [None] * 3, "public": [None] * 3, "full": [5, 6, 101]}
    public = state.view("public")["seats"][0].keys()
    assert state.view(1)["seats"][0].keys() == public
    assert state.view(0)["seats"][0].keys() - public == {"hand", "lives", "deck_list"}
    assert seat(state).keys() - public == {"hand", "lives", "deck_list", "deck", "charged"}


def test_the_opponent_cannot_tell_which_live_failed():
    states = [
        play(arranged({"bonus_hearts": [3, 0, 0, 0, 0, 0, 0], "lives": lives}), PASS, PASS)
        for lives in ([101, 102], [103, 101])
    ]
    assert states[0].view(1) == states[1].view(1)
    assert events(states[0], "live_failed", 0) == [
        {"type": "live_failed", "seat": 0, "card": 102, "missing": 5}
    ]


def test_pool_mode_samples_each_seat_a_deck():
    lives = [101] * 11 + [109]
    config = {"pool": True, "pool_members": ["ST-1", "st-2"], "pool_lives": lives}
    lists = [shown["deck_list"] for shown in start(1, **config).view("full")["seats"]]
    assert lists[0] != lists[1]
    assert all(set(cards[:48]) == {1, 2} and cards[48:] == lives for cards in lists)
    whole = [1] * 47 + [31]
    assert seat(start(pool=True, pool_members=whole))["deck_list"][:48] == whole
    assert len({c for seed in range(9) for c in seat(start(seed, pool=True))["deck_list"]}) == 40


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"pool": True, "pool_members": ["ST-101"]}, "pool_members: ST-101 is not a member"),
        ({"pool": True, "pool_lives": []}, "pool_lives: there is no live to sample"),
        ({"pool": True, "pool_lives": ["ST-0"]}, "Starter has no card 'ST-0'"),
        ({"pool_lives": ["ST-101"]}, "only for pool mode, which is off"),
        ({"cards": "cards.json"}, "no built-in card set is called 'cards.json'"),
        ({"force_start_order": 2}, "force_start_order"),
    ],
)
def test_a_bad_config_names_its_cause(config, cause):
    with pytest.raises(BadConfig, match=cause):
        GAME.read_config(config)


def test_pool_mode_takes_no_deck():
    with pytest.raises(BadConfig, match="decks are dealt"):
        GAME.check_setup(GAME.read_config({"pool": True}), "Classic")


def test_the_advisor_gives_prices_reasons_and_missing_hearts():
    state = arranged({"hand": [9, 102], "stage": [0, 4, 5], "tapped": [0, 0, 1], "lives": [101]})
    config = GAME.public_config(GAME.read_config({}))
    assert GAME.advise(config, 0, state.view(0), state.legal(0), "outlook") == {
        "hand": [
            {"prices": [5, 3, 2], "refusals": [refusal(state, 1), None, None]},
            {"missing": 2, "missing_in_order": 5, "refusals": [None]},
        ],
        "lives": [{"missing": 0, "missing_in_order": 0}],
        "activations": [refusal(state, 200), None, refusal(state, 202)],
        "blades": 1,
    }
    for question in ({"hint": 1}, ["ids"], "IDS", None):
        with pytest.raises(EngineError, match="outlook"):
            GAME.advise(config, 0, state.view(0), state.legal(0), question)


def test_the_advisor_counts_each_heart_for_one_live_and_none_for_a_live_that_fails():
    small = {"id": 201, "name": "Small", "type": "live", "score": 1, "needs": {"red": 1}}
    large = small | {"id": 202, "name": "Large", "needs": {"red": 3}}
    options = {"cards": starter_with(small, large, hearts={"red": 1})}
    own = {"hand": [201], "stage": [TESTER, 0, 0], "lives": [202, 201, 201]}
    state, config = arranged(own, **options), GAME.public_config(GAME.read_config(options))
    advice = GAME.advise(config, 0, state.view(0), state.legal(0), "outlook")
    lives = advice["lives"] + advice["hand"]
    assert [live["missing"] for live in lives] == [2, 0, 0, 0]
    assert [live["missing_in_order"] for live in lives] == [2, 0, 1, 1]
    play(state, PASS, PASS)
    assert [event["missing"] for event in events(state, "live_failed")] == [2, 1]


def test_the_advisor_gives_the_id_of_every_action():
    state = arranged({"hand": [9, 102], "stage": [0, 4, 5], "tapped": [0, 0, 1]})
    config = GAME.public_config(GAME.read_config({}))
    ids = GAME.advise(config, 0, state.view(0), state.legal(0), "ids")
    allowed = [ids["pass"], *ids["play"][0][1:], ids["activate"][1], ids["set_live"][1]]
    assert allowed == state.legal(0)
    assert (ids["play"][-1], ids["set_live"][-1]) == ([178, 179, 180], 459)
