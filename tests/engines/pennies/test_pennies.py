import pytest

from fogline_engines import BadConfig, IllegalAction, Seed, UnknownGame, get_game

GAME = get_game("pennies")


def start(seats, **config):
    return GAME.start(GAME.read_config(config), Seed.of(0), [None] * seats)


@pytest.mark.parametrize(
    ("picks", "rewards"),
    [
        ([0, 0], [1, 1]),
        ([0, 1], [-1, -1]),
        ([0, 0, 1], [0, 0, -1]),
        ([1, 1, 1, 1], [1, 1, 1, 1]),
        ([0, 0, 1, 1], [-1, -1, -1, -1]),
        ([0, 1, 1, 1], [-1, 1, 1, 1]),
        ([1, 0, 0, 1, 1], [0, -1, -1, 0, 0]),
    ],
)
def test_rewards(picks, rewards):
    state = start(len(picks))
    state.apply(dict(enumerate(picks)))
    view = state.view("public")
    assert (view["picks"], view["rewards"], view["totals"]) == ([picks], [rewards], rewards)


def test_it_lasts_sixteen_rounds_and_ties_share_a_rank():
    state = start(4)
    for round_number in range(16):
        assert state.to_act == (0, 1, 2, 3)
        assert state.view(1)["round"] == round_number
        assert state.view(1)["observation"] == pytest.approx(1 / 3)
        state.apply({0: 0, 1: 1, 2: 1, 3: 1})
    assert state.to_act == ()
    assert state.standing().scores == (-16, 16, 16, 16)
    assert state.standing().ranks == (4, 1, 1, 1)


def test_refusals():
    with pytest.raises(BadConfig, match="2 to 64 seats, not 1"):
        start(1)
    with pytest.raises(BadConfig, match="rounds: must be at least"):
        start(2, rounds=0)
    with pytest.raises(BadConfig, match="round: no such field"):
        start(2, round=3)
    with pytest.raises(IllegalAction, match=r"seats to act are \[0, 1, 2\], not \[0, 1\]"):
        start(3).apply({0: 0, 1: 0})
    with pytest.raises(IllegalAction, match="0 or 1, not 2"):
        start(3).check(0, 2)


def test_unknown_games_and_versions_are_named():
    assert get_game("pennies", 1) is GAME
    with pytest.raises(UnknownGame, match=r"no game is called 'chess'; there are .*pennies"):
        get_game("chess")
    with pytest.raises(UnknownGame, match="rules version 99"):
        get_game("pennies", 99)
