"""Rate and connection limits for each caller, set well above what real use needs."""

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
from fogline_server.rates import RateLimiter

#: Callers with no identity are told apart by address, which a whole class may share.
CALLERS_PER_ADDRESS = 25
MAX_SOCKETS = 20
#: Replaying a match counts as this many requests or messages.
REPLAY_COST = 20
#: A message counts once more for each this many bytes.
BYTES_PER_MESSAGE = 16_384
#: A large body counts as a request for each this many bytes. A 1 MiB map takes a second to check.
BYTES_PER_REQUEST = 2048
MAX_CONCURRENT_REPLAYS = 2


class Allowance:
    """One caller's share of the limits. The organizer is exempt."""

    def __init__(self, limits: "Limits", caller: Caller, address: str) -> None:
        self._limits, self._unlimited, self._address = limits, caller.organizer, address
        self._key = caller.given or caller.player or ("at", address)
        self._callers = 1 if caller.player else CALLERS_PER_ADDRESS

    def request(self, cost: float = 1) -> None:
        if not self._unlimited:
            self._limits.requests.spend(self._key, cost / self._callers)

    def body(self, size: int) -> None:
        if not self._unlimited:
            self._limits.requests.spend(self._key, size / BYTES_PER_REQUEST)

    def message(self, cost: float) -> None:
        if not self._unlimited:
            self._limits.messages.spend(self._key, cost / self._callers)

    def new_player(self) -> None:
        if not self._unlimited:
            self._limits.new_players.spend(self._address)

    @asynccontextmanager
    async def replay_slot(self) -> AsyncIterator[None]:
        """A caller replays one match at a time, so its backlog cannot starve other callers."""
        own_lock = self._limits.replay_locks.setdefault(self._key, asyncio.Lock())
        async with own_lock, self._limits.replaying:
            yield

    @contextmanager
    def socket(self) -> Iterator[None]:
        sockets, limit = self._limits.sockets, MAX_SOCKETS * self._callers
        if sockets[self._key] >= limit and not self._unlimited:
            raise Refusal("rate_limited", f"you already have {limit} connections")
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
        self.requests = RateLimiter("requests", burst=2000, per_second=100)
        self.messages = RateLimiter("messages", burst=1000, per_second=100)
        self.new_players = RateLimiter("new players from your address", burst=1000, per_second=0.5)
        self.sockets: Counter[object] = Counter()
        #: Replaying holds the GIL, so more threads would only slow the live matches.
        self.replaying = asyncio.Semaphore(MAX_CONCURRENT_REPLAYS)
        self.replay_locks: WeakValueDictionary[object, asyncio.Lock] = WeakValueDictionary()

    def of(self, caller: Caller, connection: HTTPConnection) -> Allowance:
        return Allowance(self, caller, address_of(connection))
