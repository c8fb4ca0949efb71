import pytest

from fogline_engines import Seed
from fogline_engines.core.selfplay import play_out
from fogline_engines.hexwar import GAME
from tests.engines.hexwar.support import melee


@pytest.mark.slow_except("duel-10-0")
@pytest.mark.parametrize("faction", [0, 1])
@pytest.mark.parametrize(("scenario", "games"), [("duel", 10), ("coast", 3), ("front", 1)])
def test_commander_beats_v0_from_either_side(scenario, games, faction):
    config = GAME.read_config({"scenario": scenario})
    bots = ["commander" if f == faction else "v0" for f in GAME.public_config(config)["factions"]]
    ranks = [play_out(GAME, config, Seed.of(seed), bots).ranks for seed in range(games)]
    decided = [each[faction] == 1 for each in ranks if max(each) > 1]
    assert len(decided) >= games / 2
    assert sum(decided) >= 0.9 * len(decided)


@pytest.mark.parametrize("seed", range(12))
def test_commander_keeps_to_the_rules_on_other_maps(seed):
    config = GAME.read_config({"scenario": melee(seed), "max_episode_steps": 60})
    assert sum(play_out(GAME, config, Seed.of(seed), ["commander"] * 4).scores) > 0
