"""Writing a .zip that is sent as it is made."""

import io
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


def file_name(name: str) -> str:
    """One that every system takes. Windows drops a final full stop."""
    safe = "".join(quote(c, safe="") if c in '<>:"/\\|?*%' else c for c in name)
    return safe[:-1] + "%2E" if safe.endswith(".") else safe
