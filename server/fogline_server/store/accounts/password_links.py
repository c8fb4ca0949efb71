"""The one link by which a person may set a password, by the hash of its secret."""

from datetime import UTC, datetime, timedelta

import sqlalchemy as sa

from fogline_server.store.tables import password_links
from fogline_server.store.upserts import put

LIFETIME = timedelta(days=30)


def replace(connection: sa.Connection, player: str, secret_hash: str) -> None:
    row = {"player": player, "secret_hash": secret_hash, "created_at": datetime.now(UTC)}
    put(connection, password_links, [row])


def player_of(connection: sa.Connection, secret_hash: str) -> str | None:
    return connection.scalar(_valid().filter_by(secret_hash=secret_hash))


def exists(connection: sa.Connection, player: str) -> bool:
    return connection.scalar(_valid().filter_by(player=player)) is not None


def use_up(connection: sa.Connection, secret_hash: str) -> bool:
    """True for only one of several that race."""
    used = password_links.delete().filter_by(secret_hash=secret_hash)
    return bool(connection.execute(used).rowcount)


def remove(connection: sa.Connection, player: str) -> None:
    connection.execute(password_links.delete().filter_by(player=player))


def _valid() -> sa.Select[str]:
    fresh = password_links.c.created_at > datetime.now(UTC) - LIFETIME
    return sa.select(password_links.c.player).where(fresh)
