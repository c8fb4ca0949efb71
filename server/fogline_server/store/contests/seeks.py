"""Who is waiting on each ladder."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from fogline_server.store.contests.tables import ratings, seeks
from fogline_server.store.tables import matches, participants, players
from fogline_server.store.upserts import add_if_new, put


def enter(connection: sa.Connection, row: dict[str, Any]) -> None:
    put(connection, seeks, [row])


def restore(connection: sa.Connection, row: dict[str, Any]) -> None:
    add_if_new(connection, seeks, row)


def exists(connection: sa.Connection, game: str, player: str) -> bool:
    query = sa.select(seeks.c.game).filter_by(game=game, player=player)
    return connection.scalar(query) is not None


def remove(connection: sa.Connection, game: str, player: str, address: str) -> None:
    connection.execute(seeks.delete().filter_by(game=game, player=player, address=address))


def seeking(connection: sa.Connection, game: str) -> list[str]:
    return list(connection.scalars(sa.select(seeks.c.player).filter_by(game=game)))


def everyone(connection: sa.Connection) -> Sequence[sa.RowMapping]:
    """Each seek, with its player's kind and rating, and its player's latest match."""
    rated = (ratings.c.game == seeks.c.game) & (ratings.c.player == seeks.c.player)
    latest = (
        sa.select(sa.func.max(participants.c.match_number))
        .where(participants.c.player == seeks.c.player)
        .correlate(seeks)
        .scalar_subquery()
    )
    query = (
        sa.select(
            *(column for column in seeks.columns if column.name != "setup"),
            players.c.kind,
            ratings.c.document.label("rating"),
            matches.c.players.label("last_table"),
            matches.c.ended_at,
        )
        .join(players, players.c.name == seeks.c.player)
        .outerjoin(ratings, rated & (ratings.c.current == sa.true()))
        .outerjoin(matches, matches.c.number == latest)
    )
    return connection.execute(query).mappings().all()


def playing(connection: sa.Connection) -> set[tuple[str, str]]:
    """The game and the player of every seat of every live match."""
    live = sa.select(matches.c.game, matches.c.players).filter_by(status="live")
    return {(game, player) for game, seated in connection.execute(live) for player in seated}


def locked(connection: sa.Connection, game: str, names: Sequence[str]) -> dict[str, sa.RowMapping]:
    query = seeks.select().filter_by(game=game).where(seeks.c.player.in_(names))
    rows = connection.execute(query.order_by(seeks.c.player).with_for_update()).mappings()
    return {row["player"]: row for row in rows}


def paired(connection: sa.Connection, game: str, names: Sequence[str], match_id: str) -> None:
    theirs = seeks.update().filter_by(game=game).where(seeks.c.player.in_(names))
    connection.execute(theirs.values(last_match=match_id))
