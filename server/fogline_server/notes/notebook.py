"""The notes of a match or a series that a command plays, until it knows which to save."""

import weakref
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import Any

import msgpack

from fogline_client import Match
from fogline_client.notes.collector import Noted
from fogline_client.wire import from_msgpack
from fogline_engines.training.series import seat_in
from fogline_server.notes.turns import MatchNotes, checked

#: More than this goes to a temporary file. A series may have a gigabyte.
_IN_MEMORY_BYTES = 4 * 2**20


class Notebook:
    def __init__(self) -> None:
        self._file: SpooledTemporaryFile[bytes] | None = None

    def __getstate__(self) -> dict[str, bytes]:
        """For handing it from the process that played to the one that saves."""
        if self._file:
            self._file.seek(0)
        return {"entries": self._file.read() if self._file else b""}

    def __setstate__(self, state: dict[str, bytes]) -> None:
        self._file = None
        if state["entries"]:
            self._append(state["entries"])

    def keep(self, match: Match, notes: Sequence[Noted]) -> None:
        """A seat's `KeepNotes`."""
        self._append(msgpack.packb([match.seat, len(match.players), notes]))

    def _append(self, entries: bytes) -> None:
        if self._file is None:
            self._file = SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115
            weakref.finalize(self, self._file.close)
        self._file.seek(0, 2)
        self._file.write(entries)

    def of_match(self, row: int | None = None) -> MatchNotes:
        """Those of a single match, or of one match of a series."""
        parts: defaultdict[tuple[int, int], list[bytes]] = defaultdict(list)
        for player, seats, notes in self._entries():
            seat = player if row is None else seat_in(row, player, seats)
            for turn, own_row, packed in notes:
                if own_row in (None, row) and turn >= 0:
                    parts[int(seat), turn].append(packed)
        found: MatchNotes = {}
        for (seat, turn), own in parts.items():
            with suppress(ValueError, TypeError, AttributeError):  # the SDK did not write them
                if packed := checked(map(from_msgpack, own)):
                    found.setdefault(seat, {})[turn] = packed
        return found

    def _entries(self) -> Iterator[Any]:
        if self._file:
            self._file.seek(0)
            yield from msgpack.Unpacker(self._file, max_buffer_size=0)
