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
#: Of one caller's. The others wait, and take no memory meanwhile.
MAX_CONCURRENT_REPLAYS = 4


class Allowance:
    """One caller's share of the limits. The organizer is exempt."""

    def __init__(self, limits: "Limits", caller: Caller, address: str) -> None:
        self._limits, self._unlimited, self._address = limits, caller.organizer, address
        #: Whose share of the limits and of the workers this is.
        self.user = caller.given or caller.player or ("at", address, caller.organizer)
        self._callers = 1 if caller.player else CALLERS_PER_ADDRESS

    def request(self, cost: float = 1) -> None:
        if not self._unlimited:
            self._limits.requests.spend(self.user, cost / self._callers)

    def body(self, size: int) -> None:
        if not self._unlimited:
            self._limits.requests.spend(self.user, size / BYTES_PER_REQUEST)

    def message(self, cost: float) -> None:
        if not self._unlimited:
            self._limits.messages.spend(self.user, cost / self._callers)

    def notes(self, size: int) -> None:
        self._limits.notes.spend(self.user, size)

    def new_player(self) -> None:
        if not self._unlimited:
            self._limits.new_players.spend(self._address)

    @asynccontextmanager
    async def replay_slot(self) -> AsyncIterator[None]:
        fresh = asyncio.Semaphore(MAX_CONCURRENT_REPLAYS)
        async with self._limits.replay_slots.setdefault(self.user, fresh):
            yield

    @contextmanager
    def socket(self) -> Iterator[None]:
        sockets, limit = self._limits.sockets, MAX_SOCKETS * self._callers
        if sockets[self.user] >= limit and not self._unlimited:
            raise Refusal("rate_limited", f"you already have {limit} connections")
        sockets[self.user] += 1
        try:
            with metrics.CONNECTIONS.track_inprogress():
                yield
        finally:
            sockets[self.user] -= 1
            if not sockets[self.user]:
                del sockets[self.user]


class Limits:
    def __init__(self) -> None:
        self.requests = RateLimiter("requests", burst=2000, per_second=100)
        self.messages = RateLimiter("messages", burst=1000, per_second=100)
        self.notes = RateLimiter("bytes of notes", burst=32 * 2**20, per_second=2**20)
        self.new_players = RateLimiter("new players from your address", burst=1000, per_second=0.5)
        self.sockets: Counter[object] = Counter()
        self.replay_slots: WeakValueDictionary[object, asyncio.Semaphore] = WeakValueDictionary()

    def of(self, caller: Caller, connection: HTTPConnection) -> Allowance:
        return Allowance(self, caller, address_of(connection))
