"""A hash of all that Numba builds into a kernel, under which its compiled code is cached.

Numba's own cache notices edits to the kernel's file only. But it also compiles in every function
that the kernel calls and freezes every constant that those read, whichever package they are from.
"""

import hashlib
import inspect
import sys
from collections.abc import Callable, Iterator
from enum import Enum
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

#: Numba has its own implementations of these, and its cache records its version.
_LIBRARIES = {"numpy", "numba", "llvmlite", *sys.stdlib_module_names}


def fingerprint(*functions: Callable[..., Any]) -> str:
    digest = hashlib.sha256()
    for part in _describe(functions, (), set()):
        digest.update(hashlib.sha256(part).digest())
    return digest.hexdigest()[:16]


def _describe(value: Any, names: tuple[str, ...], seen: set[object]) -> Iterator[bytes]:
    """`names` are those in the code that reads `value`, so any of them may be its attributes."""
    if isinstance(value, ModuleType):
        if (value, names) not in seen:
            seen.add((value, names))
            yield from _describe(_named_in(vars(value), names), names, seen)
    elif isinstance(value, tuple):
        yield f"{getattr(value, '_fields', len(value))}".encode()
        for item in value:
            yield from _describe(item, names, seen)
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype!r} {value.shape}".encode()
        yield value.tobytes()
    elif isinstance(value, np.dtype) or not callable(value):
        yield repr(value).encode()
    else:
        # Numba's decorators, such as `njit` and `intrinsic`, wrap the function that is compiled.
        yield from _describe_definition(inspect.unwrap(value), seen)


def _describe_definition(definition: Any, seen: set[object]) -> Iterator[bytes]:
    module = getattr(definition, "__module__", None) or "builtins"
    # Not `__qualname__`, which is where a kernel carries its own fingerprint.
    yield f"{module}.{getattr(definition, '__name__', definition)}".encode()
    if module.partition(".")[0] in _LIBRARIES or definition in seen:
        return
    seen.add(definition)
    yield _source(getattr(sys.modules.get(module), "__file__", None))
    if isinstance(definition, FunctionType):
        codes = list(_with_nested(definition.__code__))
        names = tuple(name for code in codes for name in code.co_names)
        # A function that was typed into a notebook has no file.
        for code in codes:
            yield code.co_code
            yield repr([each for each in code.co_consts if not inspect.iscode(each)]).encode()
        closure = tuple(cell.cell_contents for cell in definition.__closure__ or ())
        read = (_named_in(definition.__globals__, names), closure, definition.__defaults__)
        yield from _describe(read, names, seen)
    elif isinstance(definition, type) and issubclass(definition, Enum):
        yield repr(list(definition)).encode()


def _named_in(namespace: dict[str, Any], names: tuple[str, ...]) -> tuple[Any, ...]:
    return tuple((name, namespace[name]) for name in names if name in namespace)


def _with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if inspect.iscode(constant):
            yield from _with_nested(constant)


@cache
def _source(file: str | None) -> bytes:
    """A file's text has what its functions do not: decorators' options, and overloads."""
    return Path(file).read_bytes() if file and Path(file).is_file() else b""
