"""The file that a command writes the entrants' tokens to."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from fogline_client.wire import Message
from fogline_server.errors import BadInput


@contextmanager
def tokens_saved(file: Path | None) -> Iterator[Callable[[Message], object]]:
    """Gives the function that saves a reply's tokens.

    They are shown once, so their file must be certain before they are made.
    """
    if file is None:
        yield lambda _: None
        return
    try:
        os.close(os.open(file, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    except OSError as error:
        raise BadInput(f"cannot create {file}: {error.strerror}") from None
    try:
        yield lambda reply: file.write_bytes(reply["tokens_csv"].encode())
    finally:
        if not file.stat().st_size:
            file.unlink()
