from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from fogline_server.api.services import Known, PlayerName, Site
from fogline_server.matches.lobby import Proposal, PublicLobby

router = APIRouter(prefix="/lobbies", tags=["lobbies"])


class Quick(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    game: str
    setup: Any = None


class Join(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    seat: int | None = Field(default=None, ge=0)
    setup: Any = None


@router.post("", status_code=201)
async def create_lobby(proposal: Proposal, site: Site, caller: Known) -> PublicLobby:
    return await site.lobbies.create(proposal, caller)


@router.post("/quick")
async def quick_lobby(quick: Quick, site: Site, player: PlayerName) -> PublicLobby:
    return await site.lobbies.quick(quick.game, player, quick.setup)


@router.get("")
async def list_open_lobbies(site: Site, game: str | None = None) -> list[PublicLobby]:
    return await site.lobbies.open(game)


@router.get("/{lobby_id}")
async def get_lobby(lobby_id: str, site: Site) -> PublicLobby:
    return await site.lobbies.get(lobby_id)


@router.delete("/{lobby_id}", status_code=204)
async def delete_lobby(lobby_id: str, site: Site, caller: Known) -> None:
    await site.lobbies.close(lobby_id, caller)


@router.post("/{lobby_id}/join")
async def join_lobby(
    lobby_id: str, site: Site, player: PlayerName, join: Join | None = None
) -> PublicLobby:
    join = join or Join()
    return await site.lobbies.join(lobby_id, player, join.seat, join.setup)


@router.post("/{lobby_id}/leave")
async def leave_lobby(lobby_id: str, site: Site, player: PlayerName) -> PublicLobby:
    return await site.lobbies.leave(lobby_id, player)
