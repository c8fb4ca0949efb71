"""Waiting for a condition, with a deadline. Tests use this, and no polling loops of their own."""

import asyncio
import inspect
import time

#: Long enough for a busy machine: only a test that is failing waits it out.
TIMEOUT_S = 120
MAX_INTERVAL_S = 0.05


def eventually(check, within_s=TIMEOUT_S):
    """The first true value of `check()`."""
    pauses = _pauses(check, within_s)
    while not (found := check()):
        time.sleep(next(pauses))
    return found


async def eventually_async(check, within_s=TIMEOUT_S):
    """The same, while the event loop runs on. `check` may be a coroutine function."""
    pauses = _pauses(check, within_s)
    while not (found := await check() if inspect.iscoroutinefunction(check) else check()):  # noqa: ASYNC110
        await asyncio.sleep(next(pauses))
    return found


def _pauses(check, within_s):
    deadline, pause = time.monotonic() + within_s, 0.001
    while time.monotonic() < deadline:
        yield pause
        pause = min(2 * pause, MAX_INTERVAL_S)
    raise TimeoutError(f"{getattr(check, '__qualname__', check)} was not true within {within_s} s")
