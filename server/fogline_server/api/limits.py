"""What one caller may ask of this server, set well above what real use needs."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from weakref import WeakValueDictionary

from starlette.requests import HTTPConnection

from fogline_server import metrics
from fogline_server.accounts.identities import address_of
from fogline_server.errors import Refusal
from fogline_server.matches.model import Caller
from fogline_server.rates import Rate

#: Callers with no identity are told apart by address, which a whole class may share.
CALLERS_AT_ONE_ADDRESS = 25
MOST_SOCKETS = 20
#: Playing a match again counts as this many requests or messages.
COST_OF_REPLAYING = 20
#: A message counts once more for each this many bytes.
BYTES_A_MESSAGE = 16_384
#: A large body counts as a request for each this many bytes. A 1 MiB map takes a second to check.
BYTES_A_REQUEST = 2048
REPLAYS_AT_ONCE = 2


class Allowance:
    """One caller's share. The organizer's has no end."""

    def __init__(self, limits: "Limits", caller: Caller, address: str) -> None:
        self._limits, self._free, self._address = limits, caller.organizer, address
        self._key = caller.player or ("at", address)
        self._heads = 1 if caller.player else CALLERS_AT_ONE_ADDRESS

    def request(self, cost: float = 1) -> None:
        if not self._free:
            self._limits.requests.spend(self._key, cost / self._heads)

    def body(self, size: int) -> None:
        if not self._free:
            self._limits.requests.spend(self._key, size / BYTES_A_REQUEST)

    def message(self, cost: float) -> None:
        if not self._free:
            self._limits.messages.spend(self._key, cost / self._heads)

    def new_player(self) -> None:
        if not self._free:
            self._limits.new_players.spend(self._address)

    @asynccontextmanager
    async def turn_to_replay(self) -> AsyncIterator[None]:
        """A caller's requests queue behind each other, so that its hundred delay others as one."""
        own_queue = self._limits.queues.setdefault(self._key, asyncio.Lock())
        async with own_queue, self._limits.replaying:
            yield

    @contextmanager
    def socket(self) -> Iterator[None]:
        sockets, most = self._limits.sockets, MOST_SOCKETS * self._heads
        if sockets[self._key] >= most and not self._free:
            raise Refusal("rate_limited", f"you already have {most} connections")
        sockets[self._key] += 1
        try:
            with metrics.CONNECTIONS.track_inprogress():
                yield
        finally:
            sockets[self._key] -= 1
            if not sockets[self._key]:
                del sockets[self._key]


class Limits:
    def __init__(self) -> None:
        self.requests = Rate("requests", burst=2000, per_second=100)
        self.messages = Rate("messages", burst=1000, per_second=100)
        self.new_players = Rate("new players from your address", burst=1000, per_second=0.5)
        self.sockets: Counter[object] = Counter()
        #: Replaying holds the GIL, so more threads would only slow the live matches.
        self.replaying = asyncio.Semaphore(REPLAYS_AT_ONCE)
        self.queues: WeakValueDictionary[object, asyncio.Lock] = WeakValueDictionary()

    def of(self, caller: Caller, connection: HTTPConnection) -> Allowance:
        return Allowance(self, caller, address_of(connection))
