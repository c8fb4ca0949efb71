"""Takes one socket's `notes`. They never reach the match, its log or the bus."""

from cachetools import LRUCache

from fogline_client.notes.collector import Collector
from fogline_client.notes.fields import BadNote
from fogline_client.wire import Message
from fogline_server.api.limits import Allowance
from fogline_server.errors import Refusal
from fogline_server.matches.commands import Notes
from fogline_server.matches.hosting.connection import MatchConnection
from fogline_server.notes.keeper import Author, Keeper
from fogline_server.notes.turns import checked

#: A message and each of its marks count as this many bytes more, for the time that they take.
_BYTES_PER_CHECK = 256
_MAX_MATCHES = 1000


class NotesIntake:
    def __init__(self, keeper: Keeper, connection: MatchConnection, allowance: Allowance) -> None:
        self._keeper, self._connection, self._allowance = keeper, connection, allowance
        #: By match. Each holds its seat to the caps.
        self._collectors: LRUCache[str, Collector] = LRUCache(_MAX_MATCHES)

    def take(self, notes: Notes, message: Message, size: int) -> None:
        start = self._connection.started.get(notes.match) or self._connection.ended.get(notes.match)
        if start is None or start["seat"] is None:
            raise Refusal("notes_refused", "this connection has had no seat in that match")
        if start.get("games"):
            raise Refusal("notes_refused", "a server keeps no notes of a series")
        collector = self._collectors.setdefault(notes.match, Collector())
        if collector.is_full:
            raise Refusal("notes_refused", "this match's notes have reached their cap")
        marks = message.get("marks")
        checks = 1 + (len(marks) if isinstance(marks, list) else 0)
        try:
            self._allowance.notes(size + checks * _BYTES_PER_CHECK)
            packed = checked([message], collector)
        except (Refusal, BadNote) as cause:
            raise Refusal("notes_refused", str(cause)) from None
        if packed:
            author = Author(notes.match, start["seat"], start["players"][start["seat"]])
            self._keeper.add(author, notes.turn, packed)
