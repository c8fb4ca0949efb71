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
#: It also names the matches whose log ends before their new rows begin. PostgreSQL can lose commits
#: while we run on, as when a standby that lagged takes over.
_INSERT_AND_CHECK = f"""
WITH new (match_id, sequence, data) AS (
    SELECT * FROM unnest(%b::text[], %b::integer[], %b::bytea[])
), inserted AS ({_INSERT} SELECT * FROM new)
SELECT match_id FROM (SELECT match_id, min(sequence) AS first FROM new GROUP BY match_id) AS added
WHERE first > 0 AND (
    SELECT true FROM records WHERE records.match_id = added.match_id AND sequence = first - 1
) IS NULL
"""
_END = matches_table.update().where(
    matches_table.c.id == sa.bindparam("match_id"), matches_table.c.ended_at.is_(None)
)


class ShortLog(Exception):
    """The database has lost records that it said were stored."""

    def __init__(self, match_id: str, length: int) -> None:
        super().__init__(f"the database has lost the log of {match_id} from record {length} on")
        self.length = length


class _Detached(Exception):
    """New rows do not follow on from a stored one."""


async def commit(database: Database, rows: Sequence[RecordRow], ends: Sequence[EndRow]) -> set[str]:
    """Store a group. Returns the matches left out because another host wrote to their logs."""
    is_one_statement = not ends and 0 < len(rows) <= _ROWS_PER_STATEMENT
    if is_one_statement and await database.write_directly(*_insert(rows)):
        return set()
    try:
        await database.write(append, rows, ends)
    except (sa.exc.IntegrityError, _Detached):
        return await database.write(_append_skipping_conflicts, rows, ends)
    return set()


def append(connection: sa.Connection, rows: Sequence[RecordRow], ends: Sequence[EndRow]) -> None:
    # One statement for many rows: the drivers release and retake the GIL for each statement.
    if rows and connection.dialect.name == "postgresql":
        columns = tuple(map(list, zip(*rows, strict=True)))
        if connection.exec_driver_sql(_INSERT_AND_CHECK, columns).first():
            raise _Detached
    else:
        for first in range(0, len(rows), _ROWS_PER_STATEMENT):
            connection.exec_driver_sql(*_insert(rows[first : first + _ROWS_PER_STATEMENT]))
    if ends:
        connection.execute(_END, [end._asdict() for end in ends])


def _insert(rows: Sequence[RecordRow]) -> tuple[str, tuple[object, ...]]:
    values = "VALUES " + ",".join(["(?,?,?)"] * len(rows))
    return _INSERT + values, tuple(chain.from_iterable(rows))


def _append_skipping_conflicts(
    connection: sa.Connection, rows: Sequence[RecordRow], ends: Sequence[EndRow]
) -> set[str]:
    by_match: dict[str, list[RecordRow]] = defaultdict(list)
    for row in rows:
        by_match[row.match_id].append(row)
    fresh, refused = [], set()
    for match_id, own in by_match.items():
        if (length := matches.log_length(connection, match_id)) < own[0].sequence:
            raise ShortLog(match_id, length)
        stored = matches.log(connection, match_id, own[0].sequence)
        # Our own rows are there already if a commit went through but its answer was lost.
        if stored == [row.data for row in own[: len(stored)]] and (
            stored or not matches.has_ended(connection, match_id)
        ):
            fresh += own[len(stored) :]
        else:
            refused.add(match_id)
    append(connection, fresh, [end for end in ends if end.match_id not in refused])
    return refused
