"""A runner's main loop: it keeps what it plays equal to the server's list of its work."""

import asyncio
import logging
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock

from fogline_client import ClientError, Refused
from fogline_client.network.outages import RETRY_INTERVAL_S
from fogline_server.errors import BadInput
from fogline_server.runners.bot_logs import logging_by_bot
from fogline_server.runners.daemon.cache import BuildCache
from fogline_server.runners.daemon.client import RunnerClient
from fogline_server.runners.daemon.environment import survey
from fogline_server.runners.daemon.match import MatchRun
from fogline_server.runners.options import RunOptions
from fogline_server.runners.processes.limits import MB, read_limits
from fogline_server.runners.protocol import Registration, Work
from fogline_server.runners.sandbox_check import check_sandbox

log = logging.getLogger("fogline")

_LEAVE_TIMEOUT_S = 2
_WORKSPACE_PREFIX = "fogline-runner-"


async def run_runner(server: str, token: str, slots: int, cache_mb: int) -> None:
    """Until it is cancelled. Raises BadInput if the sandbox fails, or the token is refused."""
    limits = read_limits()
    await check_sandbox()
    registration = Registration(slots=slots, environment=await survey(limits))
    options = RunOptions(limits, sandbox=True)
    with _workspace(), logging_by_bot():
        async with RunnerClient(server, token) as client:
            service = _Service(client, BuildCache(options, cache_mb * MB), options)
            try:
                await service.follow(registration)
            finally:
                await service.stop()


class _Service:
    def __init__(self, client: RunnerClient, cache: BuildCache, options: RunOptions) -> None:
        self._client, self._cache, self._options = client, cache, options
        self._runs: dict[str, tuple[MatchRun, asyncio.Task[None]]] = {}

    async def follow(self, registration: Registration) -> None:
        client, tag = self._client, None
        connected: bool | None = None
        while True:
            try:
                if tag is None:
                    await client.enter(registration)
                    tag = ""
                if not connected:
                    log.info("running on %s; slots: %d", client.server, registration.slots)
                connected = True
                work = await client.work(tag)
            except ClientError as error:
                code = error.code if isinstance(error, Refused) else None
                if code == "unauthorized":
                    raise BadInput(f"{client.server} refused FOGLINE_TOKEN: {error}") from None
                if connected is not False:
                    log.warning("%s; trying again", error)
                connected, tag = False, None
                await asyncio.sleep(RETRY_INTERVAL_S)
            else:
                tag = work.tag
                self._take_up(work)

    async def stop(self) -> None:
        """Other runners take its matches over at once."""
        tasks = [task for _, task in self._runs.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        with suppress(ClientError, TimeoutError):
            await asyncio.wait_for(self._client.leave(), _LEAVE_TIMEOUT_S)
        await self._cache.close()

    def _take_up(self, work: Work) -> None:
        held = {each.match for each in work.matches}
        for match, (_, task) in list(self._runs.items()):
            if task.done():
                del self._runs[match]
            elif match not in held and not task.cancelling():
                task.cancel()
        for each in work.matches:
            if each.match not in self._runs:
                run = MatchRun(each, self._client, self._cache, self._options)
                self._runs[each.match] = run, asyncio.create_task(run.run())
            if not each.live:
                self._runs[each.match][0].ended()


@contextmanager
def _workspace() -> Iterator[None]:
    """One folder for all temporary files, so that the next start can clear up after a kill."""
    for lock in Path(tempfile.gettempdir()).glob(f"{_WORKSPACE_PREFIX}*/lock"):
        with suppress(OSError), filelock.FileLock(lock, timeout=0):
            shutil.rmtree(lock.parent)
    with (
        tempfile.TemporaryDirectory(prefix=_WORKSPACE_PREFIX) as folder,
        filelock.FileLock(Path(folder, "lock")),
    ):
        usual, tempfile.tempdir = tempfile.tempdir, folder
        try:
            yield
        finally:
            tempfile.tempdir = usual
