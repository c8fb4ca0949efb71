from typing import Annotated

from fastapi import Query
from pydantic import BaseModel

from fogline_server.accounts.directory import ListedPlayer
from fogline_server.accounts.members import Member
from fogline_server.api.requests import Body, new_router
from fogline_server.api.services import Organizer, Site, SiteAddress

router = new_router("players", "/players")


class PlayerChanges(Body):
    name: str | None = None
    suspended: bool | None = None
    real_name: str | None = None
    email: str | None = None
    student_id: str | None = None


class PlayerPage(BaseModel):
    players: list[ListedPlayer]
    next: str | None


@router.get("")
async def list_players(
    site: Site,
    _: Organizer,
    search: Annotated[str, Query(max_length=254)] = "",
    after: Annotated[str, Query(max_length=254)] = "",
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
) -> PlayerPage:
    found, following = await site.directory.page(search, after, limit)
    return PlayerPage(players=found, next=following)


@router.patch("/{name}")
async def change_player(name: str, body: PlayerChanges, site: Site, _: Organizer) -> ListedPlayer:
    private = body.model_dump(exclude={"name", "suspended"}, exclude_none=True)
    return await site.directory.change(name, body.name, body.suspended, private)


@router.post("/{name}/password-link")
async def reset_password(name: str, site: Site, address: SiteAddress, _: Organizer) -> Member:
    return await site.directory.reset_password(name, address)
