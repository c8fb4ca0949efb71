"""Finding a roster's header, and deciding what each of its columns holds."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from string import ascii_uppercase
from typing import Literal, TypeAlias, get_args

from fogline_server.accounts.members import check_team_size
from fogline_server.contests.tournament.roster.sheet import Rows
from fogline_server.errors import Refusal
from fogline_server.store.players import folded

#: Only `name` is public. `members` is several people in one cell.
Role: TypeAlias = Literal[
    "name",
    "kind",
    "bot",
    "setup",
    "real_name",
    "first_name",
    "last_name",
    "members",
    "email",
    "student_id",
    "ignore",
]

MAX_HEADER_ROW = 100
ROLES: tuple[Role, ...] = get_args(Role)
NAMES_OF_PEOPLE: tuple[Role, ...] = ("real_name", "first_name", "last_name", "members")
_SINGLE: tuple[Role, ...] = ("name", "kind", "bot", "setup")
_LETTERS = ["".join(each) for size in (1, 2) for each in product(ascii_uppercase, repeat=size)]

# Headers, by their letters alone.
_TEAM = ("team", "teamname", "groupname", "botname", "entrant", "publicname")
#: These may as well be a tutorial's.
_GROUP = ("group", "groups", "gruppe", "gruppen")
_PLAIN: dict[Role, str] = {
    "kind": "kind",
    "bot": "bot",
    "setup": "setup",
    "real_name": "student studentname realname fullname member membername teammember",
    "first_name": "firstname givenname vorname prénom",
    "last_name": "lastname surname familyname nachname nom",
    "members": "members teammembers students",
    "email": "email emailaddress mail emailadresse memberemail studentemail contactemail emails",
    "student_id": "studentid studentnumber studentno idnumber matrikelnr matrikelnummer sisuserid",
}
_ROLE_OF = {word: role for role, words in _PLAIN.items() for word in words.split()}
#: Used where a class list has no better column, the likeliest first.
_LOGINS = ("sisloginid", "loginid", "rosteridentifier", "identifier")
_IDS = ("userid", *_LOGINS, "id", "canvasuserid", "githubusername")
#: Only Canvas and GitHub Classroom write these, and their `name` is a student's.
_EXPORTED = ("sisloginid", "sisuserid", "canvasuserid", "githubusername")
_IDENTIFYING = {
    "name",
    *_TEAM,
    *_GROUP,
    *_EXPORTED,
    *(w for w, r in _ROLE_OF.items() if r not in _SINGLE),
}


@dataclass
class Column:
    letter: str
    header: str
    role: Role = "ignore"

    @property
    def word(self) -> str:
        return _word(self.header)

    @property
    def label(self) -> str:
        return repr(self.header[:40]) if self.header else f"column {self.letter}"


@dataclass(frozen=True)
class Answer:
    """One way to read a roster: the roles that it gives to columns, by header or letter."""

    meaning: str
    columns: dict[str, Role]


@dataclass(frozen=True)
class Question:
    text: str
    answers: list[Answer] = field(default_factory=list)

    def __str__(self) -> str:
        ways = [
            f"  {' and '.join(f'{column}={role}' for column, role in each.columns.items())}: "
            f"{each.meaning}"
            for each in self.answers
        ]
        return "\n".join([f"{self.text}. Choose the columns:", *ways])


def _word(header: str) -> str:
    return "".join(filter(str.isalpha, folded(header)))


def find_header(rows: Rows, chosen: Mapping[str, str]) -> tuple[bool, int] | None:
    """Whether it is in doubt, as a title such as "Students" is, and its row's number."""
    named = {folded(column) for column in chosen if column not in _LETTERS}
    doubtful = None
    for number, cells in enumerate(rows[:MAX_HEADER_ROW], 1):
        exact, words = set(map(folded, cells)), set(map(_word, cells))
        if "name" in exact or named & exact:
            return False, number
        if _IDENTIFYING & {_word(cell) for cell in cells if not re.search(r"\d", cell)}:
            if len(words & {*_IDENTIFYING, *_ROLE_OF, *_IDS}) > 1:
                return False, number
            if doubtful is None or _width(cells) > _width(rows[doubtful - 1]):
                doubtful = number
    return None if doubtful is None else (True, doubtful)


def _width(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


class Columns(list[Column]):
    """The roles that the organizer chose, and those of the other columns by their headers."""

    def __init__(self, header: Sequence[str], body: Rows, chosen: Mapping[str, str]) -> None:
        super().__init__(Column(*each) for each in zip(_LETTERS, header, strict=False))
        self._body = body
        self.is_exported = any(column.word in _EXPORTED for column in self)
        self._open = list(self)
        for key, role in chosen.items():
            self._choose(key, role)
        for column in self._open:
            guess = _ROLE_OF.get(column.word, "ignore")
            is_plain = guess not in _SINGLE or folded(column.header) == guess
            if is_plain and (guess in _SINGLE or any(self.cells(column))):
                column.role = guess
        #: What the organizer must settle before anyone is entered.
        self.question = self._settle_names()
        self._find_ids()
        check_team_size(len(self.having("real_name")))
        for role in _SINGLE:
            if len(several := self.having(role)) > 1:
                letters = " and ".join(column.letter for column in several)
                rest: dict[str, Role] = {column.letter: "ignore" for column in several}
                answers = [Answer(f"use {c.letter}", rest | {c.letter: role}) for c in several]
                self.question = Question(f"columns {letters} are each the {role}", answers)

    @cached_property
    def has_row_per_person(self) -> bool:
        """Whether a row's address or id is a member's, where no column has people's names."""
        public = self.having("name")
        if self.is_exported or not public:
            return True
        is_team = public[0].word in (*_TEAM, *_GROUP)
        return is_team and (bool(self.having("student_id")) or self._repeats(public[0]))

    def _repeats(self, column: Column) -> bool:
        values = self.cells(column)
        return len(set(map(folded, values))) < len(values)

    def having(self, *roles: Role) -> list[Column]:
        return [column for column in self if column.role in roles]

    def cells(self, column: Column) -> list[str]:
        at = _LETTERS.index(column.letter)
        return [row[at] for row in self._body if at < len(row) and row[at]]

    def _choose(self, key: str, typed: str) -> None:
        role = next((each for each in ROLES if _word(each) == _word(typed)), None)
        if role is None:
            raise Refusal(
                "bad_request", f"a column is one of {', '.join(ROLES)}, not {typed[:40]!r}"
            )
        found = [column for column in self if column.letter == key] or [
            column for column in self if folded(column.header) == folded(key)
        ]
        if not found:
            there = ", ".join(column.label for column in self[:30])
            raise Refusal("bad_request", f"there is no column {key[:40]!r}, only {there}")
        for column in found:
            column.role = role
        self._open = [column for column in self._open if column not in found]

    def _settle_names(self) -> Question | None:
        """A column called "name" may be public or private, and a mistake cannot be taken back."""
        plain = [column for column in self._open if folded(column.header) == "name"]
        teams = [c for word in (*_TEAM, *_GROUP) for c in self._open if c.word == word]
        teams = [column for column in teams if self.cells(column)]
        if plain and self.having("first_name") and not self.having("last_name"):
            plain.pop().role = "last_name"  # as in "Name, Vorname"
        is_real = self.is_exported or self.having("name")
        if plain and is_real and not self.having(*NAMES_OF_PEOPLE):
            plain.pop().role = "real_name"
        if self.having("name"):
            return None
        if len(plain) > 1:
            for column in plain:
                column.role = "name"
            return None
        if plain:
            return self._settle_plain_name(plain[0], teams[0] if teams else None)
        if teams:
            teams[0].role = "name"
        elif not (self.having(*NAMES_OF_PEOPLE, "email", "student_id") or self.is_exported):
            used = [column for column in self if self.cells(column)][:8]
            answers = [
                Answer(f"{column.label} has the public names", {column.letter: "name"})
                for column in used
            ]
            if len(used) == 1:
                private = "they are real names, and public ones are made up"
                answers.append(Answer(private, {used[0].letter: "real_name"}))
            return Question("no row is a header with a column called name", answers)
        return None

    def _settle_plain_name(self, plain: Column, team: Column | None) -> Question | None:
        name = plain.header
        if team is None:
            if not self.having("student_id") or self.having(*NAMES_OF_PEOPLE):
                plain.role = "name"
                return None
            plain.role = "real_name"
            answers = [
                Answer("they stay private, and public names are made up", {name: "real_name"}),
                Answer("everyone sees them", {name: "name"}),
            ]
            return Question(f"{plain.label} looks like students' real names", answers)
        has_others = bool(self.having(*NAMES_OF_PEOPLE))
        team.role, plain.role = "name", "ignore" if has_others else "real_name"
        repeats = self._repeats(team) and not self.having("kind", "bot")
        if team.word in _TEAM and (repeats or self.having("email", "student_id")):
            return None
        as_teams = f"{team.label} is public, and {plain.label} stays private"
        answers = [
            Answer(as_teams, {team.header: "name", name: plain.role}),
            Answer(f"each row is an entrant, and {plain.label} is public", {name: "name"}),
        ]
        return Question(f"either {plain.label} or {team.label} may name the entrants", answers)

    def _find_ids(self) -> None:
        if not (self.having(*NAMES_OF_PEOPLE) or self.is_exported):
            return
        for column in [c for word in _IDS for c in self._open if c.word == word]:
            values = self.cells(column)
            are_addresses = 2 * sum("@" in value for value in values) > len(values)
            role: Role = "email" if are_addresses and column.word in _LOGINS else "student_id"
            if values and not self.having(role):
                column.role = role
