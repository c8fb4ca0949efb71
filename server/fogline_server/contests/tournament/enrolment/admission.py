"""Carrying out the plans: new players, teams and entrants, and the secrets to hand out."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import sqlalchemy as sa
from pwdlib import PasswordHash
from pydantic import BaseModel, Field

from fogline_engines import EngineError, get_game
from fogline_server.accounts.credentials import hash_token, new_token
from fogline_server.accounts.members import ENTRANT_STEM, Member, admit
from fogline_server.contests.tournament import formats
from fogline_server.contests.tournament.enrolment.plan import Plan, plan_all
from fogline_server.contests.tournament.model import Entrant, Kind, Tournament
from fogline_server.contests.tournament.roster.entries import (
    RosterEntry,
    check_distinct,
    refuse_for,
)
from fogline_server.contests.tournament.settings import TournamentSettings
from fogline_server.errors import Refusal
from fogline_server.matches.model import HOUSE
from fogline_server.store import audit, players
from fogline_server.store.accounts import details, members
from fogline_server.store.accounts.details import Details
from fogline_server.store.contests import ratings
from fogline_server.store.database import advisory_lock

_IF_ANY = Field(exclude_if=lambda value: not value)


class Admission(BaseModel):
    """A player who was already registered keeps its token or password, and is given neither."""

    name: str
    kind: Kind
    token: str | None = None
    password: str | None = None
    #: A person's own, or a team's contact.
    details: Annotated[Details, _IF_ANY] = Details()
    members: Annotated[list[Member], _IF_ANY] = []
    #: The members whom the roster no longer lists.
    removed: Annotated[list[str], _IF_ANY] = []


@dataclass(frozen=True)
class Candidates:
    entries: list[RosterEntry]
    #: By the name of each new person, a password and its hash.
    passwords: Mapping[str, tuple[str, str]]


def checked_setup(settings: TournamentSettings, setup: object) -> object:
    game = get_game(settings.game)
    return None if setup is None else game.check_setup(game.read_config(settings.config), setup)


def checked_by_game(
    settings: TournamentSettings, entries: Sequence[RosterEntry]
) -> tuple[list[RosterEntry], list[str]]:
    """The entries whose house bot and setup the game takes, and the problems of the others."""
    checked, problems = [], []
    for entry in entries:
        try:
            if entry.is_house:
                get_game(settings.game).house_bot(entry.bot.removeprefix(HOUSE))
            checked.append(replace(entry, setup=checked_setup(settings, entry.setup)))
        except EngineError as error:
            problems.append(f"{entry.place}: {error}")
    return checked, problems


def check_open(tournament: Tournament, entries: Sequence[RosterEntry]) -> None:
    new_baselines = sum(entry.kind == "baseline" for entry in entries)
    is_baseline = 0 < new_baselines == len(entries)
    if cause := formats.why_closed(tournament, baseline=is_baseline):
        raise Refusal("conflict", f"entries are closed: {cause}")
    baselines = new_baselines + sum(entrant.baseline for entrant in tournament.entrants)
    tournament.settings.check_size(len(tournament.entrants) + len(entries), baselines)


def prepare(
    connection: sa.Connection, tournament: Tournament, entries: Sequence[RosterEntry]
) -> Candidates:
    """The slow part, which is done before the database is written to."""
    check_open(tournament, entries)
    check_distinct(entries)
    checked, problems = checked_by_game(tournament.settings, entries)
    plans, more = plan_all(connection, tournament, checked)
    refuse_for(problems + more)
    people = [plan.name for plan in plans if plan.kind == "person" and not plan.known]
    return Candidates(checked, {name: new_password() for name in people})


def new_password() -> tuple[str, str]:
    password = "-".join(secrets.token_hex(2) for _ in range(4))
    return password, PasswordHash.recommended().hash(password)


def enrol(
    connection: sa.Connection, tournament: Tournament, candidates: Candidates, site: str
) -> list[Admission]:
    check_open(tournament, candidates.entries)
    advisory_lock(connection, "new players")
    plans, problems = plan_all(connection, tournament, candidates.entries)
    refuse_for(problems)
    admissions = []
    for plan in plans:
        entry, admission = plan.entry, _admit(connection, plan, candidates)
        player = entry.bot if entry.is_house else admission.name
        rating = current_rating(connection, tournament.settings.game, player)
        number = len(tournament.entrants)
        entrant = Entrant(number, admission.name, player, admission.kind, entry.setup, rating)
        is_late = tournament.header.status != "scheduled"
        tournament.entrants.append(
            replace(entrant, baseline=entry.kind == "baseline", joining=is_late)
        )
        admissions.append(admission)
    _store_people(connection, plans, admissions, tournament.header.id, site)
    if admissions:
        audit.record(
            connection, "added entrants", tournament=tournament.header.id, count=len(plans)
        )
    return admissions


def current_rating(connection: sa.Connection, game: str, player: str) -> float | None:
    rated = ratings.of_players(connection, game, [player])
    return next((each["rating"] for each in rated if each["current"]), None)


def _admit(connection: sa.Connection, plan: Plan, candidates: Candidates) -> Admission:
    name = plan.name or players.free_names(connection, ENTRANT_STEM, 1)[0]
    admission = Admission(name=name, kind=plan.kind)
    if plan.kind == "house" or (plan.known and plan.kind != "local"):
        return admission
    if not plan.known:
        players.add(connection, name, None, enrolled=True)
    if plan.kind == "person":
        admission.password, hashed = candidates.passwords.get(name) or new_password()
        players.set_password_hash(connection, name, hashed)
    else:
        admission.token = new_token()
        players.set_token_hash(connection, name, hash_token(admission.token), unused=True)
    return admission


def _store_people(
    connection: sa.Connection,
    plans: Sequence[Plan],
    admissions: Sequence[Admission],
    tournament: str,
    site: str,
) -> None:
    def record(action: str, bot: str, member: str) -> None:
        audit.record(connection, action, player=bot, member=member, tournament=tournament)

    listed = [
        pair for plan in plans for pair in zip(plan.entry.members, plan.accounts, strict=True)
    ]
    admitted, joining = iter(admit(connection, listed, site)), []
    for plan, admission in zip(plans, admissions, strict=True):
        bot, before = admission.name, plan.known.authors if plan.known else ()
        if plan.entry.details and plan.kind != "house":
            admission.details = plan.entry.details.over(details.of(connection, bot))
            details.save(connection, {bot: admission.details})
        admission.members, admission.removed = [next(admitted) for _ in plan.accounts], plan.leaving
        for member in admission.members:
            if member.name not in before:
                joining.append((bot, member.name))
                if plan.known:
                    record("added a member", bot, member.name)
        for person in plan.leaving:
            members.remove(connection, bot, person)
            record("removed a member", bot, person)
    members.add(connection, joining)
