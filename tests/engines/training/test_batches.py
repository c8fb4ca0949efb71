"""What every batch promises, shown on the games in which all seats act at once."""

import os
import subprocess
import sys

import numpy as np
import pytest

from fogline_engines import (
    BadConfig,
    Batched,
    EngineError,
    IllegalAction,
    Seed,
    UnknownGame,
    all_games,
    make_batch,
)
from fogline_engines.pennies.rules.play import reward
from tests.gpu.support import assert_same_bytes, assert_same_games, on_host

LENGTHS = {"lux": 505, "pennies": 16}


@pytest.fixture(params=LENGTHS)
def name(request):
    return request.param


def started(name, n=4, **options):
    batch = make_batch(name, n, **options)
    batch.reset()
    return batch


def play(batch, steps):
    for _ in range(steps):
        step = batch.step(
            batch.house_actions("greedy" if "greedy" in batch.house_bots else "random")
        )
    return on_host(step)


def episodes_in(batch, rows):
    return batch.snapshot(rows).arrays


def test_make_batch_gives_the_type_that_a_game_declares():
    batched = [game for game in all_games() if isinstance(game, Batched)]
    assert LENGTHS.keys() <= {game.name for game in batched}
    assert all(type(make_batch(game.name, 1)) is game.batch_type for game in batched)


def test_an_episode_depends_on_the_seed_and_its_row_alone_through_resets(name):
    small, large = started(name, 3, seed=8), started(name, 100, seed=8, threads=3)
    alone, seen = started(name, 100, seed=8), set(large.seeds())
    for _ in range(2):
        for batch in (small, large, alone):
            assert play(batch, LENGTHS[name])["done"].all()
        assert_same_bytes(episodes_in(small, None), episodes_in(large, [0, 1, 2]))
        assert_same_games(large, alone)
        seen |= set(large.seeds())
    assert len(seen | set(started(name, 100, seed=9).seeds())) == 400


def test_rows_seeds_are_fixed_for_good():
    batch = started("pennies", 2, seed=1)
    first = batch.seeds()[1].hex
    batch.reset()
    assert (first, batch.seeds()[1].hex) == (
        "add3f7b4afc39c91d70064996fde680e",
        "bc9ae1cdaf7ab24b608c51bd387b8d9f",
    )


def test_a_reset_of_some_rows_spares_the_others(name):
    batch, twin = started(name), started(name)
    play(batch, 5), play(twin, 5)
    batch.reset([3, 1]), twin.reset(np.array([False, True, False, True])), twin.reset([])
    assert_same_games(batch, twin)
    assert play(batch, LENGTHS[name] - 5)["done"].tolist() == [True, False, True, False]


def test_a_reset_with_a_seed_starts_as_a_new_batch_does(name):
    batch, fresh = started(name, seed=3), started(name, seed=3)
    play(batch, 12)
    assert_same_bytes(batch.reset(seed=3), fresh.obs)
    assert_same_bytes(play(batch, LENGTHS[name]), play(fresh, LENGTHS[name]))
    batch.reset([2, 0], seed=[77, Seed.of(78)])
    assert batch.seeds() == [Seed.of(78), fresh.seeds()[1], Seed.of(77), fresh.seeds()[3]]


def test_without_auto_reset_a_finished_episode_stays_as_it_ended(name):
    batch = started(name, auto_reset=False)
    last, later = play(batch, LENGTHS[name]), play(batch, 2)
    assert last["rewards"].any() and later["done"].all()
    assert_same_bytes(later, last | {"rewards": np.zeros_like(last["rewards"])})


def test_a_snapshot_plays_on_as_the_original_did(name):
    batch, other = started(name), make_batch(name, 4, seed=99)
    play(batch, 10)
    snapshot, seen = batch.snapshot(), on_host(batch.obs)
    future = play(batch, LENGTHS[name])
    for each in (batch, other):
        assert_same_bytes(each.restore(snapshot), seen)
        assert_same_bytes(play(each, LENGTHS[name]), future)


def test_one_episode_fills_many_rows_for_a_search(name):
    batch, search = started(name), started(name, 6, seed=1)
    play(batch, 10)
    search.restore(batch.snapshot(2), range(1, 6))
    play(batch, 10), play(search, 10)
    assert_same_bytes(episodes_in(search, range(1, 6)), episodes_in(batch, [2] * 5))
    assert search.seeds()[0] != search.seeds()[1]


def test_arrays_are_compact_and_are_written_in_place(name):
    batch = started(name)
    obs, step = batch.obs, batch.step(batch.house_actions("random"))
    assert step.obs is obs is batch.reset()
    arrays = [*(obs.values() if isinstance(obs, dict) else [obs]), step.rewards, step.done]
    assert all(array.flags.c_contiguous and len(array) == 4 for array in arrays)


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_steps_with_threads_of_its_own():
    code = """
import os, signal
from fogline_engines import make_batch
batch = make_batch("pennies", 200, threads=2)
batch.reset()
if os.fork():
    raise SystemExit(os.waitstatus_to_exitcode(os.wait()[1]))
signal.alarm(100)
assert batch.step([[1] * 5] * 200).rewards.all()
"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"n": 0}, "n must be a whole number from 1 to"),
        ({"n": 2.0}, "n must be"),
        ({"n": 10**12}, "n must be"),
        ({"threads": 0}, "threads must be"),
        ({"device": "gpu"}, "must be 'cpu' or 'cuda', not 'gpu'"),
        ({"device": "cuda", "threads": 2}, "threads are for the device 'cpu'"),
        ({"seed": -1}, "a seed is"),
        ({"seed": None}, "a seed is"),
        ({"seed": [1, 2, 3]}, "2 episodes take one seed or 2, not 3"),
        ({"auto_reset": "no"}, "true or false"),
        ({"colour": 1}, "no option 'colour'"),
    ],
)
def test_bad_arguments_are_refused(name, arguments, message):
    with pytest.raises(BadConfig, match=message):
        make_batch(name, **{"n": 2} | arguments)


def test_an_unknown_game_is_refused():
    with pytest.raises(UnknownGame, match="no game is called 'chess'"):
        make_batch("chess", 1)


def test_misuse_is_refused_and_changes_nothing(name):
    batch, twin = make_batch(name, 4), started(name)
    actions = np.zeros(batch.action_shape, int)
    for early in (lambda: batch.step(actions), batch.snapshot, lambda: batch.reset([0])):
        with pytest.raises(EngineError, match="call reset"):
            early()
    batch.reset()
    foreign = started("pennies", rounds=3).snapshot()
    for error, message, misuse in [
        (IllegalAction, "must have the shape", lambda: batch.step(actions[0])),
        (IllegalAction, "must be integers, not float64", lambda: batch.step(actions * 1.0)),
        (IllegalAction, "must be an array", lambda: batch.step([[0], [0, 0]])),
        (BadConfig, "rows are 0 to 3, not 4", lambda: batch.reset([0, 4])),
        (BadConfig, "not -1", lambda: batch.reset([-1])),
        (BadConfig, "twice", lambda: batch.reset([1, 1])),
        (BadConfig, "mask of 4", lambda: batch.reset([True, False])),
        (BadConfig, "a seed is", lambda: batch.reset(seed="abc")),
        (BadConfig, "2 episodes does not fit 4", lambda: batch.restore(batch.snapshot([0, 1]))),
        (BadConfig, "no snapshot of", lambda: batch.restore(foreign)),
        (BadConfig, "this batch has random", lambda: batch.house_actions("wise")),
        (BadConfig, "seat must be", lambda: batch.house_actions("random", 5)),
    ]:
        with pytest.raises(error, match=message):
            misuse()
    assert_same_bytes(play(batch, 3), play(twin, 3))


@pytest.mark.parametrize("seats", [2, 3, 4, 5, 100])
def test_pennies_pays_and_ends_as_its_rules_say(seats):
    batch, totals = started("pennies", 30, seats=seats, rounds=3), 0
    assert np.allclose(batch.obs, np.linspace(0, 1, seats)) and batch.obs.dtype == np.float32
    for last in (False, False, True):
        picks = batch.house_actions("random")
        step = batch.step(picks)
        paid = [[reward(pick, sum(row), seats) for pick in row] for row in picks.tolist()]
        totals += np.array(paid)
        assert (step.rewards.tolist(), step.scores.tolist()) == (paid, totals.tolist())
        assert (step.done == last).all() and 0.3 < picks.mean() < 0.7


def test_pennies_refuses_a_lone_seat_and_a_third_side():
    with pytest.raises(BadConfig, match="seats must be"):
        make_batch("pennies", 1, seats=1)
    with pytest.raises(IllegalAction, match="row 0: seat 1 must pick 0 or 1, not 257"):
        started("pennies", 1, seats=2).step([[0, 257]])
