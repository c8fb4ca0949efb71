"""Every built-in game refuses misuse of the contract in the same way."""

import numpy as np
import pytest

from fogline_engines import BadConfig, IllegalAction, Seed, get_game
from fogline_engines.core.guards import is_integer, whole_number
from fogline_engines.core.views import same


@pytest.fixture(params=["doudizhu", "hexwar", "lux", "pennies", "stage"])
def game(request):
    return get_game(request.param)


def start(game, seats=None):
    return game.start(game.config_model(), Seed.of(1), [None] * (seats or game.seats.default))


def defaults(state):
    return {seat: state.default_action(seat) for seat in state.to_act}


def test_a_wrong_number_of_seats_is_refused(game):
    with pytest.raises(BadConfig, match=f"{game.name} takes .* seats, not 65"):
        start(game, 65)


def test_an_unknown_viewer_is_refused(game):
    state = start(game)
    for viewer in (-1, game.seats.default, "0", "all", None):
        with pytest.raises(BadConfig, match="a viewer is a seat from 0 to"):
            state.view(viewer)


def test_a_step_needs_exactly_the_seats_to_act(game):
    state = start(game)
    actions, before = defaults(state), state.view("full")
    for wrong in ({}, dict(list(actions.items())[1:]), actions | {9: actions[state.to_act[0]]}):
        with pytest.raises(IllegalAction, match="the seats to act are"):
            state.apply(wrong)
    with pytest.raises(IllegalAction, match=r"not.your.turn"):
        state.check(next(s for s in range(99) if s not in actions), actions[state.to_act[0]])
    assert same(before, state.view("full"))


def test_a_finished_match_takes_no_action(game):
    state = start(game)
    while state.to_act:
        actions = defaults(state)
        state.apply(actions)
    for late in (actions, {}):
        with pytest.raises(IllegalAction, match="the match is over"):
            state.apply(late)
    with pytest.raises(IllegalAction):
        state.check(*actions.popitem())


def test_numpy_integers_are_whole_numbers_and_booleans_and_floats_are_not():
    assert type(whole_number("n", np.uint8(3), 1, 3)) is int
    assert not any(map(is_integer, (True, np.True_, 1.0, "1", None)))
    with pytest.raises(BadConfig, match="from 1 to 3, not a number that large"):
        whole_number("n", 10**5000, 1, 3)
