"""What one server and a cluster both offer: who hosts which match, and how to reach it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine
from contextlib import AbstractAsyncContextManager
from typing import Any, TypeAlias

from fogline_server.matches.bus import Bus
from fogline_server.matches.hosting.connection import MatchConnection

#: Work that runs on one node only. It may be cancelled, and restarted on another.
BackgroundJobs: TypeAlias = Callable[[], Coroutine[Any, Any, None]]


class Hosting(ABC):
    bus: Bus
    connection_type: type[MatchConnection]

    @abstractmethod
    def running(self, background_jobs: BackgroundJobs) -> AbstractAsyncContextManager[None]:
        """Host matches until the block ends."""

    @abstractmethod
    async def hand_over(self) -> None:
        """Stop hosting, while sockets are still open to be sent the last stored moves."""
