import re

import numpy as np
import pytest

from fogline_engines import BadConfig, Seed
from fogline_engines.lux import GAME
from tests.engines.lux.support import played, start

CONSTANTS = {
    "max_units": 16,
    "match_count_per_episode": 5,
    "max_steps_in_match": 100,
    "map_height": 24,
    "map_width": 24,
    "num_teams": 2,
}
TOLD = ("unit_move_cost", "unit_sap_cost", "unit_sap_range", "unit_sensor_range")


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"rules": "beta"}, "'final' or 'launch'"),
        ({"map_width": 12}, "map_width: no such field"),
        ({"unit_sensor_range": 5}, "unit_sensor_range: must be a whole number from 0 to 4"),
        ({"unit_move_cost": -1}, "from 0 to 400"),
        ({"unit_move_cost": 2.5}, "unit_move_cost: must be a whole number"),
        ({"unit_sap_dropoff_factor": 0.3}, "a multiple of 0.0625 from 0 to 1"),
        ({"unit_energy_void_factor": float("nan")}, "a multiple of 0.0625"),
        ({"energy_node_drift_speed": 0.015}, "one of 0.01, 0.02, 0.03, 0.04, 0.05"),
        (
            {"nebula_tile_drift_speed": 0.1, "rules": "launch"},
            "one of -0.05, -0.025, 0.025, 0.05 under the launch rules",
        ),
    ],
)
def test_a_refusal_names_what_is_allowed(config, message):
    with pytest.raises(BadConfig, match=re.escape(message)):
        GAME.read_config(config)


def test_a_speed_copied_from_an_official_replay_is_understood():
    config = GAME.read_config({"nebula_tile_drift_speed": -0.10000000149011612})
    assert config.nebula_tile_drift_speed == -0.1


def test_fixing_a_parameter_leaves_the_map_and_the_others_as_drawn():
    fixed = {"unit_sap_cost": 0, "unit_sap_dropoff_factor": 1, "nebula_tile_drift_speed": -0.15}
    drawn, chosen = start(5).view("full"), start(5, **fixed).view("full")
    assert chosen["params"] == drawn["params"] | fixed
    assert np.array_equal(chosen["map_features"]["tile_type"], drawn["map_features"]["tile_type"])


def test_all_eleven_parameters_are_hidden_and_four_are_told_at_the_start():
    config, params = GAME.read_config({"unit_move_cost": 9}), start(5).view("full")["params"]
    assert config.hidden_fields == params.keys() and len(params) == 11
    assert config.fixes_hidden_part and not GAME.read_config({"rules": "launch"}).fixes_hidden_part
    assert GAME.public_config(config) == {"rules": "final", **CONSTANTS}
    told = {name: params[name] for name in TOLD} | {"unit_move_cost": 9}
    assert GAME.public_config(config, Seed.of(5)) == {"rules": "final", **CONSTANTS, **told}


@pytest.mark.parametrize("end", ["minimum", "maximum"])
def test_episodes_finish_at_the_ends_of_every_span(end):
    schema = GAME.config_model.model_json_schema()["properties"]
    config = {name: field[end] for name, field in schema.items() if end in field}
    assert len(config) == 7
    assert sum(played(505, bots=["greedy", "random"], **config).standing().scores) == 5


def test_a_full_stack_at_the_longest_range_has_all_its_vision():
    state = start(unit_sensor_range=4, nebula_tile_vision_reduction=0)
    for _ in range(50):
        state.apply({seat: state.default_action(seat) for seat in (0, 1)})
    assert state.view("full")["vision_power"][0, 0, 0] == 16 * (5 + 10)
