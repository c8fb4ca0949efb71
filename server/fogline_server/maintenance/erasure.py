"""Deleting a player's data. Its matches stay, under an anonymous name.

One transaction locks the player out and removes its private details. The rest waits for its live
matches, and is done in short steps that a restart does not lose.
"""

import gzip
import re
from collections.abc import Callable, Collection, Container
from contextlib import suppress
from dataclasses import replace
from typing import Any

import orjson
import sqlalchemy as sa
from pydantic import BaseModel

from fogline_server.accounts.identities import disconnect
from fogline_server.contests.tournament import commands, repository
from fogline_server.contests.tournament.model import ACTIVE, Entrant, Tournament
from fogline_server.errors import Refusal
from fogline_server.maintenance.subjects import Subject, subject
from fogline_server.matches.bus import Bus
from fogline_server.matches.lobbies.lobby import Lobby
from fogline_server.matches.lobbies.service import Lobbies
from fogline_server.matches.model import Caller
from fogline_server.store import audit, lobbies, players, uploads
from fogline_server.store.accounts import details, renaming
from fogline_server.store.contests import tournaments
from fogline_server.store.database import Database, advisory_lock
from fogline_server.store.maintenance import erasure as stored
from fogline_server.store.maintenance import sqlite_files

ANONYMOUS_STEM = "Anonymous"
REDACTED = "[deleted]"
#: The fields in which the organizer or a bot may have written anyone's name.
_FREE_TEXT = ("reason", "message", "detail")
_ORGANIZER = Caller(organizer=True)


class ErasurePlan(BaseModel):
    player: str
    #: These are deleted too.
    bots: list[str]
    #: These stay with their other authors.
    teams: list[str]
    #: The names of the unfinished tournaments from which it or its bots are withdrawn.
    tournaments: list[str]


def plan(connection: sa.Connection, name: str, caller: Caller) -> ErasurePlan:
    whose = _deletable(connection, name, caller)
    entered = _tournaments_of(connection, whose.names)
    headers = (tournaments.header(connection, each, lock=False) for each in entered)
    return ErasurePlan(
        player=whose.player.name,
        bots=whose.names[1:],
        teams=[bot.name for bot in whose.teams],
        tournaments=[each["name"] for each in headers if each and each["status"] in ACTIVE],
    )


class Eraser:
    def __init__(self, database: Database, bus: Bus, all_lobbies: Lobbies) -> None:
        self._database, self._bus, self._lobbies = database, bus, all_lobbies

    async def begin(self, name: str, caller: Caller) -> list[str]:
        """Returns the names of all who are being deleted."""
        opened = await self._database.read(_opened_replays, name, caller)
        whose = await self._database.write(_lock_out, name, caller, opened)
        for each in whose.names:
            disconnect(self._bus, each, "this player has been deleted")
        for tournament in await self._database.read(_tournaments_of, whose.names):
            self._bus.publish(repository.TOURNAMENT_CHANGES, tournament)
        return whose.names

    async def carry_on(self) -> None:
        """Does all that no live match holds up."""
        database = self._database
        for name in await database.read(stored.at_stage, "locked"):
            await self._leave_lobbies(name)
            if not await database.read(stored.match_under_way, name):
                while await database.write(stored.remove_some_logs, name):
                    pass
                await database.write(_make_anonymous, name)
        if anonymous := await database.read(stored.at_stage, "anonymous"):
            while unused := await database.read(stored.unused_files):
                for file_hash in unused:
                    await database.write(stored.shorten_file, file_hash)
            if await database.write(sqlite_files.clear_leftovers):
                await database.write(stored.set_stage, anonymous, "done")

    async def _leave_lobbies(self, name: str) -> None:
        for document in await self._database.read(lobbies.newest_open, None, None):
            lobby = Lobby.model_validate(document)
            with suppress(Refusal):  # it has started or closed meanwhile
                if name in lobby.players and (lobby.quick or lobby.creator != name):
                    await self._lobbies.leave(lobby.id, _ORGANIZER, name)
                elif name in (lobby.creator, *(seat.player for seat in lobby.seats)):
                    await self._lobbies.close(lobby.id, _ORGANIZER)


def _deletable(connection: sa.Connection, name: str, caller: Caller) -> Subject:
    whose = subject(connection, name, caller)
    for each in whose.names:
        if tournament := tournaments.running_locally(connection, each):
            cause = f"the organizer runs {each} in tournament {tournament}"
            raise Refusal("conflict", f"{cause}; it can be deleted when that is over")
    return whose


def _opened_replays(connection: sa.Connection, name: str, caller: Caller) -> list[str]:
    """The replay files that visitors opened from disk, and in which the player has a seat."""
    names = _deletable(connection, name, caller).names
    wanted = {*names, *stored.former_names(connection, names)}

    def is_theirs(upload_id: str) -> bool:
        file = uploads.get(connection, upload_id)
        seated = orjson.loads(gzip.decompress(file))["match"]["players"] if file else ()
        return not wanted.isdisjoint(seated)

    return list(filter(is_theirs, stored.upload_ids(connection)))


def _lock_out(connection: sa.Connection, name: str, caller: Caller, opened: list[str]) -> Subject:
    advisory_lock(connection, "new players")
    whose = _deletable(connection, name, caller)
    person, teams = whose.player.name, [bot.name for bot in whose.teams]
    known = details.of_each(connection, whose.names).values()
    private = {text for each in known for text in vars(each).values() if text}
    words = {*whose.names, *private, *stored.former_names(connection, whose.names)}
    for tournament in _tournaments_of(connection, whose.names):
        _revise(connection, tournament, lambda each: _withdraw(each, whose.names))
    # A stranger must not strike a word from every reason by taking it as a name, and leaving.
    is_known = caller.organizer or whose.player.enrolled or bool(private)
    _redact(connection, words, whose.names + teams, everywhere=is_known)
    for team in teams:
        stored.leave_team(connection, team, person, private)
    for each in whose.names:
        stored.lock_out(connection, each)
    stored.remove_uploads(connection, opened)
    action = "deleted a player" if caller.organizer else "a player deleted their own data"
    audit.record(connection, action, player=person, bots=len(whose.own_bots))
    return whose


def _make_anonymous(connection: sa.Connection, name: str) -> None:
    advisory_lock(connection, "new players")
    if stored.stage_of(connection, name) != "locked" or stored.match_under_way(connection, name):
        return
    theirs = stored.handed_in(connection, name)
    for tournament in _tournaments_of(connection, {name, *(bot for bot, _ in theirs)}):
        _revise(connection, tournament, lambda each: _clear_entries(each, name, theirs))
    # The organizer may have aborted its last match meanwhile, and named it in the reason.
    _redact(connection, [name], [name], everywhere=False)
    stored.remove_traces(connection, name)
    stored.set_stage(connection, [name], "anonymous")
    renaming.rename(connection, name, players.free_names(connection, ANONYMOUS_STEM, 1)[0])


def _redact(
    connection: sa.Connection, words: Collection[str], names: Collection[str], *, everywhere: bool
) -> None:
    """In these players' matches and tournaments, or `everywhere` in the others' too."""
    redact = _redactor(words)
    stored.rewrite_audit_details(connection, redact)
    stored.rewrite_abort_reasons(connection, None if everywhere else names, redact)
    others = tournaments.with_corrections(connection) if everywhere else ()
    for tournament in sorted({*_tournaments_of(connection, names), *others}):
        tournaments.rewrite_documents(connection, tournament, redact)


def _tournaments_of(connection: sa.Connection, names: Collection[str]) -> list[str]:
    return sorted({each for name in names for each in tournaments.entries_of(connection, name)})


def _revise(
    connection: sa.Connection, tournament_id: str, change: Callable[[Tournament], None]
) -> None:
    before = repository.load(connection, tournament_id, None, lock=True)
    change(after := before.copy())
    revision = repository.Revision(before, after)
    if revision.claim(connection):
        revision.store(connection)


def _withdraw(tournament: Tournament, names: Collection[str]) -> None:
    for entrant in tournament.entrants if tournament.header.status in ACTIVE else ():
        if entrant.player in names and not entrant.withdrawn:
            commands.withdraw(tournament, entrant)


def _clear_entries(tournament: Tournament, name: str, theirs: Container[tuple[str, Any]]) -> None:
    """Results and verdicts stay. The texts about the player's programs do not."""
    for entrant in tournament.entrants:
        if entrant.player == name:
            check = entrant.check and replace(entrant.check, message="")
            failure = entrant.failure and replace(entrant.failure, detail="")
            tournament.update_entrant(
                entrant, setup=None, extension=None, check=check, failure=failure
            )
        if entrant.player == name or (
            entrant.hand_in and (entrant.player, entrant.hand_in.number) in theirs
        ):
            _clear_failures(tournament, entrant)


def _clear_failures(tournament: Tournament, entrant: Entrant) -> None:
    for pairing in tournament.pairings:
        if entrant.number in pairing.seats and pairing.failures:
            failures = tuple(
                replace(failure, detail="") if failure and number == entrant.number else failure
                for number, failure in zip(pairing.seats, pairing.failures, strict=True)
            )
            tournament.update_pairing(pairing, failures=failures)


def _redactor(words: Collection[str]) -> Callable[[Any], Any]:
    """Gives a JSON value without these whole words in its free text."""
    longest_first = sorted(words, key=len, reverse=True)
    pattern = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, longest_first))})(?!\w)", re.I)

    def redact(value: Any, field: str = "") -> Any:
        if isinstance(value, dict):
            return {
                key: each if key == "setup" else redact(each, key) for key, each in value.items()
            }
        if isinstance(value, list):
            return [redact(each, field) for each in value]
        is_free_text = isinstance(value, str) and field in _FREE_TEXT
        return pattern.sub(REDACTED, value) if is_free_text else value

    return redact
