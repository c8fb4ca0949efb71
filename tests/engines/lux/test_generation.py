"""Fresh episodes have the official distributions. The traces test the maps draw for draw."""

from collections import Counter

import numpy as np
import pytest

from fogline_engines.lux.kernels import phases
from fogline_engines.lux.views import parameters_of
from tests.engines.lux.support import RULE_SETS, fresh_episodes

EPISODES = 3000
SHARED_LISTS = {
    "unit_move_cost": range(1, 6),
    "unit_sap_cost": range(30, 51),
    "unit_sap_range": range(3, 8),
    "unit_sap_dropoff_factor": [0.25, 0.5, 1],
    "unit_energy_void_factor": [0.0625, 0.125, 0.25, 0.375],
    "energy_node_drift_speed": [0.01, 0.02, 0.03, 0.04, 0.05],
    "energy_node_drift_magnitude": [3, 4, 5],
}
OWN_LISTS = {
    "launch": {
        "unit_sensor_range": [2, 3, 4],
        "nebula_tile_vision_reduction": range(4),
        "nebula_tile_energy_reduction": [0, 0, 10, 25],
        "nebula_tile_drift_speed": [-0.05, -0.025, 0.025, 0.05],
    },
    "final": {
        "unit_sensor_range": [1, 2, 3, 4],
        "nebula_tile_vision_reduction": range(8),
        "nebula_tile_energy_reduction": [0, 1, 2, 3, 5, 25],
        "nebula_tile_drift_speed": [-0.15, -0.1, -0.05, -0.025, 0.025, 0.05, 0.1, 0.15],
    },
}


@pytest.fixture(scope="module", params=RULE_SETS)
def rules(request):
    return request.param


@pytest.fixture(scope="module")
def episodes(rules):
    return fresh_episodes(EPISODES, rules=rules)


def assert_drawn_from(values, choices):
    """Each value is as frequent as it is in `choices`, to within 4.5 standard deviations."""
    counts = Counter(np.ravel(values).tolist())
    assert counts.keys() == set(choices)
    for value, listed in Counter(choices).items():
        share = listed / len(choices)
        expected = counts.total() * share
        assert abs(counts[value] - expected) <= 4.5 * (expected * (1 - share)) ** 0.5, value


def test_parameters(episodes, rules):
    drawn = [parameters_of(episodes, row) for row in range(EPISODES)]
    for name, choices in (SHARED_LISTS | OWN_LISTS[rules]).items():
        assert_drawn_from([params[name] for params in drawn], choices)


def test_relic_schedule(episodes, rules):
    schedule = episodes.records["relic_schedule"]
    in_use = (schedule >= 0) @ [100, 10, 1]
    if rules == "launch":
        assert_drawn_from(in_use, [100, 101, 110, 111])
        assert schedule.max() == 0
    else:
        assert_drawn_from(in_use, [100, 110, 111])
        assert_drawn_from((schedule - [0, 101, 202])[schedule >= 0], range(50))


def test_relic_patterns_and_node_masks(episodes):
    assert_drawn_from(episodes.records["relic_configs"][:, :75], [0, 0, 0, 0, 1])
    assert_drawn_from(episodes.records["node_mask"][:, :3] @ [100, 10, 1], [100, 101, 110, 111])


def test_node_moves_and_the_coin():
    records = fresh_episodes(EPISODES, energy_node_drift_magnitude=3).records
    assert_drawn_from(records["node_moves"], [-3, -2, -2, -1, -1, 0, 0, 1, 1, 2, 2, 3])
    assert_drawn_from(records["coin"], [0, 1])


def test_each_drift_and_each_tie_has_a_draw_of_its_own():
    episodes, every_row = fresh_episodes(300, energy_node_drift_speed=0.01), np.arange(300)
    first_moves = episodes.records["node_moves"].copy()
    episodes.run(phases.STEP, every_row)
    assert (episodes.records["node_moves"] != first_moves).any(axis=1).all()
    for _ in range(504):
        episodes.run(phases.STEP, every_row)
    # Idle fleets on a symmetric map tie every match, so the wins are five tosses.
    assert_drawn_from(
        episodes.records["team_wins"][:, 0], [tosses.bit_count() for tosses in range(32)]
    )


def test_maps_are_symmetric(episodes):
    for name in ("tile_type", "relic_weights"):
        grids = episodes.records[name].reshape(-1, 24, 24)
        assert np.array_equal(grids, grids[:, ::-1, ::-1].transpose(0, 2, 1))


def float_noise(rng, side):
    """Perlin fields as the reference defines them, in floating point."""
    angles = 2 * np.pi * rng.random((EPISODES, side + 1, side + 1))
    lattice, t = np.divmod(np.arange(24) * side / 24, 1)
    lattice, fade = lattice.astype(int), 6 * t**5 - 15 * t**4 + 10 * t**3
    total = 0
    for a, b in np.ndindex(2, 2):
        angle = angles[:, lattice[:, None] + a, lattice + b]
        weight = np.outer(fade if a else 1 - fade, fade if b else 1 - fade)
        total += (np.cos(angle) * (t[:, None] - a) + np.sin(angle) * (t - b)) * weight
    return 2**0.5 * total


def test_terrain_and_peaks_are_spread_as_with_floating_point_noise(episodes):
    rng, (x, y) = np.random.default_rng(0), np.ogrid[:24, :24]
    cloudy, rocky = float_noise(rng, 4) > 0.5, float_noise(rng, 8) < -0.5
    asteroid = rocky[:, 23 - x, y] | rocky[:, y, 23 - x]
    nebula = (cloudy[:, 23 - x, y] | cloudy[:, y, 23 - x]) & ~asteroid
    tiles = episodes.records["tile_type"].reshape(-1, 24, 24)
    for kind, expected in ((1, nebula), (2, asteroid)):
        assert abs((tiles == kind).mean() - expected.mean()) < 0.005
        assert abs((tiles == kind).mean(axis=0) - expected.mean(axis=0)).max() < 0.055

    peak_x = float_noise(rng, 4).reshape(EPISODES, -1).argmax(axis=1) // 24
    for name in ("relic_x", "node_x"):
        ours, theirs = (
            np.bincount(xs, minlength=24) for xs in (episodes.records[name][:, 2], peak_x)
        )
        assert abs(ours - theirs).max() / EPISODES < 0.03
