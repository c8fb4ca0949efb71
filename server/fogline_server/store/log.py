"""Writing matches' logs. Every move passes through here, so it uses the driver directly."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

import sqlalchemy as sa

from fogline_server.store import matches
from fogline_server.store.database import Database
from fogline_server.store.matches import EndRow, RecordRow
from fogline_server.store.tables import matches as matches_table

_INSERT = "INSERT INTO records (match_id, sequence, data) "
_ROWS_PER_STATEMENT = 256
_END = matches_table.update().where(matches_table.c.id == sa.bindparam("match_id"))


async def commit(database: Database, rows: Sequence[RecordRow], ends: Sequence[EndRow]) -> set[str]:
    """Store a group. Returns the matches left out because another host wrote to their logs."""
    try:
        await database.write(append, rows, ends)
    except sa.exc.IntegrityError:
        return await database.write(_append_skipping_conflicts, rows, ends)
    return set()


def append(connection: sa.Connection, rows: Sequence[RecordRow], ends: Sequence[EndRow]) -> None:
    # One statement for many rows: the drivers release and retake the GIL for each statement.
    if rows and connection.dialect.name == "postgresql":
        unnested = "SELECT * FROM unnest(%b::text[], %b::integer[], %b::bytea[])"
        connection.exec_driver_sql(_INSERT + unnested, tuple(map(list, zip(*rows, strict=True))))
    else:
        for first in range(0, len(rows), _ROWS_PER_STATEMENT):
            some = rows[first : first + _ROWS_PER_STATEMENT]
            values = "VALUES " + ",".join(["(?,?,?)"] * len(some))
            connection.exec_driver_sql(_INSERT + values, tuple(chain.from_iterable(some)))
    if ends:
        connection.execute(_END, [end._asdict() for end in ends])


def _append_skipping_conflicts(
    connection: sa.Connection, rows: Sequence[RecordRow], ends: Sequence[EndRow]
) -> set[str]:
    by_match: dict[str, list[RecordRow]] = defaultdict(list)
    for row in rows:
        by_match[row.match_id].append(row)
    fresh, refused = [], set()
    for match_id, own in by_match.items():
        stored = matches.log(connection, match_id, own[0].sequence)
        # Our own rows are there already if a commit went through but its answer was lost.
        if stored == [row.data for row in own[: len(stored)]]:
            fresh += own[len(stored) :]
        else:
            refused.add(match_id)
    append(connection, fresh, [end for end in ends if end.match_id not in refused])
    return refused
