"""Stopping in pdb at the first line of a bot's method, for `fogline replay rerun --break-at`."""

import bdb
import inspect
import pdb
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from fogline_client.bot import Bot, Resign
from fogline_client.driver import DEBUGGER_QUIT
from fogline_client.process.printing import current_collector


def stop_in_next_act(bot: Bot) -> None:
    is_act_ours = getattr(type(bot).act, "__module__", "") == Bot.__module__
    name = "act_batch" if is_act_ours else "act"
    method = getattr(bot, name)

    def call(turn: Any) -> Any:
        delattr(bot, name)
        with _stopping_in(method):
            return method(turn)

    async def call_async(turn: Any) -> Any:  # it runs on another thread, and tracing is by thread
        delattr(bot, name)
        with _stopping_in(method):
            return await method(turn)

    setattr(bot, name, call_async if inspect.iscoroutinefunction(method) else call)


@contextmanager
def _stopping_in(method: Callable[..., Any]) -> Iterator[None]:
    code, debugger = getattr(inspect.unwrap(method), "__code__", None), pdb.Pdb()

    def wait_for_it(frame: FrameType, *_: object) -> Any:
        if code not in (None, frame.f_code):
            return None
        debugger.set_trace(frame)
        return debugger.trace_dispatch

    collecting = current_collector.set(None)  # or the debugger's session would be in the notes
    sys.settrace(wait_for_it)
    try:
        yield
    except bdb.BdbQuit:
        raise Resign(DEBUGGER_QUIT) from None
    finally:
        sys.settrace(None)
        current_collector.reset(collecting)
