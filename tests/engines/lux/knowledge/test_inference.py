"""What a seat works out is never false, and it works out what it should."""

import pickle

import numpy as np
import pytest

from fogline_engines import Seed
from fogline_engines.lux import GAME
from fogline_engines.lux.inference import energy, units
from fogline_engines.lux.inference.records import CERTAIN, NO_POINTS, UNKNOWN, UNLIKELY
from fogline_engines.lux.inference.seat import SeatKnowledge
from fogline_engines.lux.kernels.tables import energy_fields
from fogline_engines.lux.rules import parameters
from tests.engines.lux.knowledge.soundness import (
    false_certainties,
    odd_config,
    true_point_tiles,
    watched_episodes,
)
from tests.engines.lux.support import RULE_SETS, start

A, B, C, D = (9, 9), (9, 10), (10, 9), (11, 11)


@pytest.mark.slow_except("final")
@pytest.mark.parametrize("rules", RULE_SETS)
def test_nothing_certain_is_wrong_and_most_is_known_in_the_end(rules):
    for truth, seats in watched_episodes(12, 0, rules=rules):
        assert [false_certainties(truth, known) for known in seats] == [[], []]
    known = seats[1]
    assert (known["tile_type"] != UNKNOWN).mean() > 0.95
    assert (known["field_count"] == 1).all()
    assert (known["point_chance"] == CERTAIN)[true_point_tiles(truth)].mean() > 0.8
    exact = (known["params_low"] == known["params_high"]).mean(axis=0)
    assert exact[parameters.TILE_DRIFT_SPEED] == 1
    assert (exact[parameters.NEBULA_VISION_REDUCTION : parameters.TILE_DRIFT_SPEED] > 0.3).all()
    assert (known["params"] == truth["params"]).mean() > 0.9


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_nor_under_odd_configs_with_wild_play_and_missed_views(seed):
    config = odd_config(np.random.default_rng(seed))
    for truth, seats in watched_episodes(8, seed, 0.2, 0.3 * (seed % 2), **config):
        assert [false_certainties(truth, known) for known in seats] == [[], []]


def test_the_check_notices_a_false_certainty():
    truth, (known, _) = next(watched_episodes(1, 0, rules="launch"))
    known["point_chance"], known["tile_type"] = NO_POINTS, 0
    assert false_certainties(truth, known) == ["terrain", "blank tile"]


def test_the_fields_kept_are_each_field_once_and_none_gives_more_than_allowed_for():
    fields = energy_fields().reshape(-1, 576)
    kept = np.flatnonzero(np.unpackbits(energy.DISTINCT_FIELDS[0].view("u1"), bitorder="little"))
    assert sorted(map(bytes, fields[kept])) == sorted(set(map(bytes, fields)))
    assert fields.max() == units._MOST_GAIN


class Script:
    """Made-up views for seat 0, which sees the whole map and has found a relic at (10, 10)."""

    def __init__(self, steps, rules="final"):
        config = GAME.public_config(GAME.read_config({"rules": rules}), Seed.of(0))
        self.seat, self.view = SeatKnowledge(config, 0), start(rules=rules).view(0)
        self.view["sensor_mask"][:], self.view["map_features"]["tile_type"][:] = True, 0
        self.view["steps"] = steps
        self.show_relic(0, (10, 10))
        self.hold([], 0)

    def show_relic(self, pair, tile):
        self.view["relic_nodes"][pair], self.view["relic_nodes_mask"][pair] = tile, True

    def hold(self, tiles, gain, team=0):
        view = self.view
        view["steps"] += 1
        view["match_steps"] = view["steps"] % 101
        view["team_points"][team] += gain
        view["units_mask"][:] = False
        for slot, tile in enumerate(tiles):
            view["units_mask"][team, slot], view["units"]["energy"][team, slot] = True, 50
            view["units"]["position"][team, slot] = tile
        self.seat.observe(view)

    def chances(self, *tiles):
        return [int(self.seat.record["point_chance"][24 * x + y]) for x, y in tiles]


def test_two_clues_that_settle_nothing_alone_are_subtracted():
    script = Script(60)
    script.hold([A, B, C], 1)
    assert all(25 < chance < 40 for chance in script.chances(A, B, C))
    script.hold([A, B, D], 2)
    assert script.chances(A, B, C, D) == [50, 50, NO_POINTS, CERTAIN]
    script.hold([A], 0)
    assert script.chances(A, B, (13, 14)) == [NO_POINTS, CERTAIN, CERTAIN]


def test_a_tile_and_its_mirror_count_twice():
    script = Script(60)
    script.hold([A, (14, 14), B], 1)
    assert script.chances(A, B) == [NO_POINTS, CERTAIN]


def test_an_enemy_that_gains_nothing_clears_the_tiles_that_it_is_seen_on():
    script = Script(60)
    script.hold([A], 1, team=1)
    assert script.chances(A) == [20]
    script.hold([A], 0, team=1)
    assert script.chances(A) == [NO_POINTS]


def test_a_blank_tile_is_open_again_once_a_relic_may_have_appeared_beside_it():
    script = Script(105)
    script.hold([A], 0)
    script.hold([], 0)
    assert script.chances(A) == [NO_POINTS]
    for tile in ((8, 8), (15, 15)):
        script.view["sensor_mask"][tile], script.view["map_features"]["tile_type"][tile] = False, -1
    script.hold([], 0)
    assert script.chances(A) == [UNLIKELY]
    script.show_relic(1, (8, 8))
    script.hold([], 0)
    assert script.chances(A) == [20]


def test_a_view_shown_twice_changes_nothing_and_a_copy_goes_on_alone():
    script = Script(60)
    script.hold([A, B], 1)
    before, copy = script.seat.records.bytes.copy(), pickle.loads(pickle.dumps(script.seat))
    script.seat.observe(script.view)
    assert (script.seat.records.bytes == before).all()
    script.hold([A], 1)
    assert (copy.records.bytes == before).all()
    copy.observe(script.view)
    assert (copy.records.bytes == script.seat.records.bytes).all()
