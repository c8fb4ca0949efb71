"""Loads and compiles games before any clock depends on them."""

from collections.abc import Iterable

import sqlalchemy as sa

from fogline_engines import game_names, get_game
from fogline_engines.core.selfplay import warm_up
from fogline_engines.kernels.selection import open_device
from fogline_engines.training.series import warm_up_series
from fogline_server.contests.tournament.model import ACTIVE
from fogline_server.offered_games import OfferedGames
from fogline_server.store import matches
from fogline_server.store.contests import tournaments
from fogline_server.store.database import Database


def warm_up_for_serving(offered: OfferedGames, database: Database, device: str) -> None:
    """A match or tournament that is under way plays on, even if its game is no longer offered."""
    unfinished = database.read_blocking(unfinished_games).intersection(game_names())
    _warm_up(sorted(unfinished.union(offered.names)), device)


def compile_kernels(offered: OfferedGames) -> None:
    _warm_up(offered.names, "cpu")
    for name in offered.names:
        warm_up_series(get_game(name))


def _warm_up(names: Iterable[str], device: str) -> None:
    open_device(device)  # a missing GPU is reported before minutes of compiling
    for name in names:
        warm_up(get_game(name), device)


def unfinished_games(connection: sa.Connection) -> set[str]:
    return matches.live_games(connection) | tournaments.games(connection, ACTIVE)
