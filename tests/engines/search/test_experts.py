"""The experts, and the example. benchmarks/engines/experts.py measures their strength."""

import runpy
import subprocess
import sys
from itertools import islice
from types import SimpleNamespace

import numpy as np
import pytest

from fogline_engines import Chance, Seed, get_game
from fogline_engines.core.search import best_by_halving
from fogline_engines.core.selfplay import play_out
from fogline_engines.doudizhu import MOVES
from fogline_engines.doudizhu.bots import rollouts, splitting
from fogline_engines.doudizhu.rules.cards import from_text
from fogline_engines.stage.bots import expert
from tests.engines.search.support import followed, house_bot
from tests.engines.stage.support import start, starter
from tests.harness import ROOT


def test_halving_finds_the_best_and_keeps_a_favourite_that_is_nearly_as_good():
    worth, tried = {7: 0.50, 1: 0.2, 2: 0.53, 3: 0.1, 4: 0.4}, []

    def play(actions, number, rounds):
        tried.append((len(actions), number, rounds))
        return [worth[action] for action in actions]

    assert best_by_halving(list(worth), play, lead=0.01) == 2
    assert tried == [(5, 0, 3), (3, 1, 3), (2, 2, 3)]
    assert best_by_halving(list(worth), play, lead=0.05) == 7


def test_a_rough_cost_is_never_below_the_exact_one_and_mostly_equal():
    hands = [from_text(state.view("full")["hands"][1]) for state, _ in followed("doudizhu")]
    excess = [splitting.rough_cost(hand) - splitting.hand_cost(hand) for hand in set(hands)]
    assert min(excess) == 0 and np.median(excess) == 0


def test_cards_are_found_among_the_moves():
    assert all(splitting.move_of(move.packed) == move.id for move in MOVES[::41] + MOVES[-1:])
    assert splitting.move_of(from_text("34")) == splitting.NO_MOVE


@pytest.mark.parametrize("options", [{}, {"bidding": True, "bomb_quota": True}])
def test_rollouts_play_legal_moves(options):
    scratch = np.zeros(1, rollouts.SCRATCH)[0]
    for seed in range(10):
        state, _ = next(islice(followed("doudizhu", seed=seed, **options), 8, None))
        while state.to_act:
            state.apply({state.to_act[0]: rollouts.quick_move(state._table.record, scratch)})
        assert state.view(0)["phase"] == "over"


@pytest.mark.parametrize("name", ["doudizhu", "stage"])
def test_an_expert_plays_the_same_whatever_is_hidden(name):
    state, _ = next(islice(followed(name, bot="greedy"), 12, None))
    [seat] = state.to_act
    assert len(state.legal(seat)) > 1
    states = state, state.redraw_hidden(seat, Chance(Seed.of(1)))
    moves = {house_bot(name, "expert", seat).act(it.view(seat), it.legal(seat)) for it in states}
    assert len(moves) == 1


def rollouts_of_a_move(monkeypatch, state, **options):
    """Stage's expert's move, and how many rollouts it took."""
    play_out, counts = expert._play_out, []

    def counted(samples, cards, number, actions, *rest):
        deals = play_out(samples, cards, number, actions, *rest)
        counts.append(deals * len(actions))
        return deals

    with monkeypatch.context() as patch:
        patch.setattr(expert, "_play_out", counted)
        move = house_bot("stage", "expert", **options).act(state.view(0), state.legal(0))
    return move, sum(counts)


def test_stages_expert_pays_for_abilities_that_loop_without_events(monkeypatch):
    def rollouts_with(jump):
        cards = starter()
        for card in cards["cards"][:31]:
            card["on_play"] = {"bytecode": [[203, 1, 0, 0], [100, jump, 0, 0]]}
        state, _ = next(followed("stage", cards=cards, force_start_order=0))
        return rollouts_of_a_move(monkeypatch, state, cards=cards)[1]

    assert 0 < 3 * rollouts_with(jump=-1) < rollouts_with(jump=1)


def test_stages_expert_stops_searching_in_a_long_match(monkeypatch):
    early, late = start(force_start_order=0), start(force_start_order=0)
    early._shared["round"], late._shared["round"] = 30, 31
    assert rollouts_of_a_move(monkeypatch, early)[1] > 0
    greedys = house_bot("stage", "greedy").act(late.view(0), late.legal(0))
    assert rollouts_of_a_move(monkeypatch, late) == (greedys, 0)


AFTER_THE_WARM_UP = """
from numba.core.event import install_recorder
from fogline_engines import Seed, get_game
from fogline_engines.core.selfplay import play_out, warm_up_for

for name, options, bots in [
    ("doudizhu", {"bidding": True, "bomb_quota": True, "face_up": 9}, ["expert"] + ["greedy"] * 3),
    ("stage", {"pool": True, "turn_limit": 5}, ["expert", "random"]),
]:
    game = get_game(name)
    with install_recorder("numba:compiler_lock") as warming:
        warm_up_for(game, bots)
    with install_recorder("numba:compiler_lock") as playing:
        play_out(game, game.read_config(options), Seed.of(1), bots)
    assert warming.buffer and not playing.buffer, name
"""


@pytest.mark.slow
def test_the_warm_up_leaves_an_expert_nothing_to_compile():
    subprocess.run([sys.executable, "-c", AFTER_THE_WARM_UP], check=True, timeout=600)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "seats"), [("doudizhu", 4), ("stage", 2)])
def test_an_expert_wins_more_than_greedy_on_the_same_deals(name, seats):
    game, others = get_game(name), ["greedy"] * (seats - 1)

    def wins(bot):
        results = [
            play_out(game, game.config_model(), Seed.of(n), [bot, *others]) for n in range(14)
        ]
        return sum(result.ranks[0] < max(result.ranks) for result in results)

    assert wins("expert") > wins("greedy")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("stage", {"turn_limit": 3}),
        pytest.param("doudizhu", {"bidding": True}, marks=pytest.mark.slow),
    ],
)
def test_the_example_plays_legal_moves(name, options):
    example = runpy.run_path(str(ROOT / "examples" / "search_bot.py"))
    game, bot, searched = get_game(name), example["Searcher"](), 0
    config = game.public_config(game.read_config(options))
    bot.start(SimpleNamespace(game=name, config=config, seat=1))
    for number, (state, _) in enumerate(islice(followed(name, 1, bot="greedy", **options), 16)):
        bot.observe(state.view(1))
        if legal := state.legal(1):
            turn = SimpleNamespace(view=state.view(1), legal=legal, seat=1, number=number)
            assert bot.act(turn) in legal
            searched += len(legal) > 1
    assert searched > 1
