"""benchmarks/engines/lux_strength.py measures the expert's strength."""

import numpy as np
import pytest

from fogline_engines import make_batch
from fogline_engines.lux.rules.board import SAP, SLOTS
from tests.engines.lux.support import RULE_SETS, house_actions, play_batch


def started(count, **options):
    batch = make_batch("lux", count, range(count), auto_reset=False, **options)
    batch.reset()
    return batch


def assert_can_be_carried_out(batch, actions):
    masks, kinds = batch.action_masks(), actions[..., :1]
    assert np.take_along_axis(masks["kind"], kinds, -1).all()
    for axis, name in ((1, "dx"), (2, "dy")):
        places = actions[..., axis, None] + masks[name].shape[-1] // 2
        assert np.take_along_axis(masks[name], places, -1)[kinds == SAP].all()


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "seat"), list(zip(RULE_SETS, (1, 0), strict=True)))
def test_it_beats_greedy(rules, seat):
    _, step = play_batch(20, ["greedy", "expert"] if seat else ["expert", "greedy"], rules=rules)
    assert (step.scores[:, seat] >= 3).sum() >= 18


@pytest.mark.parametrize(
    "options",
    [
        {"features": True},
        {"unit_move_cost": 0, "unit_sap_cost": 0, "unit_sap_range": 23, "unit_sensor_range": 0},
        {"unit_sap_cost": 400, "unit_sap_range": 0, "nebula_tile_energy_reduction": 400},
        {"unit_move_cost": 400, "nebula_tile_vision_reduction": 255, "rules": "launch"},
    ],
)
def test_its_orders_can_be_carried_out_under_any_config(options):
    batch = started(2, **options)
    for _ in range(210):
        actions = batch.house_actions("expert")
        assert_can_be_carried_out(batch, actions)
        batch.step(actions)


def test_its_turned_actions_play_the_same_episode():
    plain, turned = started(2), started(2, features=True)
    for _ in range(180):
        for batch in (plain, turned):
            batch.step(batch.house_actions("expert"))
    np.testing.assert_equal(turned.seat_views(1), plain.seat_views(1))
    assert plain.obs["team_points"].min() > 0


def test_it_hits_enemies_that_it_cannot_see():
    batch, blind, hits = started(4, unit_sensor_range=1, unit_sap_range=7), 0, 0
    for _ in range(303):
        actions, view = house_actions(batch, ["expert", "greedy"]), batch.seat_views(0)
        batch.step(actions)
        enemies = batch.obs["unit_position"][:, 1, 1]
        for row, slot in np.argwhere(actions[:, 0, :, 0] == SAP):
            target = view["units"]["position"][row, 0, slot] + actions[row, 0, slot, 1:]
            in_sight = view["units"]["position"][row, 1][view["units_mask"][row, 1]]
            if (abs(in_sight - target).max(axis=1) > 2).all():
                alive = batch.obs["units_mask"][row, 1, 1]
                blind += 1
                hits += (abs(enemies[row, alive] - target).max(axis=1) <= 1).any()
    assert blind > 50 and hits > 0.6 * blind


def test_as_a_teacher_it_does_not_take_a_pupils_saps_for_the_enemys():
    batch, rng = started(4, unit_sap_cost=5), np.random.default_rng(0)
    for _ in range(303):
        assert_can_be_carried_out(batch, batch.house_actions("expert"))
        played = batch.house_actions("greedy")
        played[:, 1][played[:, 1, :, 0] == SAP] = 0
        played[:, 0][rng.random((4, SLOTS)) < 0.3] = SAP, 0, 0
        batch.step(played)
    memory = batch._bots["expert", 0].memories.read()
    assert memory["saps_suffered"].sum() < 0.02 * memory["threats_stood"].sum()
