"""Stopping a command in good order, whichever signal asks for it."""

import asyncio
import os
import signal
from collections.abc import Coroutine
from contextlib import ExitStack
from typing import Any, TypeVar

Value = TypeVar("Value")


def run_until_stopped(work: Coroutine[Any, Any, Value]) -> Value:
    """As `asyncio.run`, where SIGTERM and SIGHUP cancel `work` as Ctrl-C does.

    They are not turned into SIGINT, which a script's background commands ignore.
    """
    on_a_terminal = [descriptor for descriptor in (1, 2) if os.isatty(descriptor)]

    async def main() -> Value:
        loop, task = asyncio.get_running_loop(), asyncio.current_task()
        assert task is not None

        def stop(*_: object) -> None:
            loop.call_soon_threadsafe(task.cancel)

        def hang_up(*_: object) -> None:
            # A closing terminal sends it twice, and then fails every write.
            signal.signal(signal.SIGHUP, lambda *_: None)
            for descriptor in on_a_terminal:
                os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
            stop()

        handlers = {signal.SIGTERM: stop}
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
            handlers[signal.SIGHUP] = hang_up  # under nohup it stays ignored
        for number, handler in handlers.items():
            restore.callback(signal.signal, number, signal.signal(number, handler))
        return await work

    with ExitStack() as restore:
        try:
            return asyncio.run(main())
        except asyncio.CancelledError:
            raise KeyboardInterrupt from None
