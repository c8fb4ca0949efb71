"""What the organizer and the entrants may do to a contest. Each changes a draft, or refuses."""

from datetime import UTC, datetime

from fogline_server.contests.tournament import entry, formats
from fogline_server.contests.tournament.model import ACTIVE, Contest, Entrant, Pairing, Status
from fogline_server.errors import Refusal


def start(draft: Contest) -> None:
    if _is(draft, "scheduled", "running") == "scheduled":
        entry.begin(draft, datetime.now(UTC))


def pause(draft: Contest) -> None:
    _is(draft, "running", "paused")
    draft.head.status = "paused"


def resume(draft: Contest) -> None:
    _is(draft, "running", "paused")
    draft.head.status = "running"


def cancel(draft: Contest) -> None:
    _is(draft, *ACTIVE)
    draft.head.status, draft.head.ended_at = "cancelled", datetime.now(UTC)
    for pairing in draft.pairings:
        if pairing.is_open:
            draft.amend(pairing, status="void")


def check_in(draft: Contest, entrant: Entrant) -> None:
    _is(draft, "scheduled")
    if not entry.check_in_is_open(draft.terms, datetime.now(UTC)):
        raise Refusal("conflict", f"check-in opens at {entry.check_in_opens(draft.terms)}")
    draft.amend_entrant(entrant, checked_in=True)


def bring(draft: Contest, entrant: Entrant, setup: object) -> None:
    if setup != entrant.setup:
        _is(draft, "scheduled")
        draft.amend_entrant(entrant, setup=setup)


def check_again(draft: Contest, entrant: Entrant) -> None:
    _is(draft, "scheduled")
    if draft.terms.entry_check == "off" or not entrant.is_program:
        raise Refusal("conflict", f"{entrant.name} has no entry check")
    if entrant.check and entrant.check.status != "playing":
        draft.amend_entrant(entrant, check=None)


def withdraw(draft: Contest, entrant: Entrant) -> None:
    _is(draft, *ACTIVE)
    draft.amend_entrant(entrant, withdrawn=True)


def reinstate(draft: Contest, entrant: Entrant) -> None:
    _is(draft, *ACTIVE, "finished")
    draft.amend_entrant(entrant, withdrawn=False)


def replay(draft: Contest, number: int) -> None:
    """A result that was played for always stands."""
    _is(draft, "running", "paused", "finished")
    pairing = _pairing(draft, number, "aborted", "walkover", "void")
    if pairing.status != "aborted" and not formats.can_reopen(draft, number):
        raise Refusal("conflict", "later pairings were made on this one's result")
    draft.amend(pairing, status="waiting", missing=())
    if draft.head.status == "finished":
        draft.head.status, draft.head.ended_at = "running", None


def void(draft: Contest, number: int) -> None:
    draft.amend(_pairing(draft, number, "aborted", "waiting"), status="void")


def _is(draft: Contest, *statuses: Status) -> Status:
    if draft.head.status not in statuses:
        raise Refusal("conflict", f"the contest is {draft.head.status}")
    return draft.head.status


def _pairing(draft: Contest, number: int, *statuses: str) -> Pairing:
    if not 0 <= number < len(draft.pairings):
        raise Refusal("not_found", f"there is no pairing {number}")
    pairing = draft.pairings[number]
    if pairing.status not in statuses:
        allowed = " or ".join(statuses)
        raise Refusal("conflict", f"pairing {number} is {pairing.status}, not {allowed}")
    return pairing
