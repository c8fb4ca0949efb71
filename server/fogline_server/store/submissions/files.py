"""The contents of submitted files."""

from collections.abc import AsyncIterator
from itertools import count

import sqlalchemy as sa

from fogline_server.store.database import Database, advisory_lock
from fogline_server.store.submissions.tables import file_parts, submissions
from fogline_server.store.upserts import add_if_new

PART_BYTES = 2**20


def lock(connection: sa.Connection, file_hash: str) -> None:
    """Keeps a file from being removed just as another submission comes to share it."""
    advisory_lock(connection, f"file/{file_hash}")


def add_part(connection: sa.Connection, file_hash: str, number: int, data: bytes) -> None:
    add_if_new(connection, file_parts, {"hash": file_hash, "number": number, "data": data})


def remove_if_unused(connection: sa.Connection, file_hash: str) -> None:
    lock(connection, file_hash)
    users = sa.select(submissions.c.number).filter_by(hash=file_hash, has_file=True)
    if connection.scalar(users.limit(1)) is None:
        connection.execute(file_parts.delete().filter_by(hash=file_hash))


async def contents(database: Database, file_hash: str) -> AsyncIterator[bytes]:
    for number in count():
        if (data := await database.read(_part, file_hash, number)) is None:
            return
        yield data


def _part(connection: sa.Connection, file_hash: str, number: int) -> bytes | None:
    query = sa.select(file_parts.c.data).filter_by(hash=file_hash, number=number)
    return connection.execute(query).scalar()
