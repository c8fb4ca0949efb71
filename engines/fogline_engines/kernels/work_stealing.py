"""How CPU threads share the rows of one launch.

Each begins on its own part, which is in its core's cache from the step before, and then steals rows
from the others'. So a thread that wakes late or runs slowly does not delay the launch.
"""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from fogline_engines.kernels.jit import rule
from fogline_engines.kernels.prefetch import CACHE_LINE

_ROWS_PER_CLAIM = 16
#: Waking a thread costs as much as dozens of rows, so one that waits first spins, for 0.1 ms or so.
_MAX_SPINS = 250_000
#: The columns of a part, which is padded so that no two parts share a cache line.
_NEXT, _STOP, _UNFINISHED, _LAUNCH = range(4)
_PART_WIDTH = 2 * CACHE_LINE // 8

#: The parts of a launch that one thread runs by itself.
SINGLE_THREAD = np.zeros((0, _PART_WIDTH), np.int64)


def partition(rows: int, threads: int, launch: int) -> NDArray[np.int64]:
    parts = np.zeros((threads, _PART_WIDTH), np.int64)
    for thread in range(threads):
        first, stop = rows * thread // threads, rows * (thread + 1) // threads
        parts[thread, : _LAUNCH + 1] = first, stop, stop - first, launch
    return parts


@rule
def announce_launch(parts: Any, thread: int, latest_launch: Any) -> None:
    if len(parts) and thread == 0:
        latest_launch[0] = parts[0, _LAUNCH]


@rule
def claim(parts: Any, thread: int, rows: int) -> tuple[int, int, int]:
    """A part, and a range of its rows that no other thread has. It is empty once all are taken."""
    if len(parts) == 0:
        return 0, 0, rows
    for offset in range(len(parts)):
        part = (thread + offset) % len(parts)
        first = _add_atomically(_address(parts, part, _NEXT), _ROWS_PER_CLAIM)
        if first < parts[part, _STOP]:
            return part, first, min(first + _ROWS_PER_CLAIM, parts[part, _STOP])
    return 0, 0, 0


@rule
def finish_and_claim(parts: Any, thread: int, part: int, finished: int) -> tuple[int, int, int]:
    if len(parts) == 0:
        return 0, 0, 0
    _add_atomically(_address(parts, part, _UNFINISHED), -finished)
    return claim(parts, thread, 0)


@rule
def spin_wait(parts: Any, thread: int, latest_launch: Any) -> bool:
    """Thread 0 waits a moment for the others' last rows, and returns whether they are done.

    The others wait for the next launch. Going back to Python now, they would keep thread 0 from
    the GIL, and then fall asleep.
    """
    part = 0
    for _ in range(_MAX_SPINS):
        if thread > 0:
            if _read_atomically(latest_launch.ctypes.data) > parts[0, _LAUNCH]:
                break
        elif part == len(parts):
            return True
        elif _read_atomically(_address(parts, part, _UNFINISHED)) == 0:
            part += 1
    return False


@rule
def _address(parts: Any, part: int, column: int) -> Any:
    return parts.ctypes.data + (part * _PART_WIDTH + column) * parts.itemsize


@intrinsic  # type: ignore[untyped-decorator]
def _add_atomically(typing_context: Any, address: Any, amount: Any) -> Any:
    """Returns the previous value."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = builder.inttoptr(arguments[0], arguments[1].type.as_pointer())
        return builder.atomic_rmw("add", pointer, arguments[1], "acq_rel")

    return types.int64(types.uintp, types.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def _read_atomically(typing_context: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = builder.inttoptr(arguments[0], context.get_value_type(types.int64).as_pointer())
        return builder.load_atomic(pointer, "acquire", 8)

    return types.int64(types.uintp), generate
