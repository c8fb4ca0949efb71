"""Who is to be entered, and the roster: that list as a spreadsheet saves it."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from fogline_server.accounts.credentials import validate_name
from fogline_server.contests.tournament.settings import MAX_ENTRANTS
from fogline_server.errors import Refusal
from fogline_server.matches.model import HOUSE
from fogline_server.store.players import folded

MAX_ROSTER_BYTES = 2**20

_COLUMNS = ("name", "kind", "bot", "setup")
_KINDS: dict[str, Literal["bot", "person"]] = {"bot": "bot", "person": "person", "human": "person"}


@dataclass(frozen=True)
class RosterEntry:
    """One entrant. `bot` is a house bot or a file, and `setup` a file or a value."""

    #: How messages refer to it.
    place: str
    name: str
    kind: Literal["bot", "person"] | None = None
    bot: str = ""
    setup: Any = None

    @property
    def is_house(self) -> bool:
        return self.bot.startswith(HOUSE)

    def refusal(self, cause: object) -> Refusal:
        return Refusal("bad_request", f"{self.place}: {cause}")


def read_roster(file: bytes) -> list[RosterEntry]:
    if len(file) > MAX_ROSTER_BYTES:
        raise Refusal("bad_request", f"a roster may be {MAX_ROSTER_BYTES} bytes")
    try:
        text = file.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        row = file.count(b"\n", 0, error.start) + 1
        raise Refusal("bad_request", f'row {row} is not UTF-8; save as "CSV UTF-8"') from None
    delimiter, header_row, header = _find_header(text)
    entries = []
    for row, cells in _rows(text, delimiter, strict=True):
        if row <= header_row or not any(cells) or list(map(str.casefold, cells)) == header:
            continue
        if any(cells[len(header) :]):
            raise Refusal("bad_request", f"row {row} has more cells than the header")
        named = dict(zip(header, cells, strict=False))
        entries.append(parse_entry(f"row {row}", *(named.get(column, "") for column in _COLUMNS)))
        if len(entries) > MAX_ENTRANTS:
            raise entries[-1].refusal(f"a tournament has at most {MAX_ENTRANTS} entrants")
    if not entries:
        raise Refusal("bad_request", f"there is nobody below the header in row {header_row}")
    check_distinct(entries)
    return entries


def parse_entry(place: str, name: str, kind: str, bot: str, setup: Any) -> RosterEntry:
    """An entrant from what someone typed. A house bot needs no name."""
    try:
        if bot.casefold().startswith(HOUSE):
            bot = HOUSE + bot[len(HOUSE) :].strip().casefold()
        if name.casefold().startswith(HOUSE) and bot in ("", name):
            return parse_entry(place, "", kind, name, setup)
        if kind and kind.casefold() not in _KINDS:
            raise Refusal("bad_request", f"the kind is bot or person, not {kind[:40]!r}")
        known_kind = _KINDS.get(kind.casefold())
        if known_kind == "person" and bot:
            raise Refusal("bad_request", "a person has no bot")
        if not name and not bot.startswith(HOUSE):
            raise Refusal("bad_request", "the name is missing")
        return RosterEntry(
            place, _name(name) if name else bot, known_kind, bot, None if setup == "" else setup
        )
    except Refusal as refusal:
        raise RosterEntry(place, name).refusal(refusal) from None


def check_distinct(entries: Sequence[RosterEntry]) -> None:
    first: dict[str, RosterEntry] = {}
    for entry in entries:
        if (earlier := first.setdefault(folded(entry.name), entry)) is not entry:
            raise entry.refusal(f"the name {entry.name!r} is also in {earlier.place}")


def _name(typed: str) -> str:
    try:
        return validate_name(" ".join(typed.split()))
    except Refusal as refusal:
        raise Refusal("bad_request", f"{typed[:40]!r}: {refusal}") from None


def _find_header(text: str) -> tuple[str, int, list[str]]:
    """The first row with a cell that says `name`, and the delimiter under which it has one."""
    found = []
    for delimiter in ",;\t|":
        for row, cells in _rows(text, delimiter, strict=False):
            if "name" in (header := [cell.casefold() for cell in cells]):
                found.append((delimiter, row, header))
                break
    if not found:
        raise Refusal("bad_request", "no row is a header with a column called name")
    delimiter, row, header = min(found, key=lambda each: (each[1], -len(each[2])))
    for column in _COLUMNS:
        if header.count(column) > 1:
            raise Refusal("bad_request", f"row {row}: two columns are called {column}")
    return delimiter, row, header


def _rows(text: str, delimiter: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(text, newline="")
    row = 0
    try:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
        for row, cells in enumerate(reader, 1):
            yield row, [cell.strip() for cell in cells]
    except csv.Error as error:
        raise Refusal("bad_request", f"row {row + 1} is not CSV: {error}") from None
