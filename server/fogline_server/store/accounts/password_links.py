"""The one link by which a person may set a password, by the hash of its secret."""

from collections.abc import Collection, Mapping
from datetime import UTC, datetime, timedelta

import sqlalchemy as sa

from fogline_server.store.tables import password_links
from fogline_server.store.upserts import put

LIFETIME = timedelta(days=30)


def replace(connection: sa.Connection, hashes: Mapping[str, str]) -> None:
    now = datetime.now(UTC)
    rows = [{"player": name, "secret_hash": own, "created_at": now} for name, own in hashes.items()]
    put(connection, password_links, rows)


def player_of(connection: sa.Connection, secret_hash: str) -> str | None:
    return connection.scalar(_valid().filter_by(secret_hash=secret_hash))


def holders(connection: sa.Connection, among: Collection[str]) -> set[str]:
    return set(connection.scalars(_valid().where(password_links.c.player.in_(among))))


def use_up(connection: sa.Connection, secret_hash: str) -> bool:
    """True for only one of several that race."""
    used = password_links.delete().filter_by(secret_hash=secret_hash)
    return bool(connection.execute(used).rowcount)


def remove(connection: sa.Connection, player: str) -> None:
    connection.execute(password_links.delete().filter_by(player=player))


def _valid() -> sa.Select[str]:
    fresh = password_links.c.created_at > datetime.now(UTC) - LIFETIME
    return sa.select(password_links.c.player).where(fresh)
