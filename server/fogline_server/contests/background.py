"""The background tasks of ladders and tournaments: scheduling, matchmaking and rating.

They keep nothing that the database lacks, so they may be cancelled at any moment and started again
anywhere, and two copies that overlap do no harm.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any

from fogline_server.contests.dispatcher import Dispatcher
from fogline_server.contests.ladder.matchmaker import pair_queued_players
from fogline_server.contests.ladder.queue import LADDER_CHANGES
from fogline_server.contests.ladder.rater import rate_finished
from fogline_server.contests.tournament.repository import TOURNAMENT_CHANGES
from fogline_server.errors import Refusal
from fogline_server.matches.bus import ENDED_MATCHES, RUNNER_CHANGES, Bus
from fogline_server.settings import Settings
from fogline_server.store.database import Database

log = logging.getLogger("fogline")

#: Messages on the bus can be lost, so the database is polled too.
POLL_INTERVAL_S = 1.0
#: Messages that come within this time are handled together.
DEBOUNCE_S = 0.05


async def run_contests(database: Database, bus: Bus, settings: Settings) -> None:
    dispatcher = Dispatcher(database, bus, settings)
    dispatch_triggers = {
        TOURNAMENT_CHANGES: lambda _: True,
        RUNNER_CHANGES: lambda _: True,
        ENDED_MATCHES: dispatcher.tournaments.awaits,
    }
    ladder_triggers = {LADDER_CHANGES: lambda _: True}
    async with asyncio.TaskGroup() as group:
        group.create_task(_repeat(dispatcher.step, bus, dispatch_triggers))
        group.create_task(
            _repeat(partial(pair_queued_players, database, bus), bus, ladder_triggers)
        )
        group.create_task(_repeat(partial(rate_finished, database), bus, {}))


async def _repeat(
    work: Callable[[], Awaitable[bool | None]],
    bus: Bus,
    triggers: Mapping[str, Callable[[Any], bool]],
) -> None:
    """`work` returns true if it left some undone. `triggers` says which messages call for it."""
    due = asyncio.Event()

    def listen(matters: Callable[[Any], bool], message: Any) -> None:
        if matters(message):
            due.set()

    with ExitStack() as cleanup:
        for address, matters in triggers.items():
            bus.subscribe(address, handler := partial(listen, matters))
            cleanup.callback(bus.unsubscribe, address, handler)
        failing = False
        while True:
            due.clear()
            try:
                if await work():
                    due.set()
                failing = False
            except Exception as error:
                if not failing:
                    is_outage = isinstance(error, Refusal) and error.code == "unavailable"
                    log.error("contests are held up: %s", error, exc_info=not is_outage)
                failing = True
            await asyncio.sleep(DEBOUNCE_S)
            with suppress(TimeoutError):
                async with asyncio.timeout(POLL_INTERVAL_S):
                    await due.wait()
