"""`open_bot`: from what a user types for a bot to something that a seat can be played with."""

import asyncio
import tempfile
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from fogline_client.driver import BotFactory, Driver, Program
from fogline_client.metering import Outage
from fogline_client.wire import Message
from fogline_server.errors import BadInput
from fogline_server.runners.drivers.base import OWN_BOTS_END_TIMEOUT_S
from fogline_server.runners.drivers.lines import LineDriver
from fogline_server.runners.drivers.model import ModelDriver
from fogline_server.runners.drivers.sdk import SdkDriver, SdkProcess, Unopened
from fogline_server.runners.faults import Fault, Unrunnable
from fogline_server.runners.launcher import Launcher
from fogline_server.runners.options import RunOptions
from fogline_server.runners.processes.process import WATCH_INTERVAL_S
from fogline_server.runners.programs.models import check_text, model_settings
from fogline_server.runners.programs.recipe import Recipe, model_recipe
from fogline_server.runners.programs.spec import HOUSE, LLM, Spec, parse_spec
from fogline_server.runners.staging import build, is_alone, stage

#: A program that has been idle this long is taken to be waiting for its first line.
_LOADED_AFTER_IDLE_MS = 150
_ALONE_ADVICE = (
    ". The sandbox has only this file, since its folder holds more than this bot. "
    "Give the bot a folder of its own"
)
_NO_NETWORK = "is a language model, which cannot be asked from a sandbox: that has no network"
_UNNAMED = "is a language model, and must say so: import LanguageModelBot in its own file"


class BotProgram(Program):
    def __init__(self, launcher: Launcher) -> None:
        self._launcher, self._protocol = launcher, launcher.recipe.protocol
        self.version, self.is_model = launcher.recipe.version, bool(launcher.recipe.model)
        #: Any other program would gain nothing from a series, or cannot be known to play one.
        self.suits_series = self._protocol == "sdk"
        #: The user's own Python bot loads once, and plays all its matches in one process.
        self._is_shared = self._protocol == "sdk" and not launcher.options.limits
        self._shared: SdkProcess | None = None
        self._loading = asyncio.Lock()

    def driver(self, start: Message) -> Driver:
        if self._protocol == "sdk":
            kind = ModelDriver if self.is_model else SdkDriver
            return kind(self._launcher, start, self._share if self._is_shared else None)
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

    def usage_in(self, match: str, seat: int) -> Counter[str]:
        """A language model's answers, tokens and so on."""
        return self._launcher.usage.get((match, seat), Counter())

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

    async def load(self, *, check: bool = False) -> None:
        """Find out before any match whether the bot starts, and with `check` its model answers."""
        launcher = self._launcher
        if self._protocol == "sdk":
            load = self._share if self._is_shared else partial(SdkProcess.load, launcher)
            sdk = await load(check=check)
            self._settle_whether_model(sdk)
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

    def _settle_whether_model(self, sdk: SdkProcess) -> None:
        """Its files only suggest it."""
        launcher = self._launcher
        if "most_waived_ms" not in sdk.facts:
            self.is_model, launcher.recipe = False, replace(launcher.recipe, model=None)
        elif not self.is_model:
            raise Fault("could_not_build", _NO_NETWORK if launcher.options.sandbox else _UNNAMED)
        elif launcher.options.game:
            check_text(launcher.options.game)

    async def _share(self, *, check: bool = False) -> SdkProcess:
        async with self._loading:
            sdk = self._shared
            if not sdk or not sdk.is_alive or (sdk.is_stuck and sdk.is_idle):
                if sdk:
                    self._launcher.stop(sdk.process)
                self._shared = sdk = await SdkProcess.load(self._launcher, check=check)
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
    options = options or RunOptions()
    if text.startswith(LLM):
        opening = _open_model(text, options)
    else:
        opening = _open_files(parse_spec(text, folder), options)
    async with AsyncExitStack() as opened:
        try:
            program = await opened.enter_async_context(opening)
        except Outage as cause:
            raise BadInput(f"{text} cannot be asked: {cause}") from None
        yield program


@asynccontextmanager
async def _open_model(text: str, options: RunOptions) -> AsyncIterator[BotProgram]:
    """It is Fogline's own code, as a house bot is, so it needs no sandbox or limits."""
    model_settings(text)
    if options.game:
        check_text(options.game)
    unconfined = replace(options, limits=None, sandbox=False)
    program = _program(text, model_recipe(text), None, unconfined)
    try:
        try:
            await program.load(check=True)
        except Fault as fault:
            raise BadInput(f"{text} {fault.detail}") from None
        yield program
    finally:
        await program.close()


@asynccontextmanager
async def _open_files(spec: Spec, options: RunOptions) -> AsyncIterator[BotProgram]:
    with tempfile.TemporaryDirectory(prefix="fogline-bot-") as workspace:
        program = None
        try:
            try:
                launcher = await asyncio.to_thread(stage, spec, options, Path(workspace))
                program = BotProgram(launcher)
                await build(launcher, Path(workspace))
                await program.load(check=program.is_model)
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
