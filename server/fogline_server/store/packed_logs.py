"""The logs of matches that are over: many records to a row, compressed."""

import zlib
from itertools import accumulate
from typing import Any, NamedTuple

import msgpack
import sqlalchemy as sa

from fogline_server.store.tables import PackableObject, matches, packed_logs, records

#: A chunk ends with the record that reaches either limit.
MAX_CHUNK_RECORDS, MAX_CHUNK_BYTES = 2000, 2**20


class Chunk(NamedTuple):
    match_id: str
    first: int
    stop: int
    data: bytes
    #: With the first chunk, the match's options. A card set or a map can outweigh the log.
    options: dict[str, Any]


def read(
    connection: sa.Connection, match_id: str, first: int, stop: int | None
) -> dict[int, bytes]:
    """By sequence, the records of the chunks that the range touches."""
    query = sa.select(packed_logs.c.first, packed_logs.c.data).filter_by(match_id=match_id)
    query = query.where(packed_logs.c.stop > first)
    if stop is not None:
        query = query.where(packed_logs.c.first < stop)
    found: dict[int, bytes] = {}
    for start, data in connection.execute(query):
        found.update(enumerate(msgpack.unpackb(zlib.decompress(data)), start))
    return found


def length(connection: sa.Connection, match_id: str) -> int:
    query = sa.select(sa.func.max(packed_logs.c.stop)).filter_by(match_id=match_id)
    return connection.scalar(query) or 0


def unpacked_matches(connection: sa.Connection, after: str, limit: int) -> list[sa.Row[str, str]]:
    """The id and status of the next matches with unpacked records, at one index probe each."""

    def next_after(match_id: sa.ColumnElement[str] | str) -> sa.ScalarSelect[str]:
        following = sa.select(records.c.match_id).where(records.c.match_id > match_id)
        return following.order_by(records.c.match_id).limit(1).scalar_subquery()

    one = sa.literal_column("1", sa.Integer)
    found = sa.select(next_after(after).label("id"), one.label("n")).cte(recursive=True)
    rest = sa.select(next_after(found.c.id), found.c.n + one)
    found = found.union_all(rest.where(found.c.id.is_not(None), found.c.n < limit))
    status = sa.select(matches.c.status).where(matches.c.id == found.c.id).scalar_subquery()
    query = sa.select(found.c.id, status).where(found.c.id.is_not(None)).order_by(found.c.n)
    return list(connection.execute(query))


def next_chunk(connection: sa.Connection, match_id: str) -> Chunk | None:
    """Of the earliest records that are not packed yet. It is slow, and writes nothing."""
    own = sa.select(records.c.sequence).filter_by(match_id=match_id).order_by(records.c.sequence)
    sized = own.add_columns(sa.func.length(records.c.data)).limit(MAX_CHUNK_RECORDS)
    if not (sizes := connection.execute(sized).all()):
        return None
    first = stop = sizes[0][0]
    for (sequence, _), before in zip(
        sizes, accumulate((s for _, s in sizes), initial=0), strict=False
    ):
        if sequence != stop or before >= MAX_CHUNK_BYTES:
            break
        stop += 1
    contents = own.with_only_columns(records.c.data).where(records.c.sequence < stop)
    rows = list(connection.scalars(contents))
    if len(rows) != stop - first:
        return None  # another node is packing it
    options = {} if first else _packed_options(connection, match_id)
    return Chunk(match_id, first, stop, zlib.compress(msgpack.packb(rows), 9), options)


def _packed_options(connection: sa.Connection, match_id: str) -> dict[str, Any]:
    query = sa.select(matches.c.config, matches.c.public_config).filter_by(id=match_id)
    rows = connection.execute(query).mappings()  # none, if it has just been deleted
    return {name: PackableObject.packed(value) for row in rows for name, value in row.items()}


def replace_records(connection: sa.Connection, chunk: Chunk) -> None:
    """In one transaction, so that a kill leaves each record in exactly one of the two tables."""
    own = records.delete().filter_by(match_id=chunk.match_id)
    deleted = connection.execute(own.where(records.c.sequence.between(chunk.first, chunk.stop - 1)))
    # A node that had lost the match may have written where the log was packed already.
    if deleted.rowcount and chunk.first >= length(connection, chunk.match_id):
        row = chunk._asdict()
        if options := row.pop("options"):
            connection.execute(matches.update().filter_by(id=chunk.match_id), options)
        connection.execute(packed_logs.insert(), row)
