"""A hint for CPU kernels, which would otherwise wait for each row's memory in turn."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic

from fogline_engines.kernels.jit import rule

CACHE_LINE = 64
_WORD = ir.IntType(32)
_READ, _HIGH_LOCALITY, _DATA = _WORD(0), _WORD(3), _WORD(1)


@intrinsic  # type: ignore[untyped-decorator]
def _fetch_line(typing_context: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer = builder.inttoptr(arguments[0], ir.IntType(8).as_pointer())
        kind = ir.FunctionType(ir.VoidType(), [pointer.type, _WORD, _WORD, _WORD])
        hint = get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [pointer, _READ, _HIGH_LOCALITY, _DATA])

    return types.void(types.uintp), generate


@rule
def prefetch(array: Any, row: int, size: int) -> None:
    """Start loading the first `size` bytes of one row of `array`."""
    start = array.ctypes.data + row * array.strides[0]
    for offset in range(0, size, CACHE_LINE):
        _fetch_line(start + offset)
