"""All that the server holds of a player, as one .zip that is sent as it is made."""

import asyncio
import zipfile
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import orjson
import sqlalchemy as sa

from fogline_server.contests.tournament import repository
from fogline_server.contests.tournament.model import ACTIVE
from fogline_server.maintenance.subjects import Subject
from fogline_server.matches.model import Caller
from fogline_server.notes.file import notes_json
from fogline_server.notes.keeper import read_stored
from fogline_server.notes.turns import MatchNotes
from fogline_server.store import audit, lobbies, matches
from fogline_server.store.accounts import details, members, saved_setups
from fogline_server.store.contests import tournaments
from fogline_server.store.database import Database
from fogline_server.store.maintenance import personal_data as stored
from fogline_server.store.notes import notes
from fogline_server.store.players import Player
from fogline_server.store.runners import seats
from fogline_server.store.submissions import files, submissions, uploaded_bots
from fogline_server.submissions import versions
from fogline_server.zipping import Outlet, file_name

_Rows = Sequence[sa.RowMapping]

_PAGE = 1000
_MATCH_FIELDS = ("id", "game", "players", "rated", "result", "created_at", "ended_at")
_SEAT_FIELDS = ("match_id", "seat", "submission", "purpose", "verdict", "detail")
_README = """\
This is what a Fogline server holds of one player. There is a folder for the player, and one for
each bot that it owns or is a member of.

  player.json          The account, private details, teams, saved setups such as decks, open
                       lobbies, tournament entries, ratings, and what the organizer changed.
                       Passwords and tokens are stored only as hashes, which are left out.
  matches.jsonl        A line for each match. Its moves are in its replay file, which anyone can
                       download from the match's page.
  rating-changes.jsonl A line for each rated match.
  submissions/N/       Each file that was handed in, and the result of its entry check.
  logs/                What the submissions printed, and in verdicts.jsonl how they failed.
  notes/               What the bot noted in each match that is over. The organizer's download
                       has none.
"""


async def personal_data(database: Database, whose: Subject, caller: Caller) -> AsyncIterator[bytes]:
    outlet = Outlet()
    with zipfile.ZipFile(outlet, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("README.txt", _README)
        for player in (whose.player, *whose.own_bots, *whose.teams):
            facts = await database.read(_facts, player, player not in whose.teams, caller)
            folder = _Folder(database, archive, player.name)
            folder.write("player.json", _json(facts))
            parts = [folder.matches, folder.rating_changes, folder.submissions, folder.logs]
            for part in parts if caller.organizer else [*parts, folder.notes]:
                async for _ in part():
                    yield outlet.take()
    yield outlet.take()


class _Folder:
    """Each part pauses whenever there is something to send."""

    def __init__(self, database: Database, archive: zipfile.ZipFile, player: str) -> None:
        self._read, self._database = database.read, database
        self._archive, self._player = archive, player

    def write(self, path: str, contents: bytes) -> None:
        self._archive.writestr(self._path(path), contents)

    async def matches(self) -> AsyncIterator[None]:
        page = partial(matches.page, game=None, player=self._player, status=None)
        with self._archive.open(self._path("matches.jsonl"), "w") as file:
            async for rows in self._pages(page):
                file.writelines(_line({k: row[k] for k in _MATCH_FIELDS}) for row in rows)
                yield

    async def rating_changes(self) -> AsyncIterator[None]:
        with self._archive.open(self._path("rating-changes.jsonl"), "w") as file:
            for game in await self._read(stored.rated_games, self._player):
                async for rows in self._pages(stored.rating_changes, self._player, game):
                    file.writelines(_line({"game": game} | row["document"]) for row in rows)
                    yield

    async def submissions(self) -> AsyncIterator[None]:
        async for rows in self._pages(submissions.page, self._player):
            for row in rows:
                folder = f"submissions/{row['number']}"
                about = await self._read(versions.details, self._player, row["number"])
                self.write(f"{folder}.json", _json(about.model_dump(mode="json")))
                if row["has_file"] and row["status"] != "storing":
                    member = zipfile.ZipInfo(self._path(f"{folder}/{file_name(row['filename'])}"))
                    member.file_size, member.external_attr = row["size"], 0o644 << 16
                    with self._archive.open(member, "w") as file:
                        async for part in files.contents(self._database, row["hash"]):
                            file.write(part)
                            yield

    async def logs(self) -> AsyncIterator[None]:
        verdicts = []
        async for rows in self._pages(seats.page, self._player, None, False):
            # A log tells of its seat's views, so it waits for the end of its match.
            over = [row for row in rows if row["ended_at"]]
            verdicts += [{k: row[k] for k in _SEAT_FIELDS} for row in over if row["verdict"]]
            for row in over:
                if row["has_printed"] and (log := await self._read(seats.log, row["number"])):
                    self.write(f"logs/{row['match_id']}.txt", log)
                    yield
        if verdicts:
            self.write("logs/verdicts.jsonl", b"".join(map(_line, verdicts)))

    async def notes(self) -> AsyncIterator[None]:
        for match_id, seat in await self._read(notes.finished_seats, self._player):
            own = await self._read(read_stored, match_id, [seat])
            await asyncio.to_thread(self._write_notes, match_id, own)
            yield

    def _write_notes(self, match_id: str, own: MatchNotes) -> None:
        self.write(f"notes/{match_id}.json", notes_json(match_id, own))

    def _path(self, path: str) -> str:
        return f"{file_name(self._player)}/{path}"

    async def _pages(self, page: Callable[..., _Rows], *arguments: object) -> AsyncIterator[_Rows]:
        before = None
        while rows := await self._read(page, *arguments, before=before, limit=_PAGE):
            yield rows
            before = rows[-1]["number"]


def _facts(
    connection: sa.Connection, player: Player, is_own: bool, caller: Caller
) -> dict[str, Any]:
    name = player.name
    facts = player._asdict() | {
        "uploaded": [dict(row) for row in uploaded_bots.of_bot(connection, name)],
        "tournaments": [
            _entry(connection, each, name, caller)
            for each in tournaments.entries_of(connection, name)
        ],
        "ratings": stored.ratings_of(connection, name),
    }
    if not is_own:  # a team's details and former names may be those of another member
        return facts
    return facts | {
        "private_details": vars(details.of(connection, name)),
        "saved_setups": saved_setups.of(connection, name),
        "signed_in_at": stored.session_times(connection, name),
        "teams": members.teams_of(connection, name),
        "invited_to": members.teams_of(connection, name, accepted=False),
        "open_lobbies": [
            {"lobby": lobby["id"], "game": lobby["game"], "setup": seat["setup"]}
            for lobby in lobbies.newest_open(connection, None, None)
            for seat in lobby["seats"]
            if seat["player"] == name
        ],
        "organizers_changes": [
            {key: entry[key] for key in ("at", "action", "tournament", "details")}
            | {"former_name": entry["former_name"] if entry["player"] == name else None}
            for entry in audit.page(connection, name, None, None, None)
        ],
    }


def _entry(connection: sa.Connection, tournament_id: str, name: str, caller: Caller) -> object:
    """While a tournament is under way, this tells no more of a failure than its page does."""
    tournament = repository.load(connection, tournament_id, None)
    entrant = next(each for each in tournament.entrants if each.player == name)
    whole = caller.organizer or tournament.header.status not in ACTIVE
    failures = {
        pairing.match: failure.shown(to_organizer=whole)
        for pairing in tournament.pairings
        for number, failure in zip(pairing.seats, pairing.failures, strict=False)
        if failure and pairing.match and number == entrant.number
    }
    if not whole:
        failure = entrant.failure and entrant.failure.shown(to_organizer=False)
        check = entrant.check and replace(entrant.check, message="")
        entrant = replace(entrant, setup=None, check=check, failure=failure)
    title = tournament.settings.name
    return {"id": tournament_id, "name": title, "entrant": entrant, "failures": failures}


def _json(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_NON_STR_KEYS)


def _line(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE)
