"""Matches and their logs."""

from collections.abc import Sequence
from datetime import datetime
from itertools import takewhile
from typing import Any, NamedTuple

import sqlalchemy as sa

from fogline_server.store import packed_logs
from fogline_server.store.database import use_custom_plans
from fogline_server.store.tables import matches, participants, records

#: Lists leave out the two columns that can be large.
_SUMMARIES = sa.select(*(c for c in matches.columns if c.name not in ("config", "setups")))
_RECORDS = sa.select(records.c.sequence, records.c.data).where(
    records.c.match_id == sa.bindparam("match"),
    records.c.sequence >= sa.bindparam("first"),
    records.c.sequence < sa.bindparam("stop"),
)
_JOINED_RECORDS = """
SELECT group_concat(sequence), CAST(group_concat(data, char(10)) AS BLOB)
FROM records WHERE match_id = ?
"""
_NO_END = 2**31 - 1


class RecordRow(NamedTuple):
    match_id: str
    sequence: int
    data: bytes


class EndRow(NamedTuple):
    match_id: str
    status: str
    result: dict[str, Any]
    ended_at: datetime


def add(connection: sa.Connection, row: dict[str, Any]) -> None:
    number = connection.scalar(matches.insert().returning(matches.c.number), row)
    match = {"match_number": number, "game": row["game"]}
    connection.execute(participants.insert(), [match | {"player": p} for p in set(row["players"])])


def summary(connection: sa.Connection, match_id: str) -> sa.RowMapping | None:
    return connection.execute(_SUMMARIES.filter_by(id=match_id)).mappings().first()


def get(connection: sa.Connection, match_id: str) -> sa.RowMapping | None:
    return connection.execute(matches.select().filter_by(id=match_id)).mappings().first()


def has_ended(connection: sa.Connection, match_id: str) -> bool:
    return connection.scalar(sa.select(matches.c.ended_at).filter_by(id=match_id)) is not None


def log(
    connection: sa.Connection, match_id: str, first: int = 0, stop: int | None = None
) -> list[bytes]:
    """Up to its first gap, if the database has lost any."""
    return _unbroken(_records(connection, match_id, first, stop), first, stop)


def whole_log(connection: sa.Connection, match_id: str) -> tuple[list[bytes], int]:
    """As `log` and `log_length`."""
    found = _records_at_once(connection, match_id) or _records(connection, match_id, 0, None)
    return _unbroken(found, 0, None), max(found, default=-1) + 1


def log_length(connection: sa.Connection, match_id: str) -> int:
    last = connection.scalar(
        sa.select(sa.func.max(records.c.sequence)).filter_by(match_id=match_id)
    )
    return packed_logs.length(connection, match_id) if last is None else int(last) + 1


def _records(
    connection: sa.Connection, match_id: str, first: int, stop: int | None
) -> dict[int, bytes]:
    bounds = {"match": match_id, "first": first, "stop": _NO_END if stop is None else stop}
    found: dict[int, bytes] = dict(connection.execute(_RECORDS, bounds).all())
    # Records only ever move to the packed log, earliest first, so in this order none is missed.
    return found if first in found else found | packed_logs.read(connection, match_id, first, stop)


def _records_at_once(connection: sa.Connection, match_id: str) -> dict[int, bytes] | None:
    """A log of lines that is not packed, in one row: SQLite's driver gives up the GIL for each."""
    if connection.dialect.name != "sqlite":
        return None
    sequences, joined = connection.exec_driver_sql(_JOINED_RECORDS, (match_id,)).one()
    if sequences is None:
        return None
    numbers, lines = list(map(int, sequences.split(","))), joined.split(b"\n")
    is_whole = len(numbers) == len(lines) and 0 in numbers
    return dict(zip(numbers, lines, strict=True)) if is_whole else None


def _unbroken(found: dict[int, bytes], first: int, stop: int | None) -> list[bytes]:
    wanted = range(first, _NO_END if stop is None else stop)
    return [found[sequence] for sequence in takewhile(found.__contains__, wanted)]


def live_series(connection: sa.Connection) -> list[tuple[int, list[str], str | None]]:
    """The number of games, the players and the creator of each."""
    query = sa.select(matches.c.games, matches.c.players, matches.c.creator)
    live = query.where(matches.c.status == "live", matches.c.games.is_not(None))
    return [(games, players, creator) for games, players, creator in connection.execute(live)]


def live_ids(connection: sa.Connection, player: str | None = None) -> list[str]:
    """A player's are those that it plays itself, and not through a submission."""
    query = sa.select(matches.c.id).filter_by(status="live").order_by(matches.c.number)
    if player is None:
        return list(connection.scalars(query))
    use_custom_plans(connection)
    seated = query.add_columns(matches.c.players, matches.c.submissions).where(_seats(player))
    return [
        row.id
        for row in connection.execute(seated)
        if not (row.submissions and row.submissions[row.players.index(player)])
    ]


def live_by_game(connection: sa.Connection) -> dict[str, list[str]]:
    query = sa.select(matches.c.game, matches.c.id).filter_by(status="live")
    found: dict[str, list[str]] = {}
    for game, match_id in connection.execute(query.order_by(matches.c.number)):
        found.setdefault(game, []).append(match_id)
    return found


def live_ids_involving(connection: sa.Connection, player: str) -> list[str]:
    """Those that a player created, or has a seat in."""
    use_custom_plans(connection)
    live = sa.select(matches.c.id).filter_by(status="live").order_by(matches.c.number)
    return list(connection.scalars(live.where((matches.c.creator == player) | _seats(player))))


def live_options_size(connection: sa.Connection, creator: str) -> int:
    size = sa.func.sum(sa.func.length(sa.cast(matches.c.config, sa.Text)))
    query = sa.select(size).where(matches.c.status == "live", matches.c.creator == creator)
    return int(connection.scalar(query) or 0)


def set_abort_reason(connection: sa.Connection, ids: Sequence[str], reason: str) -> None:
    connection.execute(matches.update().where(matches.c.id.in_(ids)).values(abort_reason=reason))


def live_games(connection: sa.Connection) -> set[str]:
    return set(connection.scalars(sa.select(matches.c.game).filter_by(status="live")))


def count_live(connection: sa.Connection, creator: str) -> int:
    query = sa.select(sa.func.count()).select_from(matches)
    return connection.scalar(query.filter_by(status="live", creator=creator)) or 0


def page(
    connection: sa.Connection,
    *,
    game: str | None,
    player: str | None,
    status: str | None,
    before: int | None,
    limit: int,
) -> Sequence[sa.RowMapping]:
    """Summaries, newest first, of matches numbered below `before`."""
    use_custom_plans(connection)
    query, number, played = _SUMMARIES, matches.c.number, matches.c.game
    # Start from the smaller set: few matches are live or aborted, and a house bot has very many.
    if player and status in (None, "finished"):
        query = query.join(participants).where(participants.c.player == player)
        number, played = participants.c.match_number, participants.c.game
    elif player:
        query = query.where(_seats(player))
    if game:
        query = query.where(played == game)
    if status:
        query = query.where(matches.c.status == status)
    if before is not None:
        # PostgreSQL does not carry a bound across a join, and would walk down to it.
        query = query.where(number < before, matches.c.number < before)
    return connection.execute(query.order_by(number.desc()).limit(limit)).mappings().all()


def _seats(player: str) -> sa.Exists:
    own = participants.c
    return sa.exists().where(own.player == player, own.match_number == matches.c.number)
