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
from fogline_server.matches.referee.records import Record, to_rows
from fogline_server.store.matches import EndRow, RecordRow

log = logging.getLogger("fogline")

#: Stores what it can, and names the matches whose logs someone else has written to.
Commit: TypeAlias = Callable[[Sequence[RecordRow], Sequence[EndRow]], Awaitable[Collection[str]]]

RETRY_INTERVAL_S = 0.5


@dataclass(eq=False, slots=True)
class LogCursor:
    """The right to write one match's log, from a certain place on."""

    match_id: str
    next_sequence: int
    on_lost: Callable[[], None] = lambda: None
    #: Once it is lost, nothing more is stored or shown for it.
    lost: bool = False


_Entry: TypeAlias = tuple[LogCursor, list[RecordRow], EndRow | None, Callable[[], None]]


class Log:
    def __init__(self, commit: Commit, recently_failed: Callable[[], bool] = lambda: False) -> None:
        self._commit, self._lately_failed = commit, recently_failed
        self._pending: list[_Entry] = []
        self._writing: asyncio.Task[None] | None = None
        self.failing = False
        #: Seconds from the start of one commit to the next, at the least.
        self.pace = 0.0
        #: The last chance to append to a group.
        self.before_commit: Callable[[], None] = lambda: None
        self._last_began = 0.0

    @property
    def store_is_down(self) -> bool:
        """It may be, although no move is waiting to be stored."""
        return self.failing or self._lately_failed()

    def append(
        self,
        cursor: LogCursor,
        records: Sequence[Record],
        result: Result | None,
        then: Callable[[], None],
    ) -> None:
        """Call `then`, later, once these and all earlier entries are stored."""
        rows = to_rows(cursor.match_id, cursor.next_sequence, records)
        cursor.next_sequence += len(rows)
        end = None
        if result is not None:
            end = EndRow(cursor.match_id, result.status, result.model_dump(), datetime.now(UTC))
        self._pending.append((cursor, rows, end, then))
        if self._writing is None:
            self._writing = asyncio.create_task(self._write())

    async def drain(self) -> None:
        if self._writing:
            await self._writing

    async def _write(self) -> None:
        while self._pending:
            await asyncio.sleep(self._last_began + self.pace - time.monotonic())
            self._last_began = time.monotonic()
            self.before_commit()
            entries, self._pending = self._pending, []
            refused = await self._insist(entries)
            for cursor, _, _, then in entries:
                try:
                    if cursor.lost:
                        continue
                    if cursor.match_id in refused:
                        cursor.lost = True
                        cursor.on_lost()
                    else:
                        then()
                except Exception:
                    log.exception("could not deliver what was stored")
        self._writing = None

    async def _insist(self, entries: Sequence[_Entry]) -> Collection[str]:
        """Play pauses for as long as the database fails, rather than show an unstored move."""
        while True:
            rows = [row for cursor, own, _, _ in entries if not cursor.lost for row in own]
            ends = [end for cursor, _, end, _ in entries if end and not cursor.lost]
            if not (rows or ends):
                self.failing = False
                return ()
            began = time.perf_counter()
            try:
                refused = await self._commit(rows, ends)
            except Exception as error:
                if not self.failing:
                    cause = error.__cause__ or error
                    log.error("play is paused, because moves cannot be stored: %s", cause)
                self.failing = True
                metrics.COMMIT_FAILURES.inc()
                await asyncio.sleep(RETRY_INTERVAL_S)
                continue
            if self.failing:
                log.warning("moves are being stored again")
            self.failing = False
            metrics.COMMIT_SECONDS.observe(time.perf_counter() - began)
            return refused
