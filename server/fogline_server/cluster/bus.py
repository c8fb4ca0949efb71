"""The bus between nodes. Unlike the one within a process, it can lose and reorder messages."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription
from nats.errors import Error, NoRespondersError, SlowConsumerError

from fogline_server import metrics
from fogline_server.cluster.losses import Losses
from fogline_server.cluster.packing import Reassembly, pack, split, unpack
from fogline_server.matches.bus import NEW_MATCHES, REFUSED_ACTIONS, Bus, Handler

#: Such an address has one subscriber in the whole cluster, so if it is here, NATS is not needed.
_ONE_SUBSCRIBER = ("match.", "socket.", "house.")
_NEVER_REMOTE = ("house.", NEW_MATCHES, REFUSED_ACTIONS)
_MAX_UNSENT = 100_000
_PROBE_TIMEOUT_S = 2


class NatsBus(Bus):
    def __init__(self, nats: Client) -> None:
        super().__init__()
        self._nats = nats
        #: The client's methods are coroutines; this keeps their calls in order.
        self._calls: asyncio.Queue[Callable[[], Awaitable[None]]] = asyncio.Queue()
        self._subscriptions: dict[str, Subscription] = {}
        self._drops = Losses(metrics.BUS_DROPS, "messages between nodes were dropped")
        self._parts = Reassembly(on_incomplete=partial(self._drops.add, "incomplete"))

    async def run(self) -> None:
        while True:
            call = await self._calls.get()
            try:
                await call()
            except (Error, OSError) as error:  # NATS is down; both ends will retry
                self._drops.add("unsent", error)
            finally:
                self._calls.task_done()

    def note_error(self, error: Exception) -> None:
        """For what the client of NATS reports by itself."""
        if isinstance(error, SlowConsumerError):
            self._drops.add("unread")

    async def flush(self) -> None:
        await self._calls.join()

    def subscribe(self, address: str, handler: Handler) -> None:
        super().subscribe(address, handler)
        self._calls.put_nowait(partial(self._sync_subscription, address))

    def unsubscribe(self, address: str, handler: Handler) -> None:
        super().unsubscribe(address, handler)
        self._calls.put_nowait(partial(self._sync_subscription, address))

    def publish(self, address: str, message: Any) -> bool:
        if super().publish(address, message) and address.startswith(_ONE_SUBSCRIBER):
            return True
        if address.startswith(_NEVER_REMOTE):
            return True
        if self._calls.qsize() < _MAX_UNSENT:
            self._calls.put_nowait(partial(self._send, address, pack(message)))
        else:
            self._drops.add("backlog")
        return True

    async def has_subscriber(self, address: str) -> bool:
        if await super().has_subscriber(address):
            return True
        try:
            await self._nats.request(_subject(address), timeout=_PROBE_TIMEOUT_S)
        except NoRespondersError:
            return False
        except Error:
            pass  # nobody is marked absent for the cluster's own trouble
        return True

    async def _sync_subscription(self, address: str) -> None:
        wanted = address in self._handlers and not address.startswith(_NEVER_REMOTE)
        if wanted and address not in self._subscriptions:
            deliver = partial(self._deliver, address)
            self._subscriptions[address] = await self._nats.subscribe(_subject(address), cb=deliver)
        elif not wanted and address in self._subscriptions:
            await self._subscriptions.pop(address).unsubscribe()

    async def _send(self, address: str, packed: bytes) -> None:
        for part, headers in split(packed, self._nats.max_payload):
            await self._nats.publish(_subject(address), part, headers=headers)

    async def _deliver(self, address: str, message: Msg) -> None:
        if message.reply:
            await message.respond(b"")
        elif packed := self._parts.add(address, message.data, message.headers):
            try:
                Bus.publish(self, address, unpack(packed))
            except Exception as fault:  # the client of NATS would swallow it
                self._drops.add("undeliverable", type(fault).__name__)


def _subject(address: str) -> str:
    """Addresses hold names, in which a space or a dot would mean something to NATS."""
    kind, _, name = address.partition(".")
    return f"fogline.bus.{kind}.x{name.encode().hex()}"
