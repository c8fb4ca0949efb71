"""What the organizer and the entrants may do to a tournament. Each changes it or refuses."""

from datetime import UTC, datetime

from fogline_server.contests.tournament import eligibility, formats
from fogline_server.contests.tournament.model import (
    ACTIVE,
    Entrant,
    Failure,
    Pairing,
    Status,
    Tournament,
)
from fogline_server.errors import Refusal


def start(tournament: Tournament) -> None:
    if _require_status(tournament, "scheduled", "running") == "scheduled":
        eligibility.start(tournament, datetime.now(UTC))


def pause(tournament: Tournament) -> None:
    _require_status(tournament, "running", "paused")
    tournament.header.status = "paused"


def resume(tournament: Tournament) -> None:
    _require_status(tournament, "running", "paused")
    tournament.header.status = "running"


def cancel(tournament: Tournament) -> None:
    _require_status(tournament, *ACTIVE)
    tournament.header.status, tournament.header.ended_at = "cancelled", datetime.now(UTC)
    for pairing in tournament.pairings:
        if pairing.is_open:
            tournament.update_pairing(pairing, status="void")


def check_in(tournament: Tournament, entrant: Entrant) -> None:
    _require_status(tournament, "scheduled")
    if not eligibility.check_in_is_open(tournament.settings, datetime.now(UTC)):
        raise Refusal(
            "conflict", f"check-in opens at {eligibility.check_in_opens(tournament.settings)}"
        )
    tournament.update_entrant(entrant, checked_in=True)


def set_setup(tournament: Tournament, entrant: Entrant, setup: object) -> None:
    if setup != entrant.setup:
        _require_status(tournament, "scheduled")
        deadline = tournament.deadline_of(entrant)
        if entrant.kind == "uploaded" and deadline and deadline < datetime.now(UTC):
            raise Refusal("conflict", "the deadline has passed")
        tournament.update_entrant(entrant, setup=setup)


def check_again(tournament: Tournament, entrant: Entrant) -> None:
    _require_status(tournament, "scheduled")
    if tournament.settings.entry_check == "off" or not entrant.is_program:
        raise Refusal("conflict", f"{entrant.name} has no entry check")
    if entrant.check and entrant.check.status != "playing":
        tournament.update_entrant(entrant, check=None, failure=None)


def withdraw(tournament: Tournament, entrant: Entrant) -> None:
    _require_status(tournament, *ACTIVE)
    tournament.update_entrant(entrant, withdrawn=True)


def reinstate(tournament: Tournament, entrant: Entrant) -> None:
    _require_status(tournament, *ACTIVE, "finished")
    tournament.update_entrant(entrant, withdrawn=False, failure=None)


def set_slots(tournament: Tournament, slots: int) -> None:
    _require_status(tournament, *ACTIVE)
    tournament.header.slots = slots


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


def replay(tournament: Tournament, number: int) -> None:
    """A result that was played for always stands."""
    _require_status(tournament, "running", "paused", "finished")
    pairing = _require_pairing(tournament, number, "aborted", "walkover", "void")
    if pairing.status != "aborted" and not formats.can_reopen(tournament, number):
        raise Refusal("conflict", "later pairings were made on this one's result")
    tournament.update_pairing(pairing, status="waiting", missing=())
    if tournament.header.status == "finished":
        tournament.header.status, tournament.header.ended_at = "running", None


def void(tournament: Tournament, number: int) -> None:
    tournament.update_pairing(
        _require_pairing(tournament, number, "aborted", "waiting"), status="void"
    )


def _require_status(tournament: Tournament, *statuses: Status) -> Status:
    if tournament.header.status not in statuses:
        raise Refusal("conflict", f"the tournament is {tournament.header.status}")
    return tournament.header.status


def _require_pairing(tournament: Tournament, number: int, *statuses: str) -> Pairing:
    if not 0 <= number < len(tournament.pairings):
        raise Refusal("not_found", f"there is no pairing {number}")
    pairing = tournament.pairings[number]
    if pairing.status not in statuses:
        allowed = " or ".join(statuses)
        raise Refusal("conflict", f"pairing {number} is {pairing.status}, not {allowed}")
    return pairing
