"""`open_bot`: from what a user types for a bot to something that a seat can be played with."""

import asyncio
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from fogline_client.driver import BotFactory, Driver, Program
from fogline_client.wire import Message
from fogline_server.runners.drivers.base import OWN_BOTS_END_TIMEOUT_S
from fogline_server.runners.drivers.lines import LineDriver
from fogline_server.runners.drivers.sdk import SdkDriver, SdkProcess, Unopened
from fogline_server.runners.faults import Fault, Unrunnable
from fogline_server.runners.launcher import Launcher
from fogline_server.runners.options import RunOptions
from fogline_server.runners.processes.process import WATCH_INTERVAL_S
from fogline_server.runners.programs.recipe import Recipe
from fogline_server.runners.programs.spec import HOUSE, Spec, parse_spec
from fogline_server.runners.staging import build, is_alone, stage

#: A program that has been idle this long is taken to be waiting for its first line.
_LOADED_AFTER_IDLE_MS = 150
_ALONE_ADVICE = (
    ". The sandbox has only this file, since its folder holds more than this bot. "
    "Give the bot a folder of its own"
)


class BotProgram(Program):
    def __init__(self, launcher: Launcher) -> None:
        self._launcher, self._protocol = launcher, launcher.recipe.protocol
        self.version = launcher.recipe.version
        #: Any other program would gain nothing from a series, or cannot be known to play one.
        self.suits_series = self._protocol == "sdk"
        #: The user's own Python bot loads once, and plays all its matches in one process.
        self._is_shared = self._protocol == "sdk" and not launcher.options.limits
        self._shared: SdkProcess | None = None
        self._loading = asyncio.Lock()

    def driver(self, start: Message) -> Driver:
        if self._protocol == "sdk":
            return SdkDriver(self._launcher, start, self._share if self._is_shared else None)
        if self._protocol == "lines":
            return LineDriver(self._launcher, start)
        from fogline_server.runners.drivers.kit import KitDriver, KitSeriesDriver

        return (KitSeriesDriver if start.get("games") else KitDriver)(self._launcher, start)

    @property
    def folder(self) -> Path | None:
        return self._launcher.folder

    @property
    def has_acted(self) -> bool:
        return self._launcher.has_acted

    @property
    def fault(self) -> Fault | None:
        """The latest, in any match."""
        return self._launcher.fault

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets the same built bot, and starts processes of its own for it."""
        own = self._launcher
        return _program, (own.label, own.recipe, own.folder, own.options)

    def with_options(self, options: RunOptions) -> "BotProgram":
        """The same built bot, with processes of its own. Close it too."""
        launcher = self._launcher
        return _program(launcher.label, launcher.recipe, launcher.folder, options)

    def unpack(self, packed: bytes) -> Message:
        return Unopened(packed) if self._protocol == "sdk" else super().unpack(packed)

    async def load(self) -> None:
        """Find out before any match whether the bot starts at all."""
        launcher = self._launcher
        if self._protocol == "sdk":
            sdk = await (self._share() if self._is_shared else SdkProcess.load(launcher))
            self.version = str(sdk.facts.get("version"))
            self.most_games = most if type(most := sdk.facts.get("most_games")) is int else None
            if not self._is_shared:
                launcher.stop(sdk.process)
        elif launcher.options.limits:
            process = await launcher.start()
            launcher.bound_preparation(process, "load")
            while process.idle_ms < _LOADED_AFTER_IDLE_MS and not process.has_ended:  # noqa: ASYNC110
                await asyncio.sleep(WATCH_INTERVAL_S)
            if process.has_ended:
                fault = await process.ended()
                raise Fault(
                    fault.verdict, f"could not be loaded: it {fault.cause}", fault.last_line
                )
            launcher.stop(process)

    async def close(self) -> None:
        try:
            if (sdk := self._shared) and not sdk.is_stuck:
                # It exits as a script does, and so runs its `atexit` functions.
                sdk.process.stdin.close()
                with suppress(TimeoutError):
                    await asyncio.wait_for(sdk.process.ended(), OWN_BOTS_END_TIMEOUT_S)
        finally:
            await self._launcher.stop_all()

    async def _share(self) -> SdkProcess:
        async with self._loading:
            sdk = self._shared
            if not sdk or not sdk.is_alive or (sdk.is_stuck and sdk.is_idle):
                if sdk:
                    self._launcher.stop(sdk.process)
                self._shared = sdk = await SdkProcess.load(self._launcher)
        return sdk


def _program(label: str, recipe: Recipe, folder: Path | None, options: RunOptions) -> BotProgram:
    return BotProgram(Launcher(label, recipe, folder, options))


@asynccontextmanager
async def open_bot(
    text: str, options: RunOptions | None = None, folder: Path = Path()
) -> AsyncIterator[BotFactory]:
    """Unpack, build and load it. Raises BadInput, and Unrunnable if the fault is the bot's."""
    if text.startswith(HOUSE):
        from fogline_server.runners.house import house_bot

        yield house_bot(text.removeprefix(HOUSE))
        return
    spec, options = parse_spec(text, folder), options or RunOptions()
    with tempfile.TemporaryDirectory(prefix="fogline-bot-") as workspace:
        program = None
        try:
            try:
                launcher = await asyncio.to_thread(stage, spec, options, Path(workspace))
                program = BotProgram(launcher)
                await build(launcher, Path(workspace))
                await program.load()
            except OSError as error:
                fault = Fault("could_not_build", f"cannot be read: {error.strerror}")
                raise Unrunnable(spec.path, fault) from None
            except Fault as fault:
                raise Unrunnable(spec.path, _with_advice(fault, spec, options)) from None
            yield program
        finally:
            if program:
                await program.close()


def _with_advice(fault: Fault, spec: Spec, options: RunOptions) -> Fault:
    if "NotFoundError" in fault.detail and is_alone(spec, options):
        return Fault(fault.verdict, fault.detail + _ALONE_ADVICE)
    return fault
