"""What an engine refuses, and how a refusal is worded."""

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pydantic import ValidationError

MAX_FAULTS_NAMED = 3
MAX_FAULT_LENGTH = 200
MAX_FAULTS_READ = 10_000

#: How pydantic names a union's branches in a fault's place.
_BRANCH = re.compile(r"str|int|float|bool|(dict|list|literal)\[.*\]")
_PLAIN_WORDS = {
    "Input should": "must",
    "a valid integer": "a whole number",
    "a valid string": "text",
    "a valid boolean": "true or false",
    "a valid dictionary": "an object",
    "a valid ": "a ",
    "greater than or equal to": "at least",
    "less than or equal to": "at most",
}


class EngineError(ValueError):
    """Input that an engine refuses. The message is fit to show to whoever sent it."""


class UnknownGame(EngineError):
    """No registered game has this name, or this rules version."""


class BadConfig(EngineError):
    """A config, setup, seed or number of seats that the game cannot start from."""


class DeviceUnavailable(EngineError):
    """A device that this machine cannot use. The message says what is missing."""


class IllegalAction(EngineError):
    """An action that the seat may not take now. The state is unchanged."""


def explain_invalid(error: "ValidationError") -> str:
    """For input with lists of any length, whose faults could take a gigabyte to list."""
    count = error.error_count()
    return explain(error.errors()) if count <= MAX_FAULTS_READ else f"it has {count:,} faults"


def explain(faults: Iterable[Mapping[str, Any]]) -> str:
    """Word the `errors()` of a pydantic validation as one short line that names each field."""
    lines: list[str] = []
    last = None
    for fault in faults:
        place = [str(part) for part in fault["loc"]]
        field = ".".join(place[:1] + [part for part in place[1:] if not _BRANCH.fullmatch(part)])
        cause = _cause(fault)
        if field == last and cause.startswith("must be "):  # another branch of a union
            line = f"{lines.pop()} or {cause.removeprefix('must be ')}"
        else:
            line = f"{field}: {cause}" if field else cause
        lines.append(line[:MAX_FAULT_LENGTH])
        last = field
    return "; ".join(first_faults(lines))


def first_faults(faults: list[str], most: int = MAX_FAULTS_NAMED) -> list[str]:
    return faults if len(faults) <= most else [*faults[:most], f"and {len(faults) - most} more"]


def _cause(fault: Mapping[str, Any]) -> str:
    message: str = fault["msg"]
    if fault["type"] == "extra_forbidden":
        return "no such field"
    if not message.startswith("Input should "):
        return message.removeprefix("Value error, ")
    for theirs, ours in _PLAIN_WORDS.items():
        message = message.replace(theirs, ours, 1)
    return message
