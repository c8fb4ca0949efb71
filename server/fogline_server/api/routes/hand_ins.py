from typing import Annotated

from fastapi import Response
from pydantic import AwareDatetime, Field

from fogline_server.api.downloads import FILE_RESPONSE, download
from fogline_server.api.requests import Body, new_router
from fogline_server.api.routes.rosters import TournamentId
from fogline_server.api.services import Organizer, Site
from fogline_server.contests.tournament import hand_ins
from fogline_server.contests.tournament.public import PublicTournament
from fogline_server.contests.tournament.results.hand_in_archive import hand_in_archive

router = new_router("tournaments", "/tournaments")

Time = Annotated[AwareDatetime, Field(strict=False)]


class Deadline(Body):
    deadline: Time


class Extension(Body):
    #: None takes it back.
    until: Time | None


@router.put("/{tournament}/deadline")
async def move_deadline(
    tournament_id: TournamentId, body: Deadline, site: Site, caller: Organizer
) -> PublicTournament:
    await site.tournaments.transact(
        tournament_id, lambda connection, t: hand_ins.move_deadline(connection, t, body.deadline)
    )
    return await site.tournaments.public(tournament_id, caller)


@router.put("/{tournament}/entrants/{name}/extension")
async def grant_extension(
    tournament_id: TournamentId, name: str, body: Extension, site: Site, caller: Organizer
) -> PublicTournament:
    await site.tournaments.transact(
        tournament_id,
        lambda connection, t: hand_ins.extend(connection, t, t.entrant(name), body.until),
    )
    return await site.tournaments.public(tournament_id, caller)


@router.get("/{tournament}/hand-ins", response_class=Response, responses=FILE_RESPONSE)
async def download_hand_ins(tournament_id: TournamentId, site: Site, _: Organizer) -> Response:
    tournament = await site.tournaments.get(tournament_id)
    name = f"{tournament.header.id}-hand-ins.zip"
    return download(hand_in_archive(site.database, tournament), name)
