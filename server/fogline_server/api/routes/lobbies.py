from typing import Any

from pydantic import BaseModel, Field

from fogline_server.api.requests import Body, new_router
from fogline_server.api.services import Authenticated, PlayerName, Site
from fogline_server.matches.lobbies.lobby import Proposal, PublicLobby

router = new_router("lobbies")


class Quick(Body):
    game: str
    setup: Any = None


class Leave(Body):
    player: str | None = None


class Join(Leave):
    seat: int | None = Field(default=None, ge=0)
    setup: Any = None


class Rematch(Body):
    setup: Any = None


class Exhibition(Body):
    game: str


class Started(BaseModel):
    match: str


@router.post("/lobbies", status_code=201)
async def create_lobby(proposal: Proposal, site: Site, caller: Authenticated) -> PublicLobby:
    return await site.lobbies.create(proposal, caller)


@router.post("/lobbies/quick")
async def quick_lobby(
    quick: Quick, site: Site, caller: Authenticated, _: PlayerName
) -> PublicLobby:
    return await site.lobbies.quick(quick.game, caller, quick.setup)


@router.get("/lobbies")
async def list_open_lobbies(site: Site, game: str | None = None) -> list[PublicLobby]:
    return await site.lobbies.open(game)


@router.get("/lobbies/{lobby_id}")
async def get_lobby(lobby_id: str, site: Site) -> PublicLobby:
    return await site.lobbies.get(lobby_id)


@router.delete("/lobbies/{lobby_id}", status_code=204)
async def delete_lobby(lobby_id: str, site: Site, caller: Authenticated) -> None:
    await site.lobbies.close(lobby_id, caller)


@router.post("/lobbies/{lobby_id}/join")
async def join_lobby(
    lobby_id: str, site: Site, caller: Authenticated, join: Join | None = None
) -> PublicLobby:
    join = join or Join()
    return await site.lobbies.join(lobby_id, caller, join.player, join.seat, join.setup)


@router.post("/lobbies/{lobby_id}/leave")
async def leave_lobby(
    lobby_id: str, site: Site, caller: Authenticated, leave: Leave | None = None
) -> PublicLobby:
    return await site.lobbies.leave(lobby_id, caller, leave.player if leave else None)


@router.post("/matches/{match_id}/rematch")
async def ask_for_rematch(
    match_id: str, site: Site, caller: Authenticated, _: PlayerName, rematch: Rematch | None = None
) -> PublicLobby:
    match = await site.archive.match(match_id)
    return await site.lobbies.rematch(match, caller, rematch.setup if rematch else None)


@router.get("/matches/{match_id}/rematch")
async def get_rematch(match_id: str, site: Site) -> PublicLobby | None:
    """Its lobby, if one was asked for."""
    return await site.lobbies.offered_rematch((await site.archive.summary(match_id)).id)


@router.post("/exhibitions")
async def show_house_bots(exhibition: Exhibition, site: Site) -> Started:
    return Started(match=await site.lobbies.exhibition(exhibition.game))
