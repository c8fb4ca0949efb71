"""One node of a cluster: it takes matches from the queue, and gives them back when it stops."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime, timedelta
from functools import partial

from nats.aio.client import Client
from nats.errors import Error

from fogline_server.cluster.bus import NatsBus
from fogline_server.cluster.connection import RelayedConnection
from fogline_server.cluster.ownership import LeasedOwnership
from fogline_server.cluster.queue import LEASE_S, WorkQueue
from fogline_server.errors import CannotStart, Refusal
from fogline_server.matches.archive import Archive
from fogline_server.matches.bus import NEW_MATCHES
from fogline_server.matches.hosting.host import Host
from fogline_server.matches.hosting.interface import BackgroundJobs, Hosting
from fogline_server.matches.hosting.log import Log
from fogline_server.matches.hosting.orphans import ORPHAN_CHECK_INTERVAL_S, watch_for_orphans
from fogline_server.matches.model import Match
from fogline_server.workers.supervision import Job, Tasks, supervise_all, supervised

log = logging.getLogger("fogline")

#: The job that runs on one node only: tournaments, ladders, cleanup and the check for orphans.
BACKGROUND_JOB = "site-background_jobs"
#: A full node pauses this long between jobs and an empty one not at all, so the emptier take more.
MAX_PAUSE_S = 0.1
_CONNECT_TIMEOUT_S = 10
_PREPARE_INTERVAL_S = 0.5


class Node(Hosting):
    connection_type = RelayedConnection
    bus: NatsBus

    def __init__(
        self, url: str, capacity: int, replicas: int, archive: Archive, match_log: Log, device: str
    ) -> None:
        self._url, self._capacity, self._archive = url, capacity, archive
        self._nats = Client()
        self.bus = NatsBus(self._nats)
        self._queue = WorkQueue(self._nats, self._on_lease_lost, replicas)
        ownership = LeasedOwnership(self._queue, self.bus, match_log)
        self._host = Host(
            self.bus, match_log, archive.workers, device, ownership, archive.transcript_after_outage
        )
        self._tasks = Tasks("a node's task")
        self._taking: asyncio.Task[None] | None = None
        self._background: asyncio.Task[None] | None = None

    @asynccontextmanager
    async def running(self, background_jobs: BackgroundJobs) -> AsyncIterator[None]:
        await self._connect()
        self.bus.subscribe(NEW_MATCHES, self._offer)
        jobs: dict[str, Job] = {
            "the bus": self.bus.run,
            "the renewal of leases": self._queue.keep_renewing,
            "the queueing of the site's jobs": self._keep_background_queued,
        }
        self._tasks.start(supervise_all(jobs))
        try:
            async with self._host.running():
                self._taking = self._tasks.start(
                    supervised("the taking of jobs", partial(self._take_jobs, background_jobs))
                )
                yield
                await self.hand_over()
        finally:
            self._tasks.cancel_all()
            with suppress(Error, TimeoutError):
                await asyncio.wait_for(self._nats.close(), 1)

    async def hand_over(self) -> None:
        self._capacity = 0
        if self._taking:  # cancelled in mid-fetch, it could leave a job that we know nothing of
            await asyncio.wait([self._taking], timeout=2)
        for task in (self._taking, self._background):
            if task:
                task.cancel()
        await self._host.stop()
        with suppress(TimeoutError):
            async with asyncio.timeout(2):
                await self.bus.flush()
                await self._queue.release_all()

    async def _connect(self) -> None:
        faults: list[Exception] = []

        async def note(fault: Exception) -> None:
            faults[:] = [fault]
            self.bus.note_error(fault)

        async def disconnected() -> None:
            self._queue.check_lease()

        try:
            async with asyncio.timeout(_CONNECT_TIMEOUT_S):
                await self._nats.connect(
                    self._url.split(","),
                    no_echo=True,
                    max_reconnect_attempts=-1,
                    reconnect_time_wait=0.2,  # type: ignore[arg-type]
                    ping_interval=2,
                    pending_size=16 * 2**20,
                    error_cb=note,
                    disconnected_cb=disconnected,
                )
        except (Error, OSError, ValueError) as error:
            cause = faults[0] if faults else error
            raise CannotStart(f"cannot use NATS, which must run with JetStream: {cause}") from None
        await self._prepare_queue()

    async def _prepare_queue(self) -> None:
        """Servers that have just started, or have lost a peer, must first elect a leader."""
        deadline = time.monotonic() + _CONNECT_TIMEOUT_S
        while True:
            try:
                return await self._queue.prepare()
            except (Error, TimeoutError) as error:
                if time.monotonic() > deadline:
                    raise CannotStart(
                        "cannot use NATS, which must run with JetStream, "
                        f"on at least FOGLINE_NATS_REPLICAS servers: {error}"
                    ) from None
            await asyncio.sleep(_PREPARE_INTERVAL_S)

    def _offer(self, match: Match) -> None:
        self._tasks.start(self._queue.offer(match.id))

    def _on_lease_lost(self) -> None:
        self._host.abandon_all()
        if self._background:
            self._background.cancel()

    async def _take_jobs(self, background_jobs: BackgroundJobs) -> None:
        interrupted = False
        while self._capacity:
            load = len(self._queue.held.keys() - {BACKGROUND_JOB}) / self._capacity
            if load >= 1 or not interrupted:  # where one match lost its host, more are waiting
                await asyncio.sleep(MAX_PAUSE_S * min(load, 1))
            interrupted = False
            if load >= 1 or (job := await self._queue.take()) is None:
                continue
            if job == BACKGROUND_JOB:
                self._background = self._tasks.start(self._run_background(background_jobs))
            else:
                interrupted = await self._take_match(job)

    async def _take_match(self, match_id: str) -> bool:
        """Returns whether it was already under way."""
        try:
            match, records = await self._archive.transcript(match_id)
        except Exception as error:
            if isinstance(error, Refusal) and error.code == "unknown_match":
                self._queue.finish(match_id)
                return False
            log.error("match %s cannot be read now, and returns to the queue: %s", match_id, error)
            self._queue.forget(match_id)
            return False
        if match.result:
            self._queue.finish(match_id)
        elif match_id in self._queue.held:
            # Its host may have died before anyone moved, and its players' connections with it.
            is_new = not records and datetime.now(UTC) - match.created_at < timedelta(
                seconds=LEASE_S
            )
            self._host.adopt(match, None if is_new else records)
        return bool(records)

    async def _keep_background_queued(self) -> None:
        while True:
            with suppress(Error, TimeoutError):
                await self._queue.prepare()
            await self._queue.offer(BACKGROUND_JOB)
            await asyncio.sleep(ORPHAN_CHECK_INTERVAL_S)

    async def _run_background(self, background_jobs: BackgroundJobs) -> None:
        orphans = partial(watch_for_orphans, self._archive, self.bus, self._queue.offer)
        await supervise_all({"the site's jobs": background_jobs, "the check for orphans": orphans})
