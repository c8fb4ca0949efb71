"""Playing on every core: in this process and in workers, each with its own copy of every bot."""

import asyncio
import mmap
import os
import tempfile
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, Self, TypeAlias

import psutil

from fogline_engines import Game
from fogline_engines.core.selfplay import warm_up_for, warm_up_other_bots
from fogline_engines.training.series import has_series, warm_up_series
from fogline_server.duels.venues import Advance, Job, Played, Record, Venue, play_here
from fogline_server.errors import BadInput
from fogline_server.matches.model import house_bot_name
from fogline_server.runners.bots import BotProgram
from fogline_server.runners.faults import Fault
from fogline_server.runners.processes.sandbox import ONE_THREAD
from fogline_server.runtime import freeze_startup_objects
from fogline_server.workers.lanes import ProcessLane

_Player: TypeAlias = Callable[[Job, Advance], Awaitable[Record]]

_PROGRESS_INTERVAL_S = 0.1
#: A worker's progress is one shared byte.
_ALL_DONE = 255
_NO_TIME_LIMIT = 0


def usable_cores() -> int:
    own = psutil.Process()
    return len(own.cpu_affinity()) if hasattr(own, "cpu_affinity") else os.cpu_count() or 1


class LocalVenue(Venue):
    """Make it before the event loop and the bots, since it forks. Use it in `async with`."""

    def __init__(
        self, game: Game[Any], device: str = "cpu", jobs: int = 1, bots: Iterable[str] = ()
    ) -> None:
        """`bots` are as the user named them."""
        self.jobs = jobs
        # A GPU's context does not survive a fork, and Windows has no worker processes.
        processes = jobs if device == "cpu" and os.name == "posix" else 1
        self.series_parts = processes
        if processes > 1:
            # The workers then share the kernels, and none has to load or compile them.
            players = list(map(house_bot_name, bots))
            (warm_up_series if has_series(game) else warm_up_for)(game, players)
            warm_up_other_bots(game, players)
            freeze_startup_objects(collect=False)
            for variable in ONE_THREAD:  # or each copy of a bot would start a thread for each core
                os.environ.setdefault(variable, str(max(usable_cores() // processes, 1)))
        self._workers = [_Worker() for _ in range(processes - 1)]
        self._free: list[_Player] = [worker.play for worker in self._workers]
        self._free += [partial(play_here, device=device)] * (jobs - len(self._workers))
        self._room = asyncio.Semaphore(jobs)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.gather(*(worker.close() for worker in self._workers))

    async def play(self, job: Job, advance: Advance) -> Played:
        async with self._room:
            player = self._free.pop()
            try:
                return (await player(job, advance)).as_played()
            finally:
                self._free.append(player)


class _Worker:
    def __init__(self) -> None:
        self._lane, self._has_bots = ProcessLane(), False
        self._file = tempfile.NamedTemporaryFile(prefix="fogline-progress-")  # noqa: SIM115
        self._file.truncate(1)
        self._progress = mmap.mmap(self._file.fileno(), 1)

    async def play(self, job: Job, advance: Advance) -> Record:
        self._progress[0], self._has_bots = 0, True
        arguments = job, [id(bot) for _, bot in job.participants], self._file.name
        playing = asyncio.create_task(self._lane.call(_play, arguments, _NO_TIME_LIMIT))
        try:
            while not (await asyncio.wait([playing], timeout=_PROGRESS_INTERVAL_S))[0]:
                advance(self._progress[0] / _ALL_DONE)
        except asyncio.CancelledError:
            playing.cancel()
            self._kill_bots()
            self._lane.close()
            self._has_bots = False
            raise
        record: Record = playing.result()
        return record

    async def close(self) -> None:
        try:
            if self._has_bots:
                await self._lane.call(_close_bots, (), _NO_TIME_LIMIT)
        finally:
            self._lane.close()
            self._progress.close()
            self._file.close()

    def _kill_bots(self) -> None:
        """Their keepers would a moment later, and a bot could print after the command's result."""
        if (pid := self._lane.pid) is None:
            return
        with suppress(psutil.Error):
            worker = psutil.Process(pid)
            for bot in set(worker.children(recursive=True)) - set(worker.children()):
                with suppress(psutil.Error):
                    bot.kill()


# The rest runs in a worker.

#: By the id that each has in the command's process.
_BOTS: dict[int, BotProgram] = {}


@cache
def _runner() -> asyncio.Runner:
    """One event loop for all jobs, since the bots' processes outlast each."""
    return asyncio.Runner()


def _play(job: Job, ids: list[int], progress_file: str) -> Record:
    async def play() -> Record:
        participants = []
        for key, participant in zip(ids, job.participants, strict=True):
            if isinstance(bot := participant.factory, BotProgram):
                if _BOTS.setdefault(key, bot) is bot:
                    await _load(bot, participant.name)
                participant = participant._replace(factory=_BOTS[key])
            participants.append(participant)
        return await play_here(job._replace(participants=participants), advance, "cpu")

    def advance(part: float) -> None:
        progress[0] = int(part * _ALL_DONE)

    with Path(progress_file).open("r+b") as file, mmap.mmap(file.fileno(), 1) as progress:
        return _runner().run(play())


async def _load(bot: BotProgram, name: str) -> None:
    try:
        await bot.load()
    except Fault as fault:
        advice = "Each core runs a copy of it; with --jobs 1 there is only one"
        raise BadInput(f"{name} {fault.detail}. {advice}") from None


def _close_bots() -> None:
    async def close() -> None:
        await asyncio.gather(*(bot.close() for bot in _BOTS.values()))

    _runner().run(close())
