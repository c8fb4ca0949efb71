"""Runs a program, and ends all that it started once it exits, on SIGTERM, or if its owner dies.

This is a process of its own, so that it still does so after its owner is killed outright. It is
run as a script, with the standard library alone: `kit_keeper.py OWNER_PID COMMAND...`
"""

import ctypes
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

#: As in a shell, an exit status above this names the signal that ended the program.
SIGNALLED = 128

_PR_SET_CHILD_SUBREAPER = 36
_LOOK_EVERY_S = 0.05


def keep(owner: int, command: list[str]) -> int:
    told_to_stop = []
    signal.signal(signal.SIGTERM, lambda *_: told_to_stop.append(True))
    if sys.platform == "linux":  # orphans come to this process, even those that left the group
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1))
    try:
        program = subprocess.Popen(command, process_group=0)
    except OSError as error:
        sys.exit(f"cannot run {command[0]}: {error.strerror}")
    while program.poll() is None and not told_to_stop and os.getppid() == owner:
        time.sleep(_LOOK_EVERY_S)
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(program.pid, signal.SIGKILL)
    program.kill()
    status = program.wait()
    while orphans := _children():
        for orphan in orphans:
            os.kill(orphan, signal.SIGKILL)
            os.waitpid(orphan, 0)
    return status if status >= 0 else SIGNALLED - status


def _children() -> list[int]:
    children = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):  # it ended meanwhile
            _state, parent, *_ = stat.read_bytes().rpartition(b")")[2].split()
            if int(parent) == os.getpid():
                children.append(int(stat.parent.name))
    return children


if __name__ == "__main__":
    sys.exit(keep(int(sys.argv[1]), sys.argv[2:]))
