"""Writing a .zip: whole, or to be sent as it is made."""

import io
import os
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote


class Outlet(io.RawIOBase):
    """The file for `zipfile` to write to."""

    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, data: Any) -> int:
        self._written += data
        return len(data)

    def take(self) -> bytes:
        taken, self._written = bytes(self._written), bytearray()
        return taken


def zipped(contents: Mapping[str, bytes]) -> bytes:
    """The same bytes at any time, and on every node."""
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, data in contents.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o100644 << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def folder_contents(
    folder: Path, is_wanted: Callable[[Path], bool] = lambda _: True
) -> dict[str, bytes]:
    """By paths that start with the folder's name. Caches and hidden files are left out."""
    paths = sorted(
        Path(parent, name).relative_to(folder.parent)
        for parent, _, names in os.walk(folder, followlinks=True)
        for name in names
    )
    return {
        path.as_posix(): (folder.parent / path).read_bytes()
        for path in paths
        if not any(part == "__pycache__" or part.startswith(".") for part in path.parts)
        and is_wanted(folder.parent / path)
    }


def file_name(name: str) -> str:
    """One that every system takes. Windows drops a final full stop."""
    safe = "".join(quote(c, safe="") if c in '<>:"/\\|?*%' else c for c in name)
    return safe[:-1] + "%2E" if safe.endswith(".") else safe
