"""The group commit: whatever is pending is stored in one transaction, and only then shown."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeAlias

from fogline_server.store.matches import EndRow, RecordRow

log = logging.getLogger("fogline")

Commit: TypeAlias = Callable[[Sequence[RecordRow], Sequence[EndRow]], Awaitable[None]]

RETRY_EVERY_S = 0.5


class Log:
    def __init__(self, commit: Commit) -> None:
        self._commit = commit
        self._rows: list[RecordRow] = []
        self._ends: list[EndRow] = []
        self._waiting: list[Callable[[], None]] = []
        self._writing: asyncio.Task[None] | None = None

    def append(
        self, rows: Sequence[RecordRow], end: EndRow | None, then: Callable[[], None]
    ) -> None:
        """Call `then`, later, once these and all earlier entries are stored."""
        self._rows += rows
        if end:
            self._ends.append(end)
        self._waiting.append(then)
        if self._writing is None:
            self._writing = asyncio.create_task(self._write())

    async def drain(self) -> None:
        if self._writing:
            await self._writing

    async def _write(self) -> None:
        while self._waiting:
            rows, ends, waiting = self._rows, self._ends, self._waiting
            self._rows, self._ends, self._waiting = [], [], []
            if rows or ends:
                await self._insist(rows, ends)
            for then in waiting:
                try:
                    then()
                except Exception:
                    log.exception("could not deliver what was stored")
        self._writing = None

    async def _insist(self, rows: Sequence[RecordRow], ends: Sequence[EndRow]) -> None:
        """Play pauses for as long as the database fails, rather than show an unstored move."""
        failed = False
        while True:
            try:
                await self._commit(rows, ends)
            except Exception as error:
                if not failed:
                    log.error("play is paused, because moves cannot be stored: %s", error)
                failed = True
                await asyncio.sleep(RETRY_EVERY_S)
            else:
                if failed:
                    log.warning("moves are being stored again")
                return
