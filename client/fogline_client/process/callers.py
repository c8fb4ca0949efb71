"""Calling a bot on the current thread. No event loop is started unless the bot is `async`."""

import inspect
import threading
from collections.abc import Awaitable, Callable, Coroutine
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import asyncio

_starting_loop = threading.Lock()


class BlockingCaller:
    async def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        try:
            value = function(*arguments)
        except StopIteration as error:  # a coroutine cannot raise it
            raise RuntimeError("the bot raised StopIteration") from error
        return _wait_for(value) if inspect.isawaitable(value) else value

    def close(self) -> None:
        pass


def run_blocking(coroutine: Coroutine[Any, Any, Any]) -> Any:
    """The result of a coroutine that awaits only a `BlockingCaller`, and so never suspends."""
    try:
        coroutine.send(None)
    except StopIteration as finished:
        return finished.value
    raise AssertionError("the coroutine needs an event loop")


def _wait_for(awaitable: Awaitable[Any]) -> Any:
    import asyncio

    async def outcome() -> tuple[Any, BaseException | None]:
        try:
            return await awaitable, None
        except BaseException as error:  # SystemExit would stop the loop of every match
            return None, error

    with _starting_loop:
        loop = _shared_loop()
    value, error = asyncio.run_coroutine_threadsafe(outcome(), loop).result()
    if error is not None:
        raise error
    return value


@cache
def _shared_loop() -> "asyncio.AbstractEventLoop":
    """It runs between calls too, for the tasks that a bot starts."""
    import asyncio

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="async-hooks", daemon=True).start()
    return loop
