"""The bus between nodes. Unlike the one within a process, it can lose and reorder messages."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription
from nats.errors import Error, NoRespondersError

from fogline_server.cluster.packing import Reassembly, pack, split, unpack
from fogline_server.matches.bus import NEW_MATCHES, Bus, Handler

log = logging.getLogger("fogline")

#: Such an address has one listener in the whole cluster, so if it is here, nobody else is told.
_SINGLE = ("match.", "socket.", "house.")
_NEVER_REMOTE = ("house.", NEW_MATCHES)
_MOST_UNSENT = 100_000
_ANSWER_WITHIN_S = 2


class NatsBus(Bus):
    def __init__(self, nats: Client) -> None:
        super().__init__()
        self._nats = nats
        #: The client's methods are coroutines; this keeps them in the order that they were meant.
        self._errands: asyncio.Queue[Callable[[], Awaitable[None]]] = asyncio.Queue()
        self._subscriptions: dict[str, Subscription] = {}
        self._parts = Reassembly()

    async def run(self) -> None:
        while True:
            errand = await self._errands.get()
            with suppress(Error):  # NATS is away; both ends will retry
                await errand()
            self._errands.task_done()

    async def flush(self) -> None:
        await self._errands.join()

    def subscribe(self, address: str, handler: Handler) -> None:
        super().subscribe(address, handler)
        self._errands.put_nowait(partial(self._mirror, address))

    def unsubscribe(self, address: str, handler: Handler) -> None:
        super().unsubscribe(address, handler)
        self._errands.put_nowait(partial(self._mirror, address))

    def publish(self, address: str, message: Any) -> bool:
        if super().publish(address, message) and address.startswith(_SINGLE):
            return True
        if not address.startswith(_NEVER_REMOTE) and self._errands.qsize() < _MOST_UNSENT:
            self._errands.put_nowait(partial(self._send, address, pack(message)))
        return True

    async def has_subscriber(self, address: str) -> bool:
        if await super().has_subscriber(address):
            return True
        try:
            await self._nats.request(_subject(address), timeout=_ANSWER_WITHIN_S)
        except NoRespondersError:
            return False
        except Error:
            pass  # nobody is marked absent for the cluster's own trouble
        return True

    async def _mirror(self, address: str) -> None:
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
            Bus.publish(self, address, unpack(packed))


def _subject(address: str) -> str:
    """Addresses hold names, in which a space or a dot would mean something to NATS."""
    kind, _, name = address.partition(".")
    return f"fogline.bus.{kind}.x{name.encode().hex()}"
