"""Matches and their logs."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from fogline_server.store.tables import matches, participants, records

#: Lists leave out the two columns that can be large.
_SUMMARIES = sa.select(*(c for c in matches.columns if c.name not in ("config", "setups")))


class RecordRow(NamedTuple):
    match_id: str
    sequence: int
    data: bytes


class EndRow(NamedTuple):
    match_id: str
    status: str
    result: dict[str, Any]
    ended_at: datetime


def add(connection: sa.Connection, row: dict[str, Any]) -> None:
    number = connection.scalar(matches.insert().returning(matches.c.number), row)
    seated = [{"player": player, "match_number": number} for player in set(row["players"])]
    connection.execute(participants.insert(), seated)


def append(connection: sa.Connection, rows: Sequence[RecordRow], ends: Sequence[EndRow]) -> None:
    if rows:
        connection.execute(records.insert(), [row._asdict() for row in rows])
    for match_id, status, result, ended_at in ends:
        ending = {"status": status, "result": result, "ended_at": ended_at}
        connection.execute(matches.update().filter_by(id=match_id).values(ending))


def summary(connection: sa.Connection, match_id: str) -> sa.RowMapping | None:
    return connection.execute(_SUMMARIES.filter_by(id=match_id)).mappings().first()


def whole(connection: sa.Connection, match_id: str) -> sa.RowMapping | None:
    return connection.execute(matches.select().filter_by(id=match_id)).mappings().first()


def log(connection: sa.Connection, match_id: str) -> list[bytes]:
    query = sa.select(records.c.data).filter_by(match_id=match_id).order_by(records.c.sequence)
    return list(connection.scalars(query))


def live_ids(connection: sa.Connection, player: str | None = None) -> list[str]:
    query = sa.select(matches.c.id).filter_by(status="live").order_by(matches.c.number)
    if player is not None:
        seated = sa.exists().where(
            participants.c.player == player, participants.c.match_number == matches.c.number
        )
        query = query.where(seated)
    return list(connection.scalars(query))


def page(
    connection: sa.Connection,
    *,
    game: str | None,
    player: str | None,
    status: str | None,
    before: int | None,
    limit: int,
) -> Sequence[sa.RowMapping]:
    """Summaries, newest first, of matches numbered below `before`."""
    query, number = _SUMMARIES, matches.c.number
    if game:
        query = query.where(matches.c.game == game)
    if status:
        query = query.where(matches.c.status == status)
    if player:
        query = query.join(participants).where(participants.c.player == player)
        number = participants.c.match_number  # so that this table's key gives the order
    if before is not None:
        query = query.where(number < before)
    return connection.execute(query.order_by(number.desc()).limit(limit)).mappings().all()
