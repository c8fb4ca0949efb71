"""The setups that players keep."""

from typing import Any

import sqlalchemy as sa

from fogline_server.store.tables import saved_setups
from fogline_server.store.upserts import put


def of(connection: sa.Connection, player: str, game: str | None = None) -> list[dict[str, Any]]:
    """The latest first."""
    own = saved_setups.c
    query = sa.select(own.game, own.name, own.setup, own.saved_at).filter_by(player=player)
    if game is not None:
        query = query.filter_by(game=game)
    rows = connection.execute(query.order_by(own.saved_at.desc(), own.name)).mappings()
    return [dict(row) for row in rows]


def count_others(connection: sa.Connection, player: str, game: str, name: str) -> int:
    own = saved_setups.c
    query = sa.select(sa.func.count()).where(own.player == player)
    return connection.execute(query.where((own.game != game) | (own.name != name))).scalar_one()


def save(connection: sa.Connection, player: str, row: dict[str, Any]) -> None:
    put(connection, saved_setups, [row | {"player": player}])


def remove(connection: sa.Connection, player: str, game: str, name: str) -> None:
    connection.execute(saved_setups.delete().filter_by(player=player, game=game, name=name))
