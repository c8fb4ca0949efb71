"""Rules that are too big to inline at every call."""

from fogline_engines.jit import Function, compile_for_cpu


def subroutine(function: Function) -> Function:
    """Compile once, for kernels and Python to call. Like a kernel, it may not allocate."""
    return compile_for_cpu(function, function, _nrt=False)
