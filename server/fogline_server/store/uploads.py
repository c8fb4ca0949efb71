"""Replay files that people opened from disk. Only the newest are kept."""

import sqlalchemy as sa

from fogline_server.store.tables import uploads

MAX_UPLOADS = 100


def add(connection: sa.Connection, upload_id: str, file: bytes) -> None:
    insert = uploads.insert().returning(uploads.c.number)
    number = connection.execute(insert, {"id": upload_id, "file": file}).scalar_one()
    connection.execute(uploads.delete().where(uploads.c.number <= number - MAX_UPLOADS))


def get(connection: sa.Connection, upload_id: str) -> bytes | None:
    return connection.execute(sa.select(uploads.c.file).filter_by(id=upload_id)).scalar()
