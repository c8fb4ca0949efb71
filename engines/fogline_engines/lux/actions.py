"""From whatever a seat sends to the action that is stored: 16 rows of int16 (kind, dx, dy)."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fogline_engines.errors import IllegalAction
from fogline_engines.kernels.jit import cpu_kernel
from fogline_engines.lux.rules.board import ACTION_SHAPE, SAP, SLOTS, STAY

MIN_VALUE, MAX_VALUE = -(2**15), 2**15 - 1
_COLUMNS = ("kind", "dx", "dy")
_SHAPE = f"an action is {SLOTS} rows of [kind, dx, dy]"
_PUNCTUATION = b"[%b]" % b",".join([b"[,,]"] * SLOTS)
_KINDS_OF_VALUE: dict[type, str] = {
    type(None): "null",
    bool: "a boolean",
    int: "an integer",
    float: "a float",
    str: "a string",
    list: "a list",
    dict: "an object",
}


def read_action(action: object, own_units: NDArray[np.bool_]) -> NDArray[np.int16]:
    rows = _from_array(action) if isinstance(action, np.ndarray) else _from_lists(action)
    _zero_ignored(rows, own_units)
    return rows


def read_actions(actions: object, own_units: NDArray[np.bool_]) -> NDArray[np.int16]:
    """One seat's action in each match of a series. An array that fits is taken all at once."""
    count = len(own_units)
    is_array = isinstance(actions, np.ndarray) and actions.ndim > 0
    if not (is_array or isinstance(actions, list | tuple)):
        raise IllegalAction(f"{count} matches take a list of actions, not {_kind_of(actions)}")
    given: Any = actions
    if len(given) != count:
        raise IllegalAction(f"{count} matches take {count} actions, not {len(given)}")
    if is_array and given.shape[1:] == ACTION_SHAPE and given.dtype.kind in "iu":
        stored = np.array(given, dtype=np.int16, order="C")
        if np.can_cast(given.dtype, np.int16) or (stored == given).all():
            _zero_ignored(stored.reshape(count * SLOTS, -1), own_units.flatten())
            return stored
    stored = np.empty((count, *ACTION_SHAPE), dtype=np.int16)
    for index, action in enumerate(given):
        try:
            stored[index] = read_action(action, own_units[index])
        except IllegalAction as error:
            raise IllegalAction(f"match {index}: {error}") from None
    return stored


def stored_actions(texts: Sequence[str]) -> NDArray[np.int16]:
    """Many actions from their compact JSON texts. Raises ValueError if one has another shape."""
    text = "".join(texts).encode()
    if text.translate(None, b"-0123456789") != _PUNCTUATION * len(texts):
        raise ValueError(_SHAPE)
    return integers_in(np.frombuffer(text, np.uint8)).reshape(len(texts), *ACTION_SHAPE)


def _from_array(action: NDArray[Any]) -> NDArray[np.int16]:
    if action.shape != ACTION_SHAPE:
        raise IllegalAction(f"{_SHAPE}, not an array of shape {action.shape}")
    if action.dtype.kind not in "iu":
        raise IllegalAction(f"an action holds integers, not {action.dtype.name[:40]} values")
    rows = np.array(action, dtype=np.int16, order="C")
    if action.dtype != np.int16 and (rows != action).any():
        _raise_first_error(action.tolist())
    return rows


def _from_lists(action: object) -> NDArray[np.int16]:
    if not isinstance(action, list | tuple):
        raise IllegalAction(f"{_SHAPE}, not {_kind_of(action)}")
    if len(action) != SLOTS:
        raise IllegalAction(f"{_SHAPE}, but this one has {len(action)}")
    # What comes off the wire is checked in bulk. Anything else is gone through value by value.
    if set(map(type, action)) == {list} and set(map(len, action)) == {len(_COLUMNS)}:
        values = list(chain.from_iterable(action))
        if (
            set(map(type, values)) == {int}
            and min(values) >= MIN_VALUE
            and max(values) <= MAX_VALUE
        ):
            return np.array(values, dtype=np.int16).reshape(ACTION_SHAPE)
    _raise_first_error(action)
    return np.array(action, dtype=np.int16)


def _raise_first_error(rows: list[Any] | tuple[Any, ...]) -> None:
    for slot, given in enumerate(rows):
        row = given.tolist() if isinstance(given, np.ndarray) else given
        if not isinstance(row, list | tuple):
            raise IllegalAction(f"row {slot} must be [kind, dx, dy], not {_kind_of(row)}")
        if len(row) != len(_COLUMNS):
            raise IllegalAction(f"row {slot} must be [kind, dx, dy], but has {len(row)} values")
        for column, value in zip(_COLUMNS, row, strict=True):
            if isinstance(value, bool) or not isinstance(value, int | np.integer):
                raise IllegalAction(
                    f"row {slot}: {column} must be an integer, not {_kind_of(value)}"
                )
            if not MIN_VALUE <= value <= MAX_VALUE:
                raise IllegalAction(f"row {slot}: {column} must be from {MIN_VALUE} to {MAX_VALUE}")


def _kind_of(value: object) -> str:
    kind = type(value.item() if isinstance(value, np.generic) else value)
    return _KINDS_OF_VALUE.get(kind, f"a value of type {kind.__name__}")


@cpu_kernel
def _zero_ignored(rows: NDArray[np.int16], own_units: NDArray[np.bool_]) -> None:
    for slot in range(len(rows)):
        kind = rows[slot, 0] * (own_units[slot] & (rows[slot, 0] >= STAY) & (rows[slot, 0] <= SAP))
        rows[slot, 0] = kind
        rows[slot, 1] *= kind == SAP
        rows[slot, 2] *= kind == SAP


@cpu_kernel
def integers_in(text: NDArray[np.uint8]) -> NDArray[np.int16]:
    """All the numbers in the JSON text of stored actions, without making a list for each row."""
    values, count = np.empty(len(text) // 2, np.int16), 0
    sign, value, in_number = 1, 0, False
    for byte in text:
        if ord("0") <= byte <= ord("9"):
            value, in_number = 10 * value + (int(byte) - ord("0")), True
        elif byte == ord("-"):
            sign = -1
        elif in_number:
            values[count] = sign * value
            count, sign, value, in_number = count + 1, 1, 0, False
    return values[:count]
