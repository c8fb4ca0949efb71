from fastapi import Request, Response

from fogline_server.api.downloads import FILE_RESPONSE, download
from fogline_server.api.requests import new_router
from fogline_server.api.routes.rosters import TournamentId
from fogline_server.api.services import Organizer, Site
from fogline_server.api.static_site import Viewpoints, static_site
from fogline_server.errors import Refusal

router = new_router("tournaments", "/tournaments")


@router.get("/{tournament}/archive", response_class=Response, responses=FILE_RESPONSE)
async def download_archive(
    tournament_id: TournamentId,
    site: Site,
    _: Organizer,
    request: Request,
    viewpoints: Viewpoints = "all",
) -> Response:
    header = (await site.tournaments.get(tournament_id)).header
    if header.status == "scheduled":
        raise Refusal("conflict", "the tournament has not started, so there is nothing to archive")
    contents = static_site(request.app, site.archive, "archives", header.id, viewpoints)
    return download(contents, f"{header.id}-archive.zip")
