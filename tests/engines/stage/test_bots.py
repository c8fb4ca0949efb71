import pytest

from fogline_engines import Seed
from fogline_engines.core.selfplay import play_out, seat_house_bot
from tests.engines.stage.support import GAME, PASS, arranged, play

CONFIG = GAME.read_config({})


def turn_of(name, own):
    state, bot, taken = arranged(own), seat_house_bot(GAME, name, CONFIG, Seed.of(0), 0), []
    while state.to_act == (0,):
        taken.append(bot.act(state.view(0), state.legal(0)))
        play(state, taken[-1])
    return taken


def test_heuristic_fills_empty_slots_from_the_left_and_sets_one_live():
    own = {"hand": [10, 102, 4, 1, 101], "stage": [0, 9, 0]}
    assert turn_of("heuristic", own) == [7, 9, 401, PASS]


def test_greedy_adds_most_hearts_then_takes_the_lowest_other_id():
    own = {"hand": [1, 5, 101, 102], "stage": [4, 0, 0], "energy": 4}
    assert turn_of("greedy", own) == [5, 3, 200, 400, 400, PASS]
    assert turn_of("greedy", {"hand": [2], "stage": [1, 1, 1]}) == [PASS]


def test_idle_passes():
    assert turn_of("idle", {"hand": [1, 101]}) == [PASS]


def test_random_takes_every_legal_id():
    state, bot = arranged({"hand": [1, 101]}), seat_house_bot(GAME, "random", CONFIG, Seed.of(0), 0)
    assert {bot.act(state.view(0), state.legal(0)) for _ in range(60)} == set(state.legal(0))


@pytest.mark.slow_except("heuristic")
@pytest.mark.parametrize("weaker", ["idle", "random", "heuristic"])
def test_greedy_is_the_strongest(weaker):
    ranks = [play_out(GAME, CONFIG, Seed.of(seed), ["greedy", weaker]).ranks for seed in range(40)]
    assert ranks.count((1, 2)) > ranks.count((2, 1))
