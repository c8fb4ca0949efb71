"""Finds games through entry points, loading each on first use.

`fogline.games` has single games. `fogline.game_families` has whole collections, whose games are
called FAMILY.NAME, and are never listed or loaded unless one is asked for by name.
"""

import logging
from abc import ABC, abstractmethod
from collections.abc import Collection
from functools import cache
from importlib.metadata import EntryPoints, entry_points
from typing import TYPE_CHECKING, Any

from fogline_engines.errors import UnknownGame

if TYPE_CHECKING:
    from fogline_engines.core.contract import Game


class GameFamily(ABC):
    """Register an instance under `fogline.game_families`. Names here lack the family's prefix."""

    names: Collection[str]

    @abstractmethod
    def game(self, name: str) -> "Game[Any]":
        """The same object each time. Raises UnknownGame with the reason, for any other name."""


@cache
def _entries() -> EntryPoints:
    return entry_points(group="fogline.games")


@cache
def _families() -> EntryPoints:
    return entry_points(group="fogline.game_families")


def game_names() -> list[str]:
    """Without the games of families."""
    return sorted(_entries().names)


def in_a_family(name: str) -> bool:
    """Whether the name begins with a family's, whatever follows."""
    return name not in _entries().names and name.partition(".")[0] in _families().names


def is_installed(name: str) -> bool:
    """Says nothing of whether the game loads."""
    if not in_a_family(name):
        return name in _entries().names
    family, _, member = name.partition(".")
    try:
        return member in _families()[family].load().names
    except (Exception, SystemExit):
        return False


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
    if name not in _entries().names and not in_a_family(name):
        meant = (name.casefold(), *(f"{family}.{name.casefold()}" for family in _families().names))
        found = [each for each in meant if in_a_family(each) and is_installed(each)]
        hint = f"; did you mean {found[0]}?" if found else ""
        known = [*game_names(), *(f"{family}.NAME" for family in sorted(_families().names))]
        raise UnknownGame(f"no game is called {name[:40]!r}; there are {', '.join(known)}{hint}")
    try:
        current = _load(name)
        versions = [(game.rules_version, game) for game in (current, *current.earlier_versions)]
    except UnknownGame:
        raise
    except (Exception, SystemExit) as fault:
        raise UnknownGame(f"{name} is installed, but fails to load: {fault!r}") from fault
    for version, game in versions:
        if rules_version in (None, version):
            return game
    raise UnknownGame(
        f"{name} rules version {rules_version} is unknown to this Fogline, "
        f"whose newest is {current.rules_version}"
    )


def _load(name: str) -> "Game[Any]":
    if not in_a_family(name):
        if isinstance(loaded := _entries()[name].load(), type):
            raise TypeError(f"its entry point is a class; point it at GAME = {loaded.__name__}()")
        game: Game[Any] = loaded
        if game.name not in _entries().names:
            _warn_of_two_names(name, game.name)
        return game
    family, _, member = name.partition(".")
    if not member:
        raise UnknownGame(f"{family} is a family of games; name one of them, as {family}.NAME")
    found: GameFamily = _families()[family].load()
    return found.game(member)


@cache
def _warn_of_two_names(entry: str, name: str) -> None:
    logging.getLogger("fogline").warning(
        "the entry point %s has a game named %r, which cannot be hosted: make the two names "
        "equal, and install it again",
        entry,
        name,
    )
