"""Stopping a command in good order, whichever signal asks for it."""

import asyncio
import signal
from collections.abc import Coroutine
from typing import Any, TypeVar

Value = TypeVar("Value")


def run_until_stopped(work: Coroutine[Any, Any, Value]) -> Value:
    """As `asyncio.run`, where SIGTERM cancels `work` as Ctrl-C does.

    SIGTERM is not turned into SIGINT, which a script's background commands ignore.
    """

    async def main() -> Value:
        loop, task = asyncio.get_running_loop(), asyncio.current_task()
        assert task is not None
        signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(task.cancel))
        return await work

    earlier = signal.getsignal(signal.SIGTERM)
    try:
        return asyncio.run(main())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
    finally:
        signal.signal(signal.SIGTERM, earlier)
