"""The queries that only the download of a player's data needs."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from fogline_server.store.contests.tables import rating_changes as changes
from fogline_server.store.contests.tables import ratings
from fogline_server.store.tables import sessions


def session_times(connection: sa.Connection, player: str) -> list[datetime]:
    return sorted(connection.scalars(sa.select(sessions.c.created_at).filter_by(player=player)))


def ratings_of(connection: sa.Connection, player: str) -> list[dict[str, Any]]:
    rows = connection.execute(ratings.select().filter_by(player=player).order_by(ratings.c.game))
    return [{"game": row.game} | row.document for row in rows]


def rated_games(connection: sa.Connection, player: str) -> list[str]:
    return sorted({rating["game"] for rating in ratings_of(connection, player)})


def rating_changes(
    connection: sa.Connection, player: str, game: str, before: int | None, limit: int
) -> Sequence[sa.RowMapping]:
    query = sa.select(changes.c.sequence.label("number"), changes.c.document)
    query = query.filter_by(game=game, player=player).order_by(changes.c.sequence.desc())
    if before is not None:
        query = query.where(changes.c.sequence < before)
    return connection.execute(query.limit(limit)).mappings().all()
