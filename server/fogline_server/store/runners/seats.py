"""The seats that submissions have played: their verdicts, and their logs."""

import zlib
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from itertools import accumulate

import sqlalchemy as sa

from fogline_server.store.runners.tables import seat_logs, uploaded_seats
from fogline_server.store.tables import matches
from fogline_server.store.upserts import Rows as NewRows
from fogline_server.store.upserts import put

Rows = Sequence[sa.RowMapping]

#: Compressed, of one bot's logs for one purpose, so that its ladder never displaces its final.
MAX_LOG_BYTES = 20 * 2**20
#: A smaller log counts as this much, which bounds their number too.
_MIN_COUNTED_BYTES = 16_384
_MAX_DELETED = 5000


def add(connection: sa.Connection, rows: NewRows) -> None:
    connection.execute(uploaded_seats.insert().values(has_printed=False), rows)


def set_verdict(connection: sa.Connection, number: int, verdict: str, detail: str) -> None:
    seat = uploaded_seats.update().filter_by(number=number)
    connection.execute(seat.values(verdict=verdict, detail=detail))


def of_matches(connection: sa.Connection, match_ids: Collection[str]) -> Rows:
    query = uploaded_seats.select().where(uploaded_seats.c.match_id.in_(match_ids))
    return connection.execute(query.order_by(uploaded_seats.c.number)).mappings().all()


def page(
    connection: sa.Connection,
    bot: str,
    submission: int | None,
    failed: bool,
    before: int | None,
    limit: int,
) -> Rows:
    """A bot's seats, newest first, each with its match's players and result."""
    seats, match = uploaded_seats.c, matches.c
    query = sa.select(uploaded_seats, match.game, match.players, match.result, match.ended_at)
    query = query.join(matches).where(seats.bot == bot)
    if submission is not None:
        query = query.where(seats.submission == submission)
    if failed:
        query = query.where(seats.verdict.is_not(None), match.ended_at.is_not(None))
    if before is not None:
        query = query.where(seats.number < before)
    return connection.execute(query.order_by(seats.number.desc()).limit(limit)).mappings().all()


def save_log(connection: sa.Connection, seat: sa.RowMapping, compressed: bytes) -> None:
    """The bot's oldest logs make room for it."""
    own = {"bot": seat["bot"], "purpose": seat["purpose"]}
    log = {"seat": seat["number"], "created_at": datetime.now(UTC), "data": compressed}
    put(connection, seat_logs, [own | log | {"size": max(len(compressed), _MIN_COUNTED_BYTES)}])
    connection.execute(
        uploaded_seats.update().filter_by(number=log["seat"]).values(has_printed=True)
    )
    newest_first = sa.select(seat_logs.c.seat, seat_logs.c.size).order_by(seat_logs.c.seat.desc())
    kept = connection.execute(newest_first.filter_by(**own)).all()
    totals = accumulate(row.size for row in kept)
    surplus = [row.seat for row, total in zip(kept, totals, strict=True) if total > MAX_LOG_BYTES]
    if surplus:
        connection.execute(seat_logs.delete().where(seat_logs.c.seat.in_(surplus)))


def log(connection: sa.Connection, number: int) -> bytes | None:
    compressed = connection.scalar(sa.select(seat_logs.c.data).filter_by(seat=number))
    return None if compressed is None else zlib.decompress(compressed)


def remove_old_logs(connection: sa.Connection, before: datetime) -> None:
    old = sa.select(seat_logs.c.seat).where(seat_logs.c.created_at < before).limit(_MAX_DELETED)
    connection.execute(seat_logs.delete().where(seat_logs.c.seat.in_(old)))
