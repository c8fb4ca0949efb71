"""How often something may be done."""

import math
import time
from collections.abc import Callable, Hashable

from cachetools import LRUCache

from fogline_server.errors import Refusal

_MOST_TRACKED = 100_000


class Rate:
    """Each key may go `burst` times at once, and then `per_second` times a second."""

    def __init__(
        self,
        what: str,
        burst: int,
        per_second: float,
        seconds: Callable[[], float] = time.monotonic,
    ) -> None:
        self._what, self._seconds = what, seconds
        self._interval, self._leeway = 1 / per_second, burst / per_second
        #: When each key will have its whole burst again.
        self._rested_at: LRUCache[Hashable, float] = LRUCache(_MOST_TRACKED)

    def spend(self, key: Hashable, cost: float = 1) -> None:
        now = self._seconds()
        rested_at = max(self._rested_at.get(key, now), now) + cost * self._interval
        if (wait := rested_at - self._leeway - now) > 1e-6:
            raise Refusal("rate_limited", f"too many {self._what}; wait {math.ceil(wait)} s")
        self._rested_at[key] = rested_at

    def forgive(self, key: Hashable) -> None:
        self._rested_at.pop(key, None)
