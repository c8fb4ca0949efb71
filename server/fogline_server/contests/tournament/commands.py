"""What the organizer and the entrants may do to a tournament. Each changes it or refuses."""

from collections.abc import Sequence
from datetime import UTC, datetime

from fogline_server.contests.tournament import eligibility, formats
from fogline_server.contests.tournament.model import (
    ACTIVE,
    Correction,
    Entrant,
    Failure,
    Status,
    Tournament,
)
from fogline_server.errors import Refusal


def start(tournament: Tournament) -> None:
    if require_status(tournament, "scheduled", "running") == "scheduled":
        eligibility.start(tournament, datetime.now(UTC))


def pause(tournament: Tournament) -> None:
    require_status(tournament, "running", "paused")
    tournament.header.status = "paused"


def resume(tournament: Tournament) -> None:
    require_status(tournament, "running", "paused")
    tournament.header.status = "running"


def cancel(tournament: Tournament) -> None:
    require_status(tournament, *ACTIVE)
    tournament.header.status, tournament.header.ended_at = "cancelled", datetime.now(UTC)
    for pairing in tournament.pairings:
        if pairing.is_open:
            tournament.update_pairing(pairing, status="void")


def check_in(tournament: Tournament, entrant: Entrant) -> None:
    require_status(tournament, "scheduled")
    if not eligibility.check_in_is_open(tournament.settings, datetime.now(UTC)):
        raise Refusal(
            "conflict", f"check-in opens at {eligibility.check_in_opens(tournament.settings)}"
        )
    tournament.update_entrant(entrant, checked_in=True)


def set_setup(tournament: Tournament, entrant: Entrant, setup: object) -> None:
    if setup != entrant.setup:
        require_status(tournament, "scheduled")
        deadline = tournament.deadline_of(entrant)
        if entrant.kind == "uploaded" and deadline and deadline < datetime.now(UTC):
            raise Refusal("conflict", "the deadline has passed")
        tournament.update_entrant(entrant, setup=setup)


def check_again(tournament: Tournament, entrant: Entrant) -> None:
    require_status(tournament, "scheduled")
    if tournament.settings.entry_check == "off" or not entrant.is_program:
        raise Refusal("conflict", f"{entrant.name} has no entry check")
    if entrant.check and entrant.check.status != "playing":
        tournament.update_entrant(entrant, check=None, failure=None)


def withdraw(tournament: Tournament, entrant: Entrant) -> None:
    require_status(tournament, *ACTIVE)
    tournament.update_entrant(entrant, withdrawn=True)


def reinstate(tournament: Tournament, entrant: Entrant) -> None:
    if not entrant.disqualification:
        require_status(tournament, *ACTIVE, "finished")
    tournament.update_entrant(entrant, withdrawn=False, failure=None)
    set_disqualification(tournament, entrant, None)


def set_disqualification(
    tournament: Tournament, entrant: Entrant, ruling: Correction | None
) -> None:
    tournament.update_entrant(entrant, disqualification=ruling)
    for pairing in filter(lambda each: entrant.number in each.seats, tournament.pairings):
        out = tournament.disqualified_among(pairing.seats, pairing.stage)
        if out != pairing.disqualified:
            tournament.update_pairing(pairing, disqualified=out)


def admit(tournament: Tournament, entrant: Entrant) -> None:
    """Late entry, for one who was left out at the start."""
    require_status(tournament, "running", "paused")
    if entrant in tournament.taking_part():
        raise Refusal("conflict", f"{entrant.name} already takes part")
    if entrant.disqualification:
        raise Refusal("conflict", f"{entrant.name} is disqualified; reinstate it first")
    if cause := formats.why_closed(tournament, baseline=entrant.baseline):
        raise Refusal("conflict", f"entries are closed: {cause}")
    tournament.update_entrant(entrant, joining=True, withdrawn=False, failure=None)


def attach_runner(tournament: Tournament, slots: int, models: Sequence[str] = ()) -> None:
    require_status(tournament, *ACTIVE)
    tournament.header.slots = slots
    named = {entrant.number for entrant in tournament.entrants_called(models)}
    for entrant in tournament.entrants:
        if entrant.is_model != (is_model := entrant.kind == "local" and entrant.number in named):
            tournament.update_entrant(entrant, is_model=is_model)


def record_failure(
    tournament: Tournament, entrant: Entrant, match: str | None, failure: Failure
) -> None:
    """It replaces any earlier one of that match. Without a match, the bot did not start at all."""
    if match is None or (entrant.check and entrant.check.match == match):
        tournament.update_entrant(entrant, failure=failure)
        return
    for pairing in tournament.pairings:
        if pairing.match == match and entrant.number in pairing.seats:
            failures = list(pairing.failures or [None] * len(pairing.seats))
            failures[pairing.seats.index(entrant.number)] = failure
            tournament.update_pairing(pairing, failures=tuple(failures))
            return
    raise Refusal("not_found", f"{entrant.name} has no match {match!r} in this tournament")


def require_status(tournament: Tournament, *statuses: Status) -> Status:
    if tournament.header.status not in statuses:
        raise Refusal("conflict", f"the tournament is {tournament.header.status}")
    return tournament.header.status
