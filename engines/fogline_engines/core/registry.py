"""Finds games through the `fogline.games` entry points, loading each on first use."""

import logging
from functools import cache
from importlib.metadata import EntryPoints, entry_points
from typing import TYPE_CHECKING, Any

from fogline_engines.errors import UnknownGame

if TYPE_CHECKING:
    from fogline_engines.core.contract import Game


@cache
def _entries() -> EntryPoints:
    return entry_points(group="fogline.games")


def game_names() -> list[str]:
    return sorted(_entries().names)


def all_games() -> "list[Game[Any]]":
    """A game that fails to load is left out, with a warning."""
    games = []
    for name in game_names():
        try:
            games.append(get_game(name))
        except UnknownGame as fault:
            logging.getLogger("fogline").warning("%s", fault)
    return games


def get_game(name: str, rules_version: int | None = None) -> "Game[Any]":
    """The game of that name, under its current rules unless a version is given."""
    if name not in _entries().names:
        raise UnknownGame(f"no game is called {name[:40]!r}; there are {', '.join(game_names())}")
    try:
        current: Game[Any] = _entries()[name].load()
        versions = [(game.rules_version, game) for game in (current, *current.earlier_versions)]
    except (Exception, SystemExit) as fault:
        raise UnknownGame(f"{name} is installed, but fails to load: {fault!r}") from fault
    for version, game in versions:
        if rules_version in (None, version):
            return game
    raise UnknownGame(
        f"{name} rules version {rules_version} is unknown to this Fogline, "
        f"whose newest is {current.rules_version}"
    )
