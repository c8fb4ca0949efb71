from datetime import datetime

from fastapi import Request, Response
from pydantic import BaseModel

from fogline_server.accounts.identities import COOKIE, address_of
from fogline_server.accounts.members import has_made_up_name
from fogline_server.api.requests import Body, new_router
from fogline_server.api.services import REGISTRATION_LIMITED, Anyone, Authenticated, Services, Site
from fogline_server.matches.model import Caller
from fogline_server.settings import Registration
from fogline_server.store import sessions
from fogline_server.store.players import Kind

router = new_router("people")


class NewGuest(Body):
    name: str | None = None
    invite: str | None = None


class SignIn(Body):
    name: str
    password: str


class NewPassword(Body):
    password: str
    current: str | None = None


class Link(Body):
    """In a body, since an address would be logged."""

    secret: str


class UsedLink(Link):
    password: str
    name: str | None = None


class LinkHolder(BaseModel):
    name: str
    bots: list[str]
    may_choose_name: bool


class SignedIn(BaseModel):
    name: str
    kind: Kind


class Session(BaseModel):
    player: SignedIn | None
    organizer: bool
    registration: Registration


class Profile(BaseModel):
    name: str
    kind: Kind
    owner: str | None
    members: list[str]
    bots: list[str]
    created_at: datetime


@router.get("/session")
async def get_session(site: Site, caller: Anyone) -> Session:
    return await _session(site, caller)


@router.post("/guests", status_code=201, dependencies=[REGISTRATION_LIMITED])
async def create_guest(
    site: Site, request: Request, response: Response, guest: NewGuest | None = None
) -> Session:
    guest = guest or NewGuest()
    site.identities.check_may_register(guest.invite)
    name, cookie = await site.people.create_guest(guest.name)
    _set_cookie(request, response, cookie)
    return await _session(site, Caller(name))


@router.post("/session")
async def sign_in(body: SignIn, site: Site, request: Request, response: Response) -> Session:
    name, cookie = await site.people.sign_in(body.name, body.password, address_of(request))
    _set_cookie(request, response, cookie)
    return await _session(site, Caller(name))


@router.delete("/session")
async def sign_out(site: Site, caller: Anyone, response: Response) -> Session:
    await site.people.sign_out(caller)
    response.delete_cookie(COOKIE)
    return await _session(site, Caller())


@router.put("/me/password")
async def set_password(
    body: NewPassword, site: Site, caller: Authenticated, request: Request
) -> Session:
    await site.people.set_password(caller, body.password, body.current, address_of(request))
    return await _session(site, caller)


@router.post("/password-links/check")
async def check_link(body: Link, site: Site) -> LinkHolder:
    person = await site.people.holder_of_link(body.secret)
    bots = [bot.name for bot in await site.identities.bots_of(person.name)]
    return LinkHolder(name=person.name, bots=bots, may_choose_name=has_made_up_name(person))


@router.post("/password-links/use")
async def use_link(body: UsedLink, site: Site, request: Request, response: Response) -> Session:
    name, cookie = await site.people.use_link(body.secret, body.password, body.name)
    _set_cookie(request, response, cookie)
    return await _session(site, Caller(name))


@router.get("/players/{name}")
async def get_player(name: str, site: Site) -> Profile:
    player = await site.identities.player(name)
    bots = [bot.name for bot in await site.identities.bots_of(player.name)]
    return Profile.model_validate(player._asdict() | {"bots": bots})


async def _session(site: Services, caller: Caller) -> Session:
    player = await site.identities.player(caller.player) if caller.player else None
    return Session(
        player=SignedIn(name=player.name, kind=player.kind) if player else None,
        organizer=caller.organizer,
        registration=site.settings.registration,
    )


def _set_cookie(request: Request, response: Response, value: str) -> None:
    response.set_cookie(
        COOKIE,
        value,
        max_age=int(sessions.LIFETIME.total_seconds()),
        httponly=True,
        samesite="lax",
        # Behind a proxy the request looks plain, but the browser says where its page is from.
        secure=request.headers.get("origin", request.url.scheme).startswith("https"),
    )
