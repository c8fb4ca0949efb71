"""One entrant as someone listed it, and what must hold among several."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias, get_args

from fogline_server.accounts.credentials import validate_name
from fogline_server.accounts.members import check_member, check_team_size, name_words
from fogline_server.errors import Refusal
from fogline_server.matches.model import HOUSE
from fogline_server.runners.programs.spec import LLM
from fogline_server.store.accounts.details import Details
from fogline_server.store.players import folded, skeleton

#: What a roster may call an entrant. `enrolment.plan` turns it into the tournament's kind.
RosterKind: TypeAlias = Literal["bot", "connected", "uploaded", "person", "baseline"]

MAX_PROBLEMS_SHOWN = 300
_KINDS: dict[str, RosterKind] = {kind: kind for kind in get_args(RosterKind)} | {"human": "person"}


@dataclass(frozen=True)
class RosterEntry:
    """One entrant. `bot` is a house bot or a file, and `setup` a file or a value."""

    #: How messages refer to it.
    place: str
    #: Empty for one member's own bot, whose name is made up.
    name: str
    kind: RosterKind | None = None
    bot: str = ""
    setup: Any = None
    members: tuple[Details, ...] = ()
    #: A person's own, or a team's contact.
    details: Details = field(default_factory=Details)

    @property
    def is_house(self) -> bool:
        return self.bot.startswith(HOUSE)

    def refusal(self, cause: object) -> Refusal:
        return Refusal("bad_request", f"{self.place}: {cause}")


def parse_entry(
    place: str,
    name: str,
    kind: str,
    bot: str,
    setup: Any,
    members: Sequence[Details] = (),
    details: Details | None = None,
) -> RosterEntry:
    """An entrant from what someone typed. A house bot needs no name, nor does one member's."""
    try:
        if bot.casefold().startswith(HOUSE):
            bot = HOUSE + bot[len(HOUSE) :].strip().casefold()
        if bot.casefold().startswith(LLM):
            bot = LLM + bot[len(LLM) :]
        if name.casefold().startswith(HOUSE) and bot in ("", name):
            return parse_entry(place, "", kind, name, setup, members, details)
        if kind and kind.casefold() not in _KINDS:
            kinds = ", ".join(get_args(RosterKind))
            raise Refusal("bad_request", f"the kind is one of {kinds}, not {kind[:40]!r}")
        known_kind, is_house = _KINDS.get(kind.casefold()), bot.startswith(HOUSE)
        check_team_size(len(members))
        for member in members:
            check_member(member)
        if known_kind == "person":
            if bot or len(members) > 1:
                raise Refusal("bad_request", f"a person has no {'bot' if bot else 'members'}")
            members, details = (), members[0] if members else details
        if is_house and members:
            raise Refusal("bad_request", "a house bot has no members")
        if not name and not is_house and (bot or len(members) != 1):
            raise Refusal("bad_request", "the name is missing")
        return RosterEntry(
            place,
            _name(name) if name else bot,
            known_kind,
            bot,
            None if setup == "" else setup,
            tuple(members),
            details or Details(),
        )
    except Refusal as refusal:
        raise Refusal("bad_request", f"{place}: {refusal}") from None


def clashes(entries: Sequence[RosterEntry]) -> Iterator[str]:
    """Names and members that are listed twice."""
    first: dict[str, RosterEntry] = {}
    looks: dict[str, RosterEntry] = {}
    places: dict[object, str] = {}
    for entry in entries:
        if entry.name and (earlier := first.setdefault(folded(entry.name), entry)) is not entry:
            yield f"{entry.place}: the name {entry.name!r} is also in {earlier.place}"
            continue
        if entry.name and (alike := looks.setdefault(skeleton(entry.name), entry)) is not entry:
            cause = f"the name {entry.name!r} looks like {alike.name!r}, which is in {alike.place}"
            yield f"{entry.place}: {cause}"
        for member in entry.members:
            # Two students may share a name, but not in one team with nothing to tell them apart.
            words = name_words(member.real_name)
            key = folded(member.email) or (words, member.student_id or folded(entry.name))
            if key in places:
                who = member.real_name or member.email or member.student_id
                same = f"the address {member.email!r}" if member.email else repr(who)
                yield f"{entry.place}: {same} is also in {places[key]}"
            places.setdefault(key, entry.place)


def check_distinct(entries: Sequence[RosterEntry]) -> None:
    refuse_for(list(clashes(entries)))


def refuse_for(problems: Sequence[str]) -> None:
    """All at once, a line each, so that one round of mending is enough."""
    if problems:
        more = len(problems) - MAX_PROBLEMS_SHOWN
        lines = [*problems[:MAX_PROBLEMS_SHOWN], *[f"and {more} more"] * (more > 0)]
        raise Refusal("bad_request", "\n".join(lines))


def _name(typed: str) -> str:
    try:
        return validate_name(" ".join(typed.split()))
    except Refusal as refusal:
        raise Refusal("bad_request", f"{typed[:40]!r}: {refusal}") from None
