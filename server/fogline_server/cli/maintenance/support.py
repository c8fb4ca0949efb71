"""Asking before something is deleted, and writing a file that is whole or absent."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from fogline_client import Client
from fogline_server.errors import BadInput
from fogline_server.text import printable

Yes = Annotated[bool, typer.Option("--yes", "-y", help="Delete without asking.")]


def confirm(question: str, *, yes: bool) -> None:
    if yes:
        return
    if not sys.stdin.isatty():
        raise BadInput("nothing is deleted. There is no terminal to ask at, so add --yes")
    if not typer.confirm(f"{printable(question)} This cannot be undone."):
        raise BadInput("nothing is deleted")


@contextmanager
def drafting(target: Path) -> Iterator[Path]:
    """Gives a path at which to make a file or folder. It becomes `target` if all goes well."""
    if target.exists() and not (target.is_dir() and not any(target.iterdir())):
        raise BadInput(f"{target} exists already; give a new name")
    try:
        place = target.resolve().parent
        place.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".fogline-", dir=place) as folder:
            yield (draft := Path(folder, "draft"))
            _move(draft, target)
    except OSError as error:
        raise BadInput(f"cannot write {target}: {error.strerror}") from None


def _move(draft: Path, target: Path) -> None:
    if draft.is_dir() and target.is_dir():  # a shell may be in it, so the folder itself stays
        for entry in draft.iterdir():
            entry.rename(target / entry.name)
    else:
        draft.rename(target)


async def save(client: Client, path: str, file: Path) -> None:
    """Only its owner may read the file."""
    with os.fdopen(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as opened:
        async for chunk in client.download(path, patient=True):
            opened.write(chunk)


def in_folder(target: Path | None, default_name: str) -> Path:
    target = (target or Path()).expanduser()
    return target / default_name if target.is_dir() else target


def counted(number: int, one: str, several: str) -> str:
    return f"{number:,} {one if number == 1 else several}"


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"
