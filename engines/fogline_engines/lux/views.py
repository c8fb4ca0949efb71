"""A row of a batch as each viewer is shown it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from fogline_engines.lux.rows import Rows
from fogline_engines.lux.rules.board import (
    MATCH_STEPS,
    PATTERN,
    RELICS,
    SIZE,
    SLOTS,
    TEAMS,
    UNSEEN,
)
from fogline_engines.lux.rules.observations import official
from fogline_engines.lux.rules.parameters import PARAMETERS
from fogline_engines.lux.rules.tables import energy_fields
from fogline_engines.lux.rules.world import is_live

if TYPE_CHECKING:
    from fogline_engines.core.contract import View


def seat_view(rows: Rows, row: int, seat: int) -> View:
    """The official observation."""
    seen, at = rows.seen, (row, seat)
    return official({name: a[at].copy() if a.ndim > 2 else a.item(at) for name, a in seen.items()})


def load_seat_view(seen: dict[str, NDArray[Any]], view: View) -> None:
    """Put a seat's view back into the fields of an observation."""
    units, features = view["units"], view["map_features"]
    flat = view | {
        "unit_position": units["position"],
        "unit_energy": units["energy"],
        "map_energy": features["energy"],
        "tile_type": features["tile_type"],
    }
    for name, field in seen.items():
        field[...] = flat[name]


def public_view(rows: Rows, row: int) -> View:
    seen, at = rows.seen, (row, 0)  # both teams are told the same
    return {
        "team_points": seen["team_points"][at].copy(),
        "team_wins": seen["team_wins"][at].copy(),
        "steps": seen["steps"].item(at),
        "match_steps": seen["match_steps"].item(at),
    }


def full_view(rows: Rows, row: int) -> View:
    game = rows.games[row]
    units, relics = game["unit_mask"].astype(bool), game["relic_mask"].astype(bool)
    unit_places = np.where(units[:, None], _places(game, "unit"), UNSEEN)
    return {
        "units": {
            "position": unit_places.reshape(TEAMS, SLOTS, 2),
            "energy": np.where(units, game["unit_energy"], UNSEEN).reshape(TEAMS, SLOTS),
        },
        "units_mask": units.reshape(TEAMS, SLOTS),
        "sensor_masks": rows.seen["sensor_mask"][row].copy(),
        "map_features": {
            "energy": energy_fields()[game["energy_field"]].copy(),
            "tile_type": game["tile_type"].reshape(SIZE, SIZE).copy(),
        },
        "relic_nodes": np.where(relics[:, None], _places(game, "relic"), UNSEEN),
        "relic_nodes_mask": relics,
        **public_view(rows, row),
        "vision_power": rows.powers[row].copy(),
        "point_tiles": is_live(game, game["relic_weights"]).reshape(SIZE, SIZE),
        "relic_configs": game["relic_configs"].reshape(RELICS, PATTERN, PATTERN).astype(bool),
        "energy_nodes": _places(game, "node"),
        "energy_node_mask": game["node_mask"].astype(bool),
        "params": parameters_of(rows, row),
        # The state after a match's last step still shows that match's units, so it belongs to it.
        "match_number": max(int(game["steps"]) - 1, 0) // MATCH_STEPS + 1,
        "actions": rows.actions[row].copy(),
    }


def parameters_of(rows: Rows, row: int) -> dict[str, float]:
    values = rows.games[row]["params"].tolist()
    return {each.name: each.shown(value) for each, value in zip(PARAMETERS, values, strict=True)}


def _places(game: np.void, thing: str) -> NDArray[np.int16]:
    places = np.empty((len(game[f"{thing}_x"]), 2), dtype=np.int16)
    places[:, 0], places[:, 1] = game[f"{thing}_x"], game[f"{thing}_y"]
    return places
