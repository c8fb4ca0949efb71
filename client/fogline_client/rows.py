"""Between one match's data and the form with a row for each match."""

from collections.abc import Sequence
from typing import Any

import numpy as np


def row_of(rows: dict[str, Any], row: int) -> dict[str, Any]:
    """Arrays are copied, or a bot that kept one would keep every match's."""
    return {
        key: row_of(value, row)
        if type(value) is dict
        else (value[row].copy() if value.ndim > 1 else value.item(row))
        for key, value in rows.items()
    }


def stacked(matches: Sequence[dict[str, Any]]) -> dict[str, Any]:
    return {key: _column([match[key] for match in matches]) for key in matches[0]}


def _column(values: list[Any]) -> Any:
    if isinstance(values[0], dict):
        return stacked(values)
    try:
        return np.array(values)
    except ValueError:  # lists of several lengths
        return values
