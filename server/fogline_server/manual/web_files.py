"""A game's table, picture and rules page: the files that the site serves under /games/."""

from pathlib import Path, PurePath
from typing import Any

from fogline_engines import Game, UnknownGame, get_game
from fogline_engines.core.interfaces import WebFiles
from fogline_server.assets import WEB
from fogline_server.errors import Refusal
from fogline_server.offered_games import check_installed

#: No other file is served, so a game's code stays private even if it lies among these.
MEDIA_TYPES = {
    ".js": "text/javascript; charset=utf-8",
    ".mjs": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".md": "text/markdown; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".woff2": "font/woff2",
    ".mp3": "audio/mpeg",
    ".ogg": "audio/ogg",
    ".wav": "audio/wav",
}


def web_files(game: Game[Any]) -> dict[str, Path]:
    """By their paths on the site. Hidden files, and links that leave the folder, are left out."""
    folder = Path(game.web_folder if isinstance(game, WebFiles) else WEB / "games").resolve()
    own = [folder / f"{game.name}{suffix}" for suffix in (".js", ".css", ".svg", ".md")]
    return {
        f"games/{file.relative_to(folder).as_posix()}": file
        for file in (*own, *sorted((folder / game.name).rglob("*")))
        if file.suffix.lower() in MEDIA_TYPES
        and file.is_file()
        and file.resolve().is_relative_to(folder)
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
    }


def find_web_file(path: PurePath) -> Path | None:
    """The path is only looked up among the game's files, so it cannot lead anywhere else."""
    match path.parts:
        case ("games", _):
            game = installed_game(path.stem)
        case ("games", name, *_):
            game = installed_game(name)
        case _:
            return None
    return web_files(game).get(path.as_posix()) if game else None


def installed_game(name: str) -> Game[Any] | None:
    try:
        check_installed(name)
        return get_game(name)
    except (Refusal, UnknownGame):
        return None
