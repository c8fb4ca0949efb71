import asyncio
from collections.abc import Callable
from typing import Annotated, Any, Literal

from fastapi import Query, Response
from pydantic import BaseModel, Field

from fogline_server.api.requests import Body, new_router
from fogline_server.api.routes.matches import MAX_QUERY_INTEGER
from fogline_server.api.routes.rosters import Admitted, NewEntrants, TournamentId, admitted
from fogline_server.api.services import (
    Anyone,
    Authenticated,
    Organizer,
    Services,
    Site,
    SiteAddress,
)
from fogline_server.contests.tournament import commands
from fogline_server.contests.tournament.enrolment import checked_setup, handouts
from fogline_server.contests.tournament.model import Entrant, Failure, Status, Tournament
from fogline_server.contests.tournament.public import (
    PublicPairing,
    PublicTournament,
    public_pairing,
)
from fogline_server.contests.tournament.repository import Summary
from fogline_server.contests.tournament.results import export
from fogline_server.contests.tournament.results.standings import Standings
from fogline_server.contests.tournament.settings import TournamentSettings
from fogline_server.errors import Refusal
from fogline_server.matches.model import Caller
from fogline_server.matches.verdicts import MAX_DETAIL_LENGTH, Verdict

router = new_router("tournaments", "/tournaments")

_TOURNAMENT_COMMANDS = {
    "start": commands.start,
    "pause": commands.pause,
    "resume": commands.resume,
    "cancel": commands.cancel,
}
_ENTRANT_COMMANDS = {
    "check-in": commands.check_in,
    "check": commands.check_again,
    "withdraw": commands.withdraw,
    "reinstate": commands.reinstate,
}


class NewTournament(NewEntrants, TournamentSettings):
    pass


class Setup(Body):
    setup: Any


class RunnerSlots(Body):
    slots: int = Field(ge=1, le=4096)


class NewVerdict(Body):
    match: str | None = Field(default=None, max_length=64)
    verdict: Verdict
    detail: str = Field(default="", max_length=MAX_DETAIL_LENGTH, pattern=r"^[^\x00]*$")


class TournamentPage(BaseModel):
    tournaments: list[Summary]
    next: int | None


class Pairings(BaseModel):
    revision: int
    pairings: list[PublicPairing]


@router.post("", status_code=201)
async def create_tournament(
    new: NewTournament, site: Site, address: SiteAddress, caller: Organizer
) -> Admitted:
    site.games.check(new.game)
    settings = TournamentSettings.model_validate(new.model_dump(exclude={"entrants"}))
    created = await site.tournaments.create(settings, new.entries(), address)
    return await admitted(site, caller, *created)


@router.get("")
async def list_tournaments(
    site: Site,
    status: Annotated[list[Status] | None, Query()] = None,
    before: Annotated[int | None, Query(ge=0, le=MAX_QUERY_INTEGER)] = None,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
) -> TournamentPage:
    found, following = await site.tournaments.page(status or (), before, limit)
    return TournamentPage(tournaments=found, next=following)


@router.get("/{tournament}")
async def get_tournament(
    tournament_id: TournamentId, site: Site, caller: Anyone, full_config: bool = False
) -> PublicTournament:
    return await site.tournaments.public(tournament_id, caller, full_config=full_config)


@router.get("/{tournament}/standings")
async def get_standings(tournament_id: TournamentId, site: Site) -> Standings:
    return await site.tournaments.standings(tournament_id)


@router.get("/{tournament}/pairings", response_model=Pairings)
async def get_pairings(tournament_id: TournamentId, site: Site, since: int = 0) -> Response:
    tournament = await site.tournaments.get(tournament_id)

    def respond() -> Response:
        revisions = tournament.pairing_revisions
        changed = (each for each in tournament.pairings if revisions[each.number] > since)
        shown = [public_pairing(tournament, pairing) for pairing in changed]
        page = Pairings(revision=tournament.header.revision, pairings=shown)
        return Response(page.model_dump_json(), media_type="application/json")

    return await asyncio.to_thread(respond)


@router.get("/{tournament}/export", response_class=Response)
async def export_csv(
    tournament_id: TournamentId,
    site: Site,
    caller: Anyone,
    table: Literal["standings", "results"] = "standings",
) -> Response:
    tournament = await site.tournaments.get(tournament_id)
    if table == "standings":
        standings = await site.tournaments.standings(tournament_id)
        rows = export.standings_rows(tournament, standings, for_organizer=caller.organizer)
        if caller.organizer:
            rows = handouts.with_people(
                rows, await site.database.read(handouts.listing, tournament)
            )
    else:
        rows = export.results_rows(tournament, for_organizer=caller.organizer)
    return Response(
        await asyncio.to_thread(export.to_csv, rows),
        media_type="text/csv",
        headers={
            "Content-Disposition": f'attachment; filename="{tournament.header.id}-{table}.csv"'
        },
    )


@router.post("/{tournament}/{order}")
async def direct_tournament(
    tournament_id: TournamentId,
    order: Literal["start", "pause", "resume", "cancel"],
    site: Site,
    caller: Organizer,
) -> PublicTournament:
    return await _changed(site, caller, tournament_id, _TOURNAMENT_COMMANDS[order])


@router.post("/{tournament}/entrants/{name}/{order}")
async def direct_entrant(
    tournament_id: TournamentId,
    name: str,
    order: Literal["check-in", "check", "withdraw", "reinstate"],
    site: Site,
    caller: Authenticated,
) -> PublicTournament:
    if order == "reinstate" and not caller.organizer:
        raise Refusal("forbidden", "only the organizer may reinstate an entrant")
    await _check_own(site, caller, (await site.tournaments.get(tournament_id)).entrant(name))
    command = _ENTRANT_COMMANDS[order]
    return await _changed(site, caller, tournament_id, lambda t: command(t, t.entrant(name)))


@router.put("/{tournament}/entrants/{name}/setup")
async def bring_setup(
    tournament_id: TournamentId, name: str, body: Setup, site: Site, caller: Authenticated
) -> PublicTournament:
    tournament = await site.tournaments.get(tournament_id)
    await _check_own(site, caller, tournament.entrant(name))
    setup = await asyncio.to_thread(checked_setup, tournament.settings, body.setup)
    return await _changed(
        site, caller, tournament_id, lambda t: commands.set_setup(t, t.entrant(name), setup)
    )


@router.put("/{tournament}/runner", status_code=204)
async def attach_runner(
    tournament_id: TournamentId, body: RunnerSlots, site: Site, _: Organizer
) -> None:
    await site.tournaments.change(tournament_id, lambda t: commands.set_slots(t, body.slots))


@router.put("/{tournament}/entrants/{name}/verdict", status_code=204)
async def report_verdict(
    tournament_id: TournamentId, name: str, body: NewVerdict, site: Site, _: Organizer
) -> None:
    failure = Failure(body.verdict, body.detail)
    await site.tournaments.change(
        tournament_id, lambda t: commands.record_failure(t, t.entrant(name), body.match, failure)
    )


@router.post("/{tournament}/pairings/{number}/{order}")
async def direct_pairing(
    tournament_id: TournamentId,
    number: int,
    order: Literal["replay", "void"],
    site: Site,
    caller: Organizer,
) -> PublicTournament:
    command = commands.replay if order == "replay" else commands.void
    return await _changed(site, caller, tournament_id, lambda t: command(t, number))


async def _check_own(site: Services, caller: Caller, entrant: Entrant) -> None:
    if not caller.organizer and (
        entrant.kind == "house"
        or not caller.may_act_for(await site.identities.player(entrant.player))
    ):
        raise Refusal("forbidden", f"{entrant.name} is neither you nor a bot of yours")


async def _changed(
    site: Services, caller: Caller, tournament_id: str, command: Callable[[Tournament], None]
) -> PublicTournament:
    await site.tournaments.change(tournament_id, command)
    return await site.tournaments.public(tournament_id, caller)
