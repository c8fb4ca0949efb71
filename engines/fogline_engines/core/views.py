"""Comparing views and actions, in which arrays may stand for lists."""

from typing import Any

import numpy as np


def same(first: Any, second: Any) -> bool:
    if isinstance(first, np.ndarray) or isinstance(second, np.ndarray):
        return np.array_equal(first, second)
    if isinstance(first, dict) and isinstance(second, dict):
        if first.keys() != second.keys():
            return False
        # A changed counter settles it for far less than comparing arrays would.
        for key, value in first.items():
            if type(value) is int and type(second[key]) is int and value != second[key]:
                return False
        return all(same(first[key], second[key]) for key in first)
    try:
        return bool(first == second)
    except ValueError:  # lists that hold arrays
        return len(first) == len(second) and all(map(same, first, second))


def plain(value: Any) -> Any:
    """The same data as JSON would give it back: lists, dicts and Python scalars."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value
