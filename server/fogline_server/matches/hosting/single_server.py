"""Hosting without a cluster."""

import asyncio
import logging
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from fogline_server.matches.archive import Archive
from fogline_server.matches.bus import NEW_MATCHES, Bus
from fogline_server.matches.hosting.connection import MatchConnection
from fogline_server.matches.hosting.host import Host
from fogline_server.matches.hosting.interface import BackgroundJobs, Hosting
from fogline_server.matches.hosting.log import Log
from fogline_server.matches.hosting.orphans import watch_for_orphans
from fogline_server.offered_games import READINESS
from fogline_server.workers.supervision import Job, supervising

log = logging.getLogger("fogline")


class SingleServerHosting(Hosting):
    """This process hosts every match, beginning with those that its last run left live."""

    connection_type = MatchConnection

    def __init__(self, archive: Archive, match_log: Log, device: str) -> None:
        self.bus, self._archive = Bus(), archive
        self._host = Host(
            self.bus,
            match_log,
            archive.workers,
            device,
            read_transcript=archive.transcript_after_outage,
        )

    @asynccontextmanager
    async def running(self, background_jobs: BackgroundJobs) -> AsyncIterator[None]:
        """The server serves at once, and the interrupted matches come back one by one."""
        jobs: dict[str, Job] = {
            "the site's jobs": background_jobs,
            "the check for orphans": partial(
                watch_for_orphans, self._archive, self.bus, self._recover
            ),
        }
        async with self._host.running():
            for game, ids in (await self._archive.live_by_game()).items():
                jobs[f"the recovery of {game}"] = partial(self._recover_all, game, deque(ids))
                for match_id in ids:
                    self._host.expect(match_id)
            self.bus.subscribe(NEW_MATCHES, self._host.adopt)
            async with supervising(jobs):
                yield

    async def hand_over(self) -> None:
        self.bus.unsubscribe(NEW_MATCHES, self._host.adopt)
        await self._host.stop()

    async def _recover_all(self, game: str, ids: deque[str]) -> None:
        async def recover_some() -> None:
            while ids:
                await self._recover(ids.popleft())

        await READINESS.until_warm(game)
        await asyncio.gather(recover_some(), recover_some())  # one reads while the other plays

    async def _recover(self, match_id: str) -> None:
        try:
            match, records = await self._archive.transcript_after_outage(match_id)
        except Exception:
            log.exception("match %s cannot be read", match_id)
        else:
            if match.result is None:
                self._host.adopt(match, records)
                return
        self._host.stop_expecting(match_id)
