"""The official replay format, against episodes recorded from the official engine."""

import json

import numpy as np
import pytest

from fogline_engines import Seed
from fogline_engines.core.interfaces import Showing
from fogline_engines.lux import GAME
from fogline_engines.lux.state import LuxState
from tests.engines.lux.traces import load_chance, load_first_state, open_trace
from tests.vectors import each_vector


def full_views(trace, episodes):
    load_first_state(trace, episodes)
    state = LuxState(episodes, 0)
    yield state.view("full")
    for step, actions in enumerate(trace["actions"]):
        load_chance(trace, episodes, step)
        state.apply({seat: state.check(seat, action) for seat, action in enumerate(actions)})
        yield state.view("full")


def official_state(trace, at):
    relics = trace["relic_mask"][at].astype(bool)
    return {
        "units": {
            "position": trace["unit_pos"][at].tolist(),
            "energy": trace["unit_energy"][at][..., None].tolist(),
        },
        "units_mask": trace["unit_mask"][at].tolist(),
        "energy_nodes": trace["energy_nodes"][at][trace["energy_node_mask"]].tolist(),
        "relic_nodes": trace["relic_nodes"][relics].tolist(),
        "relic_node_configs": trace["relic_configs"][relics].tolist(),
        "map_features": {
            "energy": trace["energy_field"][at].tolist(),
            "tile_type": trace["tile_type"][at].tolist(),
        },
        "vision_power_map": trace["vision_power"][at].tolist(),
        **{
            key: trace[key][at].tolist()
            for key in ("team_points", "team_wins", "steps", "match_steps")
        },
    }


@pytest.mark.slow_except("final_00", "launch_00")
@each_vector("lux")
def test_an_export_holds_the_traces_states_and_parameters(path):
    trace, episodes = open_trace(path)
    showing = Showing({}, ["a", "b"], Seed.of(2**127), full_views(trace, episodes))
    replay = json.loads(GAME.export_formats["lux"].write(showing))
    assert len(replay["observations"]) == 506
    for at, state in enumerate(replay["observations"]):
        assert state == official_state(trace, at), f"state {at} differs"
    recorded = {key[6:]: value.item() for key, value in trace.items() if key.startswith("param_")}
    assert replay["params"] == recorded | {"map_type": 1, "fog_of_war": True}
    assert replay["metadata"]["seed"] == "8" + "0" * 31
    kinds = np.array([list(step.values()) for step in replay["actions"]])[..., 0]
    given = trace["actions"][..., 0]
    assert np.array_equal(kinds, given * (trace["unit_mask"][:-1] & (given >= 0) & (given <= 5)))
