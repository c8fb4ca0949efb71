"""The server's pools of workers, one for each kind of job, so that no kind waits for another."""

import asyncio
import os
import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self, TypeVar

from fogline_server import metrics
from fogline_server.workers.fair_queue import FairQueue
from fogline_server.workers.lanes import Lane, ProcessLane, ThreadLane

Value = TypeVar("Value")

#: The CPU time after which a worker process is ended: in a short job, and in a long one.
MAX_SHORT_JOB_S, MAX_LONG_JOB_S = 30, 900
SERIES_THREADS = 4


class Pool:
    def __init__(
        self,
        name: str,
        lanes: Sequence[Lane],
        per_user: int = 1,
        max_cpu_s: float = MAX_SHORT_JOB_S,
    ) -> None:
        self._lanes, self._free, self._max_cpu_s = lanes, list(lanes), max_cpu_s
        self._queue = FairQueue(len(lanes), per_user)
        self._waits = metrics.WORKER_WAIT_SECONDS.labels(name)
        #: Its jobs see neither the server's memory nor the kernels that the server has loaded.
        self.is_apart = isinstance(lanes[0], ProcessLane)

    async def run(self, user: Hashable, function: Callable[..., Value], *arguments: Any) -> Value:
        """In a process, the function must be a module's own, and all else must pickle."""
        asked_at = time.monotonic()
        await self._queue.acquire(user)
        lane, began = self._free.pop(), time.monotonic()
        self._waits.observe(began - asked_at)

        def free_the_lane(job: asyncio.Task[Any]) -> None:
            if not job.cancelled():
                job.exception()  # its caller may be gone
            self._free.append(lane)
            self._queue.release(user, time.monotonic() - began)

        job = asyncio.create_task(lane.call(function, arguments, self._max_cpu_s))
        job.add_done_callback(free_the_lane)
        value: Value = await asyncio.shield(job)
        return value

    def close(self) -> None:
        for lane in self._lanes:
            lane.close()


@dataclass(frozen=True)
class Workers:
    #: House bots' moves and answers to `ask`. Its jobs share their memory, as the next one's do.
    thinking: Pool
    #: Pages of frames, a slice of time at once.
    frames: Pool
    #: Whatever plays a whole match again, reads large options, or compiles.
    long_jobs: Pool
    #: The steps of live matches that are too slow for the event loop. States stay in this process.
    steps: Pool
    series: Pool

    @classmethod
    def on_threads(cls) -> Self:
        """For one user's matches, which need no protecting from each other."""
        thinking = Pool("thinking", _threads("thinking", 2), per_user=2)
        frames = Pool("frames", _threads("frames", 1))
        return cls._around(thinking, frames, Pool("long_jobs", _threads("long-jobs", 2)))

    @classmethod
    def in_processes(cls) -> Self:
        if os.name != "posix":
            return cls.on_threads()
        return cls._around(
            Pool("thinking", [ProcessLane()]),
            Pool("frames", [ProcessLane()]),
            Pool("long_jobs", [ProcessLane(), ProcessLane()], max_cpu_s=MAX_LONG_JOB_S),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for field in fields(self):
            getattr(self, field.name).close()

    @classmethod
    def _around(cls, thinking: Pool, frames: Pool, long_jobs: Pool) -> Self:
        # Replaying a series takes seconds, so one thread is always left to the other users.
        series = Pool("series", _threads("series", SERIES_THREADS), per_user=SERIES_THREADS - 1)
        return cls(thinking, frames, long_jobs, Pool("steps", _threads("steps", 1)), series)


def _threads(name: str, count: int) -> list[Lane]:
    return [ThreadLane(name) for _ in range(count)]
