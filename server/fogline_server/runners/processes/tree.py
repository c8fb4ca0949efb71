"""A process and all that it has started, measured and stopped as one."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from fogline_server.runners.processes.system import GONE, SYSTEM, CpuTime, Footprint, Portable

Value = TypeVar("Value")


class ProcessTree:
    """The root adopts every orphan, so no process can leave the tree."""

    def __init__(self, root: int, *, root_is_ours: bool, system: Portable = SYSTEM) -> None:
        self._root, self._root_is_ours, self._system = root, root_is_ours, system
        self._times: dict[int, CpuTime] = {}
        self._members: list[int] = []
        #: As of the latest `refresh`.
        self.cpu_ms = 0.0

    def refresh(self) -> None:
        found = _for_each(self._system.descendants, [self._root]).get(self._root, [])
        # A listing can miss a process whose parent is just ending, so known ones are asked too.
        before = self._times
        # Parents come first and are read again if a process has ended, or one that is reaped
        # between two readings would count twice: as itself, and in its parent's time.
        pids = dict.fromkeys([self._root, *found, *before])
        self._times = _for_each(self._system.cpu_time, pids)
        if len(self._times) < len(pids):
            self._times = _for_each(self._system.cpu_time, self._times)
        self._members = [pid for pid in self._times if pid != self._root or not self._root_is_ours]
        own = children = 0
        for pid, now in self._times.items():
            then = before.pop(pid, CpuTime(0, 0))
            own += max(now.own_ns - then.own_ns, 0)
            children += now.children_ns - then.children_ns
        # An ended process's time passes to its parent, and part of it was counted while it ran.
        counted = sum(map(sum, before.values()))
        self.cpu_ms += (own + max(children - counted, 0)) / 1e6

    @property
    def members(self) -> list[int]:
        return sorted(self._members)

    def suspend(self) -> None:
        _for_each(self._system.suspend, self._members)

    def resume(self) -> None:
        _for_each(self._system.resume, self._members)

    def is_runnable(self) -> bool:
        """Before the program has started and once it has ended, the root is what is waited for."""
        return any(_for_each(self._system.is_runnable, self._members or [self._root]).values())

    def footprint(self) -> Footprint:
        each = _for_each(self._system.footprint, self._members).values()
        return Footprint(sum(one.memory for one in each), sum(one.threads for one in each))

    def exact_memory(self) -> int:
        return sum(_for_each(self._system.share_of_memory, self._members).values())


def _for_each(function: Callable[[int], Value], pids: Iterable[int]) -> dict[int, Value]:
    results = {}
    for pid in pids:
        try:
            results[pid] = function(pid)
        except (*GONE, IndexError, ValueError):  # it ended meanwhile
            continue
    return results
