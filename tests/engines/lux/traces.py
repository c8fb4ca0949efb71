"""Puts a recorded episode into a row, and compares the row with it. GPU tests use this too."""

import numpy as np

from fogline_engines import Seed
from fogline_engines.kernels.selection import open_device
from fogline_engines.lux.episodes import Episodes
from fogline_engines.lux.kernels import phases
from fogline_engines.lux.rules.energy import update_field
from fogline_engines.lux.rules.parameters import PARAMETERS, EpisodeConfig
from fogline_engines.lux.rules.world import reveal_relics
from fogline_engines.lux.views import full_view, seat_view

ROW = np.zeros(1, dtype=np.int64)
SHARED_KEYS = ("team_points", "team_wins", "steps", "match_steps")


def open_trace(path, device="cpu"):
    with np.load(path) as archive:
        trace = dict(archive)
    params = {each.name: trace[f"param_{each.name}"].item() for each in PARAMETERS}
    episodes = Episodes(1, open_device(device))
    episodes.reset(0, EpisodeConfig.checked(trace["rules"].item(), params), Seed.of(0))
    return trace, episodes


def load_first_state(trace, episodes):
    episode = episodes.records[0]
    episode["tile_type"] = trace["tile_type"][0].ravel()
    episode["relic_x"], episode["relic_y"] = trace["relic_nodes"].T
    episode["node_x"], episode["node_y"] = trace["energy_nodes"][0].T
    episode["node_mask"] = trace["energy_node_mask"]
    episode["relic_configs"] = trace["relic_configs"].ravel()
    episode["relic_weights"] = trace["relic_weights"].ravel()
    episode["relic_schedule"] = trace["relic_schedule"][:3]
    update_field(episode)
    reveal_relics(episode, -1 if episode["final_rules"] else 0)
    episodes.run(phases.SHOW, ROW)


def as_recorded(episodes):
    """A state and both observations, under the trace's keys."""
    full, seats = full_view(episodes, 0), [seat_view(episodes, 0, seat) for seat in (0, 1)]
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


def assert_equals_trace(episodes, trace, index):
    for key, value in as_recorded(episodes).items():
        assert np.array_equal(value, trace[key][index]), f"{key} differs in state {index}"


def load_chance(trace, episodes, step):
    episodes.records[0]["node_moves"] = trace["chance_node_delta"][step].ravel()
    episodes.records[0]["coin"] = trace["chance_coin"][step]
