"""Adding members to a bot's team, and removing them."""

import sqlalchemy as sa

from fogline_server.accounts.members import (
    Member,
    admit,
    check_member,
    check_team_size,
    find_account,
)
from fogline_server.errors import Refusal
from fogline_server.matches.model import Caller
from fogline_server.store import audit, players
from fogline_server.store.accounts import members
from fogline_server.store.accounts.details import Details
from fogline_server.store.database import advisory_lock
from fogline_server.store.players import Player


def add_by_name(connection: sa.Connection, team: str, typed: str, caller: Caller) -> None:
    """The organizer adds a person. An owner invites one, who accepts by asking the same.

    Without consent, anyone could keep a rival off their table on a ladder by claiming them.
    """
    bot, person = _team(connection, team), players.require(connection, typed)
    accepts = caller.player == person.name and person.name in _invited(connection, bot)
    if not accepts:
        _check_manages(bot, caller)
    if not person.is_person:
        raise Refusal("bad_request", f"{person.name} is a bot, and a member is a person")
    if person.name not in bot.authors:
        _join(connection, bot, person.name, accepted=accepts or caller.organizer)
        if caller.organizer:
            audit.record(connection, "added a member", player=bot.name, member=person.name)


def add_listed(connection: sa.Connection, team: str, listed: Details, site: str) -> Member:
    """For the organizer, as a row of a roster would."""
    bot = _team(connection, team)
    check_member(listed)
    account = find_account(connection, listed, bot.authors)
    (member,) = admit(connection, [(listed, account)], site)
    add_by_name(connection, team, member.name, Caller(organizer=True))
    return member


def remove(connection: sa.Connection, team: str, typed: str, caller: Caller) -> None:
    """It also withdraws or declines an invitation. A roster's teams are graded, so none leaves."""
    bot, person = _team(connection, team), players.require(connection, typed)
    if caller.player != person.name or bot.enrolled:
        _check_manages(bot, caller)
    if not members.remove(connection, bot.name, person.name):
        role = "the owner" if person.name == bot.owner else "no member"
        raise Refusal("not_found", f"{person.name} is {role} of {bot.name}")
    if caller.organizer:
        audit.record(connection, "removed a member", player=bot.name, member=person.name)


def _team(connection: sa.Connection, name: str) -> Player:
    advisory_lock(connection, "new players")  # rosters change teams under the same lock
    bot = players.require(connection, name)
    if bot.is_person:
        raise Refusal("not_found", f"{bot.name} is a person, and has no members")
    return bot


def _check_manages(bot: Player, caller: Caller) -> None:
    """A bot that registered without an owner is managed by whoever has its token."""
    manager = None if bot.enrolled else bot.owner or bot.name
    if not (caller.organizer or (manager and caller.player == manager)):
        who = "the organizer" if bot.enrolled else "its owner or the organizer"
        raise Refusal("forbidden", f"only {who} may change the members of {bot.name}")


def _invited(connection: sa.Connection, bot: Player) -> list[str]:
    return members.of_each(connection, [bot.name], accepted=False).get(bot.name, [])


def _join(connection: sa.Connection, bot: Player, person: str, *, accepted: bool) -> None:
    check_team_size(len({*bot.members, *_invited(connection, bot), person}))
    members.add(connection, [(bot.name, person)], accepted=accepted)
