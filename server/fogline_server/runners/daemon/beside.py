"""`fogline serve --runner-slots`: a runner in its own process, which ends with the server."""

import asyncio
import logging
import os
import sys
from contextlib import suppress

from fogline_server.runners.processes import keeper

log = logging.getLogger("fogline")

RESTART_INTERVAL_S = 5
#: The runner gets no other variable, and so none of the server's secrets.
_INHERITED = (
    *("PATH", "HOME", "LANG", "LC_", "TMPDIR", "PYTHON", "NUMBA_", "LD_LIBRARY_PATH"),
    *("FOGLINE_BOT_", "FOGLINE_SANDBOX_PATHS", "FOGLINE_CACHE_MB", "FOGLINE_LOG_FORMAT"),
)


async def keep_running(server: str, token: str, slots: int) -> None:
    inherited = {name: value for name, value in os.environ.items() if name.startswith(_INHERITED)}
    runner = ["-P", "-m", "fogline_server.cli", "runner", f"--server={server}", f"--slots={slots}"]
    command = [
        sys.executable,
        "-I",
        "-S",
        keeper.__file__,
        str(os.getpid()),
        sys.executable,
        *runner,
    ]
    while True:
        child = await asyncio.create_subprocess_exec(
            *command,
            stdin=asyncio.subprocess.DEVNULL,
            env=inherited | {"FOGLINE_TOKEN": token},
            start_new_session=True,
        )
        try:
            log.error("the runner exited with status %d, and starts again", await child.wait())
        finally:
            with suppress(ProcessLookupError):
                child.terminate()
            await child.wait()
        await asyncio.sleep(RESTART_INTERVAL_S)
