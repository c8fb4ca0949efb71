"""Options that several commands share."""

from typing import Annotated

import typer

BOT_HELP = (
    "house:NAME; a Python file with a Bot subclass (FILE.py:CLASS picks one of several); a folder, "
    ".zip or .tar.gz with a bot.py, main.py or fogline.toml; kit:PATH for a starter kit; "
    "or llm:MODEL for a language model."
)

Sandbox = Annotated[
    bool,
    typer.Option("--sandbox", help="Confine the bots, and limit what they use. Needs bubblewrap."),
]

GameOptions = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="NAME=VALUE",
        help="One of the game's options; NAME=@PATH reads it from files. Repeatable.",
    ),
]
