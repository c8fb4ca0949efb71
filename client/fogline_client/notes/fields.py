"""What a note may hold. The SDK, the line protocol and the server all check it here."""

import operator
import re
from collections.abc import Mapping
from typing import Any

#: The kinds of place that a mark can be on. The first two are pairs of whole numbers.
PLACES = ("tile", "hex", "unit", "card")
#: In characters: a label, an id, and the name of a plot or a heat map.
MAX_NAME_LENGTH = 64
MAX_COORDINATE = 9999
MAX_HEAT_CELLS = 16_384

_HEAT_RULE = (
    f"a heat map is a grid of up to {MAX_HEAT_CELLS:,} numbers, with rows of equal length, or a "
    "dict from pairs of whole numbers to numbers"
)


class BadNote(ValueError):
    """The message says what the note should have been."""


def short_text(text: object) -> str:
    # Half a surrogate pair cannot be sent.
    return str(text)[:MAX_NAME_LENGTH].encode(errors="replace").decode()


def checked_number(name: str, value: Any) -> float:
    try:
        if isinstance(value, str | bytes):
            raise TypeError
        return float(value)
    except (TypeError, ValueError, OverflowError, RuntimeError):  # the last is PyTorch's
        raise BadNote(f"the plot {name!r} takes one number, not {_shown(value)}") from None


def checked_mark(given: object) -> dict[str, Any]:
    fields = given if isinstance(given, dict) else {}
    kinds = [kind for kind in PLACES if fields.get(kind) is not None]
    if len(kinds) != 1:
        raise BadNote(f"a mark has exactly one of {', '.join(PLACES)}")
    kind, place = kinds[0], fields[kinds[0]]
    mark: dict[str, Any] = {kind: _pair(kind, place) if kind in PLACES[:2] else _id(kind, place)}
    if (colour := fields.get("colour") or fields.get("color")) is not None:
        is_text = isinstance(colour, str)
        if not (is_text and re.fullmatch(r"#[0-9a-fA-F]{3,8}|[a-zA-Z]{3,20}", colour)):
            raise BadNote(f"a colour is a CSS name or #rrggbb, not {_shown(colour)}")
        mark["colour"] = colour
    if fields.get("label") is not None:
        mark["label"] = short_text(fields["label"])
    if fields.get("to") is not None:
        mark["to"] = _pair("to", fields["to"])
    return mark


def checked_heat(name: object, values: Any, origin: Any = None) -> dict[str, Any]:
    """`values[a][b]` is for the place `origin + (a, b)`. It is copied, as an array."""
    import numpy as np

    try:
        if isinstance(values, Mapping):
            values, origin = _as_grid(values)
        with np.errstate(over="ignore"):
            is_bytes = getattr(values, "dtype", None) in (np.bool_, np.int8, np.uint8)
            grid = np.array(values, dtype=None if is_bytes else np.float32)
    except (TypeError, ValueError, OverflowError, RuntimeError):
        raise BadNote(_HEAT_RULE) from None
    if grid.ndim != 2 or not 0 < grid.size <= MAX_HEAT_CELLS:
        raise BadNote(_HEAT_RULE)
    corner = [0, 0] if origin is None else _pair("origin", origin)
    return {"name": short_text(name), "values": grid, "origin": corner}


def _as_grid(values: Mapping[Any, Any]) -> tuple[Any, list[int]]:
    import numpy as np

    places = np.array([_pair("a place", place) for place in values] or [[0, 0]])
    origin = places.min(axis=0)
    shape = places.max(axis=0) - origin + 1
    if shape.prod() > MAX_HEAT_CELLS:
        raise ValueError
    grid = np.full(shape, np.nan)
    if values:
        grid[tuple((places - origin).T)] = list(values.values())
    return grid, origin.tolist()


def _pair(field: str, value: Any) -> list[int]:
    try:
        first, second = value
        pair = [int(first), int(second)]
        if pair == [first, second] and max(map(abs, pair)) <= MAX_COORDINATE:
            return pair
    except (TypeError, ValueError, OverflowError):
        pass
    raise BadNote(f"{field} is a pair of whole numbers, as in (3, 4), not {_shown(value)}")


def _id(field: str, value: Any) -> str:
    try:
        return short_text(value if isinstance(value, str) else operator.index(value))
    except (TypeError, ValueError):
        raise BadNote(f"{field} is a whole number or a string, not {_shown(value)}") from None


def _shown(value: object) -> str:
    return short_text(repr(value))
