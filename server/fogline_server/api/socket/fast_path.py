"""An optional way past ASGI for the two messages that every move takes.

Through ASGI each message costs a queue, a task's wake-up, several wrappers and, coming in, a pause
and a resume of the socket. Whatever cannot take the fast path at once goes that usual way.
"""

import asyncio
import logging
from collections.abc import Callable
from typing import Literal

import uvicorn
from fastapi import WebSocket

log = logging.getLogger("fogline")

#: The minor versions whose internals `uvicorn_protocol` has been checked against.
SUPPORTED_UVICORN = ("0.58",)
#: Where a connection's scope holds its fast path, among the extensions.
SCOPE_KEY = "fogline.fast_path"


class FastPath:
    """One socket's. This base carries nothing, which leaves every message to ASGI."""

    #: Is offered a whole message that none is waiting ahead of, and says whether it dealt with it.
    take: Callable[[bytes], bool] | None = None

    def send_now(self, frame: bytes, binary: bool) -> bool:
        """Says whether the frame was sent."""
        return False


def fast_path_of(socket: WebSocket) -> FastPath:
    extension = socket.scope.get("extensions", {}).pop(SCOPE_KEY, None)
    return extension["fast_path"] if extension else FastPath()


def websocket_protocol() -> type[asyncio.Protocol] | Literal["auto"]:
    """For uvicorn's `ws` option."""
    if ".".join(uvicorn.__version__.split(".")[:2]) in SUPPORTED_UVICORN:
        from fogline_server.api.socket.uvicorn_protocol import FastPathProtocol

        return FastPathProtocol
    log.warning(
        "the WebSocket fast path needs uvicorn %s, not %s; moves cost more CPU without it",
        " or ".join(SUPPORTED_UVICORN),
        uvicorn.__version__,
    )
    return "auto"
