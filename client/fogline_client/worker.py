"""Runs one bot's blocking code away from the event loop."""

import asyncio
import inspect
import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any


class Worker:
    """A thread for one match. Unlike an executor's, it does not keep a hung bot's process alive."""

    def __init__(self, name: str) -> None:
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        threading.Thread(target=self._work, name=name, daemon=True).start()

    async def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        if inspect.iscoroutinefunction(function):
            return await function(*arguments)
        # The error travels as a value, because a future refuses to carry StopIteration.
        outcome: Future[tuple[Any, BaseException | None]] = Future()
        outcome.set_running_or_notify_cancel()

        def job() -> None:
            try:
                outcome.set_result((function(*arguments), None))
            except BaseException as error:
                outcome.set_result((None, error))

        self._jobs.put(job)
        value, error = await asyncio.wrap_future(outcome)
        if error is not None:
            raise error
        return await value if inspect.isawaitable(value) else value

    def close(self) -> None:
        self._jobs.put(None)

    def _work(self) -> None:
        while job := self._jobs.get():
            job()
