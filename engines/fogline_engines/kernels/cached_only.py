"""Telling whether some code can run without compiling, and without waiting to find out."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from numba.core import event


class NeedsCompiling(Exception):
    """A kernel is not in the cache on disk."""


class _Guard(event.Listener):  # type: ignore[misc]
    def __init__(self) -> None:
        self._thread = threading.get_ident()

    def on_start(self, _: object) -> None:
        if threading.get_ident() == self._thread:
            raise NeedsCompiling

    def on_end(self, _: object) -> None:
        pass


@contextmanager
def cached_only() -> Iterator[None]:
    """Within it, this thread may load kernels, and raises NeedsCompiling rather than compile."""
    with event.install_listener("numba:compile", _Guard()):
        yield
