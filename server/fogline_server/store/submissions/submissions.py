"""Each bot's submissions."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from fogline_server.store.submissions.tables import submissions
from fogline_server.store.tables import players

Rows = Sequence[sa.RowMapping]

_ALL = sa.select(*(column for column in submissions.columns if column.name != "build_log"))


def add(connection: sa.Connection, row: dict[str, Any]) -> None:
    connection.execute(submissions.insert(), row)


def amend(connection: sa.Connection, bot: str, number: int, /, **values: object) -> None:
    connection.execute(submissions.update().filter_by(bot=bot, number=number).values(values))


def remove(connection: sa.Connection, bot: str, number: int) -> None:
    connection.execute(submissions.delete().filter_by(bot=bot, number=number))


def get(connection: sa.Connection, bot: str, number: int) -> sa.RowMapping | None:
    return connection.execute(_ALL.filter_by(bot=bot, number=number)).mappings().first()


def build_log(connection: sa.Connection, bot: str, number: int) -> bytes | None:
    query = sa.select(submissions.c.build_log).filter_by(bot=bot, number=number)
    return connection.execute(query).scalar()


def last_number(connection: sa.Connection, bot: str) -> int:
    return connection.scalar(sa.select(sa.func.max(submissions.c.number)).filter_by(bot=bot)) or 0


def page(connection: sa.Connection, bot: str, before: int | None, limit: int) -> Rows:
    """Newest first."""
    query = _ALL.filter_by(bot=bot).order_by(submissions.c.number.desc()).limit(limit)
    if before is not None:
        query = query.where(submissions.c.number < before)
    return connection.execute(query).mappings().all()


def times_since(connection: sa.Connection, bot: str, since: datetime) -> list[datetime]:
    time = submissions.c.submitted_at
    query = sa.select(time).filter_by(bot=bot).where(time > since).order_by(time)
    return list(connection.scalars(query))


def file_sizes(connection: sa.Connection, bot: str) -> dict[str, int]:
    """By hash."""
    query = sa.select(submissions.c.hash, submissions.c.size).filter_by(bot=bot, has_file=True)
    return {row.hash: row.size for row in connection.execute(query)}


def with_status(connection: sa.Connection, status: str) -> Rows:
    """Oldest first."""
    query = _ALL.filter_by(status=status).order_by(submissions.c.submitted_at)
    return connection.execute(query).mappings().all()


def count(connection: sa.Connection, status: str, before: datetime | None = None) -> int:
    query = sa.select(sa.func.count()).select_from(submissions).filter_by(status=status)
    if before is not None:
        query = query.where(submissions.c.submitted_at < before)
    return connection.execute(query).scalar_one()


def bots_with(
    connection: sa.Connection, game: str, statuses: Collection[str], until: datetime | None
) -> set[str]:
    """For statuses that few submissions have."""
    query = sa.select(submissions.c.bot).filter_by(game=game)
    if until is not None:
        query = query.where(submissions.c.submitted_at <= until)
    return set(connection.scalars(query.where(submissions.c.status.in_(statuses))))


def latest(
    connection: sa.Connection,
    bots: Collection[str],
    game: str,
    statuses: Collection[str],
    until: datetime | None = None,
) -> Rows:
    """Each bot's last submission with one of these statuses, of those that still have a file."""
    other = submissions.alias("other").c
    # With the index on the status, SQLite would walk everyone's submissions for each bot.
    status = other.status.concat("")
    last = sa.select(other.number).where(
        other.bot == players.c.name, other.game == game, status.in_(statuses), other.has_file
    )
    if until is not None:
        last = last.where(other.submitted_at <= until)
    number = last.order_by(other.number.desc()).limit(1).correlate(players).scalar_subquery()
    own = (submissions.c.bot == players.c.name) & (submissions.c.number == number)
    query = _ALL.join_from(players, submissions, own).where(players.c.name.in_(bots))
    return connection.execute(query).mappings().all()
