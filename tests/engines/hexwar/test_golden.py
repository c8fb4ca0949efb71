"""Stored replays depend on all of this. A change here is a new rules version."""

import hashlib

import orjson
import pytest

from fogline_engines import Chance, Seed
from fogline_engines.hexwar import GAME
from tests.engines.hexwar.support import hosted

GOLDEN = {
    "duel": ("05114c3b748fbc6c", "ce93a177eaa87953"),
    "coast": ("fbba87807b5bda95", "4299de162e1f63ca"),
    "front": ("e9c15511a6231598", "aafce84148327ea5"),
}
FACTS = ("agent_id", "pos", "endurance", "fuel", "ammo", "current_weapon", "carried_by")


def digest(data):
    return hashlib.sha256(orjson.dumps(data, option=orjson.OPT_SORT_KEYS)).hexdigest()[:16]


def digests(name):
    scenario = GAME.read_config({"scenario": name}).loaded
    state, chance, course = hosted(name), Chance(Seed.of(1)), []
    while state.to_act:
        (seat,) = state.to_act
        legal = state.legal(seat)
        state.apply({seat: chance.choice(legal)})
        units = state.view("full")["units"]
        course.append([legal, [[card[fact] for fact in FACTS] for card in units]])
    return digest([scenario.data, scenario.board.costs, scenario.turn_limit]), digest(course)


@pytest.mark.slow_except("duel")
@pytest.mark.parametrize("name", GOLDEN)
def test_the_built_in_scenario_and_a_match_on_it_are_unchanged(name):
    assert (GAME.rules_version, digests(name)) == (1, GOLDEN[name])
