"""What the referee asks of a match's kind."""

import zlib
from abc import ABC, abstractmethod

import orjson

from fogline_client.wire import Message
from fogline_engines import State, Viewer
from fogline_server.errors import Refusal
from fogline_server.matches.model import Caller, MatchSummary

#: As JSON, for one match. Engines check actions on the event loop.
MAX_ACTION_BYTES = 16_384


class RefereePolicy(ABC):
    @abstractmethod
    def viewers_for(self, match: MatchSummary, caller: Caller) -> list[Viewer]:
        """The viewers open to `caller`. Every way of looking at a match asks here."""

    @abstractmethod
    def why_hidden(self, match: MatchSummary, viewer: Viewer) -> str:
        """The message for a caller to whom `viewer` is not open."""

    @abstractmethod
    def checksum(self, action: object) -> int:
        """Also the one place that keeps what is not JSON data, or is too large, from engines."""

    @abstractmethod
    def start_fields(self, state: State, seat: int | None) -> Message:
        """What this kind adds to a `start` message."""

    def check_viewer(self, match: MatchSummary, caller: Caller, viewer: Viewer) -> None:
        if isinstance(viewer, int) and not 0 <= viewer < len(match.players):
            raise Refusal("not_found", f"this match has seats 0 to {len(match.players) - 1}")
        if viewer not in self.viewers_for(match, caller):
            raise Refusal("forbidden", self.why_hidden(match, viewer))


def json_checksum(action: object, max_bytes: int) -> int:
    try:
        options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_SORT_KEYS
        text = orjson.dumps(action, option=options)
    except TypeError as error:
        raise Refusal("illegal_action", f"an action must be JSON data: {error}") from None
    if len(text) > max_bytes:
        raise Refusal("illegal_action", f"an action may be {MAX_ACTION_BYTES:,} bytes as JSON")
    return zlib.crc32(text)
