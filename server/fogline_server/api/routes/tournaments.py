import asyncio
from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal

from fastapi import Query, Request, Response
from pydantic import BaseModel, Field

from fogline_server.api.requests import Body, new_router
from fogline_server.api.routes.matches import LARGEST_NUMBER
from fogline_server.api.services import Anyone, Known, Organizer, Services, Site
from fogline_server.contests.tournament import export, orders
from fogline_server.contests.tournament.enrolment import Admission, checked_setup
from fogline_server.contests.tournament.model import Contest, Entrant, Status
from fogline_server.contests.tournament.public import (
    PublicContest,
    PublicPairing,
    public_pairing,
)
from fogline_server.contests.tournament.repository import Summary
from fogline_server.contests.tournament.roster import RosterEntry, read_roster, typed_line
from fogline_server.contests.tournament.settings import MOST_ENTRANTS, TournamentSettings
from fogline_server.contests.tournament.standings import Standings
from fogline_server.errors import Refusal
from fogline_server.matches.model import Caller

router = new_router("tournaments", "/tournaments")

_ORDERS = {
    "start": orders.start,
    "pause": orders.pause,
    "resume": orders.resume,
    "cancel": orders.cancel,
}
_ENTRANTS_ORDERS = {
    "check-in": orders.check_in,
    "check": orders.check_again,
    "withdraw": orders.withdraw,
    "reinstate": orders.reinstate,
}


class NewEntrant(Body):
    name: str = ""
    kind: Literal["bot", "person"] | None = None
    bot: str = Field(default="", max_length=4096)
    setup: Any = None


class NewEntrants(Body):
    entrants: list[NewEntrant | str] = Field(default=[], max_length=MOST_ENTRANTS)

    def lines(self) -> list[RosterEntry]:
        given = [NewEntrant(name=each) if isinstance(each, str) else each for each in self.entrants]
        return [
            typed_line(f"entrant {number}", each.name, each.kind or "", each.bot, each.setup)
            for number, each in enumerate(given, 1)
        ]


class NewTournament(NewEntrants, TournamentSettings):
    pass


class Setup(Body):
    setup: Any


class Admitted(PublicContest):
    admissions: list[Admission]


class TournamentPage(BaseModel):
    tournaments: list[Summary]
    next: int | None


class Pairings(BaseModel):
    revision: int
    pairings: list[PublicPairing]


@router.post("", status_code=201)
async def create_tournament(new: NewTournament, site: Site, caller: Organizer) -> Admitted:
    terms = TournamentSettings.model_validate(new.model_dump(exclude={"entrants"}))
    return await _admitted(site, caller, *await site.tournaments.create(terms, new.lines()))


@router.get("")
async def list_tournaments(
    site: Site,
    status: Annotated[list[Status] | None, Query()] = None,
    before: Annotated[int | None, Query(ge=0, le=LARGEST_NUMBER)] = None,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
) -> TournamentPage:
    found, following = await site.tournaments.page(status or (), before, limit)
    return TournamentPage(tournaments=found, next=following)


@router.get("/{tournament}")
async def get_tournament(tournament: str, site: Site, caller: Anyone) -> PublicContest:
    return await site.tournaments.public(tournament, caller)


@router.get("/{tournament}/standings")
async def get_standings(tournament: str, site: Site) -> Standings:
    return await site.tournaments.standings(tournament)


@router.get("/{tournament}/pairings", response_model=Pairings)
async def get_pairings(tournament: str, site: Site, since: int = 0) -> Response:
    contest = await site.tournaments.get(tournament)

    def respond() -> Response:
        changed = (each for each in contest.pairings if contest.stamps[each.number] > since)
        shown = [public_pairing(contest, pairing) for pairing in changed]
        page = Pairings(revision=contest.head.revision, pairings=shown)
        return Response(page.model_dump_json(), media_type="application/json")

    return await asyncio.to_thread(respond)


@router.get("/{tournament}/export", response_class=Response)
async def export_csv(
    tournament: str, site: Site, table: Literal["standings", "results"] = "standings"
) -> Response:
    contest = await site.tournaments.get(tournament)
    if table == "standings":
        rows = export.standings_rows(await site.tournaments.standings(tournament))
    else:
        rows = export.results_rows(contest)
    return Response(
        await asyncio.to_thread(export.to_csv, rows),
        media_type="text/csv",
        headers={"Content-Disposition": f'attachment; filename="{contest.head.id}-{table}.csv"'},
    )


@router.post("/{tournament}/entrants", status_code=201)
async def add_entrants(
    tournament: str, new: NewEntrants, site: Site, caller: Organizer
) -> Admitted:
    return await _admitted(
        site, caller, tournament, await site.tournaments.enrol(tournament, new.lines())
    )


@router.post(
    "/{tournament}/roster",
    status_code=201,
    openapi_extra={"requestBody": {"required": True, "content": {"text/csv": {}}}},
)
async def add_roster(tournament: str, request: Request, site: Site, caller: Organizer) -> Admitted:
    lines = await asyncio.to_thread(read_roster, await request.body())
    for line in lines:
        if line.setup is not None or (line.bot and not line.is_house):
            raise line.refusal(
                "only `fogline tournament run` can read a bot or a setup from a file"
            )
    return await _admitted(
        site, caller, tournament, await site.tournaments.enrol(tournament, lines)
    )


@router.post("/{tournament}/{order}")
async def direct_tournament(
    tournament: str,
    order: Literal["start", "pause", "resume", "cancel"],
    site: Site,
    caller: Organizer,
) -> PublicContest:
    return await _changed(site, caller, tournament, _ORDERS[order])


@router.post("/{tournament}/entrants/{name}/{order}")
async def direct_entrant(
    tournament: str,
    name: str,
    order: Literal["check-in", "check", "withdraw", "reinstate"],
    site: Site,
    caller: Known,
) -> PublicContest:
    if order == "reinstate" and not caller.organizer:
        raise Refusal("forbidden", "only the organizer may reinstate an entrant")
    await _check_own(site, caller, (await site.tournaments.get(tournament)).entrant(name))
    carry_out = _ENTRANTS_ORDERS[order]
    return await _changed(
        site, caller, tournament, lambda draft: carry_out(draft, draft.entrant(name))
    )


@router.put("/{tournament}/entrants/{name}/setup")
async def bring_setup(
    tournament: str, name: str, brought: Setup, site: Site, caller: Known
) -> PublicContest:
    contest = await site.tournaments.get(tournament)
    await _check_own(site, caller, contest.entrant(name))
    setup = await asyncio.to_thread(checked_setup, contest.terms, brought.setup)
    return await _changed(
        site, caller, tournament, lambda d: orders.bring(d, d.entrant(name), setup)
    )


@router.post("/{tournament}/pairings/{number}/{order}")
async def direct_pairing(
    tournament: str, number: int, order: Literal["replay", "void"], site: Site, caller: Organizer
) -> PublicContest:
    carry_out = orders.replay if order == "replay" else orders.void
    return await _changed(site, caller, tournament, lambda draft: carry_out(draft, number))


async def _check_own(site: Services, caller: Caller, entrant: Entrant) -> None:
    if not caller.organizer and (
        entrant.kind == "house"
        or not caller.speaks_for(await site.identities.player(entrant.player))
    ):
        raise Refusal("forbidden", f"{entrant.name} is neither you nor a bot of yours")


async def _changed(
    site: Services, caller: Caller, tournament: str, order: Callable[[Contest], None]
) -> PublicContest:
    await site.tournaments.change(tournament, order)
    return await site.tournaments.public(tournament, caller)


async def _admitted(
    site: Services, caller: Caller, tournament: str, admissions: Sequence[Admission]
) -> Admitted:
    return Admitted(
        **vars(await site.tournaments.public(tournament, caller)), admissions=list(admissions)
    )
