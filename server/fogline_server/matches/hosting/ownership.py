"""Whether a host's matches are still its own."""

from collections.abc import Iterable

from fogline_server.matches.commands import Request
from fogline_server.matches.hosting.live_match import LiveMatch
from fogline_server.matches.hosting.log import LogCursor


class Ownership:
    """A single server owns every match for good, so it has nothing to do. A cluster's node has."""

    def claim(self, cursor: LogCursor) -> None:
        """The host is taking a match on."""

    def check(self) -> None:
        """Have the host abandon its matches if they may have been given to another."""

    def admit(self, request: Request) -> bool:
        """Do as `check` does, and say whether the request should be handled."""
        return True

    def tick(self, matches: Iterable[LiveMatch], now: float) -> None:
        """The host has just checked its clocks."""

    def ended(self, match_id: str) -> None:
        """The match's end has been stored."""

    def lost(self, match_id: str) -> None:
        """Another host has written to the match's log."""
