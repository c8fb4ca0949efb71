from pathlib import Path
from typing import Annotated

import typer

from fogline_server.cli.output import failing_on, say


def new_game(
    name: Annotated[str, typer.Argument(metavar="NAME", help="Such as liars-dice.")],
) -> None:
    """Write a package in ./NAME: a small game with a table, text, a house bot and its test."""
    from fogline_server.authoring.new_game import write_new_game

    with failing_on(OSError):
        write_new_game(name, Path(name))
    say(f"Wrote {name}/, whose README.md says what to change. To install it and play:")
    say(f"  pip install -e ./{name}")
    say(f"  fogline play {name} house:greedy house:random")
    say("  fogline serve")
