"""One slot's work: the uploaded bots of one match, from their files to their logs."""

import asyncio
import logging
import tempfile
from collections.abc import Coroutine
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from fogline_client import Bot, Player, Refused, Resign
from fogline_client.driver import BotFactory
from fogline_client.network.outages import RETRY_INTERVAL_S, ignoring_outages, persist
from fogline_client.wire import FINAL_ERRORS
from fogline_server.matches.model import GivenSeat
from fogline_server.runners.bot_logs import current_log
from fogline_server.runners.daemon.cache import BuildCache, HostFault
from fogline_server.runners.daemon.client import RunnerClient
from fogline_server.runners.faults import Fault
from fogline_server.runners.options import RunOptions
from fogline_server.runners.processes.output import CappedLog
from fogline_server.runners.protocol import SEAT_LOG_PART_BYTES, MatchWork, SeatWork

log = logging.getLogger("fogline")

#: How long the seats may take to finish, once the server has said that their match is over.
END_TIMEOUT_S = 15
_TAKEN_AWAY = ("unauthorized", *FINAL_ERRORS)


class MatchRun:
    def __init__(
        self, work: MatchWork, client: RunnerClient, cache: BuildCache, options: RunOptions
    ) -> None:
        self._work, self._client, self._cache, self._options = work, client, cache, options
        self._logs: dict[int, CappedLog] = {}
        self._is_over = asyncio.Event()

    def ended(self) -> None:
        self._is_over.set()

    async def run(self) -> None:
        """If this fails, the match stays on the list of work, and is started again."""
        try:
            with tempfile.TemporaryDirectory() as folder:
                await self._play_or_abort(Path(folder))
                for seat, seat_log in self._logs.items():
                    if output := seat_log.contents():
                        await persist(self._client.report_log, self._given(seat), "match", output)
            await persist(self._client.release, self._work.match)
        except Exception as error:
            if not _was_taken_away(error):
                log.error("match %s could not be finished: %s", self._work.match, error)

    async def _play_or_abort(self, folder: Path) -> None:
        try:
            if self._work.live:
                await self._play(folder)
        except Exception as error:
            if _was_taken_away(error):
                raise
            is_expected = isinstance(error, HostFault | OSError)
            log.error("match %s is aborted: %s", self._work.match, error, exc_info=not is_expected)
            while not self._is_over.is_set():
                await persist(self._client.abort, self._work.match)
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._is_over.wait(), RETRY_INTERVAL_S)

    async def _play(self, folder: Path) -> None:
        async with AsyncExitStack() as in_use:
            # One after another, since a slot is one core's worth.
            bots = {s.seat: await self._prepare(s, folder, in_use) for s in self._work.seats}
            seats = [self._play_seat(seat, bot) for seat, bot in bots.items()]
            await _all_unless(seats, self._overdue())

    async def _prepare(self, seat: SeatWork, folder: Path, in_use: AsyncExitStack) -> BotFactory:
        given, is_check = self._given(seat.seat), self._work.purpose == "check"
        self._logs[seat.seat] = sink = CappedLog(folder / str(seat.seat), SEAT_LOG_PART_BYTES)
        using = self._cache.use(seat, partial(self._client.file, given))
        build = await in_use.enter_async_context(using)

        async def report(_: str, fault: Fault) -> None:
            await persist(self._client.report_verdict, given, fault)

        if is_check and build.log:
            await persist(self._client.report_log, given, "build", build.log)
        if not isinstance(build.outcome, Fault):
            program = build.outcome.with_options(replace(self._options, sink=sink, report=report))
            in_use.push_async_callback(program.close)
            return program
        await report(given.match, build.outcome)
        if is_check:
            return partial(_resign, build.outcome)
        sink(build.log)
        # It has passed its check, so this runner lacks something that another had.
        raise HostFault(f"the bot of seat {seat.seat} {build.outcome.detail}")

    async def _play_seat(self, seat: int, bot: BotFactory) -> None:
        current_log.set(self._logs[seat])
        client = self._client.for_seat(self._given(seat))
        while True:
            with ignoring_outages():
                async with Player(client, bot, version="") as player:
                    if player.resumed:
                        await anext(player.endings())
                    return
            await asyncio.sleep(RETRY_INTERVAL_S)

    async def _overdue(self) -> None:
        await self._is_over.wait()
        await asyncio.sleep(END_TIMEOUT_S)

    def _given(self, seat: int) -> GivenSeat:
        return GivenSeat(self._work.match, seat)


async def _all_unless(
    jobs: list[Coroutine[Any, Any, None]], limit: Coroutine[Any, Any, None]
) -> None:
    """Run all of `jobs` until they are done, one of them fails, or `limit` is done."""
    tasks, limiting = [asyncio.create_task(job) for job in jobs], asyncio.create_task(limit)
    try:
        pending = set(tasks)
        while pending and not limiting.done():
            done, _ = await asyncio.wait([*pending, limiting], return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                task.result()
            pending -= done
    finally:
        for task in (*tasks, limiting):
            task.cancel()
        await asyncio.gather(*tasks, limiting, return_exceptions=True)


def _resign(fault: Fault) -> Bot:
    raise Resign(f"it {fault.detail}")


def _was_taken_away(error: Exception) -> bool:
    return isinstance(error, Refused) and error.code in _TAKEN_AWAY
