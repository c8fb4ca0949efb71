"""Removes what was abandoned: lobbies, seats in them, guests and sessions."""

import asyncio
import logging
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from fogline_server.errors import Refusal
from fogline_server.matches.bus import Bus, player_address
from fogline_server.matches.lobbies.lobby import Lobby
from fogline_server.matches.lobbies.service import Lobbies
from fogline_server.matches.model import Caller
from fogline_server.store import cleanup, lobbies
from fogline_server.store.database import Database

log = logging.getLogger("fogline")

CLEANUP_INTERVAL_S = 60
#: Otherwise the next player would be paired with one who has left.
QUICK_SEAT_TTL = timedelta(minutes=1)
OPEN_LOBBY_TTL = timedelta(days=1)
ENDED_LOBBY_TTL = timedelta(days=7)
IDLE_GUEST_TTL = timedelta(days=30)

_ORGANIZER = Caller(organizer=True)


async def run_cleanup(database: Database, all_lobbies: Lobbies, bus: Bus) -> None:
    while True:
        await asyncio.sleep(CLEANUP_INTERVAL_S)
        try:
            await clean_up(database, all_lobbies, bus, datetime.now(UTC))
        except Exception as error:
            log.error("could not remove abandoned lobbies and guests: %s", error)


async def clean_up(database: Database, all_lobbies: Lobbies, bus: Bus, now: datetime) -> None:
    for document in await database.read(lobbies.quick_since, now - QUICK_SEAT_TTL):
        lobby = Lobby.model_validate(document)
        absent = [
            name for name in lobby.players if not await bus.has_subscriber(player_address(name))
        ]
        with suppress(Refusal):  # it has started meanwhile
            for name in absent:
                await all_lobbies.leave(lobby.id, _ORGANIZER, name)
    for lobby_id in await database.read(lobbies.ids_abandoned_since, now - OPEN_LOBBY_TTL):
        with suppress(Refusal):
            await all_lobbies.close(lobby_id, _ORGANIZER)
    await database.write(cleanup.remove_closed_lobbies, now - ENDED_LOBBY_TTL)
    await database.write(cleanup.remove_expired_sessions, now)
    await database.write(cleanup.remove_idle_guests, now - IDLE_GUEST_TTL)
