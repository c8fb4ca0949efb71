"""What is particular to Lux's batch. The training tests have what all batches share."""

import re

import numpy as np
import pytest

from fogline_engines import BadConfig, IllegalAction, Seed, make_batch
from fogline_engines.core.views import same
from fogline_engines.lux import GAME
from tests.engines.lux.support import play_batch, start
from tests.gpu.support import assert_same_bytes, on_host


def row_of(views, row):
    if isinstance(views, dict):
        return {key: row_of(value, row) for key, value in views.items()}
    return views[row]


@pytest.mark.parametrize("config", [{}, {"rules": "launch", "unit_sap_dropoff_factor": 0.75}])
def test_each_row_is_the_hosted_match_of_its_seed(config):
    seeds, rng = [Seed.of(number) for number in (9, 2**128 - 1)], np.random.default_rng(0)
    model = GAME.read_config(config)
    batch = make_batch("lux", 2, seeds, auto_reset=False, **model.model_dump())
    states = [GAME.start(model, seed, [None, None]) for seed in seeds]
    batch.reset()
    assert batch.public_configs() == [GAME.public_config(model, seed) for seed in seeds]
    assert row_of(batch.parameters(), 1) == states[1].view("full")["params"]
    earned = np.zeros((2, 2))
    for _ in range(505):
        sent = rng.integers([-1, -8, -8], [8, 9, 9], (2, 2, 16, 3))
        stored = np.stack([batch.check(seat, sent[:, seat]) for seat in (0, 1)], axis=1)
        step = batch.step(sent)
        earned += step.rewards
        views = [batch.seat_views(seat) for seat in (0, 1)]
        for row, state in enumerate(states):
            assert same(stored[row], [state.check(seat, sent[row, seat]) for seat in (0, 1)])
            state.apply(dict(enumerate(stored[row])))
            assert all(same(row_of(views[seat], row), state.view(seat)) for seat in (0, 1))
            assert tuple(step.scores[row]) == tuple(earned[row]) == state.standing().scores
            assert step.done[row] == (not state.to_act)


def test_a_finished_episode_hands_over_its_end_and_draws_anew_all_that_is_not_fixed():
    kept, last = play_batch(20, ["greedy", "random"], unit_move_cost=7)
    batch = make_batch("lux", 20, range(20), unit_move_cost=7)
    batch.reset()
    for _ in range(505):
        actions = [batch.house_actions("greedy", 0), batch.house_actions("random", 1)]
        step = batch.step(np.stack(actions, axis=1))
    assert_same_bytes(step.final_obs, last.obs)
    assert step.done.all() and same(step.scores, last.scores) and same(step.rewards, last.rewards)
    assert not same(batch.parameters()["unit_sap_cost"], kept.parameters()["unit_sap_cost"])
    assert set(batch.parameters()["unit_move_cost"]) == set(step.obs["params"][..., 0].flat) == {7}
    successor = start(batch.seeds()[3], unit_move_cost=7)
    assert same(row_of(batch.seat_views(0), 3), successor.view(0))


def test_no_integer_is_an_error_and_none_wraps_into_a_move():
    batch, _ = play_batch(1, ["random"] * 2, 5)
    before, actions = batch.snapshot(), np.zeros(batch.action_shape, np.int64)
    stayed = on_host(batch.step(actions))
    batch.restore(before)
    actions[..., 0] = [[2**16 + 2], [-(2**16) + 1]]
    assert_same_bytes(batch.step(actions), stayed)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rules": "beta"}, "rules: must be 'final' or 'launch'"),
        ({"unit_sensor_range": 5}, "unit_sensor_range: must be a whole number from 0 to 4"),
        ({"unit_move_cost": 2.0}, "must be a whole number"),
        ({"unit_move_cost": True}, "must be a whole number"),
        ({"unit_sap_dropoff_factor": "0.5"}, "a multiple of 0.0625"),
        ({"unit_sap_dropoff_factor": 10**400}, "a multiple of 0.0625"),
        ({"nebula_tile_drift_speed": 0.1, "rules": "launch"}, "under the launch rules"),
    ],
)
def test_a_bad_option_is_refused(options, message):
    with pytest.raises(BadConfig, match=message):
        make_batch("lux", 1, **options)


def test_numpys_numbers_fix_parameters():
    batch = make_batch(
        "lux", 1, unit_move_cost=np.int8(3), nebula_tile_drift_speed=np.float32(0.15)
    )
    batch.reset()
    assert batch.parameters()["nebula_tile_drift_speed"].tolist() == [0.15]


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        (None, "2 matches take a list of actions, not null"),
        (np.zeros((3, 16, 3), int), "2 matches take 2 actions, not 3"),
        (np.zeros((2, 16, 3)), "match 0: an action holds integers"),
        (np.zeros((2, 15, 3), int), "match 0: an action is 16 rows"),
        (np.arange(96).reshape(2, 16, 3) * 400, "match 1: row 11: dx must be from"),
        ([[[0, 0, 0]] * 16, [[0, 0, "up"]] * 16], "match 1: row 0: dy must be an integer"),
    ],
)
def test_a_seats_bad_actions_are_refused_with_the_place(actions, message):
    batch = make_batch("lux", 2)
    batch.reset()
    with pytest.raises(IllegalAction, match=re.escape(message)):
        batch.check(0, actions)


@pytest.mark.parametrize("sensor", [0, 2])
def test_a_mask_allows_the_moves_that_happen_and_knows_only_what_the_seat_sees(sensor):
    batch, _ = play_batch(
        100, ["greedy", "random"], 190, unit_sensor_range=sensor, unit_move_cost=9
    )
    before, seen, masks = batch.snapshot(), on_host(batch.obs), on_host(batch.action_masks())
    blind_collisions = 0
    for kind, heading in enumerate([(0, -1), (1, 0), (0, 1), (-1, 0)], start=1):
        batch.restore(before)
        after = batch.step(np.tile([kind, 0, 0], (100, 2, 16, 1))).obs
        for seat in (0, 1):
            own, allowed = np.s_[:, seat, seat], masks["kind"][:, seat, :, kind]
            target = seen["unit_position"][own] + heading
            x, y = np.moveaxis(target.clip(0, 23), -1, 0)
            visible = seen["sensor_mask"][np.arange(100)[:, None], seat, x, y]
            moved = (after["unit_position"][own] == target).all(axis=-1)
            lasted = seen["units_mask"][own] & after["units_mask"][own]  # none spawns at this step
            assert np.array_equal(allowed[lasted & visible], moved[lasted & visible])
            assert allowed[lasted & moved].all() and not allowed[~seen["units_mask"][own]].any()
            blind_collisions += (allowed & lasted & ~moved).sum()
    assert masks["kind"][..., 0].all()
    assert (blind_collisions > 0) == (sensor == 0), "only an unseen asteroid is not masked"


def test_units_can_only_stay_once_their_match_is_over():
    batch, _ = play_batch(2, ["greedy"] * 2, 101)
    assert batch.obs["units_mask"].any() and not batch.action_masks()["kind"][..., 1:].any()


@pytest.mark.parametrize(("reach", "width"), [(None, 15), (23, 47)])
def test_a_sap_is_allowed_within_range_on_the_map_and_with_the_energy(reach, width):
    batch, _ = play_batch(30, ["random"] * 2, 70, unit_sap_range=reach)
    seen, masks, offsets = batch.obs, batch.action_masks(), np.arange(width) - width // 2
    for seat in (0, 1):
        _, cost, reaches, _ = seen["params"][:, seat].T
        able = seen["unit_energy"][:, seat, seat] >= cost[:, None]
        assert np.array_equal(masks["kind"][:, seat, :, 5], able) and 0 < able.mean() < 1
        for axis, name in enumerate(("dx", "dy")):
            target = seen["unit_position"][:, seat, seat, :, axis, None] + offsets
            allowed = (abs(offsets) <= reaches[:, None, None]) & (target >= 0) & (target < 24)
            assert np.array_equal(masks[name][:, seat], allowed & able[..., None] | (offsets == 0))
