"""Rate limiting, by the generic cell rate algorithm."""

import math
import time
from collections.abc import Callable, Hashable

from cachetools import LRUCache

from fogline_server.errors import Refusal

_MAX_KEYS = 100_000


class RateLimiter:
    """Allows each key `burst` uses at once, and then `per_second` uses a second."""

    def __init__(
        self,
        what: str,
        burst: int,
        per_second: float,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._what, self._clock = what, clock
        self._interval, self._burst_s = 1 / per_second, burst / per_second
        #: When each key will have its whole burst again.
        self._refilled_at: LRUCache[Hashable, float] = LRUCache(_MAX_KEYS)

    def allows(self, key: Hashable) -> bool:
        return not self._after(key, 1)[1]

    def spend(self, key: Hashable, cost: float = 1) -> None:
        refilled_at, wait = self._after(key, cost)
        if wait:
            raise Refusal("rate_limited", f"too many {self._what}; wait {math.ceil(wait)} s")
        self._refilled_at[key] = refilled_at

    def reset(self, key: Hashable) -> None:
        self._refilled_at.pop(key, None)

    def _after(self, key: Hashable, cost: float) -> tuple[float, float]:
        """When the key would be refilled after this use, and how long the use must wait."""
        now = self._clock()
        refilled_at = max(self._refilled_at.get(key, now), now) + cost * self._interval
        wait = refilled_at - self._burst_s - now
        return refilled_at, wait if wait > 1e-6 else 0
