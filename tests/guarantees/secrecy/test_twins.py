"""Two matches that differ only in what a seat cannot see look the same to it, and to spectators."""

import pytest

from fogline_engines import game_names
from tests.guarantees.secrecy.twins import explore, leaks
from tests.guarantees.secrecy.worlds import PAIRS


@pytest.mark.slow_except("lux: parameters", "pennies")
@pytest.mark.parametrize("secret", PAIRS)
async def test_nothing_tells_the_worlds_apart(secret, tmp_path):
    worlds = PAIRS[secret]()
    first, second = [await explore(world, tmp_path / str(n)) for n, world in enumerate(worlds)]
    assert leaks(first, second) == {}

    assert first.hidden != second.hidden or worlds[0].config != worlds[1].config
    assert {"start", "illegal_action", "stale_turn", "forbidden"} <= first.kinds.keys()
    assert ("answer" in first.kinds) == bool(worlds[0].questions)
    assert ("text" in first.kinds) == (not worlds[0].games)
    assert ("end" in first.kinds) == (worlds[0].sealed or worlds[0].ends)


def test_every_game_has_a_pair():
    assert {secret.partition(":")[0] for secret in PAIRS} >= set(game_names())
