"""Deletions, for routes and as a background job. A route waits a while for its own to finish."""

import asyncio
import logging
import math
import time
from contextlib import suppress

from pydantic import BaseModel

from fogline_server.maintenance import deletion
from fogline_server.maintenance.erasure import Eraser
from fogline_server.matches.bus import Bus
from fogline_server.matches.lobbies.service import Lobbies
from fogline_server.matches.model import Caller
from fogline_server.store.database import Database
from fogline_server.store.maintenance import deletion as stored_deletion
from fogline_server.store.maintenance import erasure as stored_erasure

log = logging.getLogger("fogline")

POLL_INTERVAL_S = 2
RETENTION_INTERVAL_S = 3600
#: Shorter than clients wait for an answer. The background job does the rest.
MAX_WAIT_S = 10


class PlayerDeletion(BaseModel):
    #: False while the name, submissions and logs are still there. They go by themselves.
    complete: bool
    #: The live match that they wait for.
    waiting_for: str | None


class MatchDeletion(BaseModel):
    matches: int
    #: Of all deletions, the matches that are still to go. They go by themselves.
    queued: int


class Maintenance:
    def __init__(self, database: Database, bus: Bus, lobbies: Lobbies) -> None:
        self._database, self._eraser = database, Eraser(database, bus, lobbies)

    async def run(self) -> None:
        expired_at, failing = -math.inf, False
        while True:
            await asyncio.sleep(POLL_INTERVAL_S)
            try:
                if time.monotonic() - expired_at > RETENTION_INTERVAL_S:
                    await deletion.queue_expired(self._database)
                    expired_at = time.monotonic()
                await self._delete_queued()
                await self._eraser.carry_on()
                failing = False
            except Exception as error:
                if not failing:
                    log.error("deletions are held up: %s", error)
                failing = True

    async def delete_player(self, name: str, caller: Caller) -> PlayerDeletion:
        names = await self._eraser.begin(name, caller)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._eraser.carry_on(), MAX_WAIT_S)
        left = set(await self._database.read(stored_erasure.at_stage, "locked")) & set(names)
        live = [await self._database.read(stored_erasure.match_under_way, each) for each in left]
        return PlayerDeletion(complete=not left, waiting_for=next(filter(None, live), None))

    async def delete_match(self, match_id: str) -> MatchDeletion:
        match = await self._database.read(deletion.check_deletable, match_id)
        await self._database.write(deletion.queue_match, match)
        return await self._finish(1)

    async def delete_tournament(self, tournament: str, keep_matches: bool) -> MatchDeletion:
        queued = await self._database.write(deletion.queue_tournament, tournament, keep_matches)
        return await self._finish(queued)

    async def delete_ladder(self, game: str, keep_matches: bool) -> MatchDeletion:
        return await self._finish(await deletion.queue_ladder(self._database, game, keep_matches))

    async def set_retention(self, unrated_days: float | None) -> MatchDeletion:
        await self._database.write(deletion.set_retention, unrated_days)
        return await self._finish(await deletion.queue_expired(self._database))

    async def _finish(self, matches: int) -> MatchDeletion:
        await self._delete_queued()
        queued = await self._database.read(stored_deletion.count_queued)
        return MatchDeletion(matches=matches, queued=queued)

    async def _delete_queued(self) -> None:
        stop = time.monotonic() + MAX_WAIT_S
        more = bool(await self._database.read(stored_deletion.due, 1))
        while more and time.monotonic() < stop:
            more = await self._database.write(deletion.delete_some)
