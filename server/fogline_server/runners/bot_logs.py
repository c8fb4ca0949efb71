"""Sends what the SDK logs about a bot's matches to that bot's own log."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from fogline_server.runners.processes.output import Sink

#: The log of the bot whose task is running.
current_log: ContextVar[Sink | None] = ContextVar("log", default=None)


class _ToCurrentLog(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if log := current_log.get():
            log(f"{self.format(record)}\n".encode(errors="replace"))
        if log and record.levelno < logging.CRITICAL:
            return
        if logging.root.handlers:
            logging.root.callHandlers(record)
        elif logging.lastResort and record.levelno >= logging.WARNING:
            logging.lastResort.emit(record)


@contextmanager
def logging_by_bot() -> Iterator[None]:
    logger, handler = logging.getLogger("fogline"), _ToCurrentLog()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
    level, logger.propagate = logger.level, False
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
        logger.propagate = True
