"""Serving the application on a port."""

import asyncio
import ctypes
import gc
import platform
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress

import uvicorn

from fogline_client.wire import LARGEST_MESSAGE
from fogline_server.api.application import create_app
from fogline_server.api.services import Services
from fogline_server.api.socket.fast_path import SocketProtocol
from fogline_server.api.socket.outbox import SEND_WITHIN
from fogline_server.app import run_services
from fogline_server.errors import CannotStart
from fogline_server.settings import Settings
from fogline_server.store.database import Database

_LET_REQUESTS_FINISH_S = 3
_M_ARENA_MAX = -8


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, services: Services) -> None:
        super().__init__(config)
        self._services = services

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Let go of the matches first, or their clocks would run on for players who are cut off."""
        await self._services.hosting.hand_over()
        await asyncio.sleep(0)  # the outboxes send what was stored last
        await super().shutdown(sockets)


def listen(host: str, port: int) -> socket.socket:
    """Claim the port first, so that a taken one stops the server before it touches any match."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise CannotStart(f"cannot listen on {host} port {port}: {error.strerror}") from None
    if hasattr(socket, "TCP_USER_TIMEOUT"):  # connections inherit it
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 1000 * SEND_WITHIN)
    return listener


def serve(
    listener: socket.socket,
    database: Database,
    settings: Settings,
    on_ready: Callable[[str, Services], None],
) -> None:
    """Serve until SIGINT or SIGTERM. `on_ready` is given the server's address."""
    host, port = listener.getsockname()[:2]
    address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    config = uvicorn.Config(
        "",  # the application is made inside the event loop
        lifespan="off",
        ws=SocketProtocol,
        ws_max_size=LARGEST_MESSAGE,
        ws_per_message_deflate=False,  # it triples the cost of sending a view
        timeout_graceful_shutdown=_LET_REQUESTS_FINISH_S,
        # Longer than clients and proxies keep an idle connection, or a request crosses its close.
        timeout_keep_alive=130,
        log_config=None,
        log_level="warning",
        access_log=False,
    )

    async def run() -> None:
        async with run_services(database, settings) as services:
            config.app = create_app(services)
            _tune_the_interpreter()
            on_ready(address, services)
            await _Server(config, services).serve([listener])

    _share_one_heap()
    # uvicorn raises the signal again once it has stopped, and moves may still need storing then.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        suppress(KeyboardInterrupt),
        asyncio.Runner(loop_factory=config.get_loop_factory()) as loop,
    ):
        loop.run(run())


def _share_one_heap() -> None:
    """glibc would give each thread its own, and each keeps the most that it ever held."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def _tune_the_interpreter() -> None:
    # Left alone, the collector walks the compiler's million objects every few thousand moves.
    gc.collect()
    gc.freeze()
    gc.set_threshold(50_000, 10, 10)
    # The loop waits this long for the GIL whenever a thread is replaying a match.
    sys.setswitchinterval(0.001)
