"""The file that a command writes the entrants' tokens to."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path

from fogline_client.wire import Message
from fogline_server.errors import BadInput


@contextmanager
def tokens_saved(
    file: Path | None, *, numbered: bool = False
) -> Iterator[Callable[[Message], Path | None]]:
    """Gives the function that saves a reply's tokens, and says where.

    They are shown once, so their file must be certain before they are made. With `numbered`, a
    file that exists is followed by another, such as tokens-2.csv.
    """
    if file is None:
        yield lambda _: None
        return
    if numbered:
        file = _first_free(file)

    def save(reply: Message) -> Path:
        file.write_bytes(reply["tokens_csv"].encode())
        return file

    try:
        os.close(os.open(file, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    except OSError as error:
        raise BadInput(f"cannot create {file}: {error.strerror}") from None
    try:
        yield save
    finally:
        if not file.stat().st_size:
            file.unlink()


def _first_free(file: Path) -> Path:
    further = (file.with_stem(f"{file.stem}-{number}") for number in count(2))
    return next(each for each in chain([file], further) if not each.exists())
