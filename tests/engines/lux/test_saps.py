"""What the page is told about saps: the advice, and the full view's record of them."""

import json

import numpy as np
import pytest

from fogline_engines import EngineError, Seed
from fogline_engines.lux import GAME
from tests.engines.lux.support import start


def ask(question, **fixed):
    config = GAME.public_config(GAME.read_config(fixed), Seed.of(0))
    return GAME.advise(config, 0, start(**fixed).view(0), None, question)


@pytest.mark.parametrize(("cost", "sap_range"), [(0, 0), (37, 3), (400, 23)])
def test_the_advice_gives_the_cost_and_each_tiles_square_cut_to_the_map(cost, sap_range):
    answer = json.loads(json.dumps(ask("saps", unit_sap_cost=cost, unit_sap_range=sap_range)))
    tiles = np.moveaxis(np.indices((24, 24)), 0, -1)
    areas = np.concatenate([tiles - sap_range, tiles + sap_range], axis=-1).clip(0, 23)
    assert answer == {"min_energy": cost, "areas": areas.tolist()}


@pytest.mark.parametrize(
    "question", [None, "", "Saps", ["saps"], {"saps": 0}, 5, b"saps", np.array(["saps", "saps"])]
)
def test_another_question_is_refused_with_the_one_to_ask(question):
    with pytest.raises(EngineError, match='the only question is "saps"'):
        ask(question)


def test_the_saps_carried_out_are_those_that_the_advice_allows():
    fixed = {"unit_sap_cost": 45, "unit_sap_range": 3}
    state, answer, rng = start(**fixed), ask("saps", **fixed), np.random.default_rng(0)
    areas, carried_out, dropped = np.array(answer["areas"]), 0, 0
    for _ in range(120):  # into a second match, whose first step ignores all actions
        before, actions = state.view("full"), rng.integers([0, -4, -4], [6, 5, 5], (2, 16, 3))
        state.apply({seat: state.check(seat, actions[seat]) for seat in (0, 1)})
        positions = before["units"]["position"]
        area, target = areas[positions[..., 0], positions[..., 1]], positions + actions[..., 1:]
        tried = before["units_mask"] & (actions[..., 0] == 5) & (before["match_steps"] > 0)
        allowed = (before["units"]["energy"] >= answer["min_energy"]) & (
            (area[..., :2] <= target) & (target <= area[..., 2:])
        ).all(axis=-1)
        assert np.array_equal(state.view("full")["saps"], tried & allowed)
        carried_out += (tried & allowed).sum()
        dropped += (tried & ~allowed).sum()
    assert carried_out > 20 and dropped > 20


def test_a_reused_row_shows_no_saps_of_the_episode_before():
    arena, config = GAME.arena(), GAME.read_config({})
    first, saps = arena.start(config, Seed.of(0), [None, None]), np.tile([5, 0, 0], (16, 1))
    for _ in range(2):
        first.apply({0: saps, 1: saps})
    assert first.view("full")["saps"].sum() == 2
    arena.release(first)
    assert not arena.start(config, Seed.of(1), [None, None]).view("full")["saps"].any()
