"""Seats' clocks, and the time that they run on. All times are in milliseconds."""

import math
import time
from collections.abc import Callable

from fogline_engines import Clock

#: How often the host checks the clocks.
TICK_MS = 10
#: A longer gap between ticks is a stall, and only this much of it is play time.
MAX_TICK_MS = TICK_MS + 3
#: A runner is given up for lost after this long, and this many times what the move may take.
RUNNER_TIMEOUT_MS, RUNNER_TIMEOUT_FACTOR = 600_000, 20


class PlayTime:
    """Time that stands still while the server does, so that a stall is charged to nobody."""

    def __init__(self, seconds: Callable[[], float] = time.monotonic) -> None:
        self._seconds = seconds
        self._last_tick = seconds()
        self._until_last_tick = 0.0
        #: The play time at which a stall began, until a tick comes on time again.
        self._stalled_at: float | None = None

    def now(self) -> float:
        return self._at(self._seconds())

    def caught_up(self) -> float:
        """The time up to which the sockets have been read. A move may have lain unread since."""
        if self._stalled_at is not None:
            return self._stalled_at
        moment = self._seconds()
        return self._until_last_tick if self._is_overdue(moment) else self._at(moment)

    def tick(self, *, frozen: bool = False) -> float:
        moment = self._seconds()
        self._stalled_at = self._until_last_tick if self._is_overdue(moment) else None
        if not frozen:
            self._until_last_tick = self._at(moment)
        self._last_tick = moment
        return self._until_last_tick

    def _is_overdue(self, moment: float) -> bool:
        return 1000 * (moment - self._last_tick) > MAX_TICK_MS

    def _at(self, moment: float) -> float:
        return self._until_last_tick + min(1000 * (moment - self._last_tick), MAX_TICK_MS)


class SeatClock:
    def __init__(self, clock: Clock) -> None:
        self._later_moves_ms = clock.move_ms
        self._move_ms = clock.first_move_ms
        self._bank_ms = clock.bank_ms
        self._started = math.inf
        self._held_until = -math.inf

    @property
    def deadline(self) -> float:
        return self._started + self._move_ms + self._bank_ms

    def start(self, now: float) -> None:
        """Start, unless already running."""
        self._started = min(self._started, max(now, self._held_until))

    def restart(self, now: float) -> None:
        """The server lost the turn on its way, so the time until now was not the player's."""
        if self._started != math.inf:
            self._started = now

    def hold(self, until: float) -> None:
        """Do not start before `until`, unless the player comes back sooner."""
        self._held_until = until

    def player_returned(self, now: float) -> None:
        self._held_until = -math.inf
        if self._started != math.inf:
            self.start(now)

    def waited(self, now: float) -> float:
        return max(now - self._started, 0)

    def used(self, now: float) -> int:
        return int(min(max(now - self._started, 0), self._move_ms + self._bank_ms))

    def left(self, now: float) -> tuple[int, int]:
        """What remains of this move's own time, and of the bank."""
        spare = self._move_ms - self.used(now)
        return max(spare, 0), self._bank_ms + min(spare, 0)

    def charge(self, ms: int) -> None:
        """Stop, and pay for a move that took `ms`."""
        if ms > self._move_ms:
            self._bank_ms = max(self._bank_ms - (ms - self._move_ms), 0)
        self._move_ms = self._later_moves_ms
        self._started = math.inf


class RunnerClock(SeatClock):
    """A seat whose runner, or house bot, reports each move's time. It waits on a busy machine."""

    def __init__(self, clock: Clock) -> None:
        super().__init__(clock)
        #: The runner has reported more than the move may take.
        self.has_run_out = False
        #: The time-out is to be called now.
        self.is_due = False

    @property
    def allowed_ms(self) -> int:
        return self._move_ms + self._bank_ms

    @property
    def deadline(self) -> float:
        if self.is_due:
            return -math.inf
        return self._started + RUNNER_TIMEOUT_MS + RUNNER_TIMEOUT_FACTOR * self.allowed_ms

    def used(self, now: float) -> int:
        return self.allowed_ms if self.has_run_out else super().used(now)

    def left(self, now: float) -> tuple[int, int]:
        return self._move_ms, self._bank_ms

    def charge(self, ms: int) -> None:
        super().charge(ms)
        self.has_run_out = self.is_due = False
