"""Options that several commands share."""

from typing import Annotated, Any

import orjson
import typer

from fogline_server.cli.output import fail

BOT_HELP = "house:NAME, or a Python file with a Bot subclass (FILE.py:CLASS picks one of several)."

GameOptions = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="One of the game's options. Repeatable."),
]


def game_config(assignments: list[str] | None) -> dict[str, Any]:
    """A value is JSON where it can be, and else the text as typed."""
    config = {}
    for assignment in assignments or ():
        name, equals, value = (part.strip() for part in assignment.partition("="))
        if not equals:
            fail(f"--set takes NAME=VALUE, not {assignment!r}")
        try:
            config[name] = orjson.loads(value)
        except orjson.JSONDecodeError:
            config[name] = value
    return config
