"""Deleting matches, tournaments and ladders, and the unrated matches that have grown old.

Each puts matches in a queue, which is worked off in short transactions, so that moves are stored
in between.
"""

import time
from collections.abc import AsyncIterator
from datetime import UTC, datetime, timedelta

import sqlalchemy as sa

from fogline_server.contests.tournament.model import ACTIVE
from fogline_server.errors import Refusal
from fogline_server.matches.model import unknown_match
from fogline_server.offered_games import check_installed
from fogline_server.store import audit, matches
from fogline_server.store.contests import ratings, tournaments
from fogline_server.store.database import Database, advisory_lock
from fogline_server.store.maintenance import deletion as stored

#: A transaction takes no more matches once it has run for this long.
MAX_TRANSACTION_S = 0.02
_MATCHES_PER_STATEMENT = 8
_PAGE = 1000


def check_deletable(connection: sa.Connection, match_id: str) -> sa.RowMapping:
    if (match := matches.summary(connection, match_id)) is None:
        if (series := match_id.rpartition(".")[0]) and matches.summary(connection, series):
            raise Refusal("conflict", f"this is part of the series {series}; delete all of that")
        raise unknown_match(match_id)
    if tournament := stored.tournament_of(connection, match_id):
        cause = f"match {match_id} belongs to tournament {tournament}"
        raise Refusal("conflict", f"{cause}; void its result there, or delete the tournament")
    if stored.is_busy(connection, match_id):
        raise Refusal("conflict", f"match {match_id} is under way; delete it when it is over")
    return match


def queue_match(connection: sa.Connection, match: sa.RowMapping) -> None:
    stored.enqueue(connection, [match["id"]])
    audit.record(
        connection, "deleted a match", match=match["id"], game=match["game"], rated=match["rated"]
    )


def queue_tournament(connection: sa.Connection, tournament: str, keep_matches: bool) -> int:
    """The tournament itself is gone at once. Returns how many matches follow it."""
    if (header := tournaments.header(connection, tournament, lock=True)) is None:
        raise Refusal("not_found", f"there is no tournament {tournament[:64]!r}")
    if header["status"] in ACTIVE:
        raise Refusal("conflict", f"the tournament is {header['status']}; cancel it first")
    own = set() if keep_matches else stored.matches_of(connection, tournament)
    stored.enqueue(connection, own)
    stored.remove_tournament(connection, tournament)
    facts = {"title": header["name"], "game": header["game"], "matches": len(own)}
    audit.record(connection, "deleted a tournament", tournament=tournament, **facts)
    return len(own)


async def queue_ladder(database: Database, game: str, keep_matches: bool) -> int:
    """No match that has ended counts any more. Returns how many of them are to be deleted."""
    check_installed(game)
    until = (await database.read(ratings.progress, game)).ended
    spared = await database.read(stored.unpaired_tournament_matches)
    await database.write(audit.record, "deleted a ladder", game=game, kept_matches=keep_matches)
    after = deleted = 0
    while page := await database.read(stored.rated_page, game, after, until, _PAGE):
        kept = {r["id"] for r in page if keep_matches or r["is_paired"] or r["id"] in spared}
        await database.write(stored.enqueue, kept, rating_only=True)
        await database.write(stored.enqueue, {row["id"] for row in page} - kept)
        after, deleted = page[-1]["sequence"], deleted + len(page) - len(kept)
    return deleted


def set_retention(connection: sa.Connection, unrated_days: float | None) -> None:
    if unrated_days != stored.unrated_days(connection):
        stored.set_unrated_days(connection, unrated_days)
        days = "for good" if unrated_days is None else f"{unrated_days:g}"
        audit.record(connection, "set how long unrated matches are kept", days=days)


async def expired(database: Database, unrated_days: float | None) -> AsyncIterator[list[str]]:
    """Pages of the unrated matches that are older than that, and belong to no tournament."""
    if unrated_days is None:
        return
    before, after = datetime.now(UTC) - timedelta(days=unrated_days), 0
    spared = await database.read(stored.unpaired_tournament_matches)
    while page := await database.read(stored.unrated_page, before, after, _PAGE):
        yield [row["id"] for row in page if row["id"] not in spared]
        after = page[-1]["number"]


async def queue_expired(database: Database) -> int:
    days, queued = await database.read(stored.unrated_days), 0
    async for page in expired(database, days):
        await database.write(stored.enqueue, page)
        queued += len(page)
    return queued


def delete_some(connection: sa.Connection) -> bool:
    """Returns whether more may be due."""
    advisory_lock(connection, "deletions")
    stop = time.monotonic() + MAX_TRANSACTION_S
    while due := stored.due(connection, _MATCHES_PER_STATEMENT):
        ids = [row["match_id"] for row in due]
        whole = [row["match_id"] for row in due if not row["rating_only"]]
        if not stored.shorten_series(connection, whole):
            stored.unrate(connection, ids)
            stored.dequeue(connection, ids)
            stored.remove_matches(connection, whole)
        if time.monotonic() > stop:
            return True
    return False
