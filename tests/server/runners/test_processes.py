"""A process tree's CPU time, its clock, and its logs."""

import asyncio
import sys
from contextlib import asynccontextmanager

import psutil
import pytest

from fogline_server.errors import BadInput
from fogline_server.runners.processes import clock as clock_module
from fogline_server.runners.processes.clock import CpuClock
from fogline_server.runners.processes.limits import Limits, read_limits
from fogline_server.runners.processes.output import LOG_PART_BYTES, CappedLog, Output
from fogline_server.runners.processes.process import BotProcess, Launch
from fogline_server.runners.processes.system import SYSTEM, CpuTime, Portable
from fogline_server.runners.processes.tree import ProcessTree
from tests.polling import eventually_async

#: Runs each line that it is sent, and answers it.
OBEDIENT = """
import os, signal, sys, threading, time
def work(seconds=0.2):
    until = time.thread_time() + seconds
    while time.thread_time() < until:
        pass
def child(orphan=False, lingers=0):
    reading, writing = os.pipe()
    if os.fork() == 0:
        if not orphan or os.fork() == 0:
            os.setsid(); work(); time.sleep(0.3); os.close(writing); time.sleep(lingers)
        os._exit(0)
    os.close(writing); os.read(reading, 1)
for line in sys.stdin:
    exec(line)
    print(flush=True)
"""


@asynccontextmanager
async def obedient(system=SYSTEM):
    launch = Launch([sys.executable, "-S", "-c", OBEDIENT], None, Limits())
    process = await BotProcess.start(launch, lambda _: None)
    process.tree = ProcessTree(process.tree._root, root_is_ours=True, system=system)

    async def ask(line):
        process.write(f"{line}\n".encode())
        assert await process.stdout.readline() == b"\n", process.output.last_lines()

    async def charge(line):
        clock.start(move_ms=0)
        await ask(line)
        clock.stop()
        return clock.charge_ms

    try:
        await ask("pass")
        clock = CpuClock(process)
        yield process, charge
    finally:
        await process.close()


@pytest.mark.slow_except("child()-linux")
@pytest.mark.parametrize("system", [SYSTEM, Portable()], ids=["linux", "portable"])
@pytest.mark.parametrize(
    "move",
    [
        "work()",
        "thread = threading.Thread(target=work); thread.start(); thread.join()",
        "child()",
        "child(); os.wait()",
        "child(lingers=30)",
        "child(orphan=True)",
        "signal.signal(signal.SIGCHLD, signal.SIG_IGN); child()",
    ],
)
async def test_work_anywhere_in_the_tree_is_charged_once(move, system, monkeypatch):
    monkeypatch.setattr(clock_module, "FREE_IDLE_MS", 600_000)
    async with obedient(system) as (_, charge):
        assert 180 <= await charge(move) < 350
        assert await charge("time.sleep(0.1)") < 100


@pytest.mark.parametrize("reaped_after", range(2, 6))
@pytest.mark.parametrize(("parent", "child"), [(1, 2), (2, 1)])
def test_a_child_that_is_reaped_between_two_readings_is_charged_once(parent, child, reaped_after):
    class Scripted(Portable):
        readings = 0

        def descendants(self, pid):
            return [child] if self.readings < reaped_after else []

        def cpu_time(self, pid):
            self.readings += 1
            is_reaped, work_ns = self.readings > reaped_after, 200 * 10**6
            if pid == parent:
                return CpuTime(0, work_ns * is_reaped)
            if is_reaped:
                raise ProcessLookupError
            return CpuTime(work_ns, 0)

    tree = ProcessTree(parent, root_is_ours=True, system=Scripted())
    for _ in range(5):
        tree.refresh()
    assert tree.cpu_ms == 200


async def test_a_bot_is_suspended_between_its_moves_with_all_that_it_started():
    async with obedient() as (process, charge):
        await charge("os.fork() or (os.setsid(), work(60), os._exit(0))")
        bots = psutil.Process(process.tree._root).children(recursive=True)
        assert len(bots) == 2
        await eventually_async(lambda: {bot.status() for bot in bots} == {psutil.STATUS_STOPPED})
    assert not any(bot.is_running() for bot in bots)


async def test_sleeping_is_free_up_to_a_point(monkeypatch):
    monkeypatch.setattr(clock_module, "FREE_IDLE_MS", 300)
    async with obedient() as (process, charge):
        assert await charge("time.sleep(0.2)") < 50
        sleeping, idle_ms = asyncio.create_task(charge("signal.pause()")), process.idle_ms
        await eventually_async(lambda: process.idle_ms > idle_ms + 500)
        sleeping.cancel()
        assert process.tree.cpu_ms < 300


def test_a_log_keeps_its_start_and_its_end(tmp_path):
    for run in (b"first", b"second"):
        log = CappedLog(tmp_path / "log")
        log(run + b" begins\n")
        for _ in range(100):
            log(b"x" * 65_536)
            assert (tmp_path / "log").stat().st_size < 3.1 * LOG_PART_BYTES
        log(run + b" ends\n")
        log(b"")
    kept = (tmp_path / "log").read_bytes()
    assert kept.startswith(b"first begins") and kept.endswith(b"second ends\n")
    assert kept.count(b"left out") == 1 and len(kept) < 2.001 * LOG_PART_BYTES


@pytest.mark.parametrize(
    ("printed", "line"),
    [
        ("Traceback:\n  raise KeyError(1)\nKeyError: 1\n\n", "KeyError: 1"),
        ("TypeError: x is 0\n    at main (bot.js:3)\n\nNode.js v20", "TypeError: x is 0"),
        ('Exception in thread "main" java.lang.Error\n\tat A.main', 'Exception in thread "main"'),
        ("loading\nno model \x1b[2J", "no model \\x1b[2J"),
    ],
)
def test_the_line_that_names_the_error_is_found(printed, line):
    output = Output(lambda _: None)
    output.write(printed.encode())
    assert output.error_line().startswith(line)


def test_a_limit_comes_from_the_file_or_else_the_environment(monkeypatch):
    monkeypatch.setenv("FOGLINE_BOT_MEMORY_MB", "100")
    monkeypatch.setenv("FOGLINE_BOT_DISK_MB", "5")
    limits = read_limits({"disk_mb": 7})
    assert (limits.memory_mb, limits.disk_mb, limits.output_mb) == (100, 7, 16)
    with pytest.raises(BadInput, match=r"limits\.memory: the limits are memory_mb"):
        read_limits({"memory": 1})
    monkeypatch.setenv("FOGLINE_BOT_MEMORY_MB", "1GB")
    with pytest.raises(BadInput, match="FOGLINE_BOT_MEMORY_MB"):
        read_limits()
