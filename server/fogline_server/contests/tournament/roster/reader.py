"""The one reader of rosters, for files, uploads and pasted text."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from fogline_server.accounts.members import check_team_size, name_words
from fogline_server.contests.tournament.roster import sheet
from fogline_server.contests.tournament.roster.columns import (
    MAX_HEADER_ROW,
    Column,
    Columns,
    Question,
    Role,
    find_header,
)
from fogline_server.contests.tournament.roster.entries import (
    MAX_PROBLEMS_SHOWN,
    RosterEntry,
    clashes,
    parse_entry,
    refuse_for,
)
from fogline_server.contests.tournament.roster.people import people_in
from fogline_server.contests.tournament.settings import MAX_ENTRANTS
from fogline_server.errors import Refusal
from fogline_server.store.accounts.details import Details
from fogline_server.store.players import folded

#: Canvas lists these among the students.
_NOT_STUDENTS = (name_words("Points Possible"), name_words("Test Student"))


@dataclass
class Roster:
    """What was read, and from where. Nobody is entered while it has a question or a problem."""

    #: 0 if it has no header.
    header_row: int
    columns: list[Column]
    question: Question | None
    entries: list[RosterEntry] = field(default_factory=list)
    #: What the organizer should know before going on.
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def checked(self) -> list[RosterEntry]:
        refuse_for([str(self.question)] if self.question else self.problems)
        return self.entries


def read_roster(
    file: bytes, chosen: Mapping[str, str] | None = None, header_row: int | None = None
) -> Roster:
    """`chosen` gives columns their roles, by header or letter. Refuses only what is no table."""
    if len(file) > sheet.MAX_ROSTER_BYTES:
        raise Refusal("bad_request", f"a roster may be {sheet.MAX_ROSTER_BYTES} bytes")
    chosen, title = chosen or {}, None
    if sheet.is_workbook(file):
        rows, title = sheet.workbook_rows(file, lambda rows: find_header(rows, chosen))
    else:
        text = sheet.decode(file)
        rows = sheet.text_rows(text, _delimiter(text, chosen, header_row))
    if header_row is None:
        _, header_row = find_header(rows, chosen) or (True, 0)
    header = rows[header_row - 1] if 0 < header_row <= len(rows) else []
    body = {
        number: cells
        for number, cells in enumerate(rows[header_row:], header_row + 1)
        if any(cells) and list(map(folded, cells)) != list(map(folded, header))
    }
    if not body:
        below = f"there is nobody below the header in row {header_row}"
        raise Refusal("bad_request", below if header_row else "the roster is empty")
    header = header or [""] * max(map(len, body.values()))
    columns = Columns(header, list(body.values()), chosen)
    roster = Roster(header_row, list(columns), columns.question)
    if title:
        roster.notes.append(f"only the sheet {title!r} is read")
    if not roster.question:
        _read_entries(roster, columns, body)
    return roster


def _delimiter(text: str, chosen: Mapping[str, str], header_row: int | None) -> str | None:
    """The one under which there is a header, or else which every row has. None for one column."""
    found, even = [], []
    for delimiter in sheet.DELIMITERS:
        rows = sheet.first_rows(text, delimiter, MAX_HEADER_ROW)
        doubt, row = (header_row is None and find_header(rows, chosen)) or (False, header_row)
        if row and row <= len(rows):
            # "name," has one column too.
            is_single = delimiter == "," and not any(rows[row - 1][1:])
            found.append((doubt, row, -1 if is_single else -len(rows[row - 1]), delimiter))
        widths = [len(cells) for cells in rows if any(cells)]
        if widths and (max(widths) if delimiter == "\t" else min(widths)) > 1:
            even.append(delimiter)
    if not found:
        return next(iter(even), None)
    *_, width, delimiter = min(found)
    return delimiter if -width > 1 else None


def _read_entries(roster: Roster, columns: Columns, body: Mapping[int, Sequence[str]]) -> None:
    teams: dict[str, int] = {}
    for number, cells in body.items():
        try:
            entry = _entry(roster, columns, f"row {number}", cells)
            if entry is None:
                continue
            # In a row for each student, a team's name is repeated.
            is_student = entry.name and len(entry.members) == 1 and _has_one_person(columns)
            at = teams.setdefault(folded(entry.name), len(roster.entries)) if is_student else None
            if at is None or at == len(roster.entries):
                roster.entries.append(entry)
            else:
                roster.entries[at] = _merged(roster.entries[at], entry)
        except Refusal as refusal:
            roster.problems.append(str(refusal))
        if len(roster.problems) > MAX_PROBLEMS_SHOWN:
            break
        if len(roster.entries) > MAX_ENTRANTS:
            roster.problems.append(
                f"row {number}: a tournament has at most {MAX_ENTRANTS} entrants"
            )
            break
    roster.entries = list(map(_with_contact, roster.entries))
    roster.problems += clashes(roster.entries)
    if not (roster.entries or roster.problems):
        roster.problems.append("no row has an entrant")
    public = columns.having("name")
    if public and folded(public[0].header) == "name" and any(e.details for e in roster.entries):
        roster.notes.append(
            f"everyone will see {public[0].label}; if these are real names, read it as real_name"
        )


def _has_one_person(columns: Columns) -> bool:
    roles: tuple[Role, ...] = ("real_name", "first_name", "last_name")
    return all(len(columns.having(role)) <= 1 for role in roles)


def _entry(
    roster: Roster, columns: Columns, place: str, cells: Sequence[str]
) -> RosterEntry | None:
    if any(cells[len(columns) :]):
        raise Refusal("bad_request", f"{place} has more cells than the header")
    values = {column.role: cell for column, cell in zip(columns, cells, strict=False)}
    own: tuple[Role, ...] = ("name", "kind", "bot", "setup")
    name, kind, bot, setup = (values.get(role, "") for role in own)
    try:
        members, details = people_in(columns, cells)
    except Refusal as refusal:
        raise Refusal("bad_request", f"{place}: {refusal}") from None
    if columns.is_exported and (not members or name_words(members[0].real_name) in _NOT_STUDENTS):
        roster.notes.append(f"{place} is left out, since it is no student's")
        return None
    if members and not name and columns.having("name"):
        # In a sheet of one's own, the cell may be merged with the one above, or forgotten.
        if not columns.is_exported:
            raise Refusal("bad_request", f"{place}: {columns.having('name')[0].label} is empty")
        roster.notes.append(f"{place} is in no team, and is entered alone")
    return parse_entry(place, name, kind, bot, setup, members, details)


def _merged(team: RosterEntry, row: RosterEntry) -> RosterEntry:
    for role in ("kind", "bot", "setup"):
        ours, theirs = getattr(team, role), getattr(row, role)
        if ours and theirs and ours != theirs:
            raise row.refusal(f"{team.name} has another {role} in {team.place}")
    try:
        check_team_size(len(team.members) + len(row.members))
    except Refusal as refusal:
        raise row.refusal(refusal) from None
    return replace(
        team,
        kind=team.kind or row.kind,
        bot=team.bot or row.bot,
        setup=team.setup or row.setup,
        members=team.members + row.members,
    )


def _with_contact(team: RosterEntry) -> RosterEntry:
    """An address in the rows of several named members is the team's, and identifies none."""
    named = {(folded(m.email), name_words(m.real_name)) for m in team.members if m.real_name}
    shared = {email for email, n in Counter(email for email, _ in named).items() if email and n > 1}
    if not shared:
        return team
    contact = next(m.email for m in team.members if folded(m.email) in shared)
    members = [
        replace(m, email="") if folded(m.email) == folded(contact) else m for m in team.members
    ]
    return replace(team, members=tuple(members), details=Details(email=contact))
