"""The files that the site offers: examples, the games' sample files, and Fogline itself."""

from functools import cache
from pathlib import Path
from typing import Any

from fogline_engines import Game, game_names, get_game
from fogline_engines.core.interfaces import SampleFiles
from fogline_server.assets import ASSETS, DOCS, EXAMPLES
from fogline_server.errors import Refusal
from fogline_server.manual.wheel import wheel, wheel_name
from fogline_server.offered_games import READINESS
from fogline_server.zipping import folder_contents, zipped


def downloads_for(game: Game[Any]) -> list[str]:
    return [*(path.name for path in EXAMPLES.glob(f"{game.name}_bot.py")), *_samples(game)]


def download_of(path: str) -> str | None:
    """The name under which a path of the repository is offered."""
    in_package = "/" + path.partition("/")[2]
    for name, source in _sources().items():
        is_sample = not source.is_relative_to(ASSETS) and in_package.count("/") > 1
        if source == ASSETS / path or (is_sample and source.as_posix().endswith(in_package)):
            return name
    return None


@cache
def contents(name: str) -> bytes:
    if name == wheel_name():
        return wheel([*_sources().values()])
    if name not in _sources():
        raise Refusal("not_found", f"there is no download {name[:64]!r}")
    source = _sources()[name]
    return zipped(folder_contents(source)) if source.is_dir() else source.read_bytes()


@cache
def _sources() -> dict[str, Path]:
    own = [EXAMPLES, *EXAMPLES.glob("[!_.]*"), *DOCS.glob("screenshots/*.webp")]
    sources = {_file_name(path.name, path): path for path in own}
    for name in game_names():
        try:
            sources |= _samples(get_game(name))
        except Exception as fault:
            READINESS.leave_out(name, f"it cannot list its sample files: {fault!r}")
    return sources


def _samples(game: Game[Any]) -> dict[str, Path]:
    files = game.sample_files if isinstance(game, SampleFiles) else {}
    return {_file_name(name, path): path for name, path in files.items()}


def _file_name(name: str, source: Path) -> str:
    return f"{name}.zip" if source.is_dir() else name
