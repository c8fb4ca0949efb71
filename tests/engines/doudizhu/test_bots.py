"""The `greedy` bot, and the advice that people get."""

import pytest

from fogline_engines import Chance, EngineError, Seed
from fogline_engines.core.selfplay import play_out
from fogline_engines.doudizhu import GAME, MOVES
from tests.engines.doudizhu.support import play, stacked, start

LONG = "3456789TJQKA"


def choice(state):
    [seat] = state.to_act
    bot = GAME.house_bot("greedy")({}, seat, Chance(Seed.of(0)))
    return MOVES[bot.act(state.view(seat), state.legal(seat))].cards


def ask(state, question):
    [seat] = state.to_act
    return GAME.advise({}, seat, state.view(seat), state.legal(seat), question)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bots", "seat"), [(["greedy", *["random"] * 3], 0), (["random", *["greedy"] * 3], 1)]
)
def test_greedy_wins_at_least_85_matches_in_100_against_random(bots, seat):
    results = [play_out(GAME, GAME.config_model(), Seed.of(seed), bots) for seed in range(100)]
    assert sum(result.ranks[seat] == 1 for result in results) >= 85


@pytest.mark.parametrize(
    ("hands", "before", "expected"),
    [
        pytest.param(["345678QQ2", LONG, LONG, LONG], [], "345678", id="leads a run whole"),
        pytest.param(["3" + LONG, "45678J22", LONG, LONG], ["3"], "J", id="spares its run"),
        pytest.param([LONG, LONG, "352XD", LONG], ["3", "A"], "pass", id="lets a partner be"),
        pytest.param(
            [LONG, LONG, LONG, LONG], ["3", "pass", "4", "pass", "pass"], "pass", id="won"
        ),
        pytest.param([LONG, LONG, "2", LONG], ["3", "A"], "2", id="goes out over a partner"),
        pytest.param([LONG + "D", "357799JJJJK", LONG, LONG], ["D"], "pass", id="keeps a bomb"),
        pytest.param(["33D", "357799JJJJK", LONG, LONG], ["D"], "JJJJ", id="bombs in time"),
        pytest.param(["3599K", "4", LONG, LONG], [], "99", id="gives no last card a chance"),
        pytest.param([LONG, "3599K", "6", LONG], ["3", "K", *["pass"] * 3], "3", id="feeds"),
    ],
)
def test_greedy(hands, before, expected):
    assert choice(play(stacked(hands), *before)) == expected


def test_picked_cards_are_named_and_judged():
    state = play(stacked(["556", "3377788", "4", "4"]), "55")
    pair = {"id": 20, "cards": "77", "type": "pair", "name": "pair"}
    assert ask(state, {"cards": "77"}) == {"move": pair, "refusal": None, "within": pair}
    weak = ask(state, {"cards": "87787"})
    assert weak["move"]["name"] == "triple with a pair"
    assert "does not beat 55" in weak["refusal"]
    why = "38 is not a combination: a pair is two cards of one rank"
    nothing = {"move": None, "refusal": why, "within": None}
    assert ask(state, {"cards": "38"}) == nothing
    assert ask(state, "hints")["usable"] == "78"
    assert ask(state, {"cards": "bid 1"})["move"] is None


def test_the_longest_move_within_picked_cards_is_found():
    state = stacked(["334556789", LONG, LONG, LONG])
    assert ask(state, {"cards": "33455678"})["within"]["cards"] == "345678"


def test_hints_are_legal_and_begin_with_greedys_move():
    state = start(3)
    hints = ask(state, "hints")["hints"]
    assert hints[0]["cards"] == choice(state)
    assert len(hints) == 12 and {hint["id"] for hint in hints} <= set(state.legal(0))


@pytest.mark.parametrize("question", [None, "hint", {"card": "3"}, [1]])
def test_other_questions_are_refused(question):
    with pytest.raises(EngineError, match="a question is"):
        ask(start(), question)
    with pytest.raises(EngineError, match="to play cards"):
        ask(start(bidding=True), "hints")
