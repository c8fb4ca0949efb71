"""Players, and the hashes of their tokens and the organizer's."""

import unicodedata
from datetime import UTC, datetime

import sqlalchemy as sa

from fogline_server.store.tables import players, server_secrets

_NAMES: sa.Select[str] = sa.select(players.c.name)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def add(connection: sa.Connection, name: str, token_hash: str) -> None:
    row = {"name": name, "folded_name": _folded(name), "token_hash": token_hash}
    connection.execute(players.insert(), {**row, "created_at": datetime.now(UTC)})


def named(connection: sa.Connection, name: str) -> str | None:
    """The player's name as it was registered, given in any letter case."""
    return connection.scalar(_NAMES.filter_by(folded_name=_folded(name)))


def holding(connection: sa.Connection, token_hash: str) -> str | None:
    return connection.scalar(_NAMES.filter_by(token_hash=token_hash))


def set_token_hash(connection: sa.Connection, name: str, token_hash: str | None) -> None:
    connection.execute(players.update().filter_by(name=name).values(token_hash=token_hash))


def settle_secret(connection: sa.Connection, name: str, proposed_hash: str) -> str:
    """The stored hash of one of the server's secrets. The first proposal is the one kept."""
    stored = connection.scalar(sa.select(server_secrets.c.hash).filter_by(name=name))
    if stored is None:
        connection.execute(server_secrets.insert(), {"name": name, "hash": proposed_hash})
    return stored or proposed_hash
