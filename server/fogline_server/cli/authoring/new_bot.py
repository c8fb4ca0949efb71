import shlex
from pathlib import Path
from typing import Annotated

import typer

from fogline_server.cli.output import failing_on, say


def new_bot(
    game: Annotated[str, typer.Argument(metavar="GAME")],
    folder: Annotated[
        Path | None, typer.Argument(metavar="[FOLDER]", file_okay=False, help="Default: GAME-bot.")
    ] = None,
) -> None:
    """Write a folder with a bot that plays, and a test of it."""
    from fogline_engines import EngineError, get_game
    from fogline_server.authoring.new_bot import opponents_for, write_new_bot

    folder = folder or Path(f"{game}-bot")
    with failing_on(EngineError, OSError):
        engine = get_game(game)
        names = write_new_bot(engine, folder)
    say(f"Wrote {', '.join(names)} in {folder}. To play it:")
    say(f"  {shlex.join(['fogline', 'play', game, str(folder), *opponents_for(engine)])}")
