"""A node owns a match while its lease lasts, and until another's claim is in the match's log."""

import secrets
from collections.abc import Iterable
from typing import Protocol

from fogline_server.matches.bus import Bus
from fogline_server.matches.commands import Request
from fogline_server.matches.hosting.live_match import LiveMatch
from fogline_server.matches.hosting.log import Log, LogCursor
from fogline_server.matches.hosting.ownership import Ownership
from fogline_server.matches.referee.records import Claim

REMINDER_INTERVAL_MS = 2000


class Leases(Protocol):
    """What this needs of the work queue."""

    def check_lease(self) -> None: ...

    def finish(self, job: str) -> None: ...

    def forget(self, job: str) -> None: ...


class LeasedOwnership(Ownership):
    def __init__(self, leases: Leases, bus: Bus, match_log: Log) -> None:
        self._leases, self._bus, self._log = leases, bus, match_log
        self._next_reminder = 0.0
        #: By sender and receipt, the requests that came while the log was failing.
        self._awaiting_commit: set[tuple[str, int]] = set()

    def claim(self, cursor: LogCursor) -> None:
        self._log.append(cursor, [Claim(secrets.token_hex(8))], None, lambda: None)

    def check(self) -> None:
        self._leases.check_lease()

    def admit(self, request: Request) -> bool:
        self._leases.check_lease()
        if self._log.failing and request.receipt is not None:
            # Its node repeats it until it is answered, and every answer would wait in the log.
            if (request.reply_to, request.receipt) in self._awaiting_commit:
                return False
            self._awaiting_commit.add((request.reply_to, request.receipt))
        return True

    def tick(self, matches: Iterable[LiveMatch], now: float) -> None:
        if not self._log.failing:
            self._awaiting_commit.clear()
        if now >= self._next_reminder:
            self._next_reminder = now + REMINDER_INTERVAL_MS
            self._remind(matches, now)

    def ended(self, match_id: str) -> None:
        self._leases.finish(match_id)

    def lost(self, match_id: str) -> None:
        self._leases.forget(match_id)

    def _remind(self, matches: Iterable[LiveMatch], now: float) -> None:
        """A node that missed all of a match's messages would not know to ask for them."""
        for live in matches:
            for address in live.referee.slow_players(now, REMINDER_INTERVAL_MS):
                self._bus.publish(address, {"type": "reminder", "match": live.cursor.match_id})
