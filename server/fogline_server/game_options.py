"""A game's options, seed and setups as people type them, or keep them in files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import orjson

from fogline_server.errors import BadInput

if TYPE_CHECKING:
    from fogline_engines import Seed


def game_config(game: str, assignments: list[str] | None) -> dict[str, Any]:
    return {
        name: _option_from(game, name, value[1:]) if value[:1] == "@" else _parse_value(value)
        for name, value in _assigned("--set", assignments)
    }


def named_values(flag: str, assignments: list[str] | None) -> dict[str, Any]:
    return {name: _parse_value(value) for name, value in _assigned(flag, assignments)}


def _assigned(flag: str, assignments: list[str] | None) -> Iterator[tuple[str, str]]:
    for assignment in assignments or ():
        name, equals, value = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise BadInput(f"{flag} takes NAME=VALUE, not {assignment!r}")
        yield name, value


def game_seed(typed: str) -> "Seed":
    from fogline_engines import Seed

    return Seed.of(int(typed) if typed.isdecimal() and len(typed) != 32 else typed)


def game_setup(game: str, value: str) -> Any:
    """What a seat brings: the contents of a file if there is one, and else the value as typed."""
    from fogline_engines import get_game
    from fogline_engines.core.interfaces import SetupFiles

    path = Path(value.removeprefix("@")).expanduser()
    if not (value.startswith("@") or path.suffix or path.is_file()):
        return _parse_value(value)
    with _as_bad_input():
        engine = get_game(game)
        if not isinstance(engine, SetupFiles):
            raise BadInput(f"{game} reads no setup from a file")
        return engine.load_setup(path)


def _option_from(game: str, name: str, path: str) -> Any:
    from fogline_engines import get_game
    from fogline_engines.core.interfaces import OptionFiles

    with _as_bad_input():
        engine = get_game(game)
        if not isinstance(engine, OptionFiles):
            raise BadInput(f"{game} reads no option from a file")
        return engine.load_option(name, Path(path).expanduser())


def _parse_value(value: str) -> Any:
    """JSON where it can be, and else the text as typed."""
    try:
        return orjson.loads(value)
    except orjson.JSONDecodeError:
        return value


@contextmanager
def _as_bad_input() -> Iterator[None]:
    from fogline_engines import EngineError

    try:
        yield
    except (EngineError, OSError) as error:
        raise BadInput(str(error)) from None
