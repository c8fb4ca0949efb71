"""Rated matches in the order in which they count, and the ratings that follow from them."""

from collections.abc import Collection, Mapping, Sequence
from itertools import combinations
from typing import Any, Literal, NamedTuple, TypeAlias

import sqlalchemy as sa

from fogline_server.store import players
from fogline_server.store.contests import versions
from fogline_server.store.contests.tables import ladders, rated_matches, rating_changes, ratings
from fogline_server.store.tables import matches
from fogline_server.store.upserts import Rows, add_if_new, put

#: Who chose the opponents.
Arranger: TypeAlias = Literal["ladder", "organizer", "players"]
Document: TypeAlias = dict[str, Any]

_CURRENT = ratings.c.current == sa.true()


class Progress(NamedTuple):
    ended: int
    applied: int


def enter(
    connection: sa.Connection,
    match_id: str,
    game: str,
    seated: Sequence[str],
    by: Arranger,
    submissions: Sequence[int | None] | None = None,
) -> None:
    """Note a new match, to be rated once it ends."""
    parties = players.behind(connection, seated).values() if by == "players" else ()
    shared = any(one & other for one, other in combinations(parties, 2))
    played = versions.of(connection, seated)
    for seat, number in enumerate(submissions or ()):
        if number:
            played[seat] = versions.of_submission(number)
    row = {"match_id": match_id, "game": game, "arranged_by": by, "shared_author": shared}
    connection.execute(rated_matches.insert(), {**row, "versions": played})


def games(connection: sa.Connection) -> list[str]:
    """Those with a rated match. It skips along the index, where DISTINCT would read all of it."""
    found, column = [""], rated_matches.c.game
    while game := connection.scalar(sa.select(sa.func.min(column)).where(column > found[-1])):
        found.append(game)
    return found[1:]


def entry(connection: sa.Connection, match_id: str) -> sa.RowMapping | None:
    query = rated_matches.select().filter_by(match_id=match_id)
    return connection.execute(query).mappings().first()


def entries(connection: sa.Connection, match_ids: Collection[str]) -> Sequence[sa.RowMapping]:
    query = rated_matches.select().where(rated_matches.c.match_id.in_(match_ids))
    return connection.execute(query).mappings().all()


def line_ups(connection: sa.Connection, match_ids: Collection[str]) -> dict[str, sa.RowMapping]:
    """Each match's players and result."""
    query = sa.select(matches.c.id, matches.c.players, matches.c.result)
    rows = connection.execute(query.where(matches.c.id.in_(match_ids))).mappings()
    return {row["id"]: row for row in rows}


def progress(connection: sa.Connection, game: str, *, lock: bool = False) -> Progress:
    query = sa.select(ladders.c.ended, ladders.c.applied).filter_by(game=game)
    if lock:
        add_if_new(connection, ladders, {"game": game, "ended": 0, "applied": 0})
    row = connection.execute(query.with_for_update() if lock else query).first()
    return Progress(*row) if row else Progress(0, 0)


def set_progress(connection: sa.Connection, game: str, reached: Progress) -> None:
    connection.execute(ladders.update().filter_by(game=game).values(reached._asdict()))


def newly_ended(connection: sa.Connection, game: str, limit: int | None) -> list[str]:
    # As a subquery, so that no planner starts from the million matches that are over.
    ended_at = (
        sa.select(matches.c.ended_at)
        .where(matches.c.id == rated_matches.c.match_id)
        .scalar_subquery()
    )
    query = sa.select(rated_matches.c.match_id).filter_by(game=game, sequence=None)
    return list(
        connection.scalars(query.where(ended_at.is_not(None)).order_by(ended_at).limit(limit))
    )


def amend(connection: sa.Connection, match_id: str, **values: object) -> None:
    connection.execute(rated_matches.update().filter_by(match_id=match_id).values(values))


def following(
    connection: sa.Connection, game: str, applied: int, limit: int
) -> Sequence[sa.RowMapping]:
    """The next matches in the sequence, whole. Deleted matches leave gaps in it."""
    own = rated_matches.c
    query = (
        sa.select(matches, own.arranged_by, own.versions, own.sequence, own.objection)
        .add_columns(own.shared_author, own.struck)
        .join_from(rated_matches, matches)
        .where(own.game == game, own.sequence > applied)
    )
    return connection.execute(query.order_by(own.sequence).limit(limit)).mappings().all()


def of_players(connection: sa.Connection, game: str, names: Collection[str]) -> list[Document]:
    """The rating of each version of each."""
    query = sa.select(ratings.c.document).filter_by(game=game).where(ratings.c.player.in_(names))
    return list(connection.scalars(query))


def save(connection: sa.Connection, game: str, documents: Rows, changes: Rows) -> None:
    def row(document: Any, *columns: str) -> Document:
        return {"game": game, "document": document} | {name: document[name] for name in columns}

    rows = [row(each, "player", "version", "current", "rating") for each in documents]
    put(connection, ratings, rows)
    put(connection, rating_changes, [row(each, "player", "sequence") for each in changes])


def forget(connection: sa.Connection, game: str) -> None:
    """Drop all that was computed, and keep the sequence from which it is computed again."""
    set_progress(connection, game, progress(connection, game, lock=True)._replace(applied=0))
    for table in (ratings, rating_changes):
        connection.execute(table.delete().filter_by(game=game))


def strike(connection: sa.Connection, game: str, reasons: Mapping[str, str | None]) -> None:
    """Take matches off the ladder or, for None, put them back. The rater then follows."""
    applied, own = progress(connection, game, lock=True).applied, rated_matches.c
    amended = rated_matches.update().where(own.match_id == sa.bindparam("id"))
    connection.execute(amended, [{"id": match, "struck": why} for match, why in reasons.items()])
    first = connection.scalar(sa.select(sa.func.min(own.sequence)).where(own.match_id.in_(reasons)))
    if first is not None and first <= applied:
        set_stale_from(connection, game, min(first, stale_from(connection, game) or first))


def stale_from(connection: sa.Connection, game: str) -> int | None:
    return connection.execute(sa.select(ladders.c.stale_from).filter_by(game=game)).scalar()


def set_stale_from(connection: sa.Connection, game: str, sequence: int | None) -> None:
    connection.execute(ladders.update().filter_by(game=game).values(stale_from=sequence))


def between(connection: sa.Connection, game: str, first: int, last: int) -> Sequence[sa.RowMapping]:
    """The players and the arranger of each match in that part of the sequence."""
    own = rated_matches.c
    query = sa.select(own.sequence, own.arranged_by, matches.c.players)
    part = query.join_from(rated_matches, matches).where(own.sequence.between(first, last))
    return connection.execute(part.where(own.game == game)).mappings().all()


def take_changes(
    connection: sa.Connection, game: str, names: Collection[str], first: int
) -> list[Document]:
    """Remove these players' changes from `first` on, and give them."""
    own = rating_changes.c
    later = rating_changes.delete().where(own.game == game, own.sequence >= first)
    return list(connection.scalars(later.where(own.player.in_(names)).returning(own.document)))


def remove(connection: sa.Connection, game: str, player: str, version: str) -> None:
    connection.execute(ratings.delete().filter_by(game=game, player=player, version=version))


def best(connection: sa.Connection, game: str, offset: int, limit: int) -> list[Document]:
    query = sa.select(ratings.c.document).filter_by(game=game).where(_CURRENT)
    ordered = query.order_by(ratings.c.rating.desc(), ratings.c.player.desc())
    return list(connection.scalars(ordered.offset(offset).limit(limit)))


def count(connection: sa.Connection, game: str, above: float | None = None) -> int:
    query = sa.select(sa.func.count()).select_from(ratings).where(ratings.c.game == game, _CURRENT)
    if above is not None:
        query = query.where(ratings.c.rating > above)
    return connection.execute(query).scalar_one()


def history(
    connection: sa.Connection,
    game: str,
    player: str,
    before: int | None,
    limit: int,
    version: str | None = None,
) -> list[Document]:
    """Newest first."""
    query = sa.select(rating_changes.c.document).filter_by(game=game, player=player)
    if version is not None:
        query = query.where(rating_changes.c.document["version"].as_string() == version)
    if before is not None:
        query = query.where(rating_changes.c.sequence < before)
    return list(connection.scalars(query.order_by(rating_changes.c.sequence.desc()).limit(limit)))


def changes_at(
    connection: sa.Connection, game: str, sequence: int, names: Collection[str]
) -> list[Document]:
    query = sa.select(rating_changes.c.document).filter_by(game=game, sequence=sequence)
    return list(connection.scalars(query.where(rating_changes.c.player.in_(names))))
