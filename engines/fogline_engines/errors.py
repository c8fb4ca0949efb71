"""What an engine refuses, and how a refusal is worded."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pydantic import ValidationError

MAX_FAULTS_NAMED = 3
MAX_FAULT_LENGTH = 200
MAX_FAULTS_READ = 10_000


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
    lines = []
    for fault in faults:
        field = ".".join(str(part) for part in fault["loc"])
        cause = fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "extra_forbidden":
            cause = "no such field"
        lines.append((f"{field}: {cause}" if field else cause)[:MAX_FAULT_LENGTH])
    if len(lines) > MAX_FAULTS_NAMED:
        lines[MAX_FAULTS_NAMED:] = [f"and {len(lines) - MAX_FAULTS_NAMED} more"]
    return "; ".join(lines)
