"""Going on while a server comes and goes."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from fogline_client.errors import Refused, Unreachable

Value = TypeVar("Value")

#: Between attempts to reach the server; well inside the 30 s that a restart allows.
RETRY_INTERVAL_S = 1.0
TEMPORARY_ERRORS = ("rate_limited", "unavailable")


@contextmanager
def ignoring_outages() -> Iterator[None]:
    try:
        yield
    except Unreachable:
        pass
    except Refused as refusal:
        if refusal.code not in TEMPORARY_ERRORS:
            raise


async def persist(request: Callable[..., Awaitable[Value]], *arguments: Any) -> Value:
    """Repeat a request that is safe to repeat until the server is there to answer it."""
    while True:
        with ignoring_outages():
            return await request(*arguments)
        await asyncio.sleep(RETRY_INTERVAL_S)
