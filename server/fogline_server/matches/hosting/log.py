"""The group commit: whatever is pending is stored in one transaction, and only then shown."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple, TypeAlias

from fogline_server import metrics
from fogline_server.matches.hosting.pacing import Pacing
from fogline_server.matches.model import Result
from fogline_server.matches.referee.records import Move, Record, to_rows
from fogline_server.store.database import is_outage
from fogline_server.store.log import ShortLog
from fogline_server.store.matches import EndRow, RecordRow
from fogline_server.workers.supervision import supervised

log = logging.getLogger("fogline")

#: Stores what it can, and names the matches whose logs someone else has written to.
Commit: TypeAlias = Callable[[Sequence[RecordRow], Sequence[EndRow]], Awaitable[Collection[str]]]
_Callback: TypeAlias = Callable[[], None]

RETRY_INTERVAL_S = 0.5
#: A record that nobody waits for goes with the next commit, or after this long.
MAX_DEFERRAL_S = 0.05


@dataclass(eq=False, slots=True)
class LogCursor:
    """The right to write one match's log, from a certain place on. Only the log changes it."""

    match_id: str
    next_sequence: int
    #: Is called if another host writes to the match.
    on_lost: _Callback
    #: Is called, with the length of the stored log, if a record can never be stored.
    on_unstorable: Callable[[int, Exception], None]
    #: Matches of house bots alone are no reason to keep players waiting.
    sets_the_pace: bool = True
    #: Once it is lost, nothing more is stored or shown for it.
    lost: bool = False

    def drop_callbacks(self) -> None:
        """They refer to the match, whose state would otherwise last until a full collection."""
        self.on_lost, self.on_unstorable = lambda: None, lambda *_: None


class _Entry(NamedTuple):
    cursor: LogCursor
    sequence: int
    records: Sequence[Record]
    result: Result | None
    then: _Callback


class Log:
    def __init__(self, commit: Commit, recently_failed: Callable[[], bool] = lambda: False) -> None:
        self._commit, self._recently_failed = commit, recently_failed
        self._pending: list[_Entry] = []
        self._is_due = False
        self._deferral: asyncio.TimerHandle | None = None
        self._writing: asyncio.Task[None] | None = None
        self._before_commit: list[_Callback] = []
        self._pacing = Pacing()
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

    def abandon(self, cursor: LogCursor) -> None:
        cursor.lost = True

    def append(
        self,
        cursor: LogCursor,
        records: Sequence[Record],
        result: Result | None,
        then: _Callback,
        *,
        can_wait: bool = False,
    ) -> None:
        """Call `then`, later, once these and all earlier entries are stored."""
        self._pending.append(_Entry(cursor, cursor.next_sequence, records, result, then))
        cursor.next_sequence += len(records)
        if not can_wait:
            self._make_due()
        elif self._deferral is None:
            self._deferral = asyncio.get_running_loop().call_later(MAX_DEFERRAL_S, self._deferred)

    async def drain(self) -> None:
        self._make_due()
        if self._writing:
            await self._writing

    def _deferred(self) -> None:
        self._deferral = None
        if self._pending:
            self._make_due()

    def _make_due(self) -> None:
        self._is_due = True
        if self._writing is None or self._writing.done():
            self._writing = asyncio.create_task(supervised("the log", self._write))

    async def _write(self) -> None:
        while self._is_due:
            if wait_s := self._pacing.wait_s():
                await asyncio.sleep(wait_s)
            for callback in self._before_commit:
                callback()
            entries, self._pending, self._is_due = self._pending, [], False
            self._pacing.committing(e.cursor for e in entries if e.cursor.sets_the_pace)
            await self._store(entries)

    async def _store(self, entries: Sequence[_Entry]) -> None:
        """A group that fails for one match's sake is halved until that match is found."""
        try:
            refused = await self._commit_with_retries(entries)
        except Exception as fault:
            cursors = list(dict.fromkeys(entry.cursor for entry in entries))
            if len(cursors) == 1:
                stored = fault.length if isinstance(fault, ShortLog) else entries[0].sequence
                if not cursors[0].lost:
                    cursors[0].lost = True
                    cursors[0].on_unstorable(stored, fault)
                return
            half = set(cursors[: len(cursors) // 2])
            await self._store([entry for entry in entries if entry.cursor in half])
            await self._store([entry for entry in entries if entry.cursor not in half])
        else:
            self._settle(entries, refused)

    def _settle(self, entries: Sequence[_Entry], refused: Collection[str]) -> None:
        moves = 0
        for cursor, _, records, _, then in entries:
            try:
                if cursor.lost:
                    continue
                if cursor.match_id in refused:
                    cursor.lost = True
                    cursor.on_lost()
                    continue
                for record in records:
                    moves += type(record) is Move
                then()
            except Exception:
                log.exception("could not deliver what was stored")
        metrics.MOVES.inc(moves)

    async def _commit_with_retries(self, entries: Sequence[_Entry]) -> Collection[str]:
        """Play pauses for as long as the database is down, rather than show an unstored move."""
        while True:
            rows, ends = _rows_and_ends(entries)
            if not (rows or ends):
                self._failing = False
                return ()
            began = time.perf_counter()
            try:
                refused = await self._commit(rows, ends)
            except Exception as error:
                metrics.COMMIT_FAILURES.inc()
                if not is_outage(error):
                    raise
                if not self._failing:
                    cause = error.__cause__ or error
                    log.error("play is paused, because moves cannot be stored: %s", cause)
                self._failing = True
                await asyncio.sleep(RETRY_INTERVAL_S)
                continue
            if self._failing:
                log.warning("moves are being stored again")
            self._failing = False
            metrics.COMMIT_SECONDS.observe(time.perf_counter() - began)
            return refused


def _rows_and_ends(entries: Sequence[_Entry]) -> tuple[list[RecordRow], list[EndRow]]:
    rows, ends = [], []
    for cursor, sequence, records, result, _ in entries:
        if cursor.lost:
            continue
        if records:
            rows += to_rows(cursor.match_id, sequence, records)
        if result:
            if not all(map(math.isfinite, result.scores or ())):
                raise ValueError(f"the scores {result.scores} are not all finite")
            ended = result.status, result.model_dump(), datetime.now(UTC)
            ends.append(EndRow(cursor.match_id, *ended))
    return rows, ends
