"""Ports that stay free until their server has started, and while it restarts."""

import os
import random
import socket
from contextlib import suppress

_WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
_WORKERS = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1"))
#: This worker's share of those below the ones that the system hands out for port 0.
_PORTS = range(20_000, 32_768)[_WORKER::_WORKERS]
_untried = iter(random.Random().sample(_PORTS, len(_PORTS)))


def free_port():
    """Never the same one twice."""
    while True:
        port = next(_untried)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
