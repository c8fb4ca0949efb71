"""Warning the organizer, and asking before a step that may be a mistake."""

import sys

import typer

from fogline_server.text import printable


def at_a_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def agreed(question: str, *, yes: bool) -> bool:
    """Where there is no terminal nobody could answer, and scripts count on going through."""
    return yes or not at_a_terminal() or typer.confirm(printable(question))


def warn(text: str) -> None:
    print(f"Warning: {printable(text)}", file=sys.stderr, flush=True)
