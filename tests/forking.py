"""Runs Fogline's commands in forks of one warm process, which saves seconds on each start."""

import multiprocessing
import os
import runpy
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from multiprocessing import connection, forkserver
from pathlib import Path
from unittest import mock

_CONTEXT = multiprocessing.get_context("forkserver")
#: An exit code can be read only once, and starting a child reads those of the others.
_LOCK = threading.Lock()


class Forker:
    def __init__(self):
        self._environment = _fixed_part(os.environ)
        self._paths = {"PATH": os.environ["PATH"], "PYTHONPATH": str(Path(__file__).parent.parent)}

    def can_run(self, command, env):
        """Most variables may be read on import, which has already happened."""
        is_python = command[0] == sys.executable
        is_ours = is_python and command[1] == "-m" and command[2].startswith(("fogline_", "tests."))
        return is_ours and _fixed_part(env) == self._environment

    def start(self, command, env, cwd, stdout, stderr):
        """`stdout` and `stderr` are paths to append to."""
        arguments = (command[2:], env, cwd or Path.cwd(), stdout, stderr)
        child = _CONTEXT.Process(target=_run_module, args=arguments, daemon=True)
        with _LOCK:
            _CONTEXT.set_forkserver_preload(["tests.preload"])
            with mock.patch.dict(os.environ, self._paths):
                forkserver.ensure_running()
            child.start()
        return ForkedPopen(child)


class ForkedPopen:
    """As much of `subprocess.Popen` as the tests use."""

    def __init__(self, child):
        self._child, self.pid = child, child.pid

    def poll(self):
        with _LOCK:
            return self._child.exitcode

    returncode = property(poll)

    def wait(self, timeout=None):
        if not connection.wait([self._child.sentinel], timeout):
            raise subprocess.TimeoutExpired(f"process {self.pid}", timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _fixed_part(env):
    read_later = ("FOGLINE_", "OPENAI_", "PYTEST_")
    return {k: v for k, v in env.items() if k != "PATH" and not k.startswith(read_later)}


def _run_module(arguments, env, cwd, stdout, stderr):
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    for stream, path in ((1, stdout), (2, stderr)):
        with path.open("a") as file:
            os.dup2(file.fileno(), stream)
    sys.argv = arguments
    runpy.run_module(arguments[0], run_name="__main__", alter_sys=True)
