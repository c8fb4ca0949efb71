"""Between one game's data and the form with a row for each game."""

from collections.abc import Sequence
from typing import Any

import numpy as np


def row_of(rows: dict[str, Any], game: int) -> dict[str, Any]:
    """Arrays are copied, or a bot that kept one would keep every game's."""
    return {
        key: row_of(value, game)
        if type(value) is dict
        else (value[game].copy() if value.ndim > 1 else value.item(game))
        for key, value in rows.items()
    }


def stacked(games: Sequence[dict[str, Any]]) -> dict[str, Any]:
    return {key: _column([game[key] for game in games]) for key in games[0]}


def _column(values: list[Any]) -> Any:
    if isinstance(values[0], dict):
        return stacked(values)
    try:
        return np.array(values)
    except ValueError:  # lists of several lengths
        return values
