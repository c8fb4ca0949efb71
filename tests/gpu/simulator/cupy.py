"""Stands in for CuPy under numba-cuda's simulator, which has no device memory or streams.

It has only what Fogline calls, and keeps CuPy's line between host and device arrays.
"""

import sys
from types import SimpleNamespace

import numpy as np
from numba import cuda as simulator
from numba.cuda.simulator.kernelapi import FakeCUDAShared

#: How often an array has been copied to the host.
copies_to_host = 0


class ndarray(np.ndarray):
    @property
    def __cuda_array_interface__(self):
        return self.__array_interface__

    def __setitem__(self, index, value):
        if type(value) is np.ndarray:
            raise ValueError("CuPy does not copy a host array to the device by assignment")
        super().__setitem__(index, value)

    def get(self):
        return asnumpy(self)


def zeros(shape, dtype):
    assert np.dtype(dtype).kind in "biuf", "CuPy has no record arrays"
    return np.zeros(shape, dtype).view(ndarray)


def asarray(data, dtype=None):
    if isinstance(data, ndarray):
        return data.astype(dtype or data.dtype, copy=False)
    array = np.array(data, dtype)
    if array.dtype.kind not in "biuf":
        raise ValueError(f"Unsupported dtype {array.dtype}")
    return array.view(ndarray)


def asnumpy(data):
    global copies_to_host
    copies_to_host += isinstance(data, ndarray)
    return np.array(data, order="C")


def _as_cuda_array(array, sync):
    assert isinstance(array, ndarray), "a kernel was given a host array"
    assert array.flags.c_contiguous
    return array.view(np.ndarray)


def _shared_array(self, shape, dtype, alignment=None):
    """The simulator's own looks and then stores, so two threads may each get an array."""
    caller = sys._getframe(1)
    return self._allocations.setdefault((caller.f_code, caller.f_lineno), np.empty(shape, dtype))


_stream = SimpleNamespace(ptr=0, synchronize=lambda: None)
cuda = SimpleNamespace(
    get_current_stream=lambda: _stream, runtime=SimpleNamespace(getDeviceCount=lambda: 1)
)
assert simulator.config.ENABLE_CUDASIM, "this is not CuPy"
simulator.as_cuda_array = _as_cuda_array
FakeCUDAShared.array = _shared_array
# The simulator's scheduler spins, and would otherwise hold the GIL for 5 ms at every barrier.
sys.setswitchinterval(2e-5)
