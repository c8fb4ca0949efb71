"""Options that several commands share."""

from typing import Annotated

import typer

BOT_HELP = (
    "house:NAME, a Python file with a Bot subclass (FILE.py:CLASS picks one of several), "
    "or kit:PATH for a starter-kit program."
)

GameOptions = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="NAME=VALUE",
        help="One of the game's options; NAME=@PATH reads it from files. Repeatable.",
    ),
]
