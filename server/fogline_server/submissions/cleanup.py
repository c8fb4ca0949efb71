"""Removes logs that have expired, and uploads that were cut short."""

import asyncio
import logging
from datetime import UTC, datetime, timedelta

from fogline_server.settings import Settings
from fogline_server.store.database import Database
from fogline_server.store.runners import seats
from fogline_server.submissions.receiving import STORING_TIMEOUT, discard_unfinished

log = logging.getLogger("fogline")

CLEANUP_INTERVAL_S = 60


async def run_cleanup(database: Database, settings: Settings) -> None:
    started = datetime.now(UTC)
    while True:
        now = datetime.now(UTC)
        cut_short = now - STORING_TIMEOUT
        if settings.nats_url is None:  # so nobody is still storing what came before the start
            cut_short = max(cut_short, started)
        try:
            await database.write(discard_unfinished, cut_short)
            await database.write(seats.remove_old_logs, now - timedelta(days=settings.log_days))
        except Exception as error:
            log.error("could not remove expired logs: %s", error)
        await asyncio.sleep(CLEANUP_INTERVAL_S)
