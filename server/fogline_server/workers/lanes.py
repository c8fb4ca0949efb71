"""Where one job at a time runs: a thread, or a process with a GIL of its own."""

import asyncio
import logging
import os
import pickle
import signal
import socket
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, ClassVar

from fogline_server.workers import child

log = logging.getLogger("fogline")

_BUFFER_BYTES = 2**20


class WorkerLost(Exception):
    """A worker process died in a job, or was ended for taking too long over it."""


class Lane(ABC):
    @abstractmethod
    async def call(self, function: Callable[..., Any], arguments: Any, max_cpu_s: float) -> Any: ...

    @abstractmethod
    def close(self) -> None: ...


class ThreadLane(Lane):
    """It cannot end a job that takes too long."""

    def __init__(self, name: str) -> None:
        self._thread = ThreadPoolExecutor(1, name)

    async def call(self, function: Callable[..., Any], arguments: Any, max_cpu_s: float) -> Any:
        return await asyncio.get_running_loop().run_in_executor(self._thread, function, *arguments)

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)


class ProcessLane(Lane):
    """Make these before any thread or file that a fork must not share."""

    _server_ends: ClassVar[list[socket.socket]] = []

    def __init__(self) -> None:
        self._process: tuple[int, socket.socket] | None = None
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None
        if sys.platform == "linux":  # a fork shares the imports; elsewhere it is not safe
            self._process = self._fork()

    @property
    def pid(self) -> int | None:
        return self._process[0] if self._process else None

    async def call(self, function: Callable[..., Any], arguments: Any, max_cpu_s: float) -> Any:
        call = pickle.dumps((function, arguments, max_cpu_s))
        reader, writer = await self._connected()
        try:
            writer.writelines([child.HEADER.pack(len(call)), call])
            (length,) = child.HEADER.unpack(await reader.readexactly(child.HEADER.size))
            answer = await reader.readexactly(length)
        except (asyncio.IncompleteReadError, OSError):
            self.close()
            raise WorkerLost(f"{function.__name__} died, or took over {max_cpu_s} s") from None
        fault, value = pickle.loads(answer)
        if fault:
            raise fault
        return value

    def close(self) -> None:
        if self._process:
            (pid, connection), self._process = self._process, None
            with suppress(ChildProcessError):  # it has been waited for already
                if not _has_exited(pid):
                    os.kill(pid, signal.SIGKILL)
                    os.waitpid(pid, 0)
            if not self._streams:
                connection.close()
        if self._streams:
            with suppress(RuntimeError):  # the event loop has closed it already
                self._streams[1].close()
            self._streams = None

    async def _connected(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        if self._process and _has_exited(self._process[0]):
            log.error("a worker process has died, and another takes its place")
            self.close()
        self._process = self._process or self._spawn()
        if not self._streams:
            connection = self._process[1]
            self._streams = await asyncio.open_connection(sock=connection, limit=_BUFFER_BYTES)
        return self._streams

    def _fork(self) -> tuple[int, socket.socket]:
        own, theirs = socket.socketpair()
        self._server_ends.append(own)
        if (pid := os.fork()) == 0:
            try:
                for end in self._server_ends:
                    end.close()
                child.serve(theirs)
            finally:
                os._exit(0)
        theirs.close()
        return pid, own

    def _spawn(self) -> tuple[int, socket.socket]:
        own, theirs = socket.socketpair()
        with theirs:
            theirs.set_inheritable(True)
            command = [sys.executable, "-P", "-m", child.__name__, str(theirs.fileno())]
            return os.posix_spawn(sys.executable, command, os.environ), own


def _has_exited(pid: int) -> bool:
    return os.waitpid(pid, os.WNOHANG)[0] != 0
