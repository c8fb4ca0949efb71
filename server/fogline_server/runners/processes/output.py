"""What a bot prints: its latest lines, for a verdict, and where all of it goes."""

import logging
import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

from fogline_server.text import printable

log = logging.getLogger("fogline")

#: Is given a bot's output as it comes, and `b""` at its end.
Sink: TypeAlias = Callable[[bytes], None]

LINES_ECHOED = 10_000
LINES_KEPT = 20
MAX_LINE_LENGTH = 500
#: A log file keeps this much of its start, and as much of its end.
LOG_PART_BYTES = 2**20

_TAIL_BYTES = 16_384
_CUT = b"\n[The middle of this log is left out.]\n"


class Output:
    def __init__(self, sink: Sink) -> None:
        self.size = 0
        #: Is given the output too.
        self.copy_to: Sink | None = None
        self._sink, self._tail = sink, b""

    def write(self, data: bytes) -> None:
        self.size += len(data)
        self._tail = (self._tail + data[-_TAIL_BYTES:])[-_TAIL_BYTES:]
        self._sink(data)
        if self.copy_to:
            self.copy_to(data)

    def last_lines(self) -> list[str]:
        return [_legible(line) for line in self._tail.splitlines()[-LINES_KEPT:]]

    def error_line(self) -> str:
        """Node, Java and compilers go on after the line that names the error."""
        lines = [line.strip() for line in reversed(self.last_lines()) if line.strip()]
        naming = (line for line in lines if re.search(r"(Error|Exception|\berror)\b[:\[ ]", line))
        return next(naming, lines[0] if lines else "")


class Echo:
    """A sink that shows a bot's lines in the command's log, up to a point."""

    def __init__(self, label: str) -> None:
        self._label, self._lines, self._unfinished = label, 0, b""

    def __call__(self, data: bytes) -> None:
        room = LINES_ECHOED - self._lines
        if room < 0 or not (data or self._unfinished):
            return
        text = self._unfinished[:MAX_LINE_LENGTH] + (data or b"\n")
        *lines, self._unfinished = text.split(b"\n")
        for line in lines[:room]:
            log.info("%s: %s", self._label, _legible(line))
        if room < len(lines):
            log.info("%s: output is shown up to %d lines", self._label, LINES_ECHOED)
        self._lines += len(lines)


class CappedLog:
    """A sink that adds to a file, and keeps only its start and its end."""

    def __init__(self, path: Path, part_bytes: int = LOG_PART_BYTES) -> None:
        self._path, self._part_bytes = path, part_bytes
        path.touch()

    def __call__(self, data: bytes) -> None:
        with self._path.open("r+b") as file:
            file.seek(0, 2)
            file.write(data)
            # Cutting at each write would copy the end again and again.
            if file.tell() > (3 if data else 2) * self._part_bytes + len(_CUT):
                file.seek(-self._part_bytes, 2)
                end = file.read()
                file.seek(self._part_bytes)
                file.write(_CUT + end)
                file.truncate()

    def contents(self) -> bytes:
        self(b"")
        return self._path.read_bytes()


def indented(lines: list[str]) -> str:
    return "".join(f"\n    {line}" for line in lines)


def _legible(line: bytes) -> str:
    return printable(line[:MAX_LINE_LENGTH].decode(errors="replace").rstrip().expandtabs())
