"""Saving a download."""

import asyncio
import tempfile
from pathlib import Path

from fogline_client import Client
from fogline_server.cli.output import fail


async def save_download(client: Client, route: str, path: Path, *, replace: bool) -> None:
    """One that is cut short leaves no file, and harms none."""
    if not replace and path.exists():  # noqa: ASYNC240
        fail(f"there is already a {path}; name another file with --out")
    try:
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            with (partial := Path(folder, "download")).open("wb") as file:
                async for chunk in client.download(route):
                    await asyncio.to_thread(file.write, chunk)
            await asyncio.to_thread(partial.replace, path)
    except OSError as error:
        fail(f"cannot write {path}: {error.strerror}")
