"""Which instance of a runner holds which match."""

from collections.abc import Collection, Sequence

import sqlalchemy as sa

from fogline_server.store.runners.tables import assignments, uploaded_seats
from fogline_server.store.submissions.tables import submissions
from fogline_server.store.tables import matches
from fogline_server.store.upserts import put

Rows = Sequence[sa.RowMapping]


def assign(connection: sa.Connection, match_id: str, instance: str, purpose: str) -> None:
    put(connection, assignments, [{"match_id": match_id, "instance": instance, "purpose": purpose}])


def release(connection: sa.Connection, match_id: str) -> None:
    connection.execute(assignments.delete().filter_by(match_id=match_id))


def is_held(connection: sa.Connection, match_id: str) -> bool:
    query = sa.select(assignments.c.match_id).filter_by(match_id=match_id)
    return connection.scalar(query) is not None


def everyone(connection: sa.Connection) -> Rows:
    """Oldest first, each with its match's status and creator."""
    query = sa.select(assignments, matches.c.status, matches.c.creator).join(matches)
    return connection.execute(query.order_by(matches.c.number)).mappings().all()


def seats_of(
    connection: sa.Connection, instances: Collection[str], match_id: str | None = None
) -> Rows:
    """The seats that these were given, each with its submission's file."""
    seats, file = uploaded_seats.c, submissions.c
    query = (
        sa.select(
            *(seats.number, seats.match_id, seats.seat, seats.bot, seats.submission, seats.purpose),
            *(file.hash, file.filename, file.class_name, matches.c.status),
        )
        .select_from(assignments)
        .join(matches)
        .join(uploaded_seats, seats.match_id == assignments.c.match_id)
        .join(submissions, (file.bot == seats.bot) & (file.number == seats.submission))
        .where(assignments.c.instance.in_(instances))
    )
    if match_id is not None:
        query = query.where(assignments.c.match_id == match_id)
    return connection.execute(query.order_by(seats.number)).mappings().all()


def is_playing(connection: sa.Connection, bot: str, submission: int) -> bool:
    seats = uploaded_seats.c
    query = sa.select(seats.number).where(
        seats.match_id.in_(sa.select(assignments.c.match_id)),
        seats.bot == bot,
        seats.submission == submission,
    )
    return connection.scalar(query.limit(1)) is not None
