"""Every turn-based batch reports an illegal action in the same ways."""

import numpy as np
import pytest

from fogline_engines import BadConfig, IllegalAction, make_batch
from tests.gpu.support import assert_same_bytes, assert_same_games, on_host

#: What each does when it is not told, and options with which an episode is short.
GAMES = {
    "doudizhu": ("raise", {"encoding": None}),
    "pennies": ("auto", {"rounds": 3}),
    "stage": ("flag", {"turn_limit": 3, "opponent": None}),
}
pytestmark = pytest.mark.parametrize("name", GAMES)


def started(name, **options):
    batch = make_batch(name, 4, **GAMES[name][1], **options)
    batch.reset()
    return batch


def with_illegal(actions, rows, value):
    actions = actions.astype(np.int64)
    actions[rows] = value
    return actions


def test_each_game_keeps_its_default(name):
    assert started(name).on_illegal == GAMES[name][0]


@pytest.mark.parametrize("on_illegal", ["raise", "auto"])
@pytest.mark.parametrize("value", [-1, 1999, 2**40])
def test_raising_names_the_first_illegal_row_and_moves_none(name, on_illegal, value):
    batch, twin = started(name, on_illegal=on_illegal), started(name, on_illegal=on_illegal)
    for _ in range(12):
        actions = batch.house_actions("random")
        with pytest.raises(IllegalAction, match=r"^row 1: (?!None)\w"):
            batch.step(with_illegal(actions, [1, 3], value))
        step = batch.step(actions)
        assert_same_bytes(step, twin.step(actions))
        assert_same_games(batch, twin)
        assert not step.illegal.any()


@pytest.mark.parametrize("value", [-1, 1999, 2**40])
def test_flagging_marks_the_illegal_rows_and_moves_the_others(name, value):
    batch, twin = started(name, on_illegal="flag"), started(name, on_illegal="flag")
    actions = batch.house_actions("random")
    step = batch.step(with_illegal(actions, [1, 3], value))
    assert step.illegal.tolist() == [False, True, False, True]

    twin.step(actions)
    assert_same_bytes(batch.snapshot([0, 2]).arrays, twin.snapshot([0, 2]).arrays)
    following = batch.house_actions("random")
    assert np.array_equal(following[[1, 3]], actions[[1, 3]])  # they face the same choice
    step = batch.step(following)
    assert not step.illegal.any()
    assert np.array_equal(batch.house_actions("random")[1], twin.house_actions("random")[1])


def test_legal_play_is_the_same_either_way_to_the_end_and_past_it(name):
    raising, flagging = (
        started(name, on_illegal=each, auto_reset=False) for each in ("raise", "flag")
    )
    steps_past_the_end = 0
    while steps_past_the_end < 2:
        actions = raising.house_actions("random")
        step = on_host(raising.step(actions))
        assert_same_bytes(step, on_host(flagging.step(actions)))
        assert not step["illegal"].any()
        steps_past_the_end += step["done"].all()


def test_an_unknown_way_is_refused(name):
    with pytest.raises(BadConfig, match="on_illegal must be one of raise, flag, auto, not 'skip'"):
        started(name, on_illegal="skip")
