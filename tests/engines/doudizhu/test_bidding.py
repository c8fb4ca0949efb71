import pytest

from fogline_engines import EngineError, Seed
from fogline_engines.doudizhu import GAME
from tests.engines.doudizhu.support import legal_cards, play, refusal, stack, start

ALL_PASS = ["pass"] * 4


def bidding(seed=0, **config):
    return start(seed, bidding=True, **config)


def test_nothing_is_turned_up_until_bidding_ends():
    state = bidding(face_up=3)
    [first] = state.to_act
    view = state.view(first)
    assert (view["phase"], view["sizes"], view["bottom"]) == ("bidding", [25] * 4, None)
    assert state.view("public")["hands"] == [None] * 4
    assert state.standing().sides == (0, 1, 2, 3)
    after = play(state, "bid 3").view("public")
    assert sorted(after["hands"][first]) == sorted(view["hand"] + after["bottom"])
    assert after["hands"].count(None) == 3


def test_any_seat_may_be_the_first_bidder():
    assert {bidding(seed).to_act[0] for seed in range(30)} == {0, 1, 2, 3}


@pytest.mark.parametrize(
    ("bids", "winner", "stake", "quotas"),
    [
        (["bid 3"], 0, 3, [None] * 4),
        (["bid 1", "BID2", 9082], 2, 3, [1, 2, None, None]),
        (["pass", 9080, 0, "bid 0"], 1, 1, [1, None, 1, 1]),
        (["bid 1", "pass", "pass", "bid 2"], 3, 2, [1, 1, 1, None]),
        ([*ALL_PASS, "pass", "bid 3"], 1, 6, [1, None, None, None]),
        ([*ALL_PASS, *ALL_PASS], 0, 2, [None, 1, 1, 1]),
    ],
)
def test_an_auction_sets_the_landlord_the_stake_and_the_quotas(bids, winner, stake, quotas):
    """The winner and the quotas are counted from the last deal's first bidder."""
    state = play(bidding(5, bomb_quota=True), *bids)
    view = state.view("public")
    first = next(bid["seat"] for bid in view["bids"] if bid["deal"] == view["deal"])
    landlord = (first + winner) % 4
    assert (view["phase"], view["landlord"], view["stake"]) == ("play", landlord, stake)
    assert (state.to_act, view["sizes"][landlord]) == ((landlord,), 33)
    assert [view["bombs_left"][(first + turn) % 4] for turn in range(4)] == quotas
    assert play(bidding(5), *bids).view(0)["bombs_left"] == [None] * 4
    while state.to_act:
        play(state, state.default_action(state.to_act[0]))
    assert state.standing().scores == tuple(stake * (3 if s == landlord else -1) for s in range(4))


def test_four_passes_bring_new_cards():
    state = bidding()
    before = state.view("full")
    after = play(state, *ALL_PASS).view("full")
    assert (after["phase"], after["deal"]) == ("bidding", 2)
    assert not set(before["hands"]) & set(after["hands"])


def test_a_bid_must_be_a_bid_and_higher():
    state = play(bidding(), "bid 2")
    assert state.legal(state.to_act[0]) == [0, 9082]
    assert "higher than 2" in refusal(state, "bid 2")
    for action in ("3", 3, "bid 4", "345"):
        assert "'pass' (id 0), 'bid 3' (id 9082)" in refusal(state, action)


def test_a_spent_quota_forbids_bombs_even_as_a_lead_but_not_their_cards():
    state = bidding(bomb_quota=True)
    [farmer] = state.to_act
    play(state, "pass", "bid 3")
    stack(state._table, ["44445555XXDD" if seat == farmer else "36" for seat in range(4)])
    play(state, "3", "pass", "pass", "4444", "pass", "pass", "pass")
    assert legal_cards(state) == ["5", "X", "D", "55", "XX", "DD", "555", "555XX", "555DD"]
    assert "quota is spent" in refusal(state, "5555")
    assert "quota is spent" in refusal(state, "XXDD")


def test_the_advisor_gives_the_ids_of_a_pass_and_of_each_bid():
    state = GAME.start(GAME.read_config({"bidding": True}), Seed.of(1), [None] * 4)
    (seat,) = state.to_act

    def ask(question):
        return GAME.advise({}, seat, state.view(seat), state.legal(seat), question)

    bids = [state.check(seat, f"bid {bid}") for bid in range(4)]
    assert ask("ids") == {"pass": state.check(seat, "pass"), "bids": bids}
    for question in ("hints", ["ids"], {"ids": 1}, None):
        with pytest.raises(EngineError, match="only for a seat that is to play cards"):
            ask(question)
