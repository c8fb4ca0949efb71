"""What a roster says and what entering it would do, for the organizer to see beforehand."""

import re

import sqlalchemy as sa
from pydantic import BaseModel

from fogline_server.contests.tournament.enrolment.admission import check_open, checked_by_game
from fogline_server.contests.tournament.enrolment.plan import Plan, plan_all
from fogline_server.contests.tournament.model import Tournament
from fogline_server.contests.tournament.roster import Roster, RosterEntry
from fogline_server.contests.tournament.roster.columns import Column, Question
from fogline_server.contests.tournament.roster.entries import MAX_PROBLEMS_SHOWN
from fogline_server.errors import Refusal
from fogline_server.store.accounts import details
from fogline_server.store.accounts.details import Details


class PreviewedEntrant(BaseModel):
    place: str
    #: Empty if one will be made up.
    name: str
    kind: str
    bot: str
    members: list[Details]
    details: Details
    registered: bool


class Preview(BaseModel):
    header_row: int
    columns: list[Column]
    question: Question | None
    entrants: list[PreviewedEntrant]
    notes: list[str]
    problems: list[str]


def as_read(roster: Roster) -> Preview:
    """With no server to ask who is registered."""
    return _preview(roster, [_entrant(entry, None) for entry in roster.entries], [], [])


def preview(connection: sa.Connection, tournament: Tournament, roster: Roster) -> Preview:
    entries, problems = checked_by_game(tournament.settings, roster.entries)
    plans, more = plan_all(connection, tournament, entries)
    try:
        check_open(tournament, roster.entries)
    except Refusal as refusal:
        problems.append(str(refusal))
    notes = [
        f"{plan.entry.place}: {gone.real_name or name} is not listed, and leaves {plan.name}"
        for plan in plans
        if plan.leaving
        for name, gone in details.of_each(connection, plan.leaving).items()
    ]
    return _preview(roster, [_entrant(p.entry, p) for p in plans], notes, problems + more)


def _preview(
    roster: Roster, entrants: list[PreviewedEntrant], notes: list[str], problems: list[str]
) -> Preview:
    def row(problem: str) -> int:
        return int(found[1]) if (found := re.match(r"row (\d+)", problem)) else 0

    return Preview(
        header_row=roster.header_row,
        columns=roster.columns,
        question=roster.question,
        entrants=entrants,
        notes=roster.notes + notes,
        problems=sorted({*roster.problems, *problems}, key=row)[:MAX_PROBLEMS_SHOWN],
    )


def _entrant(entry: RosterEntry, plan: Plan | None) -> PreviewedEntrant:
    return PreviewedEntrant(
        place=entry.place,
        name=plan.name if plan else entry.name,
        kind=plan.kind if plan and entry.kind != "baseline" else entry.kind or "",
        bot=entry.bot,
        members=list(entry.members),
        details=entry.details,
        registered=bool(plan and plan.known),
    )
