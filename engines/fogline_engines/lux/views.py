"""A hosted episode as each viewer is shown it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from fogline_engines.lux.episodes import Episodes
from fogline_engines.lux.kernels.observations import official
from fogline_engines.lux.kernels.tables import energy_fields
from fogline_engines.lux.rules.board import (
    MATCH_STEPS,
    PATTERN,
    RELICS,
    SIZE,
    SLOTS,
    TEAMS,
    UNSEEN,
)
from fogline_engines.lux.rules.parameters import PARAMETERS
from fogline_engines.lux.rules.scoring import is_point_tile

if TYPE_CHECKING:
    from fogline_engines.core.contract import View


def seat_view(episodes: Episodes, row: int, seat: int) -> View:
    """The official observation."""
    arrays, at = episodes.observations, (row, seat)
    return official(
        {name: a[at].copy() if a.ndim > 2 else a.item(at) for name, a in arrays.items()}
    )


def load_seat_view(arrays: dict[str, NDArray[Any]], view: View) -> None:
    """Put a seat's view back into the fields of an observation."""
    units, features = view["units"], view["map_features"]
    flat = view | {
        "unit_position": units["position"],
        "unit_energy": units["energy"],
        "map_energy": features["energy"],
        "tile_type": features["tile_type"],
    }
    for name, field in arrays.items():
        field[...] = flat[name]


def public_view(episodes: Episodes, row: int) -> View:
    arrays, at = episodes.observations, (row, 0)  # both teams are told the same
    return {
        "team_points": arrays["team_points"][at].copy(),
        "team_wins": arrays["team_wins"][at].copy(),
        "steps": arrays["steps"].item(at),
        "match_steps": arrays["match_steps"].item(at),
    }


def full_view(episodes: Episodes, row: int) -> View:
    episode = episodes.records[row]
    units, relics = episode["unit_mask"].astype(bool), episode["relic_mask"].astype(bool)
    unit_positions = np.where(units[:, None], _positions(episode, "unit"), UNSEEN)
    return {
        "units": {
            "position": unit_positions.reshape(TEAMS, SLOTS, 2),
            "energy": np.where(units, episode["unit_energy"], UNSEEN).reshape(TEAMS, SLOTS),
        },
        "units_mask": units.reshape(TEAMS, SLOTS),
        "sensor_masks": episodes.observations["sensor_mask"][row].copy(),
        "map_features": {
            "energy": energy_fields()[episode["energy_field"]].copy(),
            "tile_type": episode["tile_type"].reshape(SIZE, SIZE).copy(),
        },
        "relic_nodes": np.where(relics[:, None], _positions(episode, "relic"), UNSEEN),
        "relic_nodes_mask": relics,
        **public_view(episodes, row),
        "vision_power": episodes.vision_power[row].copy(),
        "point_tiles": is_point_tile(episode, episode["relic_weights"]).reshape(SIZE, SIZE),
        "relic_configs": episode["relic_configs"].reshape(RELICS, PATTERN, PATTERN).astype(bool),
        "energy_nodes": _positions(episode, "node"),
        "energy_node_mask": episode["node_mask"].astype(bool),
        "params": parameters_of(episodes, row),
        # The state after a match's last step still shows that match's units, so it belongs to it.
        "match_number": max(int(episode["steps"]) - 1, 0) // MATCH_STEPS + 1,
        "actions": episodes.actions[row].copy(),
        "saps": episodes.saps[row].copy(),
    }


def parameters_of(episodes: Episodes, row: int) -> dict[str, float]:
    values = episodes.records[row]["params"].tolist()
    return {each.name: each.shown(value) for each, value in zip(PARAMETERS, values, strict=True)}


def _positions(episode: np.void, thing: str) -> NDArray[np.int16]:
    positions = np.empty((len(episode[f"{thing}_x"]), 2), dtype=np.int16)
    positions[:, 0], positions[:, 1] = episode[f"{thing}_x"], episode[f"{thing}_y"]
    return positions
