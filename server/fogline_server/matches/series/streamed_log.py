"""The log of a series, which is too large to hold and so is read as it is gone through."""

from collections.abc import Callable, Iterator

from fogline_server.matches.referee.records import Record, unpack

_RECORDS_A_READ = 16


class LongLog:
    """The first `length` records. They wait on the database, so go through them off the loop."""

    def __init__(self, read: Callable[[int, int], list[bytes]], length: int) -> None:
        self._read, self._length = read, length

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Record]:
        for first in range(0, self._length, _RECORDS_A_READ):
            yield from unpack(self._read(first, min(first + _RECORDS_A_READ, self._length)))
