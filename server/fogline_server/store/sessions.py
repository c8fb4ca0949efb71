"""The browsers that people are signed in on, by the hash of each one's cookie."""

from datetime import UTC, datetime, timedelta

import sqlalchemy as sa

from fogline_server.store.tables import players, sessions

LIFETIME = timedelta(days=365)


def add(connection: sa.Connection, token_hash: str, player: str) -> None:
    row = {"token_hash": token_hash, "player": player, "created_at": datetime.now(UTC)}
    connection.execute(sessions.insert(), row)


def player_of(connection: sa.Connection, token_hash: str) -> str | None:
    """Nobody, while the person is suspended."""
    query = sa.select(sessions.c.player).filter_by(token_hash=token_hash)
    query = query.join(players).where(~players.c.suspended)
    return connection.execute(
        query.where(sessions.c.created_at > datetime.now(UTC) - LIFETIME)
    ).scalar()


def remove(connection: sa.Connection, token_hash: str) -> None:
    connection.execute(sessions.delete().filter_by(token_hash=token_hash))


def remove_others(connection: sa.Connection, player: str, kept_hash: str = "") -> list[str]:
    others = sessions.delete().filter_by(player=player).where(sessions.c.token_hash != kept_hash)
    return list(connection.scalars(others.returning(sessions.c.token_hash)))


def has_any(connection: sa.Connection, player: str) -> bool:
    return (
        connection.scalar(sa.select(sessions.c.player).filter_by(player=player).limit(1))
        is not None
    )
