from fastapi import Request, Response

from fogline_server.accounts.identities import COOKIE, address_of
from fogline_server.api.downloads import FILE_RESPONSE, download
from fogline_server.api.limits import REPLAY_COST
from fogline_server.api.requests import Body, new_router
from fogline_server.api.services import Authenticated, Site
from fogline_server.errors import Refusal
from fogline_server.maintenance import erasure
from fogline_server.maintenance.erasure import ErasurePlan
from fogline_server.maintenance.personal_data import personal_data
from fogline_server.maintenance.service import PlayerDeletion
from fogline_server.maintenance.subjects import subject
from fogline_server.store import audit
from fogline_server.store.players import folded
from fogline_server.zipping import file_name

router = new_router("personal data", "/players/{name}")

#: It can hold hundreds of megabytes of submissions.
_DOWNLOAD_COST = 10 * REPLAY_COST


class Confirmation(Body):
    #: The player's name again, so that no stray request deletes anyone.
    confirm: str
    #: The caller's own, if the caller has one.
    password: str = ""


@router.get("/data", response_class=Response, responses=FILE_RESPONSE)
async def download_personal_data(
    name: str, site: Site, caller: Authenticated, request: Request
) -> Response:
    whose = await site.database.read(subject, name, caller)
    site.limits.of(caller, request).request(_DOWNLOAD_COST)
    if caller.organizer:
        action = "downloaded a player's data"
        await site.database.write(audit.record, action, player=whose.player.name)
    await site.notes.write_pending()  # those of a match that has just ended
    contents = personal_data(site.database, whose, caller)
    return download(contents, f"{file_name(whose.player.name)}.zip")


@router.get("/deletion")
async def preview_deletion(name: str, site: Site, caller: Authenticated) -> ErasurePlan:
    return await site.database.read(erasure.plan, name, caller)


@router.post("/deletion")
async def delete_personal_data(
    name: str,
    body: Confirmation,
    site: Site,
    caller: Authenticated,
    request: Request,
    response: Response,
) -> PlayerDeletion:
    plan = await site.database.read(erasure.plan, name, caller)
    if folded(body.confirm) != folded(plan.player):
        raise Refusal("bad_request", "confirm must be the name of the player")
    await site.people.confirm(caller, body.password, address_of(request))
    deletion = await site.maintenance.delete_player(plan.player, caller)
    if caller.is_person and caller.player == plan.player:
        response.delete_cookie(COOKIE)
    return deletion
