"""The features: what they show, that turning is exact, and that a bot builds the same bytes."""

import copy

import numpy as np
import pytest

from fogline_engines import BadConfig, IllegalAction, Seed, make_batch
from fogline_engines.core.views import plain, same
from fogline_engines.lux import (
    GAME,
    PLANES,
    REWARD_TERMS,
    SCALARS,
    UNIT_FEATURES,
    Features,
)
from fogline_engines.lux.training.features.layout import FEATURE_FIELDS
from tests.engines.lux.support import RULE_SETS, played, start

SHAPED = {name: 0.5**index for index, name in enumerate(REWARD_TERMS)}


def featured(n, **options):
    batch = make_batch("lux", n, range(n), features=True, **options)
    batch.reset()
    return batch


def part(arrays, *index):
    return {name: arrays[name][index] for name in FEATURE_FIELDS}


def mirrored(grid):
    return grid[::-1, ::-1].T


def expected_planes(known, sensor_mask):
    """All of the planes from nothing, where the kernel draws only what has changed."""
    turn = mirrored if known["team"] else np.asarray
    terrain, chance, seen_at, hiding, energy = (
        turn(known[name].reshape(24, 24).astype(int))
        for name in ("tile_type", "point_chance", "seen_at", "hiding", "energy")
    )
    direction = int(known["params_low"][8] > 0) - int(known["params_high"][8] < 0)
    ahead = np.roll(terrain, (direction, -direction), (0, 1))
    drawn = {name: np.zeros((24, 24), int) for name in PLANES}
    for relic in range(6):
        drawn["relic"][known["relic_x"][relic], known["relic_y"][relic]] |= 100 * int(
            known["pairs_found"] >> relic % 3 & 1
        )
    for unit in np.flatnonzero(known["unit_seen_at"] >= 0):
        tile, share = (
            (known["unit_x"][unit], known["unit_y"][unit]),
            known["unit_energy"][unit] // 4,
        )
        side = "own" if unit // 16 == known["team"] else "enemy"
        if known["unit_mask"][unit]:
            drawn[f"{side}_units"][tile] += 25
            drawn[f"{side}_energy"][tile] += max(share, 0)
        else:
            fading = 100 - 4 * (known["steps"] - known["unit_seen_at"][unit])
            drawn["enemy_last_seen"][tile] = max(drawn["enemy_last_seen"][tile], fading, 1)
            drawn["enemy_last_energy"][tile] += share
    x, y = np.indices((24, 24))
    planes = {name: turn(grid) for name, grid in drawn.items()} | {
        "visible": 100 * turn(sensor_mask),
        "since_seen": np.where(seen_at < 0, 125, np.minimum(known["steps"] - seen_at, 100)),
        "terrain_known": 100 * (terrain >= 0),
        "nebula": 100 * (terrain == 1),
        "asteroid": 100 * (terrain == 2),
        "next_nebula": 100 * (ahead == 1),
        "next_asteroid": 100 * (ahead == 2),
        "energy": 10 * energy,
        "net_energy": 10 * (energy - known["params"][5] * (terrain == 1)),
        "relic_may_hide": 100 * (hiding != 0),
        "point_tile": 100 * (chance == 100),
        "no_points": 100 * (chance == 0),
        "point_chance": chance,
        "from_home": 2 * (x + y),
        "off_axis": 4 * (x - y),
    }
    return np.clip([planes[name] for name in PLANES], -125, 125)


@pytest.mark.slow_except("launch")
@pytest.mark.parametrize("rules", RULE_SETS)
def test_planes_kept_up_in_place_equal_planes_drawn_from_nothing(rules):
    batch = featured(4, rules=rules)
    for step in range(620):
        obs, row, seat = batch.step(batch.house_actions("greedy")).obs, step // 2 % 4, step % 2
        known = batch._features._kept[2 * seat].read()[row]
        expected = expected_planes(known, obs["sensor_mask"][row, seat])
        wrong = (obs["planes"][row, seat] != expected).any(axis=(1, 2))
        assert not wrong.any(), (step, np.array(PLANES)[wrong])


def test_units_and_scalars_are_from_the_seats_own_side():
    batch = featured(1, unit_move_cost=3)
    for _ in range(90):
        obs = batch.step(batch.house_actions("greedy")).obs
    units = dict(zip(UNIT_FEATURES, obs["unit_features"][0, 1].T, strict=True))
    scalars = dict(zip(SCALARS, obs["scalars"][0, 1], strict=True))
    seen = obs["units_mask"][0, 1, ::-1].ravel()
    x, y = obs["unit_position"][0, 1, ::-1].reshape(32, 2)[seen].T
    assert same(units["visible"] > 0, seen)
    assert (obs["unit_cells"][0, 1][seen] == 24 * (23 - y) + 23 - x).all()
    assert (units["x"][seen] == 4 * (23 - y)).all()
    assert (units["energy"][seen] == obs["unit_energy"][0, 1, ::-1].ravel()[seen]).all()
    assert not obs["unit_features"][0, 1][obs["unit_cells"][0, 1] < 0].any()
    enemy_points, own_points = obs["team_points"][0, 1]
    assert scalars["point_lead"] == own_points - enemy_points != 0
    assert (scalars["move_cost"], scalars["match_step"]) == (60, 90)


def test_one_policy_in_both_seats_sees_the_same_in_both():
    """The map is symmetric, so this holds only if actions, masks and features all turn alike."""
    batch, rng = featured(8), np.random.default_rng(0)
    for _ in range(100):
        masks = batch.action_masks()
        assert same(*({name: mask[:, seat] for name, mask in masks.items()} for seat in (0, 1)))
        kinds = (rng.random((8, 16, 6)) * [0.3, 0.6, 1, 1, 0.6, 0.5] * masks["kind"][:, 0]).argmax(
            -1
        )
        actions = np.dstack([kinds, rng.integers(-3, 4, (8, 16, 2))])
        obs = batch.step(np.stack([actions, actions], axis=1)).obs
        assert same(part(obs, slice(None), 0), part(obs, slice(None), 1))
    assert obs["planes"][:, :, PLANES.index("enemy_units")].any()


def test_a_data_sets_arrays_are_what_the_encoder_gives_step_by_step():
    options, state = {"features": True, "masks": True}, start()
    actions = np.random.default_rng(0).integers([0, -3, -3], [6, 4, 4], (1, 2, 505, 16, 3))
    config, seed = GAME.read_config({}), Seed.of(0)
    arrays, _, given = GAME.replay_batch(
        config, [seed], actions, GAME.read_encoder_options(options)
    )
    encoder = GAME.encoder(GAME.public_config(config, seed), 1, state.view(1), **options)
    for step in range(30):
        assert same(
            encoder.observation(state.view(1)), {k: a[0, 1, step, ...] for k, a in arrays.items()}
        )
        assert (encoder.learner_action(actions[0, 1, step])[:, 0] == given[0, 1, step, :, 0]).all()
        state.apply({seat: state.check(seat, actions[0, seat, step]) for seat in range(2)})


def test_features_change_no_episode():
    batch, bare = featured(2), make_batch("lux", 2, range(2))
    bare.reset()
    for _ in range(110):
        step, expected = (each.step(each.house_actions("greedy")) for each in (batch, bare))
        assert same({name: step.obs[name] for name in bare.obs}, bare.obs)
        assert same(step.rewards, expected.rewards)


@pytest.mark.parametrize("auto_reset", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_a_bot_builds_the_same_bytes_alone_and_in_a_series(auto_reset):
    batch, seats = featured(3, rewards=SHAPED, auto_reset=auto_reset), np.array([0, 1, 0])
    configs, state, rows = batch.public_configs(), start(1), np.arange(3)
    alone = Features(configs[1], 1, SHAPED)
    series = Features({key: np.array([c[key] for c in configs]) for key in configs[0]}, seats)
    for step in range(505):
        view = plain(state.view(1)) if step % 50 == 7 else state.view(1)
        assert same(alone.observe(view), part(batch.obs, 1, 1))
        assert same(series.observe(batch.seat_views(seats)), part(batch.obs, rows, seats))
        assert step == 0 or alone.reward == batch._result.rewards[1, 1]
        actions = batch.house_actions("greedy")
        if step % 50 == 7:
            masks = batch.action_masks()
            assert same(alone.action_masks(), {name: mask[1, 1] for name, mask in masks.items()})
            assert same(series.turn_back(actions[rows, seats]), batch.house_moves("greedy", seats))
            alone = copy.deepcopy(alone)
        state.apply({0: actions[1, 0], 1: alone.turn_back(actions[1, 1])})
        result = batch.step(actions)
    assert same(alone.observe(state.view(1)), part(result.final_obs, 1, 1))
    assert alone.reward == result.rewards[1, 1] != 0
    if auto_reset:
        fresh = Features(batch.public_configs()[1], 1).observe(start().view(1))
        assert same(fresh, part(batch.obs, 1, 1))
    else:
        assert same(part(batch.obs), part(result.final_obs))
        assert not batch.step(actions).rewards.any()


@pytest.mark.slow
def test_each_reward_adds_up_to_what_it_names():
    batches = {name: featured(1, rewards={name: 1}, auto_reset=False) for name in REWARD_TERMS}
    totals, first = dict.fromkeys(REWARD_TERMS, 0), batches["points"]
    points, lost = np.zeros(2), np.zeros(2)
    for step in range(505):
        actions, before = first.house_actions("greedy"), first._episodes.read()[0].copy()
        for name, batch in batches.items():
            totals[name] += batch.step(actions).rewards[0]
        after = first._episodes.read()[0]
        points += before["team_points"] * (step % 101 == 100)
        lived, lives = (
            (each["unit_mask"] > 0) & (each["unit_energy"] >= 0) for each in (before, after)
        )
        gone = sum(abs(after[axis].astype(int) - before[axis]) for axis in ("unit_x", "unit_y")) > 1
        lost += (lived & (~lives | gone)).reshape(2, 16).sum(axis=1) * (step % 101 != 0)
    wins, planes = after["team_wins"], first.obs["planes"][0]
    expected = {
        "match_won": wins,
        "match_result": wins - wins[::-1],
        "episode_result": np.sign(wins - wins[::-1]),
        "points": points,
        "point_lead": points - points[::-1],
        "relics_found": first.obs["scalars"][0, :, SCALARS.index("pairs_found")] // 25,
        "point_tiles_found": (planes[:, PLANES.index("point_tile")] > 0).sum(axis=(1, 2)),
        "tiles_seen": (planes[:, PLANES.index("since_seen")] <= 100).sum(axis=(1, 2)),
        "units_lost": lost,
    }
    for name in REWARD_TERMS:
        assert totals[name].tolist() == expected[name].tolist() != [0, 0], name


def test_a_snapshot_holds_the_features_and_a_reset_forgets_them():
    batch, other = featured(2), featured(2)
    first = copy.deepcopy(part(batch.obs, 1))
    for _ in range(30):
        batch.step(batch.house_actions("greedy"))
    other.restore(batch.snapshot())
    for _ in range(30):
        actions = batch.house_actions("greedy")
        assert same(batch.step(actions).obs, other.step(actions).obs)
    assert same(part(batch.reset([1], seed=[1]), 1), first)
    with pytest.raises(BadConfig, match="no snapshot"):
        make_batch("lux", 2).restore(batch.snapshot())


def test_a_loaded_row_knows_only_what_its_views_show_from_then_on():
    batch, state = featured(2, rewards=SHAPED), played(30, seed=7)
    for _ in range(30):
        batch.step(batch.house_actions("greedy"))
    other = copy.deepcopy(part(batch.obs, 0))
    assert same(part(batch.load(state, [1]), 0), other)
    bot = Features(batch.public_configs()[1], 1, SHAPED)
    assert same(bot.observe(state.view(1)), part(batch.obs, 1, 1))
    for _ in range(5):
        step = batch.step(actions := batch.house_actions("random"))
        state.apply({0: actions[1, 0], 1: bot.turn_back(actions[1, 1])})
        assert same(bot.observe(state.view(1)), part(step.obs, 1, 1))
        assert bot.reward == step.rewards[1, 1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"features": "yes"}, "features"),
        ({"rewards": {"points": 1}}, "add features=True"),
        ({"features": True, "rewards": "points"}, "must be a dict"),
        ({"features": True, "rewards": {"pionts": 1}}, "no term 'pionts'; it has match_won"),
        ({"features": True, "rewards": {"points": float("nan")}}, "points must be 0, or"),
        ({"features": True, "rewards": {"points": 1e-9}}, "points must be 0, or"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(BadConfig, match=message):
        make_batch("lux", 1, **options)
    with pytest.raises(BadConfig):
        GAME.read_encoder_options(options)


def test_a_bots_mistakes_are_named():
    config = GAME.public_config(GAME.read_config({}), Seed.of(0))
    with pytest.raises(BadConfig, match="has no unit_move_cost"):
        Features({"rules": "final"}, 0)
    with pytest.raises(BadConfig, match="a seat is 0 or 1"):
        Features(config, 2)
    with pytest.raises(BadConfig, match="a seat for each match"):
        Features(config | {"unit_move_cost": np.array([1, 2])}, 0)
    for no_view in (featured(1).obs, start().view("public"), featured(2).seat_views(0), None):
        with pytest.raises(BadConfig, match="of a seat in one match"):
            Features(config, 0).observe(no_view)
    with pytest.raises(IllegalAction, match="16 rows"):
        Features(config, 1).turn_back(np.zeros(16, int))
