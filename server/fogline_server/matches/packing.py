"""Packs the logs of matches that are over, old ones too, a little at a time."""

import asyncio
import logging
import time

from fogline_server.store import packed_logs
from fogline_server.store.database import Database

log = logging.getLogger("fogline")

PACKING_INTERVAL_S = 5
_MATCHES_PER_QUERY = 200
#: A backlog takes at most this share of the time, so that live play hardly notices it.
_DUTY = 0.25


async def run_packing(database: Database) -> None:
    while True:
        await asyncio.sleep(PACKING_INTERVAL_S)
        try:
            await pack_finished(database)
        except Exception as error:
            log.error("could not pack the logs of finished matches: %s", error)


async def pack_finished(database: Database) -> None:
    after = ""
    while found := await database.read(packed_logs.unpacked_matches, after, _MATCHES_PER_QUERY):
        after = found[-1][0]
        for match_id in (match_id for match_id, status in found if status != "live"):
            began = time.monotonic()
            while chunk := await database.read(packed_logs.next_chunk, match_id):
                await database.write(packed_logs.replace_records, chunk)
                await asyncio.sleep((time.monotonic() - began) * (1 / _DUTY - 1))
                began = time.monotonic()
