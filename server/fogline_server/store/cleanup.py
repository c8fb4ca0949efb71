"""Deleting rows that nothing needs any more, a bounded number at a time."""

from datetime import datetime

import sqlalchemy as sa

from fogline_server.store.contests.tables import entrants
from fogline_server.store.sessions import LIFETIME
from fogline_server.store.tables import lobbies, metadata, participants, players, sessions

_MAX_DELETED = 1000


def remove_closed_lobbies(connection: sa.Connection, before: datetime) -> None:
    closed = sa.select(lobbies.c.number).where(
        lobbies.c.status.in_(["started", "closed"]), lobbies.c.changed_at < before
    )
    connection.execute(lobbies.delete().where(lobbies.c.number.in_(closed.limit(_MAX_DELETED))))


def remove_expired_sessions(connection: sa.Connection, now: datetime) -> None:
    connection.execute(sessions.delete().where(sessions.c.created_at < now - LIFETIME))


def remove_idle_guests(connection: sa.Connection, before: datetime) -> None:
    """Guests who never played, made a bot, or saved or entered anything. This frees their names.

    A guest in an open lobby is kept, or whoever took the name would get the seat and its setup.
    """
    open_lobbies = connection.scalars(sa.select(lobbies.c.document).filter_by(status="open"))
    waiting = {seat["player"] for lobby in open_lobbies for seat in lobby["seats"]}
    mentions = [participants.c.player, entrants.c.player] + [
        key.parent
        for table in metadata.tables.values()
        for key in table.foreign_keys
        if key.column is players.c.name and table is not sessions
    ]
    guests = players.alias("guests")
    idle = sa.select(guests.c.name).where(
        guests.c.kind == "guest",
        guests.c.created_at < before,
        *(~sa.exists().where(column == guests.c.name) for column in mentions),
    )
    names = set(connection.scalars(idle.limit(_MAX_DELETED))) - waiting
    connection.execute(sessions.delete().where(sessions.c.player.in_(names)))
    connection.execute(players.delete().where(players.c.name.in_(names)))
