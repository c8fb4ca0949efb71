"""What the operating system tells of a process. Each function may raise one of `GONE`."""

import os
import re
import signal
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

GONE = (OSError, psutil.Error)


class CpuTime(NamedTuple):
    own_ns: int
    #: Of the children that have ended, and that it has waited for.
    children_ns: int


class Footprint(NamedTuple):
    #: In bytes. Pages that several processes share count for each.
    memory: int
    threads: int


class Portable:
    """Through psutil, which reads every process on the machine to find one's children."""

    def descendants(self, pid: int) -> list[int]:
        return [child.pid for child in psutil.Process(pid).children(recursive=True)]

    def cpu_time(self, pid: int) -> CpuTime:
        times = psutil.Process(pid).cpu_times()
        own, children = times.user + times.system, times.children_user + times.children_system
        return CpuTime(int(1e9 * own), int(1e9 * children))

    def footprint(self, pid: int) -> Footprint:
        process = psutil.Process(pid)
        return Footprint(process.memory_info().rss, process.num_threads())

    def share_of_memory(self, pid: int) -> int:
        """Slower than `footprint`, and counts a shared page once in all."""
        return self.footprint(pid).memory

    def is_runnable(self, pid: int) -> bool:
        """Whether it is on a core or waits for one. Only Linux tells."""
        return False

    def suspend(self, pid: int) -> None:
        psutil.Process(pid).suspend()

    def resume(self, pid: int) -> None:
        psutil.Process(pid).resume()


class Linux(Portable):
    """Reads /proc directly, since this is on every move's way and psutil takes a millisecond."""

    def descendants(self, pid: int) -> list[int]:
        found = [pid]
        for parent in found:
            with suppress(OSError):  # either may have ended meanwhile
                for thread in _threads(parent):
                    with suppress(OSError):
                        found += map(int, _read(f"{thread}/children").split())
        return found[1:]

    def cpu_time(self, pid: int) -> CpuTime:
        user, system = map(int, _stat(f"/proc/{pid}")[13:15])
        cpu_clock = ~pid << 3 | 2  # as `clock_getcpuclockid` gives it, which Python lacks
        children_ns = (user + system) * 10**9 // os.sysconf("SC_CLK_TCK")
        return CpuTime(time.clock_gettime_ns(cpu_clock), children_ns)

    def footprint(self, pid: int) -> Footprint:
        # A thread's, since the process's says nothing once its first thread has exited.
        status = _read(f"{_threads(pid)[-1]}/status")
        kb = _sum_of(status, b"RssAnon|RssShmem|VmSwap|VmPTE")
        return Footprint(1024 * kb, _sum_of(status, b"Threads"))

    def share_of_memory(self, pid: int) -> int:
        thread = _threads(pid)[-1]
        try:
            kb = _sum_of(_read(f"{thread}/smaps_rollup"), b"Pss_Anon|Pss_Shmem|SwapPss")
        except PermissionError:
            return self.footprint(pid).memory
        return 1024 * (kb + _sum_of(_read(f"{thread}/status"), b"VmPTE"))

    def is_runnable(self, pid: int) -> bool:
        return any(_stat(thread)[0] == b"R" for thread in _threads(pid))

    def suspend(self, pid: int) -> None:
        os.kill(pid, signal.SIGSTOP)

    def resume(self, pid: int) -> None:
        os.kill(pid, signal.SIGCONT)


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _threads(pid: int) -> list[str]:
    return [f"/proc/{pid}/task/{thread}" for thread in os.listdir(f"/proc/{pid}/task")]  # noqa: PTH208


def _read(path: str) -> bytes:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        return os.read(descriptor, 65_536)
    finally:
        os.close(descriptor)


def _stat(folder: str) -> list[bytes]:
    """The fields after the name, which may hold anything."""
    return _read(f"{folder}/stat").rpartition(b")")[2].split()


def _sum_of(table: bytes, names: bytes) -> int:
    return sum(map(int, re.findall(rb"\n(?:%s):\s+(\d+)" % names, table)))


SYSTEM = Linux() if os.access(f"/proc/self/task/{os.getpid()}/children", os.R_OK) else Portable()
