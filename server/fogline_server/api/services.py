"""The running parts of a server, and how a route gets at them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPBearer

from fogline_server.api.identity import Identities
from fogline_server.api.people import People
from fogline_server.contests.background import run_contests
from fogline_server.errors import Refusal
from fogline_server.matches.archive import Archive
from fogline_server.matches.bus import Bus
from fogline_server.matches.host import Host
from fogline_server.matches.lobbies import Lobbies
from fogline_server.matches.log import Log
from fogline_server.matches.model import Caller
from fogline_server.settings import Settings
from fogline_server.store import matches
from fogline_server.store.database import Database


@dataclass(frozen=True)
class Services:
    settings: Settings
    database: Database
    bus: Bus
    identities: Identities
    people: People
    lobbies: Lobbies
    archive: Archive
    #: The organizer's token, on the one start that made it.
    new_admin_token: str | None


@asynccontextmanager
async def run_services(database: Database, settings: Settings) -> AsyncIterator[Services]:
    """Start hosting, beginning with the matches that the last run left live."""
    bus, archive = Bus(), Archive(database)
    identities = Identities(database, bus, settings)
    match_log = Log(lambda rows, ends: database.write(matches.append, rows, ends))
    host = Host(bus, match_log, settings.device)
    async with host.running(), AsyncExitStack() as cleanup:
        async for match, records in archive.live():
            host.adopt(match, records)
        cleanup.callback(asyncio.create_task(run_contests(database, bus)).cancel)
        yield Services(
            settings=settings,
            database=database,
            bus=bus,
            identities=identities,
            people=People(database, bus),
            lobbies=Lobbies(database, bus),
            archive=archive,
            new_admin_token=await identities.settle_admin_token(),
        )


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


Site = Annotated[Services, Depends(_services)]
# This only describes the header in the OpenAPI document: it would let a malformed one pass as none.
_BEARER = Depends(HTTPBearer(auto_error=False))


async def _anyone(request: Request, site: Site, _: Annotated[object, _BEARER]) -> Caller:
    return await site.identities.identify(request)


Anyone = Annotated[Caller, Depends(_anyone)]


async def _known(caller: Anyone) -> Caller:
    if caller == Caller():
        raise Refusal("unauthorized", "sign in, or send a token as 'Authorization: Bearer TOKEN'")
    return caller


Known = Annotated[Caller, Depends(_known)]


async def _organizer(caller: Known) -> Caller:
    if not caller.organizer:
        raise Refusal("forbidden", "only the organizer may do this")
    return caller


Organizer = Annotated[Caller, Depends(_organizer)]


async def _player(caller: Known) -> str:
    if caller.player is None:
        raise Refusal("forbidden", "the organizer is no player; use a bot's token")
    return caller.player


PlayerName = Annotated[str, Depends(_player)]
