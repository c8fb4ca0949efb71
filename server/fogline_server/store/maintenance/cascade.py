"""Deleting rows together with all that refers to them, as the schema's foreign keys tell."""

from typing import Any

import sqlalchemy as sa

from fogline_server.store.tables import metadata


def keys_to(table: sa.Table) -> list[sa.ForeignKey]:
    every_key = (key for other in metadata.tables.values() for key in other.foreign_keys)
    return sorted((key for key in every_key if key.column.table is table), key=_name_of)


def delete(connection: sa.Connection, table: sa.Table, chosen: sa.ColumnElement[bool]) -> None:
    for key in keys_to(table):
        detach(connection, key.parent, sa.select(key.column).where(chosen).correlate(None))
    connection.execute(table.delete().where(chosen))


def detach(connection: sa.Connection, column: sa.Column[Any], values: Any) -> None:
    """A reference that may be empty is emptied. A row that needs its reference is deleted."""
    if column.nullable:
        connection.execute(column.table.update().where(column.in_(values)).values({column: None}))
    else:
        delete(connection, column.table, column.in_(values))


def _name_of(key: sa.ForeignKey) -> str:
    return str(key.parent)
