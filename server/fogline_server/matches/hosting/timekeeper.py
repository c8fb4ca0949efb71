"""Advances the play time, and finds the matches in which a clock has run out."""

import asyncio
from collections.abc import Callable, Collection

from fogline_server import metrics
from fogline_server.matches.hosting.live_match import LiveMatch
from fogline_server.matches.hosting.log import Log
from fogline_server.matches.hosting.ownership import Ownership
from fogline_server.matches.referee.clocks import TICK_MS, PlayTime

#: With no match there is no clock to watch, and waking up is most of what a server costs.
IDLE_TICK_MS = 100


class Timekeeper:
    def __init__(
        self, match_log: Log, ownership: Ownership, on_expiry: Callable[[LiveMatch], None]
    ) -> None:
        self._log, self._ownership, self._on_expiry = match_log, ownership, on_expiry
        self._time = PlayTime()
        self.now, self.caught_up = self._time.now, self._time.caught_up

    async def run(self, matches: Collection[LiveMatch]) -> None:
        """`matches` is the host's own collection, which changes as matches come and go."""
        loop = asyncio.get_running_loop()
        while True:
            self._ownership.check()
            # While the database fails, a player who lost the connection cannot get back in.
            now = self._time.tick(frozen=self._log.store_is_down)
            read_until = self.caught_up()
            for live in [live for live in matches if live.referee.deadline <= read_until]:
                self.expire(live)
            self._ownership.tick(matches, now)
            interval_s = (TICK_MS if matches else IDLE_TICK_MS) / 1000
            due = loop.time() + interval_s
            await asyncio.sleep(interval_s)
            metrics.LOOP_LAG_SECONDS.observe(max(loop.time() - due, 0))

    def expire(self, live: LiveMatch) -> None:
        metrics.TIMEOUTS.inc(len(live.referee.late(self.caught_up())))
        self._on_expiry(live)
