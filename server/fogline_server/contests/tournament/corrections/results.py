"""Voiding and replaying a pairing, and disqualifying an entrant."""

from datetime import UTC, datetime
from typing import Literal

from fogline_server.contests.tournament import commands, formats
from fogline_server.contests.tournament.formats import knockout
from fogline_server.contests.tournament.model import Correction, Entrant, Pairing, Tournament
from fogline_server.errors import Refusal

MAX_REASON_LENGTH = 500


def void(tournament: Tournament, number: int, reason: str = "") -> None:
    _correct(tournament, pairing_to_correct(tournament, number, "void"), "void", reason)


def replay(tournament: Tournament, number: int, reason: str = "") -> None:
    commands.require_status(tournament, "running", "paused", "finished")
    _correct(tournament, pairing_to_correct(tournament, number, "replay"), "replay", reason)


def disqualify(tournament: Tournament, entrant: Entrant, reason: str) -> None:
    if tournament.header.status == "scheduled":
        raise Refusal("conflict", f"the tournament has not started; remove {entrant.name} instead")
    if not reason:
        raise Refusal("conflict", "a disqualification needs a reason, which everyone is shown")
    tournament.update_entrant(entrant, withdrawn=True)
    ruling = Correction("disqualify", reason, datetime.now(UTC))
    commands.set_disqualification(tournament, entrant, ruling)


def pairing_to_correct(tournament: Tournament, number: int, action: str) -> Pairing:
    if not 0 <= number < len(tournament.pairings):
        raise Refusal("not_found", f"there is no pairing {number}")
    pairing = tournament.pairings[number]
    if pairing.superseded:
        raise Refusal("conflict", f"pairing {number} is no longer part of the knockout")
    if pairing.status == "bye":
        raise Refusal("conflict", f"pairing {number} is a bye")
    # In a cancelled tournament, a void pairing may have a match that was played to its end.
    if pairing.status == ("void" if action == "void" else "waiting") and not pairing.match:
        raise Refusal("conflict", f"pairing {number} is {pairing.status} already")
    return pairing


def needs_reason(pairing: Pairing, action: str) -> bool:
    """Whether it takes away a result, or a match that is under way."""
    return pairing.match is not None or (pairing.status, action) == ("walkover", "void")


def _correct(
    tournament: Tournament, pairing: Pairing, action: Literal["void", "replay"], reason: str
) -> None:
    if needs_reason(pairing, action) and not reason:
        lack = f"to {action} it, give a reason, which everyone is shown"
        raise Refusal("conflict", f"pairing {pairing.number} is {pairing.status}: {lack}")
    header, rulings = tournament.header, pairing.corrections
    if reason:
        rulings = (*rulings, Correction(action, reason, datetime.now(UTC), pairing.match))
    tournament.strike_out(pairing, "void" if action == "void" else "waiting", corrections=rulings)
    if header.status == "cancelled":
        return
    if header.finalists and pairing.stage == 1:
        header.finalists_in_doubt = True
    if knockout.seeds(tournament):
        formats.plan(tournament)
    if header.status == "finished" and any(each.is_open for each in tournament.pairings):
        header.status, header.ended_at = "running", None
