"""A fault in what a game adds to a replay, such as its text, costs only that addition."""

import logging
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

log = logging.getLogger("fogline")

Value = TypeVar("Value")


def or_none(game: str, what: str, make: Callable[[], Value]) -> Value | None:
    try:
        return make()
    except Exception as fault:
        _log_once(game, what, repr(fault)[:500])
        return None


@lru_cache(maxsize=256)
def _log_once(game: str, what: str, fault: str) -> None:
    log.warning("%s failed to give %s: %s", game, what, fault)
