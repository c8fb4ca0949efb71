import asyncio
from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import Depends, Path, Query, Request
from pydantic import Field

from fogline_server.accounts.credentials import validate_details
from fogline_server.accounts.members import MAX_MEMBERS
from fogline_server.api.requests import Body, new_router
from fogline_server.api.routes.bots import NewDetails
from fogline_server.api.services import Organizer, Services, Site, SiteAddress
from fogline_server.contests.tournament.enrolment import Admission, handouts
from fogline_server.contests.tournament.enrolment.preview import Preview, preview
from fogline_server.contests.tournament.public import PublicTournament
from fogline_server.contests.tournament.results.export import to_csv
from fogline_server.contests.tournament.roster import Roster, RosterEntry, parse_entry, read_roster
from fogline_server.contests.tournament.roster.columns import MAX_HEADER_ROW
from fogline_server.contests.tournament.roster.entries import RosterKind, refuse_for
from fogline_server.contests.tournament.settings import MAX_ENTRANTS
from fogline_server.errors import Refusal
from fogline_server.matches.model import Caller

router = new_router("tournaments", "/tournaments")

TournamentId = Annotated[str, Path(alias="tournament")]

_FILE_AS_BODY = {"requestBody": {"required": True, "content": {"text/csv": {}}}}


class NewEntrant(Body):
    name: str = ""
    kind: RosterKind | None = None
    bot: str = Field(default="", max_length=4096)
    setup: Any = None
    members: list[NewDetails] = Field(default=[], max_length=MAX_MEMBERS)
    details: NewDetails = NewDetails()

    def entry(self, place: str) -> RosterEntry:
        try:
            own, *team = (validate_details(**vars(each)) for each in (self.details, *self.members))
        except Refusal as refusal:
            raise Refusal("bad_request", f"{place}: {refusal}") from None
        return parse_entry(place, self.name, self.kind or "", self.bot, self.setup, team, own)


class NewEntrants(Body):
    entrants: list[NewEntrant | str] = Field(default=[], max_length=MAX_ENTRANTS)

    def entries(self) -> list[RosterEntry]:
        given = [NewEntrant(name=each) if isinstance(each, str) else each for each in self.entrants]
        return [each.entry(f"entrant {number}") for number, each in enumerate(given, 1)]


class Reissue(Body):
    #: Also replace the tokens that are in use.
    all: bool = False


class Admitted(PublicTournament):
    admissions: list[Admission]
    #: The same as a file for mailing, with a row for each member.
    tokens_csv: str


async def _uploaded_roster(
    request: Request,
    _: Organizer,
    column: Annotated[list[str] | None, Query(description="HEADER=ROLE, or LETTER=ROLE")] = None,
    header_row: Annotated[int | None, Query(ge=0, le=MAX_HEADER_ROW)] = None,
) -> Roster:
    chosen = {key: role for key, _, role in (each.rpartition("=") for each in column or ())}
    roster = await asyncio.to_thread(read_roster, await request.body(), chosen, header_row)
    for entry in list(roster.entries):
        if entry.setup is not None or (entry.bot and not entry.is_house):
            roster.entries.remove(entry)
            cause = "only `fogline tournament run` can read a bot or a setup from a file"
            roster.problems.append(f"{entry.place}: {cause}")
    return roster


UploadedRoster = Annotated[Roster, Depends(_uploaded_roster)]


@router.post("/{tournament}/entrants", status_code=201)
async def add_entrants(
    tournament_id: TournamentId,
    new: NewEntrants,
    site: Site,
    address: SiteAddress,
    caller: Organizer,
) -> Admitted:
    admissions = await site.tournaments.enrol(tournament_id, new.entries(), address)
    return await admitted(site, caller, tournament_id, admissions)


@router.post("/{tournament}/roster/preview", openapi_extra=_FILE_AS_BODY)
async def preview_roster(
    tournament_id: TournamentId, roster: UploadedRoster, site: Site
) -> Preview:
    return await site.database.read(preview, await site.tournaments.get(tournament_id), roster)


@router.post("/{tournament}/roster", status_code=201, openapi_extra=_FILE_AS_BODY)
async def add_roster(
    tournament_id: TournamentId,
    roster: UploadedRoster,
    site: Site,
    address: SiteAddress,
    caller: Organizer,
) -> Admitted:
    if roster.problems:  # together with those that only the database shows
        refuse_for((await preview_roster(tournament_id, roster, site)).problems)
    admissions = await site.tournaments.enrol(tournament_id, roster.checked(), address)
    return await admitted(site, caller, tournament_id, admissions)


@router.post("/{tournament}/tokens")
async def reissue_tokens(
    tournament_id: TournamentId,
    site: Site,
    address: SiteAddress,
    caller: Organizer,
    body: Reissue | None = None,
) -> Admitted:
    admissions = await site.tournaments.reissue(
        tournament_id, address, used_too=bool(body and body.all)
    )
    return await admitted(site, caller, tournament_id, admissions)


async def admitted(
    site: Services, caller: Caller, tournament_id: str, admissions: Sequence[Admission]
) -> Admitted:
    return Admitted(
        **vars(await site.tournaments.public(tournament_id, caller)),
        admissions=list(admissions),
        tokens_csv=to_csv(handouts.token_rows(admissions)).decode(),
    )
