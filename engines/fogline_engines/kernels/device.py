"""A device: where a batch's memory lies and its kernels run."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from fogline_engines.kernels.kernel import Kernel

#: A NumPy array on the CPU, and a CuPy array on a GPU.
Array: TypeAlias = Any
#: A kernel with its arguments. It takes the rows to run on, an int64 array on the device.
Launch: TypeAlias = Callable[[Array], None]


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
