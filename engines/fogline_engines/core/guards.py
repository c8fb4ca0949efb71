"""Checks of input that every game needs. They load with NumPy alone, as batches must."""

from collections.abc import Collection
from typing import TypeGuard

import numpy as np

from fogline_engines.errors import BadConfig, IllegalAction

_MAX_QUOTE_LENGTH = 40


def quote(value: object) -> str:
    """A value for a message, which stays short whatever was sent."""
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "a list"
    if isinstance(value, int) and value.bit_length() > 64:
        return "a number that large"
    shown = repr(value[: _MAX_QUOTE_LENGTH + 1] if isinstance(value, str | bytes) else value)
    return shown if len(shown) <= _MAX_QUOTE_LENGTH + 2 else shown[:_MAX_QUOTE_LENGTH] + "…"


def is_integer(value: object) -> TypeGuard[int]:
    """Python's and NumPy's integers count. True and False do not."""
    return type(value) is int or (
        isinstance(value, int | np.integer) and not isinstance(value, bool)
    )


def whole_number(name: str, value: object, low: int, high: int) -> int:
    if is_integer(value) and low <= value <= high:
        return int(value)
    raise BadConfig(f"{name} must be a whole number from {low} to {high}, not {quote(value)}")


def true_or_false(name: str, value: object) -> bool:
    if isinstance(value, bool):
        return value
    raise BadConfig(f"{name} must be true or false, not {quote(value)}")


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    if isinstance(value, str) and value in choices:
        return value
    raise BadConfig(f"{name} must be one of {', '.join(choices)}, not {quote(value)}")


def check_viewer(viewer: object, seats: int) -> None:
    if viewer not in range(seats) and viewer not in ("public", "full"):
        raise BadConfig(
            f"a viewer is a seat from 0 to {seats - 1}, public or full, not {quote(viewer)}"
        )


def read_action_id(action: object) -> int:
    """For a game whose only form of action is an id. Whether it is legal is not checked."""
    if is_integer(action):
        return int(action)
    raise IllegalAction(f"an action is one of the legal ids, not {quote(action)}")


def check_turn(to_act: tuple[int, ...], seat: int) -> None:
    if seat not in to_act:
        raise IllegalAction("it is not your turn" if to_act else "the match is over")


def check_actors(to_act: tuple[int, ...], actors: Collection[int]) -> None:
    """Refuse a step unless exactly the seats that are to act gave actions."""
    if not to_act:
        raise IllegalAction("the match is over")
    if tuple(sorted(actors)) != to_act:
        raise IllegalAction(f"the seats to act are {list(to_act)}, not {list(actors)}")
