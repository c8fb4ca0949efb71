"""The log of a series, which is too large for memory and so is read in chunks."""

from collections.abc import Callable, Iterator

from fogline_server.matches.referee.records import Record, unpack

_RECORDS_PER_READ = 16


class StreamedLog:
    """The first `length` records. Iterating blocks on the database, so do it on a thread."""

    def __init__(self, read: Callable[[int, int], list[bytes]], length: int) -> None:
        self._read, self._length = read, length

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Record]:
        for first in range(0, self._length, _RECORDS_PER_READ):
            yield from unpack(self._read(first, min(first + _RECORDS_PER_READ, self._length)))
