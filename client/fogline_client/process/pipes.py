"""The pipes between a bot's process and the command that runs it."""

import os
import struct
import sys
from contextlib import suppress
from io import FileIO
from typing import BinaryIO

#: Comes before each MessagePack message: the seat that it is for or from, and its length. The
#: command numbers the seats from 1, and 0 is the process itself.
HEADER = struct.Struct("<II")
#: Names the descriptors that are to be the bot's stdin and stdout, as in "5,6".
STREAMS_VARIABLE = "FOGLINE_BOT_STREAMS"

_HEAP_BLOCK_BYTES = 2**24


def take_over_pipes() -> tuple[FileIO, BinaryIO]:
    """Move the protocol off stdin and stdout, so that `print` and `breakpoint()` work."""
    incoming, outgoing = FileIO(os.dup(0)), os.fdopen(os.dup(1), "wb")
    if streams := os.environ.pop(STREAMS_VARIABLE, None):
        stdin, stdout = map(int, streams.split(","))
    else:
        stdin, stdout = os.open(os.devnull, os.O_RDONLY), os.dup(2)
        if sys.platform == "win32":  # where descriptors cannot be handed down
            with suppress(OSError):
                stdin = os.open("CONIN$", os.O_RDONLY)
    for given, standard in ((stdin, 0), (stdout, 1)):
        os.dup2(given, standard)
        os.close(given)
    # Lines go out whole, or those of two bots would be mixed.
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(line_buffering=True, write_through=False)  # type: ignore[union-attr]
    return incoming, outgoing


def prepare_heap_for_series() -> None:
    """Otherwise each view's megabytes go back to the kernel, and the next one's are faulted in.

    glibc keeps free memory up to twice the largest block that it has seen freed.
    """
    bytes(_HEAP_BLOCK_BYTES)


def read_into(pipe: FileIO, buffer: memoryview) -> bool:
    """Fill `buffer`. False if the pipe closes first."""
    while buffer:
        if not (count := pipe.readinto(buffer)):
            return False
        buffer = buffer[count:]
    return True
