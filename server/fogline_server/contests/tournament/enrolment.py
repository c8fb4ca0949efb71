"""Entering players in a contest, and creating those who are new: all of them or none."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace

import sqlalchemy as sa
from pwdlib import PasswordHash
from pydantic import BaseModel

from fogline_engines import EngineError, get_game
from fogline_server.accounts.credentials import hashed, new_token
from fogline_server.contests.tournament.model import ACTIVE, Contest, Entrant, Kind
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
    line: RosterEntry
    password: str = ""
    password_hash: str = ""


def checked_setup(terms: TournamentSettings, setup: object) -> object:
    game = get_game(terms.game)
    return None if setup is None else game.check_setup(game.read_config(terms.config), setup)


def prepare(
    connection: sa.Connection, terms: TournamentSettings, lines: Sequence[RosterEntry]
) -> list[Candidate]:
    """The slow part, which is done before the database is written to."""
    terms.check_size(len(lines))
    check_distinct(lines)
    checked = []
    for line in lines:
        try:
            if line.is_house:
                get_game(terms.game).house_bot(line.bot.removeprefix(HOUSE))
            checked.append(replace(line, setup=checked_setup(terms, line.setup)))
        except EngineError as error:
            raise line.refusal(error) from None
    return [_candidate(connection, line) for line in checked]


def _candidate(connection: sa.Connection, line: RosterEntry) -> Candidate:
    if line.kind != "person" or players.named(connection, line.name):
        return Candidate(line)
    password = "-".join(secrets.token_hex(2) for _ in range(4))
    return Candidate(line, password, PasswordHash.recommended().hash(password))


def enrol(
    connection: sa.Connection, draft: Contest, candidates: Sequence[Candidate]
) -> list[Admission]:
    if draft.head.status != "scheduled":
        raise Refusal("conflict", "entries closed when the contest started")
    draft.terms.check_size(len(draft.entrants) + len(candidates))
    entered = {folded(entrant.name) for entrant in draft.entrants}
    admissions = []
    for candidate in candidates:
        line = candidate.line
        if folded(line.name) in entered:
            raise line.refusal(f"{line.name} is already entered")
        admission = _admit(connection, candidate)
        player = line.bot if line.is_house else admission.name
        rated = ratings.of_players(connection, draft.terms.game, [player])
        rating = next((each["rating"] for each in rated if each["current"]), None)
        number = len(draft.entrants)
        draft.entrants.append(
            Entrant(number, admission.name, player, admission.kind, line.setup, rating)
        )
        admissions.append(admission)
    return admissions


def _admit(connection: sa.Connection, candidate: Candidate) -> Admission:
    line = candidate.line
    if line.is_house:
        return Admission(name=line.name, kind="house")
    known, token = players.named(connection, line.name), new_token()
    if known is None and line.kind == "person":
        players.add(connection, line.name, None, "account")
        players.set_password_hash(connection, line.name, candidate.password_hash)
        return Admission(name=line.name, kind="person", password=candidate.password)
    if known is None:
        players.add(connection, line.name, hashed(token))
        return Admission(name=line.name, kind="local" if line.bot else "bot", token=token)
    if line.bot:
        # Only a bot that the organizer has always run may have its token taken over.
        earlier = tournaments.local_entries(connection, known.name)
        if not earlier:
            raise line.refusal(f"the name {known.name!r} is taken by someone else's player")
        if busy := [each for each, status in earlier.items() if status in ACTIVE]:
            raise line.refusal(f"{known.name} is in tournament {busy[0]}, which is not over")
        players.set_token_hash(connection, known.name, hashed(token))
        return Admission(name=known.name, kind="local", token=token)
    kind: Kind = "person" if known.is_person else "bot"
    if line.kind not in (None, kind):
        raise line.refusal(f"the name {known.name!r} is taken by a {kind}")
    return Admission(name=known.name, kind=kind)
