"""Serving the application on a port."""

import asyncio
import signal
import socket
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from functools import partial

import uvicorn

from fogline_client.wire import LARGEST_MESSAGE
from fogline_server import runtime
from fogline_server.api.application import create_app
from fogline_server.api.services import Services
from fogline_server.api.socket.fast_path import websocket_protocol
from fogline_server.api.socket.outbox import SEND_TIMEOUT_S
from fogline_server.app import run_services
from fogline_server.errors import CannotStart
from fogline_server.runners.daemon.beside import keep_running
from fogline_server.settings import Settings
from fogline_server.store.database import Database
from fogline_server.workers import supervision
from fogline_server.workers.pools import Workers

_SHUTDOWN_TIMEOUT_S = 3
_LOOPBACK = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, services: Services) -> None:
        super().__init__(config)
        self._services = services

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Hand the matches over first, or their clocks would run on for players who are cut off."""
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
    runtime.limit_unacknowledged_time(listener, SEND_TIMEOUT_S)
    return listener


def serve(
    listener: socket.socket,
    database: Database,
    settings: Settings,
    on_ready: Callable[[str, Services], None],
    runner_slots: int = 0,
    workers: Workers | None = None,
) -> None:
    """Serve until SIGINT or SIGTERM. `on_ready` is given the server's address."""
    host, port = listener.getsockname()[:2]
    address = _url(host, port)
    config = uvicorn.Config(
        "",  # the application is made inside the event loop
        lifespan="off",
        ws=websocket_protocol(),
        ws_max_size=LARGEST_MESSAGE,
        ws_per_message_deflate=False,  # it triples the cost of sending a view
        timeout_graceful_shutdown=_SHUTDOWN_TIMEOUT_S,
        # Longer than clients and proxies keep an idle connection, or a request crosses its close.
        timeout_keep_alive=130,
        log_config=None,
        log_level="warning",
        access_log=False,
    )

    async def run() -> None:
        async with (
            run_services(database, settings, workers) as services,
            AsyncExitStack() as cleanup,
        ):
            if runner_slots:
                own = _url(_LOOPBACK.get(host, host), port)
                token = await services.runners.add_built_in()
                runner = {"the runner": partial(keep_running, own, token, runner_slots)}
                await cleanup.enter_async_context(supervision.supervising({**runner}))
            config.app = create_app(services)
            runtime.freeze_startup_objects(collect=False)
            on_ready(address, services)
            await _Server(config, services).serve([listener])

    # uvicorn raises the signal again once it has stopped, and moves may still need storing then.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        suppress(KeyboardInterrupt),
        asyncio.Runner(loop_factory=config.get_loop_factory()) as loop,
    ):
        loop.run(run())
    if supervision.given_up:
        raise CannotStart(f"the server stopped, since {supervision.given_up[0]} kept failing")


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
