"""Whose job is next: that of the user who has had the least time."""

import asyncio
from collections import Counter, deque
from collections.abc import Hashable


class FairQueue:
    """`capacity` jobs run at once, and at most `per_user` of them are one user's."""

    def __init__(self, capacity: int, per_user: int = 1) -> None:
        self._free, self._per_user = capacity, per_user
        self._waiting: dict[Hashable, deque[asyncio.Future[None]]] = {}
        self._running: Counter[Hashable] = Counter()
        #: Seconds. Nobody has less than `_floor`, so a rest earns no credit.
        self._served: dict[Hashable, float] = {}
        self._floor = 0.0

    async def acquire(self, user: Hashable) -> None:
        self._served[user] = max(self._served.get(user, 0), self._floor)
        turn = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(user, deque()).append(turn)
        self._admit()
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self.release(user, 0)
            raise

    def release(self, user: Hashable, seconds: float) -> None:
        self._free += 1
        self._running -= Counter([user])
        self._served[user] += seconds
        self._admit()
        if not self._running:
            self._served.clear()
            self._floor = 0
        elif len(self._served) > 2 * len(self._waiting) + 100:
            active = self._waiting.keys() | self._running.keys()
            self._served = {u: s for u, s in self._served.items() if u in active or s > self._floor}

    def _admit(self) -> None:
        while self._free:
            eligible = [user for user in self._waiting if self._running[user] < self._per_user]
            if not eligible:
                return
            user = min(eligible, key=self._served.__getitem__)
            turn = self._waiting[user].popleft()
            if not self._waiting[user]:
                del self._waiting[user]
            if not turn.cancelled():
                self._floor = max(self._floor, self._served[user])
                self._free -= 1
                self._running[user] += 1
                turn.set_result(None)
