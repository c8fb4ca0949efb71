"""Submissions that have been downloaded and built, by their hash."""

import asyncio
import hashlib
import shutil
import tempfile
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from fogline_client.network.outages import persist
from fogline_server.runners.bots import BotProgram, open_bot
from fogline_server.runners.faults import Fault, Unrunnable
from fogline_server.runners.options import RunOptions
from fogline_server.runners.processes.limits import MB
from fogline_server.runners.processes.output import CappedLog
from fogline_server.runners.protocol import SEAT_LOG_PART_BYTES, SeatWork

#: A smaller bot counts as this much, which bounds the memory that the cache takes too.
_MIN_COUNTED_BYTES = 2 * MB


class HostFault(Exception):
    """This machine cannot run a bot, which is not to blame."""


@dataclass
class Build:
    #: A fault, if it could not be built or loaded.
    outcome: BotProgram | Fault
    log: bytes
    size: int = 0


@dataclass
class _Entry:
    building: asyncio.Task[Build]
    cleanup: AsyncExitStack
    users: int = field(default=0)

    @property
    def size(self) -> int | None:
        """None unless it is built, and worth keeping."""
        if not self.building.done() or self.building.cancelled() or self.building.exception():
            return None
        return self.building.result().size or None

    async def discard(self) -> None:
        self.building.cancel()
        await asyncio.gather(self.building, return_exceptions=True)
        await self.cleanup.aclose()


class BuildCache:
    def __init__(self, options: RunOptions, max_bytes: int) -> None:
        self._options, self._max_bytes = options, max_bytes
        #: The one that was used last comes last.
        self._entries: OrderedDict[tuple[str, str, str], _Entry] = OrderedDict()

    @asynccontextmanager
    async def use(
        self, seat: SeatWork, download: Callable[[], AsyncIterator[bytes]]
    ) -> AsyncIterator[Build]:
        key = seat.hash, seat.filename, seat.class_name
        if key not in self._entries:
            cleanup = AsyncExitStack()
            building = asyncio.create_task(self._build(seat, download, cleanup))
            self._entries[key] = _Entry(building, cleanup)
        self._entries.move_to_end(key)
        entry = self._entries[key]
        entry.users += 1
        try:
            yield await asyncio.shield(entry.building)
        finally:
            entry.users -= 1
            await asyncio.shield(self._evict())

    async def close(self) -> None:
        while self._entries:
            await self._entries.popitem()[1].discard()

    async def _evict(self) -> None:
        total, evicted = sum(entry.size or 0 for entry in self._entries.values()), []
        for key, entry in list(self._entries.items()):
            if not entry.users and (entry.size is None or total > self._max_bytes):
                total -= entry.size or 0
                evicted.append(self._entries.pop(key))
        for entry in evicted:
            await entry.discard()

    async def _build(
        self, seat: SeatWork, download: Callable[[], AsyncIterator[bytes]], cleanup: AsyncExitStack
    ) -> Build:
        assert self._options.limits
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name, "upload")
            await asyncio.to_thread(folder.mkdir)
            # A full disk would look like a damaged archive. It is stored, unpacked, and built.
            if shutil.disk_usage(folder).free < 3 * self._options.limits.size_mb * MB:
                raise HostFault(f"{tempfile.gettempdir()} has too little room to build a bot")
            await persist(_save, download, folder / Path(seat.filename).name, seat.hash)
            log = CappedLog(Path(name, "log"), SEAT_LOG_PART_BYTES)
            spec = f"./{seat.filename}" + (f":{seat.class_name}" if seat.class_name else "")
            built = False

            def sink(output: bytes) -> None:
                if not built:  # its processes may still be ending when the folder is gone
                    log(output)

            try:
                opening = open_bot(spec, replace(self._options, sink=sink), folder)
                program = await cleanup.enter_async_context(opening)
            except Unrunnable as error:
                cause = error.fault.cause.replace(f"{folder}/", "")
                return Build(
                    Fault(error.fault.verdict, cause, error.fault.last_line), log.contents()
                )
            finally:
                built = True
            assert isinstance(program, BotProgram) and program.folder
            size = await asyncio.to_thread(_size_of, program.folder)
            return Build(program, log.contents(), max(size, _MIN_COUNTED_BYTES))


async def _save(download: Callable[[], AsyncIterator[bytes]], path: Path, file_hash: str) -> None:
    digest = hashlib.sha256()
    with path.open("wb") as file:
        async for chunk in download():
            digest.update(chunk)
            await asyncio.to_thread(file.write, chunk)
    if digest.hexdigest() != file_hash:
        raise HostFault(f"the download of {file_hash} has another hash")


def _size_of(folder: Path) -> int:
    return sum(path.lstat().st_size for path in folder.rglob("*"))
