"""The server process's tuning, each setting with its reason."""

import gc
import socket
import sys


def tune_interpreter() -> None:
    """Call this before the heavy imports, which it also speeds up."""
    tune_collector()
    # A move takes the GIL several times, and waits this long each time if a thread is computing.
    sys.setswitchinterval(0.0002)


def tune_collector() -> None:
    # Imports and moves allocate many objects and leave few cycles, so at its default threshold
    # the collector runs often and finds little. Full collections are then hours apart, so nothing
    # large, such as a match or a socket, may be left in a cycle.
    gc.set_threshold(50_000, 10, 10)


def freeze_startup_objects(*, collect: bool = True) -> None:
    """Otherwise every full collection walks Numba's million objects, and stalls all matches."""
    if collect:
        gc.collect()
    gc.freeze()


def limit_unacknowledged_time(listener: socket.socket, seconds: int) -> None:
    """Otherwise the kernel keeps a closed connection for as long as its peer does not read."""
    if hasattr(socket, "TCP_USER_TIMEOUT"):  # accepted connections inherit it
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 1000 * seconds)
