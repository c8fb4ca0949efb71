"""The GPU: memory that CuPy owns, and kernels that numba-cuda compiles.

No other module imports either, and this one is imported only when the device is asked for.
"""

from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from fogline_engines.errors import DeviceUnavailable
from fogline_engines.kernels.device import Array, Device, Launch, Records, map_arguments
from fogline_engines.kernels.kernel import DONE, LANES, Kernel, LaneKernel

_INSTALL = "install the extra with: pip install 'fogline[gpu]'"
_ROWS_PER_BLOCK = 64
#: A lane kernel's threads, and how many of its blocks must fit in a multiprocessor's registers.
_LAUNCH_BOUNDS = LANES, 16

if find_spec("numba_cuda") is None:
    _missing = "numba-cuda" if find_spec("cupy") else "CuPy and numba-cuda"
    raise DeviceUnavailable(f"the device 'cuda' needs {_missing}; {_INSTALL}")

# numba-cuda still names this alias, which NumPy 2.5 removed.
vars(np).setdefault("row_stack", np.vstack)

from numba import cuda  # noqa: E402


class Gpu(Device):
    """CuPy's current device. Work is queued on whichever CuPy stream is current at the time."""

    name = "cuda"

    def __init__(self) -> None:
        self.xp = _working_cupy()
        # An arena steps however few rows are ready, which numba-cuda would warn about.
        cuda.config.CUDA_LOW_OCCUPANCY_WARNINGS = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ()

    def zeros(self, shape: tuple[int, ...], dtype: DTypeLike) -> Array:
        return self.xp.zeros(shape, dtype)

    def put(self, data: Any) -> Array:
        return self.xp.asarray(data)

    def get(self, array: Array) -> NDArray[Any]:
        on_host: NDArray[Any] = self.xp.asnumpy(array)
        return on_host

    def bind(self, kernel: Kernel, *arguments: Any) -> Launch:
        given = map_arguments(arguments, _wrap_records, _wrap)

        @cache
        def compiled() -> Any:
            # A specialised kernel need not infer the arguments' types at each launch.
            return jitted(kernel).specialize(_wrap(self.zeros((1,), np.int64)), given)

        def launch(rows: Array) -> None:
            if not len(rows):
                return
            stream = _stream(self.xp.cuda.get_current_stream().ptr)
            if isinstance(kernel, LaneKernel):
                blocks, threads = len(rows), LANES
            else:
                blocks, threads = -(-len(rows) // _ROWS_PER_BLOCK), min(len(rows), _ROWS_PER_BLOCK)
            compiled()[blocks, threads, stream](_wrap(rows), given)

        return launch


def _working_cupy() -> Any:
    if find_spec("cupy") is None:
        raise DeviceUnavailable(f"the device 'cuda' needs CuPy; {_INSTALL}")
    try:
        import cupy

        cupy.cuda.runtime.getDeviceCount()  # raises if there is none
    except (ImportError, RuntimeError) as error:
        raise DeviceUnavailable(
            f"the device 'cuda' needs an NVIDIA GPU and a driver for CUDA 13; CuPy says: {error}"
        ) from error
    return cupy


def _wrap(array: Array) -> Any:
    # Kernels run on the stream that CuPy's own work is on, so there is nothing to wait for.
    return cuda.as_cuda_array(array, sync=False)


def _wrap_records(records: Records) -> Any:
    return _wrap(records.bytes.reshape(-1)).view(records.dtype)


@cache
def _stream(pointer: int) -> Any:
    return cuda.external_stream(pointer) if pointer else 0


@cache
def jitted(kernel: Kernel) -> Any:
    # The simulator takes no launch bounds.
    options = {} if cuda.config.ENABLE_CUDASIM else compiler_options(kernel)
    return cuda.jit(entry_point(kernel), **options)


def compiler_options(kernel: Kernel) -> dict[str, Any]:
    return {"launch_bounds": _LAUNCH_BOUNDS} if isinstance(kernel, LaneKernel) else {}


def entry_point(kernel: Kernel) -> Callable[..., None]:
    """What each GPU thread runs."""
    body, scratch_type = kernel.body, kernel.scratch
    # By default numba-cuda aligns a record to one byte. The simulator takes no alignment.
    alignment = None if cuda.config.ENABLE_CUDASIM else 16

    def thread_per_row(rows: Any, arguments: Any) -> None:
        index = cuda.grid(1)
        if index < len(rows):
            body(rows[index], *arguments)

    def warp_per_row(rows: Any, arguments: Any) -> None:
        scratch = cuda.shared.array(1, scratch_type, alignment=alignment)
        lanes = cuda.shared.array(LANES, np.uint8)
        lanes[cuda.threadIdx.x] = cuda.threadIdx.x
        cuda.syncthreads()
        phase = np.int64(0)
        while phase != DONE:
            # Row and lane are read anew for each phase. If they were read once, the compiler would
            # work out every phase's addresses first, and run out of registers to hold them.
            row, lane = rows[cuda.blockIdx.x], np.int64(lanes[cuda.threadIdx.x]) & (LANES - 1)
            phase = body(phase, row, lane, LANES, scratch[0], arguments)
            cuda.syncthreads()

    return warp_per_row if isinstance(kernel, LaneKernel) else thread_per_row
