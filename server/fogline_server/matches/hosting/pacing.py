"""How long a commit waits for more moves to share it. It waits only on a busy server."""

import time
from collections.abc import Callable, Hashable, Iterable

WINDOW_S = 0.1
#: The share of a core that the server uses, at which gathering begins and at which it ends.
BUSY, NO_LONGER_BUSY = 0.6, 0.3
#: So few matches would mostly wait for nothing.
FEW_MATCHES = 4
INTERVAL_S_PER_MATCH, MAX_INTERVAL_S = 0.0002, 0.02


class Pacing:
    """A commit costs as much CPU as several moves, but waiting for one costs players time."""

    def __init__(
        self,
        seconds: Callable[[], float] = time.monotonic,
        cpu_seconds: Callable[[], float] = time.process_time,
    ) -> None:
        self._seconds, self._cpu_seconds = seconds, cpu_seconds
        self._window_began = self._last_commit = seconds()
        self._cpu_before = cpu_seconds()
        self._moving: set[Hashable] = set()
        self._interval_s = 0.0

    def wait_s(self) -> float:
        """Until the next commit may begin."""
        return max(self._last_commit + self._interval_s - self._seconds(), 0)

    def committing(self, matches: Iterable[Hashable]) -> None:
        self._moving.update(matches)
        self._last_commit = now = self._seconds()
        if now - self._window_began < WINDOW_S:
            return
        cpu = self._cpu_seconds()
        share = (cpu - self._cpu_before) / (now - self._window_began)
        is_busy = share > (NO_LONGER_BUSY if self._interval_s else BUSY)
        wanted = max(len(self._moving) - FEW_MATCHES, 0) * INTERVAL_S_PER_MATCH
        self._interval_s = min(wanted, MAX_INTERVAL_S) if is_busy else 0
        self._window_began, self._cpu_before = now, cpu
        self._moving.clear()
