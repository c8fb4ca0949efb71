"""Observations are arrays, or dicts of them to any depth."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


def mapped(function: Callable[..., Any], tree: Any, *others: Any) -> Any:
    """The same tree, with `function` of each array and of its fellows in `others`."""
    if isinstance(tree, dict):
        return {
            name: mapped(function, part, *(other[name] for other in others))
            for name, part in tree.items()
        }
    return function(tree, *others)


def stacked(trees: Sequence[Any]) -> Any:
    return mapped(lambda *arrays: np.stack(arrays), *trees)


def rows_of(tree: Any, rows: NDArray[np.int64]) -> Any:
    """New arrays. `rows` ascend."""
    return mapped(lambda array: array.copy() if len(rows) == len(array) else array[rows], tree)
