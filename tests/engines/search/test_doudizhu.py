from collections import Counter
from itertools import islice

import pytest

from fogline_engines.doudizhu.rules.cards import DECK, to_text
from tests.engines.search.support import fitting_sample, followed


@pytest.mark.slow_except("options2")
@pytest.mark.parametrize(
    "options", [{}, {"face_up": 1}, {"bidding": True, "bomb_quota": True, "face_up": 9}]
)
def test_a_sample_is_two_decks_and_keeps_what_is_known_of_the_bottom(options):
    for step, (state, determinizer) in enumerate(followed("doudizhu", 2, 1, "greedy", **options)):
        full = fitting_sample(state, determinizer, step).view("full")
        played = [move.replace("pass", "") for move in full["history"]]
        cards = "".join([*full["hands"], *played, full["bottom"] * (full["landlord"] is None)])
        assert Counter(cards) == Counter(to_text(DECK))
        assert [len(hand) for hand in full["hands"]] == full["sizes"]
        if full["landlord"] is not None:
            assert Counter(full["bottom_left"]) <= Counter(full["hands"][full["landlord"]])


def test_every_unseen_card_can_be_in_every_hidden_hand():
    state, determinizer = next(islice(followed("doudizhu"), 6, None))
    hands = [determinizer.sample(seed).view("full")["hands"] for seed in range(40)]
    assert len(set(map(tuple, hands))) == 40
    for seat in (1, 2, 3):
        assert {card for each in hands for card in each[seat]} == set(state.view(0)["unseen"])


def test_a_sample_of_a_second_auction_has_its_stake_and_no_third_deal():
    state, determinizer = next(followed("doudizhu", bidding=True))
    for _ in range(5):
        state.apply({state.to_act[0]: state.default_action(state.to_act[0])})
    determinizer.observe(state.view(0))
    sample = fitting_sample(state, determinizer)
    for _ in range(3):
        sample.apply({sample.to_act[0]: sample.default_action(sample.to_act[0])})
    assert [sample.view(0)[name] for name in ("phase", "deal", "stake")] == ["play", 2, 2]
