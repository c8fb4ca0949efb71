"""Entering players in a tournament, and creating those who are new: all of them or none."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace

import sqlalchemy as sa
from pwdlib import PasswordHash
from pydantic import BaseModel

from fogline_engines import EngineError, get_game
from fogline_server.accounts.credentials import hash_token, new_token
from fogline_server.contests.tournament.model import ACTIVE, Entrant, Kind, Tournament
from fogline_server.contests.tournament.roster import RosterEntry, check_distinct
from fogline_server.contests.tournament.settings import TournamentSettings
from fogline_server.errors import Refusal
from fogline_server.matches.model import HOUSE
from fogline_server.store import players
from fogline_server.store.contests import ratings, tournaments
from fogline_server.store.players import folded


class Admission(BaseModel):
    """A player who was already registered keeps its token or password, and is given neither."""

    name: str
    kind: Kind
    token: str | None = None
    password: str | None = None


@dataclass(frozen=True)
class Candidate:
    entry: RosterEntry
    password: str = ""
    password_hash: str = ""


def checked_setup(settings: TournamentSettings, setup: object) -> object:
    game = get_game(settings.game)
    return None if setup is None else game.check_setup(game.read_config(settings.config), setup)


def prepare(
    connection: sa.Connection, settings: TournamentSettings, entries: Sequence[RosterEntry]
) -> list[Candidate]:
    """The slow part, which is done before the database is written to."""
    settings.check_size(len(entries))
    check_distinct(entries)
    checked = []
    for entry in entries:
        try:
            if entry.is_house:
                get_game(settings.game).house_bot(entry.bot.removeprefix(HOUSE))
            checked.append(replace(entry, setup=checked_setup(settings, entry.setup)))
        except EngineError as error:
            raise entry.refusal(error) from None
    return [_candidate(connection, entry) for entry in checked]


def _candidate(connection: sa.Connection, entry: RosterEntry) -> Candidate:
    if entry.kind != "person" or players.named(connection, entry.name):
        return Candidate(entry)
    password = "-".join(secrets.token_hex(2) for _ in range(4))
    return Candidate(entry, password, PasswordHash.recommended().hash(password))


def enrol(
    connection: sa.Connection, tournament: Tournament, candidates: Sequence[Candidate]
) -> list[Admission]:
    if tournament.header.status != "scheduled":
        raise Refusal("conflict", "entries closed when the tournament started")
    tournament.settings.check_size(len(tournament.entrants) + len(candidates))
    entered = {folded(entrant.name) for entrant in tournament.entrants}
    admissions = []
    for candidate in candidates:
        entry = candidate.entry
        if folded(entry.name) in entered:
            raise entry.refusal(f"{entry.name} is already entered")
        admission = _admit(connection, candidate)
        player = entry.bot if entry.is_house else admission.name
        rated = ratings.of_players(connection, tournament.settings.game, [player])
        rating = next((each["rating"] for each in rated if each["current"]), None)
        number = len(tournament.entrants)
        tournament.entrants.append(
            Entrant(number, admission.name, player, admission.kind, entry.setup, rating)
        )
        admissions.append(admission)
    return admissions


def _admit(connection: sa.Connection, candidate: Candidate) -> Admission:
    entry = candidate.entry
    if entry.is_house:
        return Admission(name=entry.name, kind="house")
    known, token = players.named(connection, entry.name), new_token()
    if known is None and entry.kind == "person":
        players.add(connection, entry.name, None, "account")
        players.set_password_hash(connection, entry.name, candidate.password_hash)
        return Admission(name=entry.name, kind="person", password=candidate.password)
    if known is None:
        players.add(connection, entry.name, hash_token(token))
        return Admission(name=entry.name, kind="local" if entry.bot else "bot", token=token)
    if entry.bot:
        # Only a bot that the organizer has always run may have its token taken over.
        earlier = tournaments.local_entries(connection, known.name)
        if not earlier:
            raise entry.refusal(f"the name {known.name!r} is taken by someone else's player")
        if busy := [each for each, status in earlier.items() if status in ACTIVE]:
            raise entry.refusal(f"{known.name} is in tournament {busy[0]}, which is not over")
        players.set_token_hash(connection, known.name, hash_token(token))
        return Admission(name=known.name, kind="local", token=token)
    kind: Kind = "person" if known.is_person else "bot"
    if entry.kind not in (None, kind):
        raise entry.refusal(f"the name {known.name!r} is taken by a {kind}")
    return Admission(name=known.name, kind=kind)
