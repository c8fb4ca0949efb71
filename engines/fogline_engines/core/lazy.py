"""Names that a package imports late, so that batches load with NumPy and Numba alone."""

import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any


def lazy_exports(package: str, /, **modules: str) -> Callable[[str], Any]:
    """A package's `__getattr__`, given each name and the module in the package that defines it."""

    def fetch(name: str) -> Any:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        value = getattr(import_module(f"{package}.{modules[name]}"), name)
        setattr(sys.modules[package], name, value)
        return value

    return fetch
