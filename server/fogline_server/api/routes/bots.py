from datetime import datetime

from pydantic import BaseModel

from fogline_server.api.requests import Body, new_router
from fogline_server.api.services import (
    REGISTRATION_LIMITED,
    Anyone,
    Authenticated,
    PlayerName,
    Site,
)

router = new_router("bots")


class NewBot(Body):
    name: str
    invite: str | None = None


class Credentials(BaseModel):
    name: str
    token: str


class OwnBot(BaseModel):
    name: str
    has_token: bool
    created_at: datetime


class Me(BaseModel):
    name: str | None
    organizer: bool


@router.post("/bots", status_code=201, dependencies=[REGISTRATION_LIMITED])
async def create_bot(bot: NewBot, site: Site, caller: Anyone) -> Credentials:
    name, token = await site.identities.register(bot.name, bot.invite, caller)
    return Credentials(name=name, token=token)


@router.get("/bots")
async def list_own_bots(site: Site, person: PlayerName) -> list[OwnBot]:
    return [OwnBot.model_validate(bot._asdict()) for bot in await site.identities.bots_of(person)]


@router.post("/bots/{name}/token")
async def renew_token(name: str, site: Site, caller: Authenticated) -> Credentials:
    name, token = await site.identities.renew_token(name, caller)
    return Credentials(name=name, token=token)


@router.delete("/bots/{name}/token", status_code=204)
async def revoke_token(name: str, site: Site, caller: Authenticated) -> None:
    await site.identities.revoke_token(name, caller)


@router.get("/me")
async def who_am_i(caller: Authenticated) -> Me:
    return Me(name=caller.player, organizer=caller.organizer)
