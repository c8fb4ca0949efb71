"""What the organizer has decided about uploads."""

from collections.abc import Collection
from typing import Any

import sqlalchemy as sa

from fogline_server.store.submissions.tables import upload_permits, upload_policy
from fogline_server.store.upserts import put


def changes(connection: sa.Connection) -> dict[str, Any]:
    return connection.scalar(sa.select(upload_policy.c.document)) or {}


def save(connection: sa.Connection, document: dict[str, Any]) -> None:
    put(connection, upload_policy, [{"number": 1, "document": document}])


def permitted(connection: sa.Connection) -> list[str]:
    return list(connection.scalars(sa.select(upload_permits.c.bot).order_by(upload_permits.c.bot)))


def set_permitted(connection: sa.Connection, bots: Collection[str]) -> None:
    connection.execute(upload_permits.delete())
    if bots:
        connection.execute(upload_permits.insert(), [{"bot": bot} for bot in bots])
