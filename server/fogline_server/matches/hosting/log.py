"""The group commit: whatever is pending is stored in one transaction, and only then shown."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TypeAlias

from fogline_server import metrics
from fogline_server.matches.model import Result
from fogline_server.matches.referee.records import Move, Record, to_rows
from fogline_server.store.matches import EndRow, RecordRow

log = logging.getLogger("fogline")

#: Stores what it can, and names the matches whose logs someone else has written to.
Commit: TypeAlias = Callable[[Sequence[RecordRow], Sequence[EndRow]], Awaitable[Collection[str]]]

RETRY_INTERVAL_S = 0.5
#: A commit costs as much as several moves, so the busier a host is, the longer a group gathers.
COMMIT_INTERVAL_S_PER_MATCH, MAX_COMMIT_INTERVAL_S = 0.0002, 0.02


@dataclass(eq=False, slots=True)
class LogCursor:
    """The right to write one match's log, from a certain place on. Only the log changes it."""

    match_id: str
    next_sequence: int
    #: Once it is lost, nothing more is stored or shown for it.
    lost: bool = False


_Callback: TypeAlias = Callable[[], None]
_Entry: TypeAlias = tuple[LogCursor, Sequence[Record], list[RecordRow], EndRow | None, _Callback]


class Log:
    def __init__(self, commit: Commit, recently_failed: Callable[[], bool] = lambda: False) -> None:
        self._commit, self._recently_failed = commit, recently_failed
        #: The cursors of live matches, each with what to call if it is lost.
        self._open: dict[LogCursor, _Callback] = {}
        self._pending: list[_Entry] = []
        self._writing: asyncio.Task[None] | None = None
        self._before_commit: list[_Callback] = []
        self._last_began = 0.0
        self._failing = False

    @property
    def failing(self) -> bool:
        return self._failing

    @property
    def store_is_down(self) -> bool:
        """The store can be down although no move is waiting to be stored."""
        return self._failing or self._recently_failed()

    def call_before_commit(self, callback: _Callback) -> None:
        """Give `callback` the last chance to append to each group."""
        self._before_commit.append(callback)

    def open(self, match_id: str, next_sequence: int, on_lost: _Callback) -> LogCursor:
        """Until its result is stored, `on_lost` is called if another host writes to the match."""
        cursor = LogCursor(match_id, next_sequence)
        self._open[cursor] = on_lost
        return cursor

    def abandon(self, cursor: LogCursor) -> None:
        cursor.lost = True
        self._open.pop(cursor, None)

    def append(
        self, cursor: LogCursor, records: Sequence[Record], result: Result | None, then: _Callback
    ) -> None:
        """Call `then`, later, once these and all earlier entries are stored."""
        rows = to_rows(cursor.match_id, cursor.next_sequence, records)
        cursor.next_sequence += len(rows)
        end = None
        if result is not None:
            end = EndRow(cursor.match_id, result.status, result.model_dump(), datetime.now(UTC))
        self._pending.append((cursor, records, rows, end, then))
        if self._writing is None:
            self._writing = asyncio.create_task(self._write())

    async def drain(self) -> None:
        if self._writing:
            await self._writing

    async def _write(self) -> None:
        while self._pending:
            interval = min(len(self._open) * COMMIT_INTERVAL_S_PER_MATCH, MAX_COMMIT_INTERVAL_S)
            await asyncio.sleep(self._last_began + interval - time.monotonic())
            self._last_began = time.monotonic()
            for callback in self._before_commit:
                callback()
            entries, self._pending = self._pending, []
            self._settle(entries, await self._commit_with_retries(entries))
        self._writing = None

    def _settle(self, entries: Sequence[_Entry], refused: Collection[str]) -> None:
        moves = 0
        for cursor, records, _, end, then in entries:
            try:
                if cursor.lost:
                    continue
                if cursor.match_id in refused:
                    cursor.lost = True
                    if on_lost := self._open.pop(cursor, None):
                        on_lost()
                    continue
                for record in records:
                    moves += type(record) is Move
                if end:
                    self._open.pop(cursor, None)
                then()
            except Exception:
                log.exception("could not deliver what was stored")
        metrics.MOVES.inc(moves)

    async def _commit_with_retries(self, entries: Sequence[_Entry]) -> Collection[str]:
        """Play pauses for as long as the database fails, rather than show an unstored move."""
        while True:
            rows = [row for cursor, _, own, _, _ in entries if not cursor.lost for row in own]
            ends = [end for cursor, _, _, end, _ in entries if end and not cursor.lost]
            if not (rows or ends):
                self._failing = False
                return ()
            began = time.perf_counter()
            try:
                refused = await self._commit(rows, ends)
            except Exception as error:
                if not self._failing:
                    cause = error.__cause__ or error
                    log.error("play is paused, because moves cannot be stored: %s", cause)
                self._failing = True
                metrics.COMMIT_FAILURES.inc()
                await asyncio.sleep(RETRY_INTERVAL_S)
                continue
            if self._failing:
                log.warning("moves are being stored again")
            self._failing = False
            metrics.COMMIT_SECONDS.observe(time.perf_counter() - began)
            return refused
