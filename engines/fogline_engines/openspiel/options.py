"""The kinds of parameter that a client may set, each with its bounds.

OpenSpiel trusts its parameters: a bad one can end the process, fill its memory or read a file. So
none reaches it that is not checked here.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

#: As a default, it stands for OpenSpiel's own. None leaves the parameter out.
USUAL: Any = object()
_MAX_LIST_LENGTH = 200


@dataclass(frozen=True)
class Option(ABC):
    _: KW_ONLY
    default: Any = USUAL
    description: str | None = None

    @abstractmethod
    def annotation(self) -> Any:
        """Its type, with its bounds, in a config's model."""

    @abstractmethod
    def extremes(self) -> Sequence[Any]:
        """The values with which its bounds are tested."""


@dataclass(frozen=True)
class Flag(Option):
    def annotation(self) -> Any:
        return bool

    def extremes(self) -> Sequence[Any]:
        return False, True


@dataclass(frozen=True)
class Between(Option):
    """Whole numbers, unless the bounds are floats."""

    low: float
    high: float

    def annotation(self) -> Any:
        return Annotated[type(self.low), Field(ge=self.low, le=self.high, allow_inf_nan=False)]

    def extremes(self) -> Sequence[Any]:
        return self.low, self.high


@dataclass(frozen=True)
class OneOf(Option):
    choices: tuple[str, ...] | tuple[int, ...]

    def annotation(self) -> Any:
        return Literal[self.choices]

    def extremes(self) -> Sequence[Any]:
        return self.choices


@dataclass(frozen=True)
class NumberList(Option):
    """Whole numbers in one string, as OpenSpiel takes them. A JSON list is taken too."""

    low: int
    high: int
    longest: int
    #: How OpenSpiel writes a list of two.
    form: Literal["1 2", "1;2", "[1;2]"] = "1 2"

    def annotation(self) -> Any:
        return Annotated[str, BeforeValidator(self._read)]

    def extremes(self) -> Sequence[Any]:
        return [[end] * length for end in (self.low, self.high) for length in (1, self.longest)]

    def _read(self, given: object) -> str:
        if isinstance(given, str) and len(given) <= _MAX_LIST_LENGTH:
            words = re.split(r"[\s;,]+", given.strip().strip("[]").strip())
            whole = [re.fullmatch(r"([0-9]+)(\.0*)?", word) for word in words]
            given = [int(found[1]) if found else None for found in whole]
        items = given if isinstance(given, list) else [given]
        if not 1 <= len(items) <= self.longest or not all(
            type(item) is int and self.low <= item <= self.high for item in items
        ):
            raise ValueError(
                f"must be 1 to {self.longest} whole numbers from {self.low} to {self.high}, "
                f"written as in {self.form!r}"
            )
        joined = (" " if " " in self.form else ";").join(map(str, items))
        return f"[{joined}]" if "[" in self.form else joined


def numbers_in(listed: str) -> list[int]:
    """What a checked `NumberList` holds."""
    return [int(number) for number in re.findall("[0-9]+", listed)]
