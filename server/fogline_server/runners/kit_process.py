"""Somebody's program as a child process that is asked one line and answers another."""

import logging
import os
import selectors
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from fogline_server.runners import keeper
from fogline_server.text import printable

log = logging.getLogger("fogline")

#: In bytes, as with Lux's official runner.
LONGEST_REPLY = 128 * 1024
STDERR_LINES_ECHOED = 10_000
STDERR_LINES_KEPT = 20
LONGEST_STDERR_LINE = 500

_CHUNK = 65_536
_STOP_WITHIN_S = 5


class KitFault(Exception):
    """What the program did wrong, worded to follow its name."""


class KitProcess:
    """Its methods block. Only `abandon` may be called from a second thread."""

    def __init__(self, command: Sequence[str], folder: Path, label: str) -> None:
        self._keeper = subprocess.Popen(
            [sys.executable, "-I", "-S", keeper.__file__, str(os.getpid()), *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            cwd=folder,
            env={k: v for k, v in os.environ.items() if not k.upper().startswith("FOGLINE_")},
            start_new_session=True,  # Ctrl-C must not end the keeper before its work is done
        )
        assert self._keeper.stdin and self._keeper.stdout
        self._stdin, self._stdout = self._keeper.stdin, self._keeper.stdout
        os.set_blocking(self._stdin.fileno(), False)
        self._unread = b""
        self._label = label
        self._stderr_tail: deque[bytes] = deque(maxlen=STDERR_LINES_KEPT)
        self._stderr_lines = 0
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def ask(self, line: bytes, seconds: float) -> bytes:
        deadline = time.monotonic() + seconds
        unsent = line + b"\n"
        with suppress(BrokenPipeError):  # it is gone, which reading will tell
            while unsent:
                if not _ready(self._stdin, selectors.EVENT_WRITE, deadline):
                    raise KitFault(f"did not read its input within {seconds:.1f} s")
                unsent = unsent[self._stdin.write(unsent) or 0 :]
        while b"\n" not in self._unread and len(self._unread) <= LONGEST_REPLY:
            if not _ready(self._stdout, selectors.EVENT_READ, deadline):
                raise KitFault(f"did not answer within {seconds:.1f} s")
            if not (chunk := self._stdout.read(_CHUNK)):
                raise KitFault(_exit_wording(self._keeper.wait()))
            self._unread += chunk
        reply, _, self._unread = self._unread.partition(b"\n")
        if len(reply) > LONGEST_REPLY:
            raise KitFault(f"printed a line of more than {LONGEST_REPLY // 1024} KiB")
        return reply

    def abandon(self) -> None:
        """Have the program and all that it started ended, without waiting for that."""
        self._keeper.terminate()

    def stop(self) -> list[str]:
        """End it, and return the last lines of its stderr."""
        self.abandon()
        self._listener.join(_STOP_WITHIN_S)
        self._stdin.close()
        self._stdout.close()
        return [_legible(line) for line in self._stderr_tail.copy()]

    def _listen(self) -> None:
        assert self._keeper.stderr
        unfinished = b""
        with self._keeper.stderr as stderr:
            while chunk := stderr.read(_CHUNK):
                *lines, unfinished = (unfinished[:LONGEST_STDERR_LINE] + chunk).split(b"\n")
                self._note(lines)
        if unfinished:
            self._note([unfinished])
        self._keeper.wait()

    def _note(self, lines: list[bytes]) -> None:
        room = STDERR_LINES_ECHOED - self._stderr_lines
        for line in lines[: max(room, 0)]:
            log.info("%s: %s", self._label, _legible(line))
        if 0 <= room < len(lines):
            log.info("%s: stderr is shown up to %d lines", self._label, STDERR_LINES_ECHOED)
        self._stderr_lines += len(lines)
        self._stderr_tail.extend(lines)


def _ready(pipe: IO[bytes], event: int, deadline: float) -> bool:
    with selectors.DefaultSelector() as selector:
        selector.register(pipe, event)
        return bool(selector.select(deadline - time.monotonic()))


def _exit_wording(status: int) -> str:
    if (number := status - keeper.SIGNALLED) in signal.valid_signals():
        return f"was ended by signal {number} ({signal.strsignal(number)})"
    return f"exited with status {status}"


def _legible(line: bytes) -> str:
    return printable(line[:LONGEST_STDERR_LINE].decode(errors="replace").rstrip().expandtabs())
