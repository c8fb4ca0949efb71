from collections import Counter
from itertools import islice

import pytest

from fogline_engines import Chance, Seed
from fogline_engines.stage.inference.beliefs import Beliefs
from tests.engines.search.support import fitting_sample, followed, hungry
from tests.engines.stage.support import (
    GAME,
    PASS,
    assert_no_card_made_or_lost,
    events,
    play,
    random_walk,
    start,
)

CARDS = GAME.read_config({}).ruleset.cards
#: None of the set's own decks.
MIXED = {f"ST-{n}": 2 for n in [*range(5, 29), 101, 103, 104, 106, 108, 109]}
WHOLE_POOL = {"pool": True, "pool_members": [*range(1, 13)] * 4, "pool_lives": [103, 109] * 6}


def assert_legal(sample, options=()):
    assert_no_card_made_or_lost(sample)
    for shown in sample.view("full")["seats"]:
        assert not any(CARDS.cards[card].is_member for card in shown["lives"])
        copies = Counter(shown["deck_list"])
        assert CARDS.size_fault(copies) is None
        if "pool_members" in options:
            assert copies == Counter(options["pool_members"] + options["pool_lives"])
        elif "pool" not in options:
            CARDS.legal_deck(copies)


def test_redrawing_leaves_legal_decks():
    for step, state in enumerate(islice(random_walk(start(3, (None, "Rivals"))), 0, 60, 3)):
        assert_legal(state.redraw_hidden(step % 2, Chance(Seed.of(step))))


def test_redrawing_keeps_a_failed_live_one_that_would_fail():
    shortfalls = [
        event["missing"]
        for step, state in enumerate(islice(random_walk(start(cards=hungry())), 80))
        for event in events(state.redraw_hidden(0, Chance(Seed.of(step))), "live_failed")
    ]
    assert min(shortfalls) > 0


@pytest.mark.slow_except("hungry-0")
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("setups", "options"),
    [
        pytest.param(("Chorus", MIXED), {"cards": hungry()}, id="hungry"),
        pytest.param((None, None), {"cards": hungry()}, id="named"),
        pytest.param(None, {"cards": hungry(), "pool": True}, id="pool"),
        pytest.param(None, {"cards": hungry()} | WHOLE_POOL, id="whole pool"),
    ],
)
def test_samples_are_legal_and_keep_all_that_was_seen(setups, options, seed):
    seen, refreshed = [Counter(), Counter()], [None, None]
    match = followed("stage", 0, seed, setups=setups, turn_limit=14, **options)
    for step, (state, determinizer) in enumerate(match):
        sample = fitting_sample(state, determinizer, step)
        assert_legal(sample, options)
        truth, guess = state.view("full"), sample.view("full")
        for number, (true, guessed) in enumerate(zip(truth["seats"], guess["seats"], strict=True)):
            seen[number] |= Counter(true["trash"] + [m["card"] for m in true["stage"] if m])
            assert seen[number] <= Counter(guessed["deck_list"])
            own = [event for event in truth["events"] if event["seat"] == number]
            kinds = [event["type"] for event in own]
            if "refresh" in kinds:
                since = own[len(kinds) - kinds[::-1].index("refresh") :]
                taken = [e["card"] for e in since if e["type"] in ("draw", "cheer", "charge")]
                refreshed[number] = Counter(true["deck"] + taken)
            assert refreshed[number] is None or Counter(guessed["deck"]) <= refreshed[number]
        failed = [event for event in guess["events"] if event["type"] == "live_failed"]
        assert len(failed) == sum(event["type"] == "live_failed" for event in truth["events"])
        assert all(event["missing"] > 0 for event in failed)
    assert all(refreshed)


@pytest.mark.slow_except("0")
@pytest.mark.parametrize("seed", range(4))
def test_what_is_held_for_certain_is_true(seed):
    config = GAME.read_config({"cards": hungry(), "turn_limit": 16})
    beliefs, narrowed = Beliefs(config.ruleset, 0), False
    for state in random_walk(GAME.start(config, Seed.of(seed), [None, None]), seed):
        beliefs.observe(state.view(0))
        tracker, true = beliefs._trackers[1], state.view("full")["seats"][1]
        assert tracker.certain <= Counter(true["deck_list"])
        assert all(live in may for live, may in zip(true["lives"], tracker.set_lives, strict=True))
        assert tracker.lives_in_hand <= sum(card > 100 for card in true["hand"])
        narrowed |= any(len(may) < 9 for may in tracker.set_lives)
    assert narrowed


def test_the_opposing_deck_is_mostly_one_of_the_sets_that_fit():
    *_, (_, determinizer) = islice(followed("stage", bot="greedy", setups=(None, "Chorus")), 25)
    lists = [determinizer.sample(n).view("full")["seats"][1]["deck_list"] for n in range(40)]
    assert 28 <= sum(Counter(each) == CARDS.decks["Chorus"] for each in lists) < 40


def test_a_determinizer_that_misses_views_still_gives_legal_samples():
    config = GAME.read_config({"cards": hungry(), "turn_limit": 14})
    determinizer = GAME.determinizer(GAME.public_config(config), 1)
    for step, state in enumerate(random_walk(GAME.start(config, Seed.of(2), [None, None]))):
        if step % 3 == 0:
            determinizer.observe(state.view(1))
            assert_legal(fitting_sample(state, determinizer, step))


def test_a_sample_does_not_know_the_order_of_the_seats_own_deck():
    _, determinizer = next(followed("stage"))
    drawn = {
        play(determinizer.sample(n), PASS, PASS).view(0)["seats"][0]["hand"][-1] for n in range(30)
    }
    assert len(drawn) > 8
