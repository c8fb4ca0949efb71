"""Who is a member of which bot's team, and who is invited to be."""

from collections.abc import Collection, Iterable
from datetime import UTC, datetime, timedelta

import sqlalchemy as sa

from fogline_server.store.tables import members
from fogline_server.store.upserts import put


def add(
    connection: sa.Connection, pairs: Iterable[tuple[str, str]], *, accepted: bool = True
) -> None:
    """Each pair is a bot and a person. A microsecond between them keeps a roster's order."""
    now = datetime.now(UTC)
    rows = [
        {
            "bot": bot,
            "person": person,
            "accepted": accepted,
            "created_at": now + timedelta(microseconds=at),
        }
        for at, (bot, person) in enumerate(pairs)
    ]
    put(connection, members, rows)


def remove(connection: sa.Connection, bot: str, person: str) -> bool:
    """Returns whether the person was a member, or invited."""
    return bool(connection.execute(members.delete().filter_by(bot=bot, person=person)).rowcount)


def of_each(
    connection: sa.Connection, bots: Collection[str], *, accepted: bool = True
) -> dict[str, list[str]]:
    """In the order in which they joined. A bot with none is left out."""
    found: dict[str, list[str]] = {}
    if bots:
        query = members.select().filter_by(accepted=accepted).where(members.c.bot.in_(bots))
        for row in connection.execute(query.order_by(members.c.created_at, members.c.person)):
            found.setdefault(row.bot, []).append(row.person)
    return found


def teams_of(connection: sa.Connection, person: str, *, accepted: bool = True) -> list[str]:
    query = sa.select(members.c.bot).filter_by(person=person, accepted=accepted)
    return list(connection.scalars(query.order_by(members.c.created_at)))
