"""The queue of matches to delete, the queries that fill it, and the deletion itself."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta

import sqlalchemy as sa

from fogline_server.store.contests import ratings
from fogline_server.store.contests.tables import entrants, pairings, rated_matches, tournaments
from fogline_server.store.maintenance import cascade
from fogline_server.store.maintenance.tables import queued_deletions, retention
from fogline_server.store.runners.tables import assignments
from fogline_server.store.submissions.tables import submissions
from fogline_server.store.tables import lobbies, matches, packed_logs, records
from fogline_server.store.upserts import put

#: A row of a series' log can have megabytes.
_MAX_SERIES_ROWS = 16
#: A lobby last changes as its match starts.
_LOBBY_SLACK = timedelta(minutes=1)

_IS_BUSY = sa.or_(
    matches.c.status == "live",
    sa.exists().where(assignments.c.match_id == matches.c.id),
    sa.exists().where(
        submissions.c.check_match == matches.c.id, submissions.c.status == "checking"
    ),
)
_IS_PAIRED = sa.exists().where(pairings.c.match == matches.c.id)


def is_busy(connection: sa.Connection, match_id: str) -> bool:
    """It is live, or its runner or its entry check has yet to finish with it."""
    return bool(connection.scalar(sa.select(_IS_BUSY).select_from(matches).filter_by(id=match_id)))


def unpaired_tournament_matches(
    connection: sa.Connection, tournament: str | None = None
) -> dict[str, str]:
    """Entry checks, and pairings' earlier attempts, each with its tournament. No key holds them."""
    checks = sa.select(entrants.c.tournament, entrants.c.document["check"]["match"].as_string())
    earlier = [pairings.c.document[field] for field in ("aborted", "voided")]
    has_any = sa.or_(*(ids[0].as_string().is_not(None) for ids in earlier))
    attempts = sa.select(pairings.c.tournament, *earlier).where(has_any)
    if tournament:
        checks = checks.filter_by(tournament=tournament)
        attempts = attempts.filter_by(tournament=tournament)
    found = {match: own for own, match in connection.execute(checks) if match}
    for own, aborted, voided in connection.execute(attempts):
        found |= dict.fromkeys([*aborted, *(voided or ())], own)
    return found


def tournament_of(connection: sa.Connection, match_id: str) -> str | None:
    paired = connection.scalar(sa.select(pairings.c.tournament).filter_by(match=match_id))
    return paired or unpaired_tournament_matches(connection).get(match_id)


def matches_of(connection: sa.Connection, tournament: str) -> set[str]:
    paired = connection.scalars(sa.select(pairings.c.match).filter_by(tournament=tournament))
    return {*filter(None, paired), *unpaired_tournament_matches(connection, tournament)}


def remove_tournament(connection: sa.Connection, tournament: str) -> None:
    cascade.delete(connection, tournaments, tournaments.c.id == tournament)


def rated_page(
    connection: sa.Connection, game: str, after: int, until: int, limit: int
) -> Sequence[sa.RowMapping]:
    """A game's rated matches that are over, by their sequence."""
    sequence = rated_matches.c.sequence
    query = sa.select(matches.c.id, sequence, _IS_PAIRED.label("is_paired"))
    query = query.join_from(rated_matches, matches).where(rated_matches.c.game == game)
    query = query.where(sequence > after, sequence <= until).order_by(sequence)
    return connection.execute(query.limit(limit)).mappings().all()


def unrated_page(
    connection: sa.Connection, ended_before: datetime, after: int, limit: int
) -> Sequence[sa.RowMapping]:
    """Those that no pairing has, by their number."""
    query = sa.select(matches.c.id, matches.c.number).where(
        matches.c.number > after, ~matches.c.rated, matches.c.ended_at < ended_before, ~_IS_PAIRED
    )
    return connection.execute(query.order_by(matches.c.number).limit(limit)).mappings().all()


def unrated_days(connection: sa.Connection) -> float | None:
    return connection.execute(sa.select(retention.c.unrated_days)).scalar()


def set_unrated_days(connection: sa.Connection, days: float | None) -> None:
    put(connection, retention, [{"number": 1, "unrated_days": days}])


def enqueue(connection: sa.Connection, ids: Collection[str], *, rating_only: bool = False) -> None:
    """Those that are gone by now are left out."""
    ordered = sorted(ids)
    for first in range(0, len(ordered), 1000):
        chosen = matches.c.id.in_(ordered[first : first + 1000])
        query = sa.select(matches.c.id).where(chosen)
        if rating_only:  # it must not call off a deletion
            query = query.where(~sa.exists().where(queued_deletions.c.match_id == matches.c.id))
        rows = [
            {"match_id": each, "rating_only": rating_only} for each in connection.scalars(query)
        ]
        put(connection, queued_deletions, rows)


def count_queued(connection: sa.Connection) -> int:
    return connection.execute(sa.select(sa.func.count()).select_from(queued_deletions)).scalar_one()


def due(connection: sa.Connection, limit: int) -> Sequence[sa.RowMapping]:
    # As a subquery, so that no planner starts from the million matches that are not queued.
    is_busy = sa.select(_IS_BUSY).where(matches.c.id == queued_deletions.c.match_id)
    ready = queued_deletions.select().where(~is_busy.scalar_subquery()).limit(limit)
    return connection.execute(ready).mappings().all()


def unrate(connection: sa.Connection, ids: Collection[str]) -> None:
    """The rater computes a game's ratings again if one of these has moved them."""
    own = rated_matches.c.match_id.in_(ids)
    for game in sorted(set(connection.scalars(sa.select(rated_matches.c.game).where(own)))):
        applied = ratings.progress(connection, game, lock=True).applied
        counted = sa.select(rated_matches.c.sequence).filter_by(game=game, objection=None)
        sequences = connection.scalars(counted.where(own)).all()
        if any(sequence and sequence <= applied for sequence in sequences):
            ratings.forget(connection, game)
    cascade.delete(connection, rated_matches, own)
    connection.execute(matches.update().where(matches.c.id.in_(ids)).values(rated=False))


def dequeue(connection: sa.Connection, ids: Collection[str]) -> None:
    connection.execute(queued_deletions.delete().where(queued_deletions.c.match_id.in_(ids)))


def shorten_series(connection: sa.Connection, ids: Collection[str]) -> bool:
    """Deletes the end of the log of one series among these. False if none has any left."""
    series = sa.select(matches.c.id).where(matches.c.id.in_(ids), matches.c.games.is_not(None))
    for match_id in connection.scalars(series).all():
        for place in (records.c.sequence, packed_logs.c.first):
            own = place.table.c.match_id == match_id
            last = sa.select(place).where(own).order_by(place.desc()).limit(_MAX_SERIES_ROWS)
            if connection.execute(place.table.delete().where(own, place.in_(last))).rowcount:
                return True
    return False


def remove_matches(connection: sa.Connection, ids: Collection[str]) -> None:
    chosen = matches.c.id.in_(ids)
    for match_id, began in connection.execute(
        sa.select(matches.c.id, matches.c.created_at).where(chosen)
    ).all():
        own_lobby = lobbies.delete().where(
            lobbies.c.status == "started",
            lobbies.c.changed_at.between(began - _LOBBY_SLACK, began + _LOBBY_SLACK),
            lobbies.c.document["match"].as_string() == match_id,
        )
        connection.execute(own_lobby)
    cascade.delete(connection, matches, chosen)
