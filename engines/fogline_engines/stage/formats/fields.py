"""Reading JSON data that people wrote, with refusals that name the place.

Card sets load where pydantic is not installed, and their errors name a card, not a list index.
"""

import unicodedata
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from fogline_engines.errors import BadConfig
from fogline_engines.stage.rules.constants import COLOUR_NAMES

_LONGEST_QUOTE = 40


def quote(value: object) -> str:
    """A value for a message, which stays short whatever was sent."""
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "a list"
    if isinstance(value, int) and value.bit_length() > 64:
        return "a number that large"
    shown = repr(value[: _LONGEST_QUOTE + 1] if isinstance(value, str | bytes) else value)
    return shown if len(shown) <= _LONGEST_QUOTE + 2 else shown[:_LONGEST_QUOTE] + "…"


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


def read_list(value: object, name: str, most: int) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise BadConfig(f"{name} must be a list, not {quote(value)}")
    if len(value) > most:
        raise BadConfig(f"{name} has {len(value)} entries, and may have {most}")
    return list(value)


def read_whole(value: object, name: str, least: int, most: int) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is not int or not least <= value <= most:
        raise BadConfig(f"{name} must be a whole number from {least} to {most}, not {quote(value)}")
    return value


def read_text(value: object, name: str, longest: int) -> str:
    if not isinstance(value, str) or not 0 < len(value.strip()) <= longest:
        raise BadConfig(f"{name} must be text of 1 to {longest} characters, not {quote(value)}")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in value.strip()):
        raise BadConfig(f"{name} holds a control character: {quote(value)}")
    return value.strip()


def read_colour(value: object, name: str) -> int:
    if not isinstance(value, str) or value not in COLOUR_NAMES:
        raise BadConfig(f"{name} must be one of {', '.join(COLOUR_NAMES)}, not {quote(value)}")
    return COLOUR_NAMES.index(value)
