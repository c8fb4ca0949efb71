"""Loads and compiles games while the server already serves, before any clock depends on them."""

import asyncio
import logging
from collections.abc import Iterable

import sqlalchemy as sa

from fogline_engines import EngineError, game_names, get_game
from fogline_engines.core.selfplay import WARMED_UP, warm_up_once
from fogline_engines.kernels.cached_only import NeedsCompiling, cached_only
from fogline_engines.training.series import warm_up_series
from fogline_server.contests.tournament.model import ACTIVE
from fogline_server.offered_games import READINESS, OfferedGames
from fogline_server.runtime import freeze_startup_objects
from fogline_server.store import matches
from fogline_server.store.contests import tournaments
from fogline_server.workers.pools import Workers

log = logging.getLogger("fogline")


def import_games(names: Iterable[str]) -> list[str]:
    """Those that can be imported. The others are left out."""
    names = list(names)
    for name in names:
        try:
            if name not in READINESS.left_out:
                get_game(name)
        except EngineError as fault:
            _leave_out(name, fault)
    return [name for name in names if name not in READINESS.left_out]


def games_to_warm_up(connection: sa.Connection, offered: OfferedGames, device: str) -> list[str]:
    """What is under way comes first. It plays on, even if its game is no longer offered."""
    unfinished = sorted(unfinished_games(connection).intersection(game_names()))
    names = import_games(dict.fromkeys([*unfinished, *offered.names]))
    return [name for name in names if (get_game(name), device) not in WARMED_UP]


async def warm_up_games(workers: Workers, device: str) -> None:
    """Compiling holds the GIL for a minute, so a worker does it, into the cache on disk."""
    uncompiled: list[str] = []
    while READINESS.warming:
        name = min(READINESS.warming, key=uncompiled.__contains__)
        try:
            if name in uncompiled:
                log.info("compiling %s; its matches start when that is done", name)
                await workers.long_jobs.run(__name__, _compile, name)
                await asyncio.to_thread(warm_up_once, get_game(name), device)
                log.info("%s is ready", name)
            else:
                await asyncio.to_thread(_load, name, device)
        except NeedsCompiling:
            uncompiled.append(name)
            continue
        except Exception as fault:
            _leave_out(name, fault)
        freeze_startup_objects(collect=False)
        READINESS.finish(name)
    for name in uncompiled:
        if name not in READINESS.left_out:
            try:
                await workers.long_jobs.run(__name__, _compile_series, name)
            except Exception as fault:
                log.warning("%s cannot be played in series: %r", name, fault)


def compile_kernels(offered: OfferedGames) -> None:
    for name in offered.names:
        _compile(name)
        _compile_series(name)


def unfinished_games(connection: sa.Connection) -> set[str]:
    return matches.live_games(connection) | tournaments.games(connection, ACTIVE)


def _load(name: str, device: str) -> None:
    with cached_only():
        warm_up_once(get_game(name), device)


def _compile(name: str) -> None:
    warm_up_once(get_game(name))


def _compile_series(name: str) -> None:
    warm_up_series(get_game(name))


def _leave_out(name: str, fault: Exception) -> None:
    READINESS.left_out.add(name)
    cause = fault if isinstance(fault, EngineError) else f"it fails in a trial match: {fault!r}"
    log.error("the game %s is left out: %s", name, cause)
