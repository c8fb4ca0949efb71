"""The people whom the organizer lists in a team: finding their accounts, or making them."""

import re
import secrets
from collections.abc import Collection, Sequence

import sqlalchemy as sa
from pydantic import BaseModel

from fogline_server.accounts.credentials import hash_token
from fogline_server.errors import Refusal
from fogline_server.store import players
from fogline_server.store.accounts import details, password_links
from fogline_server.store.accounts.details import Details
from fogline_server.store.players import Player, folded

MAX_MEMBERS = 20
#: Real names are private, so a new member, or a new bot of one person, gets this and a number.
MEMBER_STEM, ENTRANT_STEM = "Member", "Entrant"
_MADE_UP = re.compile(rf"({MEMBER_STEM}|{ENTRANT_STEM}) \d{{4,}}")


class Member(BaseModel):
    """For the organizer alone."""

    #: The account's, which is public.
    name: str
    real_name: str = ""
    email: str = ""
    student_id: str = ""
    #: For setting a password. None for one who has a password, or was given a link before.
    link: str | None = None


def has_made_up_name(player: Player) -> bool:
    return player.enrolled and _MADE_UP.fullmatch(player.name) is not None


def check_team_size(size: int) -> None:
    if size > MAX_MEMBERS:
        raise Refusal("conflict", f"a team has at most {MAX_MEMBERS} members")


def check_member(listed: Details) -> None:
    if not any(map(str.isalnum, "".join(vars(listed).values()))):
        raise Refusal("bad_request", "a member needs a real name, e-mail address or student id")
    if listed.email and not re.fullmatch(r"[^@\s]+@[^@\s]+", listed.email):
        raise Refusal("bad_request", f"{listed.email[:60]!r} is not one e-mail address")


def name_words(real_name: str) -> frozenset[str]:
    """One list has "Ada Lovelace" where another has "Lovelace, Ada"."""
    return frozenset(folded(real_name).replace(",", " ").split())


def find_account(connection: sa.Connection, listed: Details, among: Collection[str]) -> str | None:
    """By e-mail address, or by student id, or by real name alone if it is `among` these."""
    if listed.email and (found := details.with_email(connection, listed.email)):
        return next(iter(found))
    words = name_words(listed.real_name)
    # An id may be a mere row number, or another school's, so it needs the rest to agree.
    with_id = details.with_student_id(connection, listed.student_id) if listed.student_id else {}
    for name, known in with_id.items():
        if listed.real_name and known.real_name:
            if name_words(known.real_name) == words:
                return name
        elif not (listed.email and known.email):
            return name
    for name, known in details.of_each(connection, among).items():
        ids_differ = len({listed.student_id, known.student_id} - {""}) > 1
        emails_differ = len({folded(listed.email), folded(known.email)} - {""}) > 1
        if words and name_words(known.real_name) == words and not (ids_differ and emails_differ):
            return name
    return None


def admit(
    connection: sa.Connection, listed: Sequence[tuple[Details, str | None]], site: str
) -> list[Member]:
    """Store what is listed of each, on its account or on a new one.

    All at once, since live matches wait for this transaction.
    """
    new = iter(players.add_accounts(connection, MEMBER_STEM, sum(not a for _, a in listed)))
    given = {account or next(new): own for own, account in listed}
    stored = details.of_each(connection, given)
    merged = {name: own.over(stored[name]) for name, own in given.items()}
    details.save(connection, merged)
    waiting = {p.name for p in players.by_id(connection, given).values() if awaits_password(p)}
    links = new_links(connection, waiting - password_links.holders(connection, waiting), site)
    return [Member(name=name, link=links.get(name), **vars(own)) for name, own in merged.items()]


def awaits_password(person: Player) -> bool:
    return person.kind == "account" and not person.has_password


def new_links(connection: sa.Connection, people: Collection[str], site: str) -> dict[str, str]:
    """They replace earlier ones. Browsers send what follows # to no server, log or Referer."""
    made = {person: secrets.token_hex(24) for person in people}
    password_links.replace(connection, {name: hash_token(secret) for name, secret in made.items()})
    return {name: f"{site.rstrip('/')}/#/password/{secret}" for name, secret in made.items()}
