"""Reading JSON data that people wrote, with refusals that name the place.

Card sets load where pydantic is not installed, and their errors name a card, not a list index.
"""

import unicodedata
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from fogline_engines.core.guards import one_of, quote, whole_number
from fogline_engines.errors import BadConfig
from fogline_engines.stage.rules.constants import COLOUR_NAMES


@contextmanager
def within(place: str) -> Iterator[None]:
    """Put `place` before the message of any refusal."""
    try:
        yield
    except BadConfig as refusal:
        raise BadConfig(f"{place}: {refusal}") from None


def read_object(value: object, name: str, keys: Collection[str] | None = None) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise BadConfig(f"{name} must be an object, not {quote(value)}")
    for key in value:
        if keys is not None and key not in keys:
            raise BadConfig(f"{name} has no field {quote(key)}; it has {', '.join(keys)}")
    return value


def read_list(value: object, name: str, max_length: int) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise BadConfig(f"{name} must be a list, not {quote(value)}")
    if len(value) > max_length:
        raise BadConfig(f"{name} has {len(value)} entries, and may have {max_length}")
    return list(value)


def read_whole(value: object, name: str, low: int, high: int) -> int:
    """As some programs write JSON, 3.0 stands for 3."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return whole_number(name, value, low, high)


def read_text(value: object, name: str, max_length: int) -> str:
    if not isinstance(value, str) or not 0 < len(value.strip()) <= max_length:
        raise BadConfig(f"{name} must be text of 1 to {max_length} characters, not {quote(value)}")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in value.strip()):
        raise BadConfig(f"{name} holds a control character: {quote(value)}")
    return value.strip()


def read_colour(value: object, name: str) -> int:
    return COLOUR_NAMES.index(one_of(name, value, COLOUR_NAMES))
