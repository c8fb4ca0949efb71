"""Lux's samples are episodes that the rules can reach, and they go on in a batch."""

from itertools import islice

import numpy as np
import pytest

from fogline_engines import BadConfig, EngineError, make_batch
from fogline_engines.core.views import same
from fogline_engines.lux import GAME
from fogline_engines.lux.rules.parameters import PARAMETERS
from tests.engines.lux.support import RULE_SETS, played, start
from tests.engines.search.support import fitting_sample, followed


def mirrored(grid):
    return grid[::-1, ::-1].T


def tiles_held(view, team, rules):
    counts = view["units_mask"][team] & ((view["units"]["energy"][team] >= 0) | (rules == "launch"))
    return {tuple(tile) for tile in view["units"]["position"][team][counts].tolist()}


def assert_legal(full, rules):
    for grid in (full["map_features"]["tile_type"], full["point_tiles"]):
        assert same(np.ascontiguousarray(mirrored(grid)), grid)
    for each in PARAMETERS:
        assert each.stored(full["params"][each.name]) in getattr(each, rules)
    near_a_relic = np.zeros((24, 24), bool)
    for x, y in full["relic_nodes"][full["relic_nodes_mask"]].tolist():
        near_a_relic[max(x - 2, 0) : x + 3, max(y - 2, 0) : y + 3] = True
    assert near_a_relic[full["point_tiles"]].all()
    played_steps = (full["steps"] - 1) % 101 + 1
    assert full["units_mask"].sum(axis=1).max() <= (played_steps + 2) // 3
    assert full["units"]["energy"].max() <= 400
    assert not tiles_held(full, 0, "launch") & tiles_held(full, 1, "launch")


@pytest.mark.slow_except("final-1")
@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("rules", RULE_SETS)
def test_samples_are_legal_and_explain_both_teams_last_points(rules, seat):
    before, scored = np.zeros(2), 0
    for step, (state, determinizer) in enumerate(
        followed("lux", seat, seat, "greedy", rules=rules)
    ):
        points = state.view("public")["team_points"]
        gained, before = points - before, points
        if step % 23 == 9 or step in (1, 102, 505):
            full = fitting_sample(state, determinizer, step).view("full")
            assert_legal(full, rules)
            for team in (0, 1) if full["match_steps"] else ():
                held = tiles_held(full, team, rules)
                assert sum(full["point_tiles"][tile] for tile in held) == gained[team]
                scored += gained[team]
    assert scored > 20


def test_late_samples_have_nearly_the_true_map():
    state, determinizer = next(islice(followed("lux", bot="expert"), 380, None))
    real, sample = state.view("full"), fitting_sample(state, determinizer).view("full")
    assert (sample["point_tiles"] != real["point_tiles"]).sum() <= 2 < real["point_tiles"].sum()
    for name in ("tile_type", "energy"):
        assert (sample["map_features"][name] == real["map_features"][name]).mean() > 0.95


def test_the_other_seats_view_is_refused():
    state, determinizer = next(islice(followed("lux"), 5, None))
    for viewer in (1, "public", "full"):
        with pytest.raises(EngineError, match="not seat 0's view"):
            determinizer.observe(state.view(viewer))
    fitting_sample(state, determinizer)


def test_loaded_samples_go_on_as_they_would_alone():
    _, determinizer = next(islice(followed("lux", bot="greedy"), 180, None))
    samples = [determinizer.sample(seed) for seed in range(3)]
    batch = make_batch("lux", 3, auto_reset=False)
    batch.load(samples)
    for _ in range(40):
        for seat in (0, 1):
            seen = batch.seat_views(seat)
            for row, sample in enumerate(samples):
                view = sample.view(seat)
                assert same(seen["units"]["position"][row], view["units"]["position"])
                assert same(seen["map_features"]["energy"][row], view["map_features"]["energy"])
        step = batch.step(actions := batch.house_actions("expert"))
        for sample, joint in zip(samples, actions, strict=True):
            sample.apply(dict(enumerate(joint)))
    assert step.scores.tolist() == [sample.view(0)["team_wins"].tolist() for sample in samples]


def test_a_loaded_rows_features_owe_nothing_to_its_last_episode():
    used, new = (make_batch("lux", 1, features=True) for _ in range(2))
    used.reset()
    for _ in range(30):
        used.step(used.house_actions("expert"))
    state = played(40, seed=5)
    np.testing.assert_equal(used.load(state), new.load(state))
    assert new.obs["params"][0, 0, 1] == state.view("full")["params"]["unit_sap_cost"]


def test_a_state_with_other_rules_is_refused():
    batch = make_batch("lux", 1)
    with pytest.raises(BadConfig, match="it has the launch rules, and the batch the final"):
        batch.load(start(rules="launch"))
    with pytest.raises(BadConfig, match="not a state of Lux"):
        batch.load(GAME)
