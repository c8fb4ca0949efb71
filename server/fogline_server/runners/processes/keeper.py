"""Runs a program, and ends all that it started once it exits, on SIGTERM, or if its owner dies.

This is a process of its own, so that it still does so after its owner is killed outright. It is
run as a script, once a match, and so imports little: `keeper.py OWNER_PID COMMAND...`
"""

import os
import signal
import sys

#: As in a shell, an exit status above this names the signal that ended the program.
SIGNALLED = 128

_PR_SET_CHILD_SUBREAPER = 36
_POLL_INTERVAL_S = 0.05


class _Stop(Exception):
    pass


def keep(owner: int, command: list[str]) -> int:
    if sys.platform == "linux":  # orphans come to this process, even those that left the group
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1))

    def check(number: int, _: object) -> None:
        if number == signal.SIGTERM or os.getppid() != owner:
            signal.pthread_sigmask(signal.SIG_BLOCK, watched)
            raise _Stop

    watched = (signal.SIGTERM, signal.SIGALRM)
    signal.pthread_sigmask(signal.SIG_BLOCK, watched)
    restored = (signal.SIGPIPE, signal.SIGXFSZ, signal.SIGINT)
    try:
        program = os.posix_spawnp(
            command[0], command, os.environ, setpgroup=0, setsigmask=(), setsigdef=restored
        )
    except OSError as error:
        sys.exit(f"cannot run {command[0]}: {error.strerror}")
    ended, status = 0, signal.SIGKILL.value
    try:
        for number in watched:
            signal.signal(number, check)
        signal.setitimer(signal.ITIMER_REAL, _POLL_INTERVAL_S, _POLL_INTERVAL_S)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, watched)
        while ended != program:
            ended, status = os.wait()
        signal.pthread_sigmask(signal.SIG_BLOCK, watched)
    except _Stop:
        pass
    _kill(-program)
    while orphans := _children():
        for orphan in orphans:
            _kill(orphan)
        for orphan in orphans:
            os.waitpid(orphan, 0)
    code = os.waitstatus_to_exitcode(status)
    return code if code >= 0 else SIGNALLED - code


def _kill(pid: int) -> None:
    try:  # noqa: SIM105 (contextlib is slow to import)
        os.kill(pid, signal.SIGKILL)
    except (ProcessLookupError, PermissionError):
        pass


def _children() -> list[int]:
    children = []
    for pid in filter(str.isdecimal, os.listdir("/proc") if sys.platform == "linux" else ()):  # noqa: PTH208
        try:
            with open(f"/proc/{pid}/stat", "rb") as stat:  # noqa: PTH123
                _state, parent, *_ = stat.read().rpartition(b")")[2].split()
        except (OSError, ValueError):  # it ended meanwhile
            continue
        if int(parent) == os.getpid():
            children.append(int(pid))
    return children


if __name__ == "__main__":
    os._exit(keep(int(sys.argv[1]), sys.argv[2:]))
