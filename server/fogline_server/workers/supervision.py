"""Background tasks, none of which may end unnoticed."""

import asyncio
import logging
import signal
import time
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager
from typing import Any, TypeAlias

from fogline_server import metrics

log = logging.getLogger("fogline")

Job: TypeAlias = Callable[[], Awaitable[object]]

RESTART_INTERVAL_S = 0.2
#: A job that dies this often within the time cannot be mended by starting it again.
MAX_DEATHS, DEATHS_WINDOW_S = 5, 60

#: The jobs for whose sake the process is stopping.
given_up: list[str] = []


async def supervised(name: str, job: Job) -> None:
    """Run `job` until it returns. It is started again if it fails, or else the server stops."""
    deaths: deque[float] = deque(maxlen=MAX_DEATHS)
    while True:
        try:
            await job()
            return
        except Exception:
            _report_death(name)
        deaths.append(time.monotonic())
        if len(deaths) == MAX_DEATHS and deaths[-1] - deaths[0] < DEATHS_WINDOW_S:
            log.critical("%s keeps failing, so the server stops", name)
            given_up.append(name)
            signal.raise_signal(signal.SIGTERM)
            return
        await asyncio.sleep(RESTART_INTERVAL_S)


async def supervise_all(jobs: dict[str, Job]) -> None:
    await asyncio.gather(*(supervised(name, job) for name, job in jobs.items()))


@asynccontextmanager
async def supervising(jobs: dict[str, Job]) -> AsyncIterator[None]:
    tasks = [asyncio.create_task(supervised(name, job)) for name, job in jobs.items()]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


class Tasks:
    """Tasks that nobody awaits. One that fails is logged at once."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._running: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        self._running.add(task := asyncio.create_task(work))
        task.add_done_callback(self._ended)
        return task

    def cancel_all(self) -> None:
        for task in self._running:
            task.cancel()

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (fault := task.exception()):
            _report_death(self._name, fault)


def _report_death(name: str, fault: BaseException | None = None) -> None:
    metrics.TASK_FAILURES.labels(name).inc()
    log.error("%s failed", name, exc_info=fault or True)
