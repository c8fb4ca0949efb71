"""How rules written in plain Python become kernels."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np
from numba import njit
from numba.extending import overload

from fogline_engines.kernels.compiler import KernelCache, RuleCompiler
from fogline_engines.kernels.fingerprint import fingerprint

Function = TypeVar("Function", bound=Callable[..., Any])

#: One element of a NumPy record array. Its fields are named by its dtype, which mypy cannot see.
Record: TypeAlias = Any

#: Read a narrow integer for arithmetic. Uncast, Numba would keep an unsigned one unsigned, and
#: plain Python, which the CUDA simulator runs, would wrap around at the field's width.
wide = cast(Callable[[Any], int], np.int64)
#: Cut a result that fits back to 16 bits, of which a vector holds four times as many.
short = cast(Callable[[Any], int], np.int16)


def rule(function: Function) -> Function:
    """Let CPU and GPU kernels call `function`. Called from Python, it stays plain Python."""
    overload(
        function,
        # Without forced inlining the CPU kernels run about four times slower.
        jit_options={"forceinline": True, "no_cfunc_wrapper": True, "pipeline_class": RuleCompiler},
        # A rule is optimised before it is inlined. Its loops vectorise well only if it knows by
        # then that the CPU's one lane takes every index, and that no index is negative.
        prefer_literal="lanes" in inspect.signature(function).parameters,
        strict=False,
    )(lambda *args, **kwargs: function)
    return function


def cpu_kernel(function: Function) -> Function:
    """Compile `function` on its first call, keep the result on disk, and run it without the GIL."""
    return compile_for_cpu(function, function)


def subroutine(function: Function) -> Function:
    """A rule too big to inline at every call. Kernels and Python call it; it may not allocate."""
    return compile_for_cpu(function, function, _nrt=False)


def compile_for_cpu(function: Function, named_after: Callable[..., Any], **extra: Any) -> Function:
    dispatcher = njit(nogil=True, no_cfunc_wrapper=True, error_model="numpy", **extra)(function)
    compile_signature = dispatcher.compile

    @cache
    def enable_caching() -> None:
        # Numba caches code under its qualified name. `rule` is here for this file's options.
        function.__qualname__ = f"{named_after.__name__}_{fingerprint(function, rule)}"
        with suppress(RuntimeError):  # no folder to cache in is writable
            dispatcher._cache = KernelCache(function)

    def compile_or_load(signature: Any) -> Any:
        # Not sooner: a kernel may use names that its module defines further down.
        enable_caching()
        return compile_signature(signature)

    dispatcher.compile = compile_or_load
    return cast(Function, dispatcher)
