"""How rules written in plain Python become kernels."""

import hashlib
import inspect
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np
from numba import njit
from numba.extending import overload

Function = TypeVar("Function", bound=Callable[..., Any])

#: One element of a NumPy record array. Its fields are named by its dtype, which mypy cannot see.
Record: TypeAlias = Any

#: Read a narrow integer for arithmetic. Uncast, Numba would keep an unsigned one unsigned, and
#: plain Python, which the CUDA simulator runs, would wrap around at the field's width.
wide = cast(Callable[[Any], int], np.int64)
#: Cut a result that fits back to 16 bits, of which a vector holds four times as many.
short = cast(Callable[[Any], int], np.int16)

_SHARED_RULES = [
    Path(__file__).with_name(f"{name}.py")
    for name in ("jit", "kernel", "prefetch", "seeding", "sharing", "threefry")
]


def rule(function: Function) -> Function:
    """Let CPU and GPU kernels call `function`. Called from Python, it stays plain Python."""
    overload(
        function,
        # Without forced inlining the CPU kernels run about four times slower.
        jit_options={"forceinline": True, "no_cfunc_wrapper": True},
        # A rule is optimised before it is inlined. Its loops vectorise well only if it knows by
        # then that the CPU's one lane takes every index, and that no index is negative.
        prefer_literal="lanes" in inspect.signature(function).parameters,
        strict=False,
    )(lambda *args, **kwargs: function)
    return function


def cpu_kernel(function: Function) -> Function:
    """Compile `function` on its first call, keep the result on disk, and run it without the GIL."""
    return compile_for_cpu(function, function)


def compile_for_cpu(function: Function, named_after: Callable[..., Any], **extra: Any) -> Function:
    # Numba's cache notices edits to the kernel's own file only, and would run stale rules from
    # the files beside it. It files code under the qualified name, so the name carries their hash.
    rules = _hash_of_rules(Path(inspect.getfile(named_after)).parent)
    function.__qualname__ = f"{named_after.__name__}_{rules}"
    options = {"nogil": True, "no_cfunc_wrapper": True, "error_model": "numpy", **extra}
    try:
        return cast(Function, njit(cache=True, **options)(function))
    except RuntimeError:  # no folder to cache in is writable
        return cast(Function, njit(**options)(function))


@cache
def _hash_of_rules(folder: Path) -> str:
    sources = [*_SHARED_RULES, *sorted(folder.glob("*.py"))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]
