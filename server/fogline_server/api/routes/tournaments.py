import asyncio
from collections.abc import Callable
from typing import Annotated, Any, Literal

from fastapi import Query, Request, Response
from pydantic import BaseModel, Field

from fogline_server.api.requests import Body, new_router
from fogline_server.api.routes.matches import MAX_QUERY_INTEGER
from fogline_server.api.routes.rosters import Admitted, NewEntrants, TournamentId, admitted
from fogline_server.api.services import (
    Anyone,
    Authenticated,
    Organizer,
    OwnAllowance,
    Services,
    Site,
    SiteAddress,
)
from fogline_server.contests.tournament import commands
from fogline_server.contests.tournament.corrections import outlook
from fogline_server.contests.tournament.enrolment import checked_setup, handouts
from fogline_server.contests.tournament.model import Entrant, Failure, Status, Tournament
from fogline_server.contests.tournament.pairing_list import Selection
from fogline_server.contests.tournament.public import (
    PublicPairing,
    PublicTournament,
)
from fogline_server.contests.tournament.repository import Summary
from fogline_server.contests.tournament.results import export
from fogline_server.contests.tournament.results.standings import Standings
from fogline_server.contests.tournament.settings import MAX_ENTRANTS, TournamentSettings
from fogline_server.errors import Refusal
from fogline_server.matches.model import Caller
from fogline_server.matches.verdicts import MAX_DETAIL_LENGTH, Verdict

router = new_router("tournaments", "/tournaments")

#: Each with its words in the audit trail.
_TOURNAMENT_COMMANDS = {
    "start": (commands.start, "started a tournament"),
    "pause": (commands.pause, "paused a tournament"),
    "resume": (commands.resume, "resumed a tournament"),
    "cancel": (commands.cancel, "cancelled a tournament"),
}
_ENTRANT_COMMANDS = {
    "check-in": (commands.check_in, "checked an entrant in"),
    "check": (commands.check_again, "repeated an entry check"),
    "withdraw": (commands.withdraw, "withdrew an entrant"),
    "reinstate": (commands.reinstate, "reinstated an entrant"),
    "admit": (commands.admit, "admitted an entrant late"),
}
#: Reading this many pairings counts as one more request. Only looking them over costs less.
PAIRINGS_PER_REQUEST, SEARCHED_PER_REQUEST = 50, 4000


class NewTournament(NewEntrants, TournamentSettings):
    def settings(self) -> TournamentSettings:
        return TournamentSettings.model_validate(self.model_dump(exclude={"entrants"}))


class Created(Admitted):
    #: Signs that the settings are a mistake.
    warnings: list[str]


class Setup(Body):
    setup: Any


class RunnerSlots(Body):
    slots: int = Field(ge=1, le=4096)
    #: The local bots that are language models, and get their clock.
    models: list[str] = Field(default=[], max_length=MAX_ENTRANTS)


class NewVerdict(Body):
    match: str | None = Field(default=None, max_length=64)
    verdict: Verdict
    detail: str = Field(default="", max_length=MAX_DETAIL_LENGTH, pattern=r"^[^\x00]*$")


class TournamentPage(BaseModel):
    tournaments: list[Summary]
    next: int | None


class Pairings(BaseModel):
    revision: int
    #: How many the filters let through, on all pages.
    total: int
    #: The `offset` of the next page.
    next: int | None
    pairings: list[PublicPairing]


@router.post("", status_code=201)
async def create_tournament(
    new: NewTournament, site: Site, address: SiteAddress, caller: Organizer
) -> Created:
    site.games.check(new.game)
    tournament_id, admissions = await site.tournaments.create(
        new.settings(), new.entries(), address
    )
    settings = (await site.tournaments.get(tournament_id)).settings
    warnings = await asyncio.to_thread(outlook.warnings, settings)
    return Created(
        **vars(await admitted(site, caller, tournament_id, admissions)), warnings=warnings
    )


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
async def get_pairings(
    tournament_id: TournamentId,
    selection: Annotated[Selection, Query()],
    request: Request,
    site: Site,
    allowance: OwnAllowance,
) -> Response:
    tournament, listing = await site.tournaments.pairings(tournament_id)
    count = len(tournament.pairings)
    zipped = "gzip" in request.headers.get("accept-encoding", "")
    if selection == Selection():
        allowance.request(count / PAIRINGS_PER_REQUEST)
        body = await listing.whole(tournament, zipped=zipped)
    else:
        allowance.request(count / SEARCHED_PER_REQUEST)
        page = await asyncio.to_thread(selection.page_of, tournament)
        allowance.request(len(page.pairings) / PAIRINGS_PER_REQUEST)
        body = await listing.part(tournament, page, zipped=zipped)
    headers = {"Vary": "Accept-Encoding"} | ({"Content-Encoding": "gzip"} if zipped else {})
    return Response(body, headers=headers, media_type="application/json")


@router.get("/{tournament}/export", response_class=Response)
async def export_csv(
    tournament_id: TournamentId,
    site: Site,
    caller: Anyone,
    allowance: OwnAllowance,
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
        allowance.request(len(tournament.pairings) / PAIRINGS_PER_REQUEST)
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
    command, action = _TOURNAMENT_COMMANDS[order]
    await site.tournaments.direct(tournament_id, action, command)
    return await site.tournaments.public(tournament_id, caller)


@router.post("/{tournament}/entrants/{name}/{order}")
async def direct_entrant(
    tournament_id: TournamentId,
    name: str,
    order: Literal["check-in", "check", "withdraw", "reinstate", "admit"],
    site: Site,
    caller: Authenticated,
) -> PublicTournament:
    if order in ("reinstate", "admit") and not caller.organizer:
        raise Refusal("forbidden", f"only the organizer may {order} an entrant")
    await _check_own(site, caller, (await site.tournaments.get(tournament_id)).entrant(name))
    command, action = _ENTRANT_COMMANDS[order]

    def change(tournament: Tournament) -> None:
        command(tournament, tournament.entrant(name))

    if not caller.organizer:
        return await _changed(site, caller, tournament_id, change)
    await site.tournaments.direct(tournament_id, action, change, name)
    return await site.tournaments.public(tournament_id, caller)


@router.get("/{tournament}/entrants/{name}/setup")
async def get_setup(
    tournament_id: TournamentId, name: str, site: Site, caller: Authenticated
) -> Setup:
    entrant = (await site.tournaments.get(tournament_id)).entrant(name)
    await _check_own(site, caller, entrant)
    return Setup(setup=entrant.setup)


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
    await site.tournaments.change(
        tournament_id, lambda t: commands.attach_runner(t, body.slots, body.models)
    )


@router.put("/{tournament}/entrants/{name}/verdict", status_code=204)
async def report_verdict(
    tournament_id: TournamentId, name: str, body: NewVerdict, site: Site, _: Organizer
) -> None:
    failure = Failure(body.verdict, body.detail)
    await site.tournaments.change(
        tournament_id, lambda t: commands.record_failure(t, t.entrant(name), body.match, failure)
    )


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
