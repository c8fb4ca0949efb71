"""The seam between one server and a cluster: who hosts which match, and how to reach it."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Any, TypeAlias

from fogline_server.matches.archive import Archive
from fogline_server.matches.bus import NEW_MATCHES, Bus, match_address
from fogline_server.matches.hosting.connection import MatchConnection
from fogline_server.matches.hosting.host import Host
from fogline_server.matches.hosting.log import Log

log = logging.getLogger("fogline")

ORPHAN_CHECK_INTERVAL_S = 2.5

#: What a site needs done in one place only. It may be cancelled, and begun again elsewhere.
BackgroundJobs: TypeAlias = Callable[[], Coroutine[Any, Any, None]]


class Hosting(ABC):
    bus: Bus
    connection_type: type[MatchConnection]

    @abstractmethod
    def running(self, background_jobs: BackgroundJobs) -> AbstractAsyncContextManager[None]:
        """Host matches until the block ends."""

    @abstractmethod
    async def hand_over(self) -> None:
        """Stop hosting, while sockets are still open to be told of the last stored moves."""


class SingleServerHosting(Hosting):
    """This process hosts every match, beginning with those that its last run left live."""

    connection_type = MatchConnection

    def __init__(self, archive: Archive, match_log: Log, device: str) -> None:
        self.bus, self._archive = Bus(), archive
        self._host = Host(self.bus, match_log, device)

    @asynccontextmanager
    async def running(self, background_jobs: BackgroundJobs) -> AsyncIterator[None]:
        async with self._host.running():
            async for match, records in self._archive.live():
                self._host.adopt(match, records)
            self.bus.subscribe(NEW_MATCHES, self._host.adopt)
            on_duty = asyncio.gather(
                background_jobs(), watch_for_orphans(self._archive, self.bus, self._rescue)
            )
            try:
                yield
            finally:
                on_duty.cancel()
                await asyncio.gather(on_duty, return_exceptions=True)

    async def hand_over(self) -> None:
        self.bus.unsubscribe(NEW_MATCHES, self._host.adopt)
        await self._host.stop()

    async def _rescue(self, match_id: str) -> None:
        match, records = await self._archive.transcript(match_id)
        if match.result is None:
            self._host.adopt(match, records or None)


async def watch_for_orphans(
    archive: Archive, bus: Bus, rescue: Callable[[str], Awaitable[None]]
) -> None:
    """Find live matches that nobody hosts, as when one was stored but its commit never answered."""
    suspects: set[str] = set()
    while True:
        try:
            live = await archive.live_ids()
            unhosted = {
                match for match in live if not await bus.has_subscriber(match_address(match))
            }
            for match_id in unhosted & suspects:  # at first sight, it may be on its way to a host
                await rescue(match_id)
            suspects = unhosted - suspects
        except Exception as error:
            log.error("the sweep for matches without a host failed: %s", error)
        await asyncio.sleep(ORPHAN_CHECK_INTERVAL_S)
