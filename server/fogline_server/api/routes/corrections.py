"""The organizer's remedies for a tournament. Each `/preview` only says what would happen."""

import asyncio
from typing import Annotated, Any, Literal

from fastapi import Body as WholeBody
from pydantic import Field, ValidationError, field_validator

from fogline_engines.errors import explain
from fogline_server.api.requests import Body, new_router
from fogline_server.api.routes.rosters import Admitted, TournamentId, admitted
from fogline_server.api.routes.tournaments import NewTournament
from fogline_server.api.services import Organizer, Services, Site, SiteAddress
from fogline_server.contests.tournament.corrections import entrants, outlook, results
from fogline_server.contests.tournament.corrections.outlook import Outlook
from fogline_server.contests.tournament.corrections.redefinition import Differences
from fogline_server.contests.tournament.public import PublicTournament
from fogline_server.contests.tournament.settings import TournamentSettings
from fogline_server.errors import Refusal

router = new_router("tournaments", "/tournaments")

_PAIRING_COMMANDS = {
    "replay": (results.replay, "ordered a replay"),
    "void": (results.void, "voided a pairing"),
}

Changes = Annotated[dict[str, Any], WholeBody(description="Any of the settings.")]


class Ruling(Body):
    reason: str = Field(default="", max_length=results.MAX_REASON_LENGTH)

    @field_validator("reason")
    @classmethod
    def _as_one_line(cls, reason: str) -> str:
        return " ".join(reason.replace("\x00", "").split())


class EntrantChanges(Body):
    name: str | None = None
    baseline: bool | None = None


@router.post("/preview")
async def preview_tournament(new: NewTournament, site: Site, _: Organizer) -> Outlook:
    site.games.check(new.game)
    return Outlook(warnings=await asyncio.to_thread(lambda: outlook.warnings(new.resolved())))


@router.put("/{tournament}")
async def redefine_tournament(
    tournament_id: TournamentId,
    new: NewTournament,
    site: Site,
    address: SiteAddress,
    caller: Organizer,
    remove_unlisted: bool = False,
) -> Admitted:
    site.games.check(new.game)
    admissions = await site.tournaments.redefine(
        tournament_id, new.settings(), new.entries(), address, remove_unlisted=remove_unlisted
    )
    return await admitted(site, caller, tournament_id, admissions)


@router.post("/{tournament}/preview")
async def preview_redefinition(
    tournament_id: TournamentId, new: NewTournament, site: Site, _: Organizer
) -> Differences:
    return await site.tournaments.compare(tournament_id, new.settings(), new.entries())


@router.patch("/{tournament}/settings")
async def change_settings(
    tournament_id: TournamentId, changes: Changes, site: Site, caller: Organizer
) -> PublicTournament:
    await _check_changes(site, tournament_id, changes)
    await site.tournaments.change_settings(tournament_id, changes)
    return await site.tournaments.public(tournament_id, caller)


@router.post("/{tournament}/settings/preview")
async def preview_settings(
    tournament_id: TournamentId, changes: Changes, site: Site, _: Organizer
) -> Outlook:
    await _check_changes(site, tournament_id, changes)
    return await site.tournaments.preview_settings(tournament_id, changes)


@router.get("/{tournament}/settings")
async def get_settings(tournament_id: TournamentId, site: Site, _: Organizer) -> TournamentSettings:
    """Unlike the tournament's `terms`, with all of the game's options that were set."""
    return (await site.tournaments.get(tournament_id)).settings


@router.post("/{tournament}/start/preview")
async def preview_start(tournament_id: TournamentId, site: Site, _: Organizer) -> Outlook:
    tournament = await site.tournaments.get(tournament_id)
    return outlook.of_start(tournament, await site.tournaments.present(tournament))


@router.patch("/{tournament}/entrants/{name}")
async def change_entrant(
    tournament_id: TournamentId, name: str, body: EntrantChanges, site: Site, caller: Organizer
) -> PublicTournament:
    tournaments, baseline, new_name = site.tournaments, body.baseline, body.name
    entrant = (await tournaments.get(tournament_id)).entrant(name)
    if baseline is not None:
        await tournaments.direct(
            tournament_id,
            "made an entrant a baseline" if baseline else "gave a baseline a rank",
            lambda t: entrants.set_baseline(t, t.entrant(name), baseline=baseline),
            name,
        )
    if new_name is not None and entrant.kind == "house":
        await tournaments.direct(
            tournament_id,
            "renamed an entrant",
            lambda t: entrants.rename_house_bot(t, t.entrant(name), new_name),
            name,
        )
    elif new_name is not None:
        await site.directory.change(entrant.player, new_name, None, {})
    return await tournaments.public(tournament_id, caller)


@router.delete("/{tournament}/entrants/{name}")
async def remove_entrant(
    tournament_id: TournamentId, name: str, site: Site, caller: Organizer
) -> PublicTournament:
    await site.tournaments.direct(
        tournament_id, "removed an entrant", lambda t: entrants.remove(t, t.entrant(name)), name
    )
    return await site.tournaments.public(tournament_id, caller)


@router.post("/{tournament}/entrants/{name}/disqualify")
async def disqualify(
    tournament_id: TournamentId, name: str, body: Ruling, site: Site, caller: Organizer
) -> PublicTournament:
    await site.tournaments.direct(
        tournament_id,
        "disqualified an entrant",
        lambda t: results.disqualify(t, t.entrant(name), body.reason),
        name,
        reason=body.reason,
    )
    return await site.tournaments.public(tournament_id, caller)


@router.post("/{tournament}/entrants/{name}/disqualify/preview")
async def preview_disqualification(
    tournament_id: TournamentId, name: str, site: Site, _: Organizer
) -> Outlook:
    tournament = await site.tournaments.get(tournament_id)
    entrant = tournament.entrant(name)
    return await asyncio.to_thread(outlook.of_disqualification, tournament, entrant)


@router.post("/{tournament}/pairings/{number}/{order}")
async def direct_pairing(
    tournament_id: TournamentId,
    number: int,
    order: Literal["replay", "void"],
    site: Site,
    caller: Organizer,
    body: Ruling | None = None,
) -> PublicTournament:
    (command, action), reason = _PAIRING_COMMANDS[order], body.reason if body else ""
    details: dict[str, Any] = {"pairing": number} | ({"reason": reason} if reason else {})
    await site.tournaments.direct(
        tournament_id, action, lambda t: command(t, number, reason), **details
    )
    return await site.tournaments.public(tournament_id, caller)


@router.post("/{tournament}/pairings/{number}/{order}/preview")
async def preview_pairing(
    tournament_id: TournamentId,
    number: int,
    order: Literal["replay", "void"],
    site: Site,
    _: Organizer,
) -> Outlook:
    tournament = await site.tournaments.get(tournament_id)
    present = await site.tournaments.present(tournament)
    return await asyncio.to_thread(outlook.of_pairing, tournament, number, order, present)


async def _check_changes(site: Services, tournament_id: str, changes: dict[str, Any]) -> None:
    old = (await site.tournaments.get(tournament_id)).settings
    try:
        new = TournamentSettings.model_validate(old.model_dump(exclude={"config"}) | changes)
    except ValidationError as error:
        raise Refusal("bad_request", explain(error.errors())) from None
    if new.game != old.game:
        site.games.check(new.game)
