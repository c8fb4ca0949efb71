import pytest

from fogline_engines import RandomBot
from fogline_engines.core.selfplay import warm_up_for, warm_up_once
from fogline_engines.extras import BotKernels
from fogline_engines.pennies.game import Pennies


@pytest.fixture
def tried():
    return set()


@pytest.fixture
def game(tried):
    def noting(name):
        class Noting(RandomBot):
            def observe(self, view):
                tried.add(name)

        return Noting

    class Costly(Pennies, BotKernels):
        house_bots = {name: noting(name) for name in ("random", "greedy", "expert")}  # noqa: RUF012

        def warm_up_for_bots(self):
            tried.add("other bots")

    return Costly()


@pytest.mark.parametrize(
    ("players", "expected"),
    [
        (["greedy", "misspelt"], {"random", "greedy"}),
        ([None, None], {"random", "other bots"}),
        (["expert", None], {"random", "expert", "other bots"}),
    ],
)
def test_a_local_match_compiles_only_for_those_who_play(game, tried, players, expected):
    warm_up_for(game, players)
    assert tried == expected


def test_a_server_compiles_for_all_that_remain(game, tried):
    warm_up_for(game, ["greedy"])
    tried.clear()
    warm_up_once(game)
    assert tried == {"expert", "other bots"}


def test_nothing_is_warmed_up_twice(game, tried):
    warm_up_once(game)
    tried.clear()
    warm_up_once(game)
    warm_up_for(game, ["expert", None])
    assert not tried
