"""Inserts that two writers may race for."""

from collections.abc import Mapping, Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

Rows = Sequence[Mapping[str, Any]]


def put(connection: sa.Connection, table: sa.Table, rows: Rows) -> None:
    """Insert each row, or update the one with its primary key."""
    if rows:
        insert, key = _insert(connection, table), list(table.primary_key)
        others = {name: insert.excluded[name] for name in rows[0] if not table.c[name].primary_key}
        connection.execute(insert.on_conflict_do_update(index_elements=key, set_=others), rows)


def add_if_new(connection: sa.Connection, table: sa.Table, row: Mapping[str, Any]) -> None:
    connection.execute(_insert(connection, table).on_conflict_do_nothing(), row)


def _insert(connection: sa.Connection, table: sa.Table) -> Any:
    return (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table)
