"""Names that a package imports late, so that batches load with NumPy and Numba alone."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def on_first_use(module: str, *names: str) -> Callable[[str], Any]:
    """A package's `__getattr__`, which fetches `names` from `module`."""

    def fetch(name: str) -> Any:
        if name not in names:
            raise AttributeError(f"{module.rpartition('.')[0]} has no attribute {name!r}")
        return getattr(import_module(module), name)

    return fetch
