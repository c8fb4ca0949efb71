"""Removes logs that have expired, and uploads that were cut short."""

import asyncio
import logging
from datetime import UTC, datetime, timedelta

from fogline_server.settings import Settings
from fogline_server.store.database import Database
from fogline_server.store.runners import seats
from fogline_server.submissions.receiving import discard_unfinished

log = logging.getLogger("fogline")

CLEANUP_INTERVAL_S = 60


async def run_cleanup(database: Database, settings: Settings) -> None:
    while True:
        try:
            await clean_up(database, settings, datetime.now(UTC))
        except Exception as error:
            log.error("could not remove expired logs: %s", error)
        await asyncio.sleep(CLEANUP_INTERVAL_S)


async def clean_up(database: Database, settings: Settings, now: datetime) -> None:
    await database.write(seats.remove_old_logs, now - timedelta(days=settings.log_days))
    await database.write(discard_unfinished, now)
