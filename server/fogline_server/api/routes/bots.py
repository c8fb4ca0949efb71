from datetime import datetime

from pydantic import BaseModel

from fogline_server.accounts import teams
from fogline_server.accounts.credentials import validate_details
from fogline_server.accounts.members import Member
from fogline_server.api.requests import Body, new_router
from fogline_server.api.services import (
    REGISTRATION_LIMITED,
    Anyone,
    Authenticated,
    Organizer,
    PlayerName,
    Site,
    SiteAddress,
)
from fogline_server.store.accounts import members

router = new_router("bots")


class NewBot(Body):
    name: str
    invite: str | None = None


class NewDetails(Body):
    real_name: str = ""
    email: str = ""
    student_id: str = ""


class Credentials(BaseModel):
    name: str
    token: str


class OwnBot(BaseModel):
    name: str
    has_token: bool
    owner: str | None
    members: list[str]
    invited: list[str]
    #: A roster made it, so only the organizer changes its members.
    enrolled: bool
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
    bots = {bot.name: bot for bot in await site.identities.bots_of(person)}
    invited = await site.database.read(members.of_each, bots, accepted=False)
    return [
        OwnBot.model_validate(bot._asdict() | {"invited": invited.get(name, [])})
        for name, bot in bots.items()
    ]


@router.get("/invitations")
async def list_invitations(site: Site, person: PlayerName) -> list[str]:
    return await site.database.read(members.teams_of, person, accepted=False)


@router.put("/bots/{name}/members/{person}", status_code=204)
async def add_member(name: str, person: str, site: Site, caller: Authenticated) -> None:
    await site.database.write(teams.add_by_name, name, person, caller)


@router.post("/bots/{name}/members", status_code=201)
async def add_listed_member(
    name: str, new: NewDetails, site: Site, address: SiteAddress, _: Organizer
) -> Member:
    listed = validate_details(**new.model_dump())
    return await site.database.write(teams.add_listed, name, listed, address)


@router.delete("/bots/{name}/members/{person}", status_code=204)
async def remove_member(name: str, person: str, site: Site, caller: Authenticated) -> None:
    await site.database.write(teams.remove, name, person, caller)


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
