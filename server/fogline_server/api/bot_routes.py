from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict

from fogline_server.api.services import Anyone, Known, Site

router = APIRouter(tags=["bots"])


class NewBot(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str
    invite: str | None = None


class Credentials(BaseModel):
    name: str
    token: str


class Me(BaseModel):
    name: str | None
    organizer: bool


@router.post("/bots", status_code=201)
async def create_bot(bot: NewBot, site: Site, caller: Anyone) -> Credentials:
    name, token = await site.identities.register(bot.name, bot.invite, caller)
    return Credentials(name=name, token=token)


@router.post("/bots/{name}/token")
async def renew_token(name: str, site: Site, caller: Known) -> Credentials:
    name, token = await site.identities.renew_token(name, caller)
    return Credentials(name=name, token=token)


@router.delete("/bots/{name}/token", status_code=204)
async def revoke_token(name: str, site: Site, caller: Known) -> None:
    await site.identities.revoke_token(name, caller)


@router.get("/me")
async def who_am_i(caller: Known) -> Me:
    return Me(name=caller.player, organizer=caller.organizer)
