"""Keeps a copy of what a bot prints, for the notes of the seat whose code is running."""

import sys
from collections.abc import Callable
from contextvars import ContextVar

from fogline_client.notes.collector import Collector

#: An `async` bot's tasks inherit it. A thread that the bot starts does not.
current_collector: ContextVar[Collector | None] = ContextVar("collector", default=None)


def copy_prints_to_notes() -> None:
    """The streams stay the same objects, so a terminal, a debugger and `logging` see no change."""
    for stream in (sys.stdout, sys.stderr):
        stream.write = _copying(stream.write)  # type: ignore[method-assign]


def _copying(write: Callable[[str], int]) -> Callable[[str], int]:
    def write_and_copy(text: str) -> int:
        count = write(text)
        if collector := current_collector.get():
            collector.print(text.encode(errors="replace"))
        return count

    return write_and_copy
