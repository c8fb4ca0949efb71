"""Hosting without a cluster."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fogline_server.matches.archive import Archive
from fogline_server.matches.bus import NEW_MATCHES, Bus
from fogline_server.matches.hosting.connection import MatchConnection
from fogline_server.matches.hosting.host import Host
from fogline_server.matches.hosting.interface import BackgroundJobs, Hosting
from fogline_server.matches.hosting.log import Log
from fogline_server.matches.hosting.orphans import watch_for_orphans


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
            background = asyncio.gather(
                background_jobs(), watch_for_orphans(self._archive, self.bus, self._recover)
            )
            try:
                yield
            finally:
                background.cancel()
                await asyncio.gather(background, return_exceptions=True)

    async def hand_over(self) -> None:
        self.bus.unsubscribe(NEW_MATCHES, self._host.adopt)
        await self._host.stop()

    async def _recover(self, match_id: str) -> None:
        match, records = await self._archive.transcript(match_id)
        if match.result is None:
            self._host.adopt(match, records or None)
