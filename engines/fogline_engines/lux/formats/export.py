"""An episode as the JSON that the official runner writes, and the official visualizer reads."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

import numpy as np
import orjson

from fogline_engines.core.contract import View
from fogline_engines.core.interfaces import ExportFormat, Exports, Showing
from fogline_engines.lux.rules.board import (
    MAX_ENERGY,
    NODES,
    PATTERN,
    RELICS,
    SPAWN_ENERGY,
    SPAWN_INTERVAL,
)
from fogline_engines.lux.rules.parameters import TOLD_CONSTANTS

_PLAYERS = ("player_0", "player_1")
_UNTOLD_CONSTANTS = {
    "map_type": 1,
    "fog_of_war": True,
    "init_unit_energy": SPAWN_ENERGY,
    "min_unit_energy": 0,
    "max_unit_energy": MAX_ENERGY,
    "spawn_rate": SPAWN_INTERVAL,
    "max_energy_nodes": NODES,
    "min_energy_per_tile": -20,
    "max_energy_per_tile": 20,
    "max_relic_nodes": RELICS,
    "relic_config_size": PATTERN,
}
#: JavaScript would show a larger number wrongly.
_MAX_EXACT_INTEGER = 2**53


def official_replay(match: Showing) -> bytes:
    views = list(match.full_views)
    seed = int(match.seed.hex, 16)
    replay = {
        "observations": [_state(view) for view in views],
        "actions": [dict(zip(_PLAYERS, view["actions"], strict=True)) for view in views[1:]],
        "metadata": {
            "seed": seed if seed < _MAX_EXACT_INTEGER else match.seed.hex,
            "players": dict(zip(_PLAYERS, match.players, strict=True)),
        },
        "params": _params(views[0]["params"]),
    }
    return orjson.dumps(replay, option=orjson.OPT_SERIALIZE_NUMPY)


def _state(view: View) -> dict[str, Any]:
    units, relics = view["units_mask"][..., None], view["relic_nodes_mask"]
    return {
        "units": {
            "position": view["units"]["position"] * units,
            "energy": view["units"]["energy"][..., None] * units,
        },
        "energy_nodes": view["energy_nodes"][view["energy_node_mask"]],
        "relic_nodes": view["relic_nodes"][relics],
        "relic_node_configs": view["relic_configs"][relics],
        "vision_power_map": view["vision_power"],
        **{
            key: view[key]
            for key in (
                "units_mask",
                "map_features",
                "team_points",
                "team_wins",
                "steps",
                "match_steps",
            )
        },
    }


def _params(drawn: Mapping[str, float]) -> dict[str, Any]:
    as_float32 = {
        name: float(np.float32(value)) if isinstance(value, float) else value
        for name, value in drawn.items()
    }
    return TOLD_CONSTANTS | _UNTOLD_CONSTANTS | as_float32


class LuxExports(Exports):
    export_formats = MappingProxyType({"lux": ExportFormat(".json", official_replay)})
