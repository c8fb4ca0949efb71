"""The running parts of a server, and how a route gets at them."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Query, Request
from fastapi.security import HTTPBearer

from fogline_server.accounts.directory import Directory
from fogline_server.accounts.identities import Identities
from fogline_server.accounts.people import People
from fogline_server.api.limits import REPLAY_COST, Allowance, Limits
from fogline_server.contests.tournament.service import Tournaments
from fogline_server.errors import Refusal
from fogline_server.maintenance.service import Maintenance
from fogline_server.matches.archive import Archive
from fogline_server.matches.bus import Bus
from fogline_server.matches.hosting.interface import Hosting
from fogline_server.matches.lobbies.service import Lobbies
from fogline_server.matches.model import Caller
from fogline_server.notes.keeper import Keeper
from fogline_server.offered_games import OfferedGames
from fogline_server.runners.dispatch.registry import Registry
from fogline_server.settings import Settings
from fogline_server.store.database import Database
from fogline_server.submissions.receiving import Receiver
from fogline_server.workers.pools import Workers


@dataclass(frozen=True)
class Services:
    settings: Settings
    games: OfferedGames
    database: Database
    limits: Limits
    hosting: Hosting
    bus: Bus
    identities: Identities
    people: People
    directory: Directory
    lobbies: Lobbies
    tournaments: Tournaments
    archive: Archive
    notes: Keeper
    workers: Workers
    runners: Registry
    receiver: Receiver
    maintenance: Maintenance
    #: The organizer's token, on the one start that made it.
    new_admin_token: str | None


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


Site = Annotated[Services, Depends(_services)]
# This only describes the header in the OpenAPI document: it would let a malformed one pass as none.
_BEARER = Depends(HTTPBearer(auto_error=False))


async def _anyone(request: Request, site: Site, _: Annotated[object, _BEARER]) -> Caller:
    caller = await site.identities.identify(request)
    site.limits.of(caller, request).request()
    return caller


Anyone = Annotated[Caller, Depends(_anyone)]


async def _allowance(request: Request, site: Site, caller: Anyone) -> Allowance:
    return site.limits.of(caller, request)


OwnAllowance = Annotated[Allowance, Depends(_allowance)]


async def _limit_replays(allowance: OwnAllowance) -> AsyncIterator[None]:
    allowance.request(REPLAY_COST)
    async with allowance.replay_slot():
        yield


async def _limit_registrations(request: Request, site: Site, caller: Anyone) -> None:
    site.limits.of(caller, request).new_player()


#: For a route's `dependencies`: any route, one that replays a match, one that adds a player.
RATE_LIMITED = Depends(_anyone)
REPLAY_LIMITED = Depends(_limit_replays, scope="function")
REGISTRATION_LIMITED = Depends(_limit_registrations)


async def _authenticated(caller: Anyone) -> Caller:
    if caller == Caller():
        raise Refusal("unauthorized", "sign in, or send a token as 'Authorization: Bearer TOKEN'")
    return caller


Authenticated = Annotated[Caller, Depends(_authenticated)]


async def _organizer(caller: Authenticated) -> Caller:
    if not caller.organizer:
        raise Refusal("forbidden", "only the organizer may do this")
    return caller


Organizer = Annotated[Caller, Depends(_organizer)]


async def _player(caller: Authenticated) -> str:
    if caller.player is None:
        raise Refusal("forbidden", "the organizer is no player; use a bot's token")
    return caller.player


PlayerName = Annotated[str, Depends(_player)]


async def _site_address(
    request: Request,
    given: Annotated[
        str | None, Query(alias="site", pattern=r"^https?://[!-~]+$", max_length=500)
    ] = None,
) -> str:
    return (given or str(request.base_url)).rstrip("/")


#: Where links that are handed out lead. Behind a proxy, only the caller may know.
SiteAddress = Annotated[str, Depends(_site_address)]
