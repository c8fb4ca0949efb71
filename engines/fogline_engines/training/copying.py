"""Copies and pickles of objects whose arrays share memory.

States, encoders and house bots write through views of their arrays, and bind kernels to them.
`copy.deepcopy` and `pickle` give every view memory of its own, and leave a kernel bound to the
original. So such an object is first taken apart, into what they do handle and a plan to rebuild it.
"""

import copy
import io
import pickle
from contextlib import suppress
from pkgutil import resolve_name
from types import FunctionType
from typing import Any, NamedTuple, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.contract import Config, Game
from fogline_engines.core.registry import get_game
from fogline_engines.errors import UnknownGame
from fogline_engines.kernels.kernel import Kernel

Value = TypeVar("Value")
#: The plan, and the parts that it names by their places.
Parts: TypeAlias = tuple[bytes, list[Any]]

_CONSTANTS = type, FunctionType, Kernel, Game, Config


class CopiedWhole:
    """A deep copy or a pickle of this keeps its views and its kernels on its own arrays."""

    def __getstate__(self) -> Parts:
        return _take_apart(vars(self))

    def __setstate__(self, parts: Parts) -> None:
        vars(self).update(_rebuild(parts))


def copied(value: Value) -> Value:
    twin: Value = _rebuild(copy.deepcopy(_take_apart(value)))
    return twin


class _Constant:
    """What never changes. Copies share it, and a pickle names it if it has a name."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        value = self.value
        if isinstance(value, Kernel):
            return _found, (resolve_name, f"{value.body.__module__}:{value.body.__qualname__}")
        with suppress(UnknownGame, AttributeError):
            if isinstance(value, Game) and get_game(value.name, value.rules_version) is value:
                return _found, (get_game, value.name, value.rules_version)
        return _Constant, (value,)


def _found(find: Any, *name: Any) -> _Constant:
    return _Constant(find(*name))


class _Dismantler(pickle.Pickler):
    def __init__(self, plan: io.BytesIO) -> None:
        super().__init__(plan, pickle.HIGHEST_PROTOCOL)
        self.parts: list[Any] = []
        self._places: dict[int, int] = {}

    def persistent_id(self, value: Any) -> int | None:
        if type(value) is _Memory:
            return self._place_of(value.owner, value.owner)
        # Classes and functions are left to the caller, who may be able to pickle a lambda.
        if isinstance(value, _CONSTANTS) and not _binding_of(value):
            return self._place_of(value, _Constant(value))
        return None

    def reducer_override(self, value: Any) -> Any:
        if binding := _binding_of(value):
            device, kernel, arguments = binding
            return device.bind, (kernel, *arguments)
        if type(value) not in (np.ndarray, np.void):
            return NotImplemented
        owner = value
        while isinstance(owner.base, np.ndarray | np.void):
            owner = owner.base
        if type(owner) is not np.ndarray or owner.dtype.hasobject or not owner.flags.c_contiguous:
            return NotImplemented
        array = np.asarray(value)  # a record's array shares its memory too
        offset = array.ctypes.data - owner.ctypes.data if array.size else 0
        layout = array.shape, array.dtype, _Memory(owner), offset, array.strides
        return _view, (layout, array.flags.writeable, type(value) is np.void)

    def _place_of(self, value: Any, part: Any) -> int:
        if id(value) not in self._places:
            self._places[id(value)] = len(self.parts)
            self.parts.append(part)
        return self._places[id(value)]


class _Memory(NamedTuple):
    owner: NDArray[Any]


def _binding_of(value: Any) -> Any:
    """What `Cpu.bind` was given, if `value` is what it returned."""
    return type(value) is FunctionType and vars(value).get("binding")


def _view(layout: tuple[Any, ...], writeable: bool, is_record: bool) -> Any:
    array: NDArray[Any] = np.ndarray(*layout)
    array.flags.writeable = writeable
    return array[()] if is_record else array


class _Builder(pickle.Unpickler):
    def __init__(self, plan: bytes, parts: list[Any]) -> None:
        super().__init__(io.BytesIO(plan))
        self._parts = parts

    def persistent_load(self, place: int) -> Any:
        part = self._parts[place]
        return part.value if isinstance(part, _Constant) else part


def _take_apart(value: Any) -> Parts:
    plan = io.BytesIO()
    dismantler = _Dismantler(plan)
    dismantler.dump(value)
    return plan.getvalue(), dismantler.parts


def _rebuild(parts: Parts) -> Any:
    return _Builder(*parts).load()
