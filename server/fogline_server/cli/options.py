"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import orjson
import typer

from fogline_server.cli.output import fail, failing_on

if TYPE_CHECKING:
    from fogline_engines import Seed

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


def game_config(game: str, assignments: list[str] | None) -> dict[str, Any]:
    """A value is JSON where it can be, and else the text as typed."""
    config = {}
    for assignment in assignments or ():
        name, equals, value = (part.strip() for part in assignment.partition("="))
        if not equals:
            fail(f"--set takes NAME=VALUE, not {assignment!r}")
        config[name] = _option_from(game, name, value[1:]) if value[:1] == "@" else _typed(value)
    return config


def game_seed(typed: str) -> "Seed":
    from fogline_engines import Seed

    return Seed.of(int(typed) if typed.isdecimal() and len(typed) != 32 else typed)


def game_setup(game: str, value: str) -> Any:
    """What a seat brings: the contents of a file if there is one, and else the value as typed."""
    from fogline_engines import EngineError, get_game
    from fogline_engines.core.interfaces import SetupFiles

    path = Path(value.removeprefix("@")).expanduser()
    if not (value.startswith("@") or path.suffix or path.is_file()):
        return _typed(value)
    with failing_on(EngineError, OSError):
        engine = get_game(game)
        if not isinstance(engine, SetupFiles):
            fail(f"{game} reads no setup from a file")
        return engine.load_setup(path)


def _option_from(game: str, name: str, path: str) -> Any:
    from fogline_engines import EngineError, get_game
    from fogline_engines.core.interfaces import OptionFiles

    with failing_on(EngineError, OSError):
        engine = get_game(game)
        if not isinstance(engine, OptionFiles):
            fail(f"{game} reads no option from a file")
        return engine.load_option(name, Path(path).expanduser())


def _typed(value: str) -> Any:
    try:
        return orjson.loads(value)
    except orjson.JSONDecodeError:
        return value
