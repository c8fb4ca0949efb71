"""The people in one row of a roster, who may be spread over several columns or share a cell."""

import re
from collections.abc import Sequence

from fogline_server.accounts.credentials import validate_details
from fogline_server.accounts.members import MAX_MEMBERS
from fogline_server.contests.tournament.roster.columns import Column, Columns, Role
from fogline_server.store.accounts.details import Details

_FIELDS: tuple[Role, ...] = ("email", "student_id")


def people_in(columns: Columns, cells: Sequence[str]) -> tuple[list[Details], Details]:
    """The members, and what belongs to the entrant as a whole, such as a team's one address."""
    by_letter = {column.letter: cell for column, cell in zip(columns, cells, strict=False)}

    def cell(column: Column) -> str:
        return by_letter.get(column.letter, "")

    slots = _named(columns, by_letter)
    shared: dict[str, str] = {}
    for role in _FIELDS:
        sources = _in_order(columns.having(role))
        listed = _listed(cell(sources[0])) if len(sources) == 1 and len(slots) > 1 else []
        values = listed or [cell(column) for column in sources]
        if len(values) == len(slots):
            for (_, person), value in zip(slots, values, strict=True):
                person[role] = value
            continue
        for column in sources:
            own = (p for number, p in slots if number and number == _number(column))
            next(own, shared).setdefault(role, cell(column))
    members = [validate_details(**person) for _, person in slots]
    return [member for member in members if member], validate_details(**shared)


def _named(columns: Columns, cells: dict[str, str]) -> list[tuple[str, dict[str, str]]]:
    """A slot for each person: the number in its column's header, and the real name."""
    whole = [[column] for column in _in_order(columns.having("real_name"))]
    firsts, lasts = _in_order(columns.having("first_name")), _in_order(columns.having("last_name"))
    halves = [[*firsts[at : at + 1], *lasts[at : at + 1]] for at in range(len(firsts or lasts))]
    # A list with a full name beside its halves has each person once.
    slots = [
        (_number(parts[0]), " ".join(cells.get(part.letter, "") for part in parts))
        for parts in whole or halves
    ]
    for column in columns.having("members"):
        slots += [("", name) for name in _listed(cells.get(column.letter, ""))[: MAX_MEMBERS + 1]]
    if not slots and columns.has_row_per_person:
        slots = [("", "")]
    return [
        (number, {"email" if "@" in name and " " not in name.strip() else "real_name": name})
        for number, name in slots
    ]


def _listed(cell: str) -> list[str]:
    """Commas part them only if nothing else does, since a name may have one."""
    parts = re.split(r"[;\n]", cell) if re.search(r"[;\n]", cell) else cell.split(",")
    return [part.strip() for part in parts if part.strip()]


def _in_order(columns: list[Column]) -> list[Column]:
    return sorted(columns, key=lambda column: (len(_number(column)), _number(column)))


def _number(column: Column) -> str:
    return "".join(filter(str.isdigit, column.header))
