"""The seam between one server and a cluster: who hosts which match, and how to reach it."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Any, TypeAlias

from fogline_server.matches.archive import Archive
from fogline_server.matches.bus import NEW_MATCHES, Bus
from fogline_server.matches.host import Host
from fogline_server.matches.line import Line
from fogline_server.matches.log import Log

#: What a site needs done in one place only. It may be cancelled, and begun again elsewhere.
Duties: TypeAlias = Callable[[], Coroutine[Any, Any, None]]


class Hosting(ABC):
    bus: Bus
    line_type: type[Line]

    @abstractmethod
    def running(self, duties: Duties) -> AbstractAsyncContextManager[None]:
        """Host matches until the block ends."""

    @abstractmethod
    async def hand_over(self) -> None:
        """Stop hosting, while sockets are still open to be told of the last stored moves."""


class LoneHosting(Hosting):
    """This process hosts every match, beginning with those that its last run left live."""

    line_type = Line

    def __init__(self, archive: Archive, book: Log, device: str) -> None:
        self.bus, self._archive = Bus(), archive
        self._host = Host(self.bus, book, device)

    @asynccontextmanager
    async def running(self, duties: Duties) -> AsyncIterator[None]:
        async with self._host.running():
            async for match, records in self._archive.live():
                self._host.adopt(match, records)
            self.bus.subscribe(NEW_MATCHES, self._host.adopt)
            on_duty = asyncio.create_task(duties())
            try:
                yield
            finally:
                on_duty.cancel()

    async def hand_over(self) -> None:
        self.bus.unsubscribe(NEW_MATCHES, self._host.adopt)
        await self._host.stop()
