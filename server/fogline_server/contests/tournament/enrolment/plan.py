"""What entering each entry would do, given who is registered. It changes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from fogline_server.accounts.members import find_account, has_made_up_name
from fogline_server.contests.tournament.formats import baselines
from fogline_server.contests.tournament.model import Kind, Tournament
from fogline_server.contests.tournament.roster import RosterEntry
from fogline_server.contests.tournament.settings import TournamentSettings
from fogline_server.errors import Refusal
from fogline_server.store import players
from fogline_server.store.accounts import details
from fogline_server.store.accounts.details import Details
from fogline_server.store.contests import tournaments
from fogline_server.store.players import Player, folded


@dataclass(frozen=True)
class Plan:
    entry: RosterEntry
    kind: Kind
    #: The player that is entered, if it is registered already.
    known: Player | None = None
    #: For each of the entry's members, its account if it has one.
    accounts: Sequence[str | None] = ()

    @property
    def name(self) -> str:
        return self.known.name if self.known else self.entry.name

    @property
    def leaving(self) -> list[str]:
        """A roster that lists a team's members lists them all."""
        if not (self.known and self.known.enrolled and self.accounts):
            return []
        return [member for member in self.known.members if member not in self.accounts]


def kind_of(settings: TournamentSettings, entry: RosterEntry, known: Player | None) -> Kind:
    """The one place where a roster's kind becomes an entrant's."""
    if entry.bot:
        return "house" if entry.is_house else "local"
    if known.is_person if known else entry.kind == "person":
        return "person"
    hands_in = entry.kind == "uploaded" or (settings.deadline and entry.kind != "connected")
    return "uploaded" if hands_in else "bot"


def plan_all(
    connection: sa.Connection, tournament: Tournament, entries: Sequence[RosterEntry]
) -> tuple[list[Plan], list[str]]:
    """The plans of the entries that can be entered, and the problems of the others."""
    entered = {folded(entrant.name) for entrant in tournament.entrants}
    places: dict[str, str] = {}
    plans, problems = [], []
    for entry in entries:
        try:
            plan = _plan(connection, tournament, entry)
            if entry.kind == "baseline":
                baselines.check_kind(tournament.settings, plan.kind)
            if plan.name and folded(plan.name) in entered:
                raise Refusal("conflict", f"{plan.name} is already entered")
            for account in filter(None, plan.accounts):
                if account in places:
                    raise Refusal("conflict", f"the member {account} is also in {places[account]}")
                places[account] = entry.place
            plans.append(plan)
        except Refusal as refusal:
            problems.append(f"{entry.place}: {refusal}")
    return plans, problems


def _plan(connection: sa.Connection, tournament: Tournament, entry: RosterEntry) -> Plan:
    if entry.is_house:
        return Plan(entry, "house")
    if not entry.name:
        account, known = own_bot(connection, entry.members[0])
        accounts = [account]
    else:
        known = players.named(connection, entry.name)
        among = known.authors if known else ()
        accounts = [find_account(connection, member, among) for member in entry.members]
    if known:
        _check_same_player(entry, known, accounts)
        others = entry.bot and tournaments.entered_in(connection, known.name, tournament.header.id)
        if others:
            raise Refusal("conflict", f"{known.name} is in tournament {others}, which is not over")
    elif entry.name:
        players.check_free(connection, entry.name)
    return Plan(entry, kind_of(tournament.settings, entry, known), known, accounts)


def own_bot(connection: sa.Connection, listed: Details) -> tuple[str | None, Player | None]:
    """A student's account, and the bot that an earlier class list made for that student alone."""

    def bot_of(person: str) -> Player | None:
        bots = players.bots_of(connection, person)
        return next(
            (b for b in bots if b.enrolled and b.members == (person,) and has_made_up_name(b)), None
        )

    account = find_account(connection, listed, ())
    if account is None and not (listed.email or listed.student_id):
        namesakes = details.with_real_name(connection, listed.real_name)
        account = next((n for n, known in namesakes.items() if known == listed and bot_of(n)), None)
    return account, bot_of(account) if account else None


def _check_same_player(entry: RosterEntry, known: Player, accounts: Sequence[str | None]) -> None:
    """Entering a stranger's player is harmless. Taking its token, or adding to its team, is not."""
    taken = f"the name {known.name!r} is taken by"
    if known.suspended:
        raise Refusal("conflict", f"{known.name} is suspended")
    if entry.bot and (known.is_person or not known.enrolled):
        raise Refusal("conflict", f"{taken} someone else's player")
    if (entry.kind or entry.members) and (entry.kind == "person") != known.is_person:
        raise Refusal("conflict", f"{taken} a {'person' if known.is_person else 'bot'}")
    if accounts and not set(accounts) & set(known.authors):
        if not known.enrolled:
            raise Refusal("conflict", f"{taken} someone else's player")
        if known.members:
            raise Refusal("conflict", f"{taken} a team with none of these members")
