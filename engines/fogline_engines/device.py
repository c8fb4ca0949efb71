"""Where a batch's memory lies and its kernels run. The CPU is here, and the GPU in `gpu.py`."""

import math
import os
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, Self, TypeAlias

import numpy as np
from numba import typeof
from numpy.typing import DTypeLike, NDArray

from fogline_engines.errors import BadConfig
from fogline_engines.kernel import Kernel
from fogline_engines.prefetch import CACHE_LINE
from fogline_engines.sharing import ALONE, divide

#: A NumPy array on the CPU, and a CuPy array on a GPU.
Array: TypeAlias = Any
#: A kernel with its arguments. It takes the rows to run on, an int64 array on the device.
Launch: TypeAlias = Callable[[Array], None]

#: Waking a thread costs about as much as stepping this many rows.
_FEWEST_ROWS_A_THREAD = 32
_FORMS: dict[tuple[Kernel, Any], Any] = {}


class Records:
    """One record for each row. They are held as bytes, since CuPy has no record arrays."""

    def __init__(self, device: "Device", count: int, dtype: np.dtype[np.void]) -> None:
        self.dtype = dtype
        self.bytes = device.zeros((count, dtype.itemsize), np.uint8)
        self._device = device

    @classmethod
    def of(cls, device: "Device", records: NDArray[np.void]) -> Self:
        """Records from the host, such as a table. The CPU takes them without a copy."""
        made = cls(device, 0, records.dtype)
        made.bytes = device.put(records.reshape(-1, 1).view(np.uint8))
        return made

    def field(self, name: str) -> Array:
        """One field of every row, sharing the records' memory."""
        assert self.dtype.fields is not None
        kind, offset = self.dtype.fields[name][:2]
        values = self.bytes[:, offset : offset + kind.itemsize].view(kind.base)
        return values if kind.shape else values[:, 0]

    def read(self, rows: Any = slice(None)) -> NDArray[np.void]:
        """Some rows in host memory. On the CPU a slice is no copy."""
        return self._device.get(self.bytes[rows]).view(self.dtype)[..., 0]

    def write(self, records: NDArray[np.void], rows: Any = slice(None)) -> None:
        """Store a record in each of `rows`, or one record in them all."""
        self.bytes[rows] = self._device.put(records.reshape(-1, 1).view(np.uint8))


class Device(ABC):
    name: str
    #: NumPy or CuPy.
    xp: Any

    @abstractmethod
    def zeros(self, shape: tuple[int, ...], dtype: DTypeLike) -> Array: ...

    @abstractmethod
    def put(self, data: Any) -> Array:
        """`data` as an array on this device, copied only if it lies elsewhere."""

    @abstractmethod
    def get(self, array: Array) -> NDArray[Any]:
        """`array` in host memory. On a GPU this waits for all the work before it."""

    @abstractmethod
    def bind(self, kernel: Kernel, *arguments: Any) -> Launch:
        """Fix a kernel's arguments, whose arrays are C-contiguous. Its first launch compiles it."""


class Cpu(Device):
    name = "cpu"
    xp = np

    def __init__(self, threads: int = 1) -> None:
        self._threads = threads
        self._latest_launch = self.zeros((1,), np.int64)
        self._crew: _Crew | None = None

    def zeros(self, shape: tuple[int, ...], dtype: DTypeLike) -> Array:
        size = math.prod(shape) * np.dtype(dtype).itemsize
        block = np.zeros(size + CACHE_LINE, np.uint8)
        return block[-block.ctypes.data % CACHE_LINE :][:size].view(dtype).reshape(shape)

    def put(self, data: Any) -> Array:
        # CuPy never copies to the host unasked.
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

        form = kernel, map_arguments(arguments, _record_type, _array_type, type)
        loop: Any = None
        latest = self._latest_launch

        def launch(rows: Array) -> None:
            assert rows.dtype == np.int64 and rows.flags.c_contiguous
            nonlocal loop
            loop = loop or _compiled(form, rows, scratches[0], given, latest, ALONE, 0)
            threads = min(self._threads, len(rows) // _FEWEST_ROWS_A_THREAD)
            if threads <= 1:
                loop(rows, scratches[0], given, latest, ALONE, 0)
                return
            parts = divide(len(rows), threads, latest[0] + 1)
            crew, all_done = self._own_crew(), False
            others = [
                crew.give(thread, loop, rows, scratches[thread], given, latest, parts, thread)
                for thread in range(1, threads)
                if not crew.is_behind(thread)
            ]
            try:
                all_done = loop(rows, scratches[0], given, latest, parts, 0)
            finally:
                if not all_done:
                    wait(others)
                    for other in others:
                        other.result()

        return launch

    def _own_crew(self) -> "_Crew":
        # A forked child inherits the crew but not its threads.
        if self._crew is None or self._crew.pid != os.getpid():
            self._crew = _Crew(self._threads - 1)
        return self._crew


class _Crew:
    """The threads that help the caller's. Work never piles up for one that gets no core."""

    def __init__(self, size: int) -> None:
        self.pid = os.getpid()
        self._pool = ThreadPoolExecutor(size, "fogline-batch")
        self._last_given: dict[int, Future[Any]] = {}

    def is_behind(self, thread: int) -> bool:
        job = self._last_given.get(thread)
        return job is not None and not (job.running() or job.done())

    def give(self, thread: int, work: Callable[..., Any], *arguments: Any) -> Future[Any]:
        self._last_given[thread] = job = self._pool.submit(work, *arguments)
        return job


def _record_type(records: Records) -> Any:
    return records.dtype, records.bytes.flags.writeable


def _array_type(array: Array) -> Any:
    assert array.flags.c_contiguous
    return array.dtype, array.ndim, array.flags.writeable


def _compiled(form: tuple[Kernel, Any], *arguments: Any) -> Any:
    """A kernel's one form for these arguments. Numba takes a millisecond to work out which."""
    if form not in _FORMS:
        _FORMS[form] = form[0].on_cpu.compile(tuple(typeof(arguments)))
    return _FORMS[form]


def map_arguments(
    value: Any,
    for_records: Callable[[Records], Any],
    for_array: Callable[[Array], Any],
    for_number: Callable[[Any], Any] = lambda number: number,
) -> Any:
    """A kernel's arguments in the form that a device passes them."""
    if isinstance(value, Records):
        return for_records(value)
    if isinstance(value, tuple):
        items = [map_arguments(item, for_records, for_array, for_number) for item in value]
        return getattr(type(value), "_make", tuple)(items)
    return for_array(value) if getattr(value, "ndim", 0) else for_number(value)


def open_device(name: str, threads: int = 1) -> Device:
    """Raises DeviceUnavailable rather than fall back to another device."""
    if name == "cpu":
        return Cpu(threads)
    if name != "cuda":
        raise BadConfig(f"a device is 'cpu' or 'cuda', not {repr(name)[:40]}")
    if threads != 1:
        raise BadConfig("threads are for the device 'cpu'; leave them out with 'cuda'")
    from fogline_engines.gpu import Gpu

    return Gpu()
