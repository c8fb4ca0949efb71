"""The engine against episodes recorded from the official one."""

import numpy as np

from fogline_engines import Seed
from fogline_engines.lux import GAME, draws, phases
from fogline_engines.lux.parameters import PARAMETERS
from fogline_engines.lux.records import SCRATCH
from fogline_engines.lux.rows import Rows
from fogline_engines.lux.state import LuxState
from fogline_engines.lux.tables import field_of_nodes
from fogline_engines.lux.world import reveal_relics
from tests.vectors import each_vector

ROW = np.zeros(1, dtype=np.int64)
SHARED_KEYS = ("team_points", "team_wins", "steps", "match_steps")


def open_trace(path):
    with np.load(path) as archive:
        trace = dict(archive)
    params = {each.name: trace[f"param_{each.name}"].item() for each in PARAMETERS}
    rows = Rows(1)
    rows.reset(0, GAME.read_config({"rules": trace["rules"].item(), **params}).settings, Seed.of(0))
    return trace, rows


def load_first_state(trace, rows):
    game = rows.games[0]
    game["tile_type"] = trace["tile_type"][0].ravel()
    game["relic_x"], game["relic_y"] = trace["relic_nodes"].T
    game["node_x"], game["node_y"] = trace["energy_nodes"][0].T
    game["node_mask"] = trace["energy_node_mask"]
    game["relic_configs"] = trace["relic_configs"].ravel()
    game["relic_weights"] = trace["relic_weights"].ravel()
    game["relic_schedule"] = trace["relic_schedule"][:3]
    game["energy_field"] = field_of_nodes(game)
    reveal_relics(game, -1 if game["final_rules"] else 0)
    rows.run(phases.SHOW, ROW)


def as_recorded(state):
    """A state and both observations, under the trace's keys."""
    full, seats = state.view("full"), [state.view(0), state.view(1)]
    units = full["units_mask"]
    return {
        "unit_mask": units,
        "unit_pos": full["units"]["position"] * units[..., None],
        "unit_energy": full["units"]["energy"] * units,
        "tile_type": full["map_features"]["tile_type"],
        "energy_field": full["map_features"]["energy"],
        "energy_nodes": full["energy_nodes"],
        "relic_mask": full["relic_nodes_mask"],
        "vision_power": full["vision_power"],
        "sensor_mask": full["sensor_masks"],
        **{key: full[key] for key in SHARED_KEYS},
        "obs_unit_pos": [view["units"]["position"] for view in seats],
        "obs_unit_energy": [view["units"]["energy"] for view in seats],
        "obs_unit_mask": [view["units_mask"] for view in seats],
        "obs_sensor_mask": [view["sensor_mask"] for view in seats],
        "obs_energy_field": [view["map_features"]["energy"] for view in seats],
        "obs_tile_type": [view["map_features"]["tile_type"] for view in seats],
        "obs_relic_nodes": [view["relic_nodes"] for view in seats],
        "obs_relic_mask": [view["relic_nodes_mask"] for view in seats],
        **{f"obs_{key}": [view[key] for view in seats] for key in SHARED_KEYS},
    }


def assert_equals_trace(state, trace, index):
    for key, value in as_recorded(state).items():
        assert np.array_equal(value, trace[key][index]), f"{key} differs in state {index}"


@each_vector("lux")
def test_episode_equals_trace(path):
    """Once with the actions as recorded, and once with them in their stored form."""
    for stored in (False, True):
        trace, rows = open_trace(path)
        load_first_state(trace, rows)
        state, game = LuxState(rows, 0), rows.games[0]
        assert_equals_trace(state, trace, 0)
        for step, actions in enumerate(trace["actions"]):
            game["node_moves"] = trace["chance_node_delta"][step].ravel()
            game["coin"] = trace["chance_coin"][step]
            state.apply(
                {
                    seat: state.check(seat, action) if stored else action
                    for seat, action in enumerate(actions)
                }
            )
            assert_equals_trace(state, trace, step + 1)
            assert list(state.standing().scores) == trace["reward"][step].tolist()
            # An episode only ever ends by running out of steps.
            assert not trace["terminated"][step]
            assert (not state.to_act) == trace["truncated"][step]
        assert not state.to_act


@each_vector("lux")
def test_the_traces_noise_draws_give_the_traces_map(path):
    trace, rows = open_trace(path)
    game, draft = rows.games[0], np.zeros(1, SCRATCH)[0]
    words = draft["words"]
    layers = ("gen_nebula", "gen_asteroid", "gen_relic", "gen_energy")
    for name, first in zip(layers, draws.NOISE_WORDS, strict=True):
        words[first : first + trace[name].size] = trace[name].ravel().astype(float) * 2**32
    words[draws.PATTERN_WORDS :][:75] = np.where(trace["relic_configs"][:3].ravel(), 0, 2**31)
    for phase in (phases.OPEN_EPISODE, *phases.LAYER_PHASES):
        phases.reset_phase(phase, game, draft, 0, 1)
    game["relic_schedule"] = trace["relic_schedule"][:3]
    rows.run((phases.FINISH_MAP, *phases.SHOW), ROW)

    assert_equals_trace(LuxState(rows, 0), trace, 0)
    assert np.array_equal([game["relic_x"], game["relic_y"]], trace["relic_nodes"].T)
    assert np.array_equal(game["relic_configs"], trace["relic_configs"].ravel())
    assert np.array_equal(game["relic_weights"], trace["relic_weights"].ravel())
