"""All that contests do by themselves.

It keeps nothing that the database lacks, so it may be cancelled at any moment and started again
anywhere, and two that overlap do no harm.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any

from fogline_server.contests.ladder.matchmaker import pair_seekers
from fogline_server.contests.ladder.queue import LADDER_NEWS
from fogline_server.contests.ladder.rater import rate_finished
from fogline_server.contests.tournament.repository import TOURNAMENT_NEWS
from fogline_server.contests.tournament.scheduler_loop import SchedulerLoop
from fogline_server.errors import Refusal
from fogline_server.matches.bus import ENDED_MATCHES, Bus
from fogline_server.store.database import Database

log = logging.getLogger("fogline")

#: News on the bus can be lost, so the database is looked at this often without any.
LOOK_EVERY_S = 1.0
#: News that comes within this time is dealt with together.
REST_S = 0.05


async def run_contests(database: Database, bus: Bus) -> None:
    director = SchedulerLoop(database, bus)
    contest_news = {TOURNAMENT_NEWS: lambda _: True, ENDED_MATCHES: director.awaits}
    ladder_news = {LADDER_NEWS: lambda _: True}
    async with asyncio.TaskGroup() as group:
        group.create_task(_repeat(director.direct_all, bus, contest_news))
        group.create_task(_repeat(partial(pair_seekers, database, bus), bus, ladder_news))
        group.create_task(_repeat(partial(rate_finished, database), bus, {}))


async def _repeat(
    work: Callable[[], Awaitable[bool | None]], bus: Bus, news: Mapping[str, Callable[[Any], bool]]
) -> None:
    """`work` returns true if it left some undone. `news` says which messages call for it."""
    due = asyncio.Event()

    def listen(matters: Callable[[Any], bool], message: Any) -> None:
        if matters(message):
            due.set()

    with ExitStack() as cleanup:
        for address, matters in news.items():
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
            await asyncio.sleep(REST_S)
            with suppress(TimeoutError):
                async with asyncio.timeout(LOOK_EVERY_S):
                    await due.wait()
