"""Which entrants may take part, by check-in and entry check, and when the tournament starts."""

import secrets
from collections.abc import Container
from dataclasses import replace
from datetime import datetime, timedelta

from fogline_server.contests.tournament.formats import round_robin
from fogline_server.contests.tournament.model import Entrant, Tournament
from fogline_server.contests.tournament.settings import TournamentSettings
from fogline_server.errors import Refusal


def check_in_opens(settings: TournamentSettings) -> datetime | None:
    """None if it is open from the tournament's creation."""
    if settings.check_in_s is None or isinstance(settings.start, str):
        return None
    return settings.start - timedelta(seconds=settings.check_in_s)


def check_in_is_open(settings: TournamentSettings, now: datetime) -> bool:
    return (check_in_opens(settings) or now) <= now


def exclusion_reason(settings: TournamentSettings, entrant: Entrant) -> str | None:
    """Why an entrant would be left out if the tournament started now."""
    if entrant.withdrawn:
        return "disqualified" if entrant.disqualification else "withdrawn"
    if entrant.suspended:
        return "suspended"
    if entrant.kind == "uploaded":
        return entrant.hand_in.problem if entrant.hand_in else "nothing is handed in"
    if settings.check_in_s and entrant.connects and not entrant.checked_in:
        return "not checked in"
    passed = entrant.check and entrant.check.status == "passed"
    if settings.entry_check == "require" and entrant.is_program and not passed:
        return "has not passed the entry check"
    return None


def unready_reason(
    settings: TournamentSettings, entrant: Entrant, present: Container[str]
) -> str | None:
    """Why an entrant is not ready to play."""
    if not entrant.connects or entrant.suspended:
        return exclusion_reason(settings, entrant)
    if not entrant.withdrawn and entrant.player not in present:
        return "not connected"
    checked = entrant.check and entrant.check.status != "playing"
    if settings.entry_check != "off" and entrant.is_program and not (checked or entrant.withdrawn):
        return "in the entry check"
    return exclusion_reason(settings, entrant)


def is_due(tournament: Tournament, present: Container[str], now: datetime) -> bool:
    settings = tournament.settings
    if len(_ranked(tournament)) < settings.table_size or _awaited(tournament, now):
        return False
    if settings.start == "when_ready":
        return all(
            e.withdrawn or e.suspended or _is_frozen(e) or not unready_reason(settings, e, present)
            for e in tournament.entrants
        )
    return isinstance(settings.start, datetime) and settings.start <= now


def start(tournament: Tournament, now: datetime) -> None:
    entrants, settings = _ranked(tournament), tournament.settings
    if awaited := _awaited(tournament, now):
        raise Refusal("conflict", f"it cannot start before {awaited}")
    if len(entrants) < settings.table_size:
        lack = f"it takes {settings.table_size} entrants, and {len(entrants)} can take part"
        raise Refusal("conflict", lack)
    if settings.seeding == "random":
        secrets.SystemRandom().shuffle(entrants)
    elif settings.seeding == "rating":
        entrants.sort(key=lambda entrant: (entrant.rating is None, -(entrant.rating or 0)))
    for entrant in tournament.entrants:
        if entrant.hand_in:  # without a deadline, the start is one
            tournament.update_entrant(entrant, hand_in=replace(entrant.hand_in, frozen=True))
    header = tournament.header
    header.seeds = [entrant.number for entrant in entrants]
    header.baselines = [entrant.number for entrant in _admitted(tournament) if entrant.baseline]
    header.status, header.started_at = "running", now
    if settings.groups > 1:
        header.groups = round_robin.split(header.seeds, settings.groups)


def joining_problem(entrant: Entrant, present: Container[str]) -> str | None:
    """What a late entrant lacks. It has no check-in and no entry check."""
    if entrant.withdrawn or entrant.suspended:
        return "withdrawn" if entrant.withdrawn else "suspended"
    if entrant.kind == "uploaded" and not (entrant.hand_in and entrant.hand_in.number):
        return "joins once a submission has passed"
    return "joins once connected" if entrant.connects and entrant.player not in present else None


def _ranked(tournament: Tournament) -> list[Entrant]:
    return [entrant for entrant in _admitted(tournament) if not entrant.baseline]


def _is_frozen(entrant: Entrant) -> bool:
    return bool(entrant.hand_in and entrant.hand_in.frozen)


def _awaited(tournament: Tournament, now: datetime) -> str | None:
    """What must still happen before every hand-in is known."""
    if (deadline := tournament.settings.deadline) and now < deadline:
        return f"its deadline, {deadline.isoformat()}"
    for entrant in tournament.entrants:
        if entrant.kind != "uploaded" or entrant.withdrawn or _is_frozen(entrant):
            continue
        if entrant.hand_in and entrant.hand_in.pending:
            return f"{entrant.name}'s submission is checked"
        if own := tournament.deadline_of(entrant):
            return f"{entrant.name}'s hand-in is frozen, just after {own.isoformat()}"
    return None


def _admitted(tournament: Tournament) -> list[Entrant]:
    return [
        entrant
        for entrant in tournament.entrants
        if not exclusion_reason(tournament.settings, entrant)
    ]
