"""The JetStream work queue, which gives each job to one node for as long as it renews the lease."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress

from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.errors import Error
from nats.js import JetStreamContext, api
from nats.js.errors import APIError, NotFoundError

from fogline_server import metrics
from fogline_server.cluster.losses import Losses

log = logging.getLogger("fogline")

STREAM, CONSUMER, SUBJECTS = "FOGLINE_JOBS", "nodes", "fogline.jobs."
#: How long JetStream waits for a renewal before it gives a job to another.
LEASE_S = 6.0
RENEW_INTERVAL_S = 1.5
#: A node gives up its jobs this much before JetStream could give them away.
_MARGIN_S = 0.5
#: JetStream's code for a message that a stream's limits refuse.
_STORE_FAILED = 10077


class WorkQueue:
    def __init__(self, nats: Client, on_lease_lost: Callable[[], None], replicas: int = 1) -> None:
        self._nats, self._on_lease_lost, self._replicas = nats, on_lease_lost, replicas
        self._unoffered = Losses(metrics.OFFER_FAILURES, "jobs could not be queued in JetStream")
        self._stream = nats.jetstream(timeout=2)
        self._subscription: JetStreamContext.PullSubscription | None = None
        self.held: dict[str, Msg] = {}
        self._done: list[Msg] = []
        self._lease_valid_until = 0.0

    async def prepare(self) -> None:
        """Create what is missing, as after NATS has lost its data. Replicas are only ever added."""
        try:
            config = (await self._stream.stream_info(STREAM)).config
        except NotFoundError:
            await self._stream.add_stream(
                name=STREAM,
                subjects=[SUBJECTS + "*"],
                retention=api.RetentionPolicy.WORK_QUEUE,
                # A job that is queued or held refuses a second of its name.
                max_msgs_per_subject=1,
                discard=api.DiscardPolicy.NEW,
                discard_new_per_subject=True,
                num_replicas=self._replicas,
            )
        else:
            if (config.num_replicas or 1) < self._replicas:
                log.warning(
                    "raising the queue's replicas to %d. NATS may then fail to replace a lost "
                    "leader; to be safe, stop every node once and delete the stream %s",
                    self._replicas,
                    STREAM,
                )
                await self._stream.update_stream(config, num_replicas=self._replicas)
        try:
            await self._stream.consumer_info(STREAM, CONSUMER)
        except NotFoundError:  # it has as many replicas as its stream
            await self._stream.add_consumer(
                STREAM, durable_name=CONSUMER, ack_wait=LEASE_S, max_ack_pending=-1
            )
        self._subscription = self._subscription or await self._stream.pull_subscribe_bind(
            CONSUMER, STREAM
        )

    async def offer(self, job: str) -> None:
        """If this fails, the check for orphans offers the job again."""
        try:
            await self._stream.publish(SUBJECTS + job)
        except (Error, TimeoutError) as error:
            if not _is_queued_already(error):
                self._unoffered.add(type(error).__name__, error)

    async def take(self) -> str | None:
        """Wait a moment for a job that this node does not hold yet."""
        assert self._subscription is not None
        asked_at = time.monotonic()
        try:
            (message,) = await self._subscription.fetch(1, timeout=1)
        except TimeoutError:
            return None
        except Error:
            await asyncio.sleep(0.2)
            return None
        if not self.held:
            self._lease_valid_until = asked_at + LEASE_S - _MARGIN_S
        job = message.subject.removeprefix(SUBJECTS)
        known, self.held[job] = job in self.held, message
        return None if known else job

    def check_lease(self) -> None:
        """JetStream would accept a late renewal too, so a node must judge for itself."""
        if self.held and not (
            self._nats.is_connected and time.monotonic() < self._lease_valid_until
        ):
            log.warning("lost touch with NATS; %d jobs go to whoever takes them", len(self.held))
            self.held.clear()
            self._on_lease_lost()

    def forget(self, job: str) -> None:
        """Stop renewing the job's lease. It is another node's, or will be when the lease ends."""
        self.held.pop(job, None)

    def finish(self, job: str) -> None:
        if message := self.held.pop(job, None):
            self._done.append(message)

    async def release_all(self) -> None:
        with suppress(Error):
            await self._stop_taking()
            await self._acknowledge()
            while self.held:
                await self.held.popitem()[1].nak()
            await self._nats.flush(1)

    async def keep_renewing(self) -> None:
        while True:
            await asyncio.sleep(RENEW_INTERVAL_S)
            began = time.monotonic()
            self.check_lease()
            with suppress(Error, TimeoutError):
                for message in list(self.held.values()):
                    await message.in_progress()
                await self._acknowledge()
                await self._nats.flush(2)
                self.check_lease()
                self._lease_valid_until = began + LEASE_S - _MARGIN_S

    async def _stop_taking(self) -> None:
        """A job may have come after `take` gave up. Left unread, it would wait out its lease."""
        if self._subscription is None:
            return
        with suppress(Error):  # the jobs that are held go back in any case
            await self._nats.flush(1)
        await self._subscription.unsubscribe()
        with suppress(Error, TimeoutError):  # what had come was only a request's expiry
            while self._subscription.pending_msgs:
                (message,) = await self._subscription.fetch(1, timeout=0.01)
                self.held[message.subject.removeprefix(SUBJECTS)] = message

    async def _acknowledge(self) -> None:
        while self._done:
            await self._done.pop().ack()


def _is_queued_already(error: Exception) -> bool:
    is_refused = isinstance(error, APIError) and error.err_code == _STORE_FAILED
    return is_refused and "per subject" in str(error)
