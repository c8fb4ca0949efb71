"""Plays a tournament's local bots on a server, times them, and reports their faults."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self, TypeAlias
from urllib.parse import quote

from fogline_client import Client, Player
from fogline_client.driver import BotFactory, is_model_program
from fogline_client.network.outages import RETRY_INTERVAL_S, ignoring_outages
from fogline_client.seat import OnOutage
from fogline_client.wire import RUNNER_HEADER
from fogline_server.runners.bot_logs import current_log, logging_by_bot
from fogline_server.runners.bots import open_bot
from fogline_server.runners.faults import Fault, Unrunnable
from fogline_server.runners.options import RunOptions
from fogline_server.runners.processes.output import CappedLog, Sink
from fogline_server.runners.sandbox_check import check_sandbox

#: Is told a bot's name, the match's id and the fault, before the bot answers or resigns.
Report: TypeAlias = Callable[[str, str, Fault], Awaitable[None]]


class Runner:
    """Use it in `async with`. Each bot's output goes to NAME.log in `logs`."""

    def __init__(
        self,
        options: RunOptions,
        logs: Path,
        slots: int,
        report: Report | None = None,
        on_outage: OnOutage | None = None,
    ) -> None:
        self._on_outage = on_outage
        self._options, self._logs, self._slots, self._report = options, logs, slots, report
        self._bots: dict[str, tuple[BotFactory, Sink]] = {}
        self._connections: dict[str, asyncio.Task[None]] = {}
        self._cleanup = AsyncExitStack()

    async def __aenter__(self) -> Self:
        if self._options.sandbox:
            await check_sandbox()
        self._cleanup.enter_context(logging_by_bot())
        return self

    async def __aexit__(self, *_: object) -> None:
        for task in self._connections.values():
            task.cancel()
        await asyncio.gather(*self._connections.values(), return_exceptions=True)
        await self._cleanup.aclose()

    async def load(self, specs: dict[str, str], folder: Path) -> dict[str, Fault]:
        """Build and load each bot, by name. Gives the faults of those that cannot run."""
        faults, waiting = {}, iter(specs.items())

        async def load_some() -> None:
            for name, spec in waiting:
                file_name = name.replace("?", "%3F")  # the one that Windows refuses
                log = CappedLog(self._logs / f"{file_name}.log")
                report = partial(self._report, name) if self._report else None
                options = replace(self._options, sink=log, report=report)
                try:
                    opening = open_bot(spec, options, folder)
                    self._bots[name] = await self._cleanup.enter_async_context(opening), log
                except Unrunnable as error:
                    log(f"{error}\n".encode())
                    faults[name] = error.fault

        loading = [asyncio.create_task(load_some()) for _ in range(min(self._slots, len(specs)))]
        try:
            await asyncio.gather(*loading)
        finally:
            for task in loading:
                task.cancel()
            await asyncio.gather(*loading, return_exceptions=True)
        return {name: faults[name] for name in specs if name in faults}

    @property
    def models(self) -> list[str]:
        """The names of the loaded bots that are language models."""
        return [name for name, (bot, _) in self._bots.items() if is_model_program(bot)]

    def connect(self, name: str, token: str, organizer: Client) -> None:
        """The organizer's token vouches for the times that are reported. No bot sees a token."""
        client = _RunnersClient(organizer.server, token, organizer.token or "")
        self._connections[name] = asyncio.create_task(self._play(client, *self._bots[name]))

    def check_connections(self) -> None:
        """Raises what ended a bot's connection for good, if anything has."""
        for task in self._connections.values():
            if task.done():
                task.result()

    async def _play(self, client: Client, bot: BotFactory, log: Sink) -> None:
        current_log.set(log)
        async with client:
            while True:
                with ignoring_outages():
                    async with Player(client, bot, on_outage=self._on_outage) as player:
                        async for _ in player.endings():
                            pass
                await asyncio.sleep(RETRY_INTERVAL_S)


class _RunnersClient(Client):
    def __init__(self, server: str, token: str, runner_token: str) -> None:
        super().__init__(server, token)
        self._runner_token = runner_token

    @property
    def authorization(self) -> dict[str, str]:
        return super().authorization | {RUNNER_HEADER: quote(self._runner_token.strip())}
