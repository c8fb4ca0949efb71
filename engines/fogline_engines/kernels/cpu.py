"""The CPU as a device, with one thread or several."""

import math
import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

import numpy as np
from numba import typeof
from numpy.typing import DTypeLike, NDArray

from fogline_engines.kernels.device import Array, Device, Launch, Records, map_arguments
from fogline_engines.kernels.kernel import Kernel
from fogline_engines.kernels.prefetch import CACHE_LINE
from fogline_engines.kernels.work_stealing import SINGLE_THREAD, partition

#: Waking a thread costs about as much as stepping this many rows.
_MIN_ROWS_PER_THREAD = 32
_SPECIALISATIONS: dict[tuple[Kernel, Any], Any] = {}


class Cpu(Device):
    name = "cpu"
    xp = np

    def __init__(self, threads: int = 1) -> None:
        self._threads = threads
        self._latest_launch = self.zeros((1,), np.int64)
        self._workers: _Workers | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._threads,)  # a copy starts threads of its own

    def zeros(self, shape: tuple[int, ...], dtype: DTypeLike) -> Array:
        size = math.prod(shape) * np.dtype(dtype).itemsize
        block = np.zeros(size + CACHE_LINE, np.uint8)
        return block[-block.ctypes.data % CACHE_LINE :][:size].view(dtype).reshape(shape)

    def put(self, data: Any) -> Array:
        # CuPy never copies to the host implicitly.
        return np.asarray(
            data.get()
            if hasattr(data, "__cuda_array_interface__") and hasattr(data, "get")
            else data
        )

    def get(self, array: Array) -> NDArray[Any]:
        return np.asarray(array)

    def bind(self, kernel: Kernel, *arguments: Any) -> Launch:
        given = map_arguments(arguments, Records.read, lambda array: array)
        scratches = [Records(self, 1, kernel.scratch).read() for _ in range(self._threads)]

        key = kernel, map_arguments(arguments, _record_type, _array_type, type)
        loop: Any = None
        latest = self._latest_launch

        def launch(rows: Array) -> None:
            assert rows.dtype == np.int64 and rows.flags.c_contiguous
            nonlocal loop
            loop = loop or _compiled(key, rows, scratches[0], given, latest, SINGLE_THREAD, 0)
            threads = min(self._threads, len(rows) // _MIN_ROWS_PER_THREAD)
            if threads <= 1:
                loop(rows, scratches[0], given, latest, SINGLE_THREAD, 0)
                return
            parts = partition(len(rows), threads, latest[0] + 1)
            workers, all_done = self._workers_of_process(), False
            others = [
                workers.submit(thread, loop, rows, scratches[thread], given, latest, parts, thread)
                for thread in range(1, threads)
                if not workers.is_behind(thread)
            ]
            try:
                all_done = loop(rows, scratches[0], given, latest, parts, 0)
            finally:
                if not all_done:
                    wait(others)
                    for other in others:
                        other.result()

        vars(launch)["binding"] = self, kernel, arguments  # for a copy of its holder to bind again
        return launch

    def _workers_of_process(self) -> "_Workers":
        # A forked child inherits the pool but not its threads.
        if self._workers is None or self._workers.pid != os.getpid():
            self._workers = _Workers(self._threads - 1)
        return self._workers


class _Workers:
    """Threads beside the caller's. One whose last job has not started is given no more."""

    def __init__(self, size: int) -> None:
        self.pid = os.getpid()
        self._pool = ThreadPoolExecutor(size, "fogline-batch")
        self._last_job: dict[int, Future[Any]] = {}

    def is_behind(self, thread: int) -> bool:
        job = self._last_job.get(thread)
        return job is not None and not (job.running() or job.done())

    def submit(self, thread: int, work: Callable[..., Any], *arguments: Any) -> Future[Any]:
        self._last_job[thread] = job = self._pool.submit(work, *arguments)
        return job


def _record_type(records: Records) -> Any:
    return records.dtype, records.bytes.flags.writeable


def _array_type(array: Array) -> Any:
    assert array.flags.c_contiguous
    return array.dtype, array.ndim, array.flags.writeable


def _compiled(key: tuple[Kernel, Any], *arguments: Any) -> Any:
    """The kernel compiled for these arguments' types, which take Numba a millisecond to infer."""
    if key not in _SPECIALISATIONS:
        _SPECIALISATIONS[key] = key[0].on_cpu.compile(tuple(typeof(arguments)))
    return _SPECIALISATIONS[key]
