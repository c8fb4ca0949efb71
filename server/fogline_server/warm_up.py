"""Loads and compiles games while the server already serves, before any clock depends on them."""

import asyncio
import logging
from collections.abc import Iterable

import sqlalchemy as sa

from fogline_engines import EngineError, get_game
from fogline_engines.core.registry import is_installed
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

#: A game that takes longer to load may be stuck, so the next one does not wait for it.
MAX_LOAD_WAIT_S = 10


def import_games(names: Iterable[str]) -> list[str]:
    """Those that can be imported. The others are left out."""
    names = list(names)
    for name in names:
        try:
            if name not in READINESS.left_out:
                get_game(name)
        except EngineError as fault:
            READINESS.leave_out(name, str(fault))
    return [name for name in names if name not in READINESS.left_out]


def games_to_warm_up(connection: sa.Connection, offered: OfferedGames, device: str) -> list[str]:
    """What is under way comes first. It plays on, even if its game is no longer offered."""
    unfinished = sorted(filter(is_installed, unfinished_games(connection)))
    names = import_games(dict.fromkeys([*unfinished, *offered.names]))
    return [name for name in names if (get_game(name), device) not in WARMED_UP]


async def warm_up_games(workers: Workers, device: str) -> None:
    """Compiling holds the GIL for a minute, so a worker does it, into the cache on disk."""
    uncompiled: list[str] = []

    async def warm_up(name: str) -> None:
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
            return
        except Exception as fault:
            READINESS.leave_out(name, _why_it_failed(fault))
        freeze_startup_objects(collect=False)
        READINESS.finish(name)

    running: dict[str, asyncio.Task[None]] = {}
    async with asyncio.TaskGroup() as group:
        while READINESS.warming:
            running = {name: task for name, task in running.items() if not task.done()}
            if due := [name for name in READINESS.warming if name not in running]:
                name = min(due, key=uncompiled.__contains__)
                patience_s = None if name in uncompiled else MAX_LOAD_WAIT_S
                running[name] = group.create_task(warm_up(name))
                await asyncio.wait([running[name]], timeout=patience_s)
            else:
                await asyncio.wait(running.values(), return_when=asyncio.FIRST_COMPLETED)
    for name in uncompiled:
        if name not in READINESS.left_out:
            try:
                await workers.long_jobs.run(__name__, _compile_series, name)
            except Exception as fault:
                log.warning("%s cannot be played in series: %r", name, fault)


def compile_kernels(offered: OfferedGames) -> None:
    """A game that fails is left out, as by a server."""
    for name in offered.names:
        try:
            _compile(name)
            _compile_series(name)
        except Exception as fault:
            READINESS.leave_out(name, _why_it_failed(fault))


def unfinished_games(connection: sa.Connection) -> set[str]:
    return matches.live_games(connection) | tournaments.games(connection, ACTIVE)


def _load(name: str, device: str) -> None:
    with cached_only():
        warm_up_once(get_game(name), device)


def _compile(name: str) -> None:
    warm_up_once(get_game(name))


def _compile_series(name: str) -> None:
    game = get_game(name)
    warm_up_series(game, game.house_bots)


def _why_it_failed(fault: Exception) -> str:
    return str(fault) if isinstance(fault, EngineError) else f"it fails in a trial match: {fault!r}"
