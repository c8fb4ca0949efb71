"""Starts one bot's processes, and sees each of them to its end."""

import asyncio
from collections import Counter
from dataclasses import replace
from pathlib import Path

from cachetools import LRUCache

from fogline_server.runners.faults import Fault
from fogline_server.runners.options import RunOptions
from fogline_server.runners.processes.output import Echo
from fogline_server.runners.processes.process import BotProcess, Launch
from fogline_server.runners.programs.recipe import Recipe

#: In bytes, as with Lux's official runner. Only a kit's output is read a line at a time.
MAX_KIT_REPLY = 128 * 1024
_MAX_USAGES_KEPT = 4096


class Launcher:
    def __init__(
        self, label: str, recipe: Recipe, folder: Path | None, options: RunOptions
    ) -> None:
        self.label, self.recipe, self.folder, self.options = label, recipe, folder, options
        #: Whether any of its processes has ever given an action, and their latest fault.
        self.has_acted = False
        self.fault: Fault | None = None
        #: What a language model has used, by match and seat.
        self.usage: LRUCache[tuple[str, int], Counter[str]] = LRUCache(_MAX_USAGES_KEPT)
        self._running: set[BotProcess] = set()
        self._closing: set[asyncio.Task[None]] = set()

    async def start(self, about: str = "", command: list[str] | None = None) -> BotProcess:
        """`about` follows the bot's name where its output is shown."""
        options = self.options
        launch = Launch(
            command or self.recipe.command, self.folder, options.limits, options.sandbox
        )
        if not self.recipe.model:
            launch = replace(launch, withheld=options.key_variables)
        if self.recipe.protocol == "sdk" and not options.limits:
            launch = replace(launch, terminal=(0, options.stdout))
        sink = options.sink or Echo(f"{self.label} ({about})" if about else self.label)
        process = await BotProcess.start(launch, sink, MAX_KIT_REPLY)
        self._running.add(process)
        return process

    def bound_preparation(self, process: BotProcess, what: str) -> None:
        """Building and loading are on no match's clock, and so have a limit of their own."""
        if not (limits := self.options.limits):
            return

        def check() -> None:
            if process.tree.cpu_ms + process.idle_ms > 1000 * limits.build_s:
                process.kill(Fault("out_of_time", f"took more than {limits.build_s} s to {what}"))

        process.on_watch = check

    def stop(self, process: BotProcess) -> None:
        if process in self._running:
            self._running.remove(process)
            process.kill()
            task = asyncio.create_task(process.close())
            self._closing.add(task)
            task.add_done_callback(self._closing.discard)

    async def stop_all(self) -> None:
        for process in list(self._running):
            self.stop(process)
        await asyncio.gather(*self._closing)
