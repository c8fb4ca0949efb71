"""Lobbies, each kept as one document so that a change to its seats is a change to one row."""

from datetime import UTC, datetime
from typing import Any, TypeAlias

import sqlalchemy as sa

from fogline_server.store.database import use_custom_plans
from fogline_server.store.tables import lobbies

Document: TypeAlias = dict[str, Any]

_DOCUMENTS: sa.Select[Document] = sa.select(lobbies.c.document)


def save(connection: sa.Connection, document: Document, awaits_runner: bool = False) -> None:
    row = {key: document[key] for key in ("id", "game", "status", "quick", "creator")}
    row |= {"changed_at": datetime.now(UTC), "document": document, "awaits_runner": awaits_runner}
    if not connection.execute(lobbies.update().filter_by(id=row["id"]), row).rowcount:
        connection.execute(lobbies.insert(), row)


def get(connection: sa.Connection, lobby_id: str, *, lock: bool = False) -> Document | None:
    query = _DOCUMENTS.filter_by(id=lobby_id)
    return connection.scalar(query.with_for_update() if lock else query)


def oldest_quick(connection: sa.Connection, game: str) -> Document | None:
    query = _DOCUMENTS.filter_by(status="open", quick=True, game=game).order_by(lobbies.c.number)
    return connection.scalar(query.limit(1).with_for_update())


def newest_open(connection: sa.Connection, game: str | None, limit: int | None) -> list[Document]:
    use_custom_plans(connection)
    query = _DOCUMENTS.filter_by(status="open").order_by(lobbies.c.number.desc()).limit(limit)
    return list(connection.scalars(query.filter_by(game=game) if game else query))


def awaiting_runner(connection: sa.Connection) -> list[Document]:
    """Oldest first."""
    query = _DOCUMENTS.filter_by(status="open", awaits_runner=True).order_by(lobbies.c.changed_at)
    return list(connection.scalars(query))


def quick_since(connection: sa.Connection, cutoff: datetime) -> list[Document]:
    """The open quick lobbies in which nothing has changed since `cutoff`. A game has about one."""
    query = _DOCUMENTS.filter_by(status="open", quick=True)
    return list(connection.scalars(query.where(lobbies.c.changed_at < cutoff)))


def ids_abandoned_since(connection: sa.Connection, cutoff: datetime) -> list[str]:
    """Of the open lobbies that players made, those in which nothing has changed since `cutoff`."""
    query = sa.select(lobbies.c.id).filter_by(status="open", quick=False)
    unchanged = query.where(lobbies.c.creator.is_not(None), lobbies.c.changed_at < cutoff)
    return list(connection.scalars(unchanged))


def count_open(connection: sa.Connection, creator: str) -> int:
    query = sa.select(sa.func.count()).select_from(lobbies)
    return connection.scalar(query.filter_by(status="open", creator=creator)) or 0


def open_ids(connection: sa.Connection, creator: str) -> list[str]:
    query = sa.select(lobbies.c.id).filter_by(status="open", creator=creator, quick=False)
    return list(connection.scalars(query))
