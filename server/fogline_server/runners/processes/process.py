"""One running bot: its pipes, and the watch that holds it to its limits."""

import asyncio
import os
import signal
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE
from typing import Any, Self

from fogline_client.process.pipes import STREAMS_VARIABLE
from fogline_server.errors import NoSandbox
from fogline_server.runners.faults import Fault
from fogline_server.runners.processes import keeper
from fogline_server.runners.processes.limits import MB, Limits
from fogline_server.runners.processes.output import Output, Sink
from fogline_server.runners.processes.sandbox import ONE_THREAD, Scratch, sandboxed
from fogline_server.runners.processes.seccomp import filter_program
from fogline_server.runners.processes.system import SYSTEM
from fogline_server.runners.processes.tree import ProcessTree

WATCH_INTERVAL_S = 0.05

_CHUNK = 65_536
#: A series' view is megabytes, and each pipeful costs a pass of the event loop.
_PIPE_BYTES = 2**20
#: Off Linux, a process that got away could hold the pipes open for ever.
_DRAIN_TIMEOUT_S = 5


@dataclass(frozen=True)
class Launch:
    command: Sequence[str]
    #: Where it runs, None being the command's own folder. A sandbox gets a copy of it.
    folder: Path | None
    #: None for a bot that is trusted with the whole machine.
    limits: Limits | None = None
    sandbox: bool = False
    #: The descriptors that it may have as stdin and stdout. It then has this process's stderr too.
    terminal: tuple[int, int] | None = None
    #: Variables that it does not inherit.
    withheld: frozenset[str] = frozenset()


class BotProcess:
    def __init__(self, launch: Launch, child: asyncio.subprocess.Process, sink: Sink) -> None:
        assert child.stdin and child.stdout
        self.stdin, self.stdout, self.output = child.stdin, child.stdout, Output(sink)
        self.tree = ProcessTree(child.pid, root_is_ours=os.name == "posix")
        self.scratch: Scratch | None = None
        #: Time in which it could have run, and neither ran nor waited for a core.
        self.idle_ms = 0.0
        #: Called each time that the watch has measured it.
        self.on_watch: Callable[[], None] = lambda: None
        self._launch, self._child = launch, child
        self._fault: Fault | None = None
        #: A descriptor for the first process of its sandbox, which is the last to end.
        self._init: int | None = None
        self._suspended = False
        self._watch_timer: asyncio.TimerHandle | None = None
        self._ending = asyncio.create_task(self._run_to_the_end())

    @classmethod
    async def start(cls, launch: Launch, sink: Sink, max_line: int = _CHUNK) -> Self:
        try:
            process = cls(launch, await _spawn(launch, max_line), sink)
        except OSError as error:
            if launch.sandbox:
                raise NoSandbox(f"cannot run {error.filename}: {error.strerror}") from None
            raise Fault("crashed", f"could not be started: {error.strerror}") from None
        try:
            if launch.sandbox:
                await process._enter_sandbox()
        except BaseException:
            await process.close()
            raise
        if launch.limits:
            process._watch(time.monotonic())
        return process

    def write(self, *parts: bytes) -> None:
        # One write wakes the bot once, and two spare a large message a copy.
        for data in parts if max(map(len, parts)) > _CHUNK else [b"".join(parts)]:
            if not self.stdin.is_closing():
                self.stdin.write(data)

    async def drain(self) -> None:
        """Wait until it has read most of what it was sent, unless it is not allowed to."""
        if not self._suspended:
            with suppress(ConnectionError):  # it is gone, which reading will tell
                await self.stdin.drain()

    def note(self, data: bytes) -> None:
        """Count something as printed."""
        self.output.write(data)
        if (limits := self._launch.limits) and self.output.size > limits.output_mb * MB:
            self.kill(Fault("too_much_output", f"printed more than {limits.output_mb} MB"))

    def suspend(self) -> None:
        self._suspended = True
        self.tree.refresh()
        self.tree.suspend()

    def resume(self) -> None:
        self._suspended = False
        self.tree.resume()

    def kill(self, fault: Fault | None = None) -> None:
        """Have it ended with all that it started, without waiting for that."""
        self._fault = self._fault or fault
        if self._child.returncode is None:
            with suppress(ProcessLookupError):
                # Not `Process.kill`, which may reap it behind the event loop's back.
                os.kill(self._child.pid, signal.SIGKILL if self._launch.sandbox else signal.SIGTERM)

    def check_limits(self) -> Fault | None:
        """Kill it if it is past a limit. That, and not what it then raised, is its verdict."""
        if self._fault or not (limits := self._launch.limits):
            return self._fault
        self.tree.refresh()
        footprint, memory = self.tree.footprint(), limits.memory_mb * MB
        if footprint.threads > limits.processes:
            cause = f"had more than {limits.processes} processes and threads"
            self.kill(Fault("too_many_processes", cause))
        elif footprint.memory > memory and self.tree.exact_memory() > memory:
            self.kill(Fault("out_of_memory", f"used more than {limits.memory_mb} MB of memory"))
        elif self.scratch and self.scratch.bytes_written() > limits.disk_mb * MB:
            self.kill(Fault("out_of_disk", f"wrote more than {limits.disk_mb} MB of files"))
        return self._fault

    @property
    def is_captured(self) -> bool:
        return self._launch.terminal is None

    @property
    def has_ended(self) -> bool:
        return self._ending.done()

    @property
    def succeeded(self) -> bool:
        return self._child.returncode == 0 and self._fault is None

    async def ended(self) -> Fault:
        """Wait until it is gone and its output is read. Says why, for when that is unwelcome."""
        await asyncio.shield(self._ending)
        cause = _exit_wording(self._child.returncode or 0)
        return self._fault or Fault("crashed", cause, self.output.error_line())

    async def close(self) -> None:
        """End it, and let go of all that it held."""
        self.kill()
        self.stdin.close()
        with suppress(TimeoutError):
            async with asyncio.timeout(_DRAIN_TIMEOUT_S):
                await asyncio.shield(self._ending)
        self._child._transport.close()  # type: ignore[attr-defined]
        if self.scratch:
            self.scratch.close()
            self.scratch = None

    async def _enter_sandbox(self) -> None:
        if not await self.stdout.readline():
            await self.ended()
            raise NoSandbox(" ".join(self.output.last_lines()))
        *_, init, launcher = SYSTEM.descendants(self._child.pid)
        self.tree, self.scratch = ProcessTree(init, root_is_ours=True), Scratch(launcher)
        self._init = os.pidfd_open(init)
        self.tree.refresh()
        self.write(b"\n")

    async def _run_to_the_end(self) -> None:
        if stderr := self._child.stderr:
            while chunk := await stderr.read(_CHUNK):
                self.note(chunk)
                await asyncio.sleep(0)  # or a flood would hold up the other matches
        # Not `Process.wait`, which also waits for a stdout that nobody may be reading.
        while self._child.returncode is None:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._child.wait(), 10 * WATCH_INTERVAL_S)
        if self._init is not None:
            await _until_readable(self._init)
            os.close(self._init)
        if self._watch_timer:
            self._watch_timer.cancel()
        if self.scratch:
            self.check_limits()
        self.output.write(b"")

    def _watch(self, last_time: float) -> None:
        if self._child.returncode is not None:
            return
        now, cpu_ms = time.monotonic(), self.tree.cpu_ms
        self.check_limits()
        if self._suspended:
            self.tree.suspend()  # a process may have been forked just as the others were stopped
        elif not self.tree.is_runnable():
            # If this process was held up itself, the bot may have been waiting for it.
            passed_ms = 1000 * min(now - last_time, 2 * WATCH_INTERVAL_S)
            self.idle_ms += max(passed_ms - (self.tree.cpu_ms - cpu_ms), 0)
        loop = asyncio.get_running_loop()
        self._watch_timer = loop.call_later(WATCH_INTERVAL_S, self._watch, now)
        self.on_watch()


async def _spawn(launch: Launch, max_line: int) -> asyncio.subprocess.Process:
    command, environment = list(launch.command), _environment(launch)
    options: dict[str, Any] = {"cwd": launch.folder}
    with ExitStack() as handed_down:

        def hand_down(descriptor: int) -> int:
            handed_down.callback(os.close, descriptor)
            options["pass_fds"] = (*options.get("pass_fds", ()), descriptor)
            return descriptor

        if launch.sandbox:
            assert launch.folder and launch.limits
            seccomp = hand_down(_pipe_with(program)) if (program := filter_program()) else None
            command = sandboxed(command, launch.folder, launch.limits, seccomp)
        elif os.name == "posix":
            command = [sys.executable, "-I", "-S", keeper.__file__, str(os.getpid()), *command]
            if launch.terminal:
                copies = [hand_down(os.dup(descriptor)) for descriptor in launch.terminal]
                environment[STREAMS_VARIABLE] = ",".join(map(str, copies))
        child = await asyncio.create_subprocess_exec(
            *command,
            stdin=PIPE,
            stdout=PIPE,
            stderr=None if launch.terminal else PIPE,
            env=environment,
            limit=max_line,
            start_new_session=True,  # Ctrl-C must not cost it the match that it is in
            **options,
        )
    if sys.platform == "linux":
        import fcntl

        assert child.stdin
        with suppress(OSError, ValueError):  # a user may have only so much in pipes
            pipe = child.stdin.transport.get_extra_info("pipe")
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
    return child


def _environment(launch: Launch) -> dict[str, str]:
    own = {name: value for name, value in os.environ.items() if name not in launch.withheld}
    if launch.terminal:  # the user's own bot, which may use the user's token
        return own
    if launch.sandbox:  # bubblewrap's own can be read from inside
        return {"PATH": os.environ.get("PATH", os.defpath) + ":/usr/bin:/bin"}
    inherited = {k: v for k, v in own.items() if not k.upper().startswith("FOGLINE_")}
    # In a `run` command, `python` is the one that has the SDK.
    path = os.pathsep.join([str(Path(sys.executable).parent), inherited.get("PATH", os.defpath)])
    return (ONE_THREAD if launch.limits else {}) | inherited | {"PATH": path}


async def _until_readable(descriptor: int) -> None:
    loop, readable = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(descriptor, readable.set)
    try:
        await readable.wait()
    finally:
        loop.remove_reader(descriptor)


def _pipe_with(contents: bytes) -> int:
    reading, writing = os.pipe()
    os.write(writing, contents)
    os.close(writing)
    return reading


def _exit_wording(status: int) -> str:
    number = -status if status < 0 else status - keeper.SIGNALLED
    if number in signal.valid_signals():
        return f"was ended by signal {number} ({signal.strsignal(number)})"
    return f"exited with status {status}"
