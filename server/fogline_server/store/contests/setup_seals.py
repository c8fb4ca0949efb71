"""Which setups keep which matches sealed, and which of them are in use."""

import hashlib
from collections.abc import Collection
from typing import Any, NamedTuple, Self

import orjson
import sqlalchemy as sa

from fogline_server.store.contests.tables import seeks, setup_seals
from fogline_server.store.submissions.tables import uploaded_bots
from fogline_server.store.tables import matches

#: A match's `sealed_by`, where that is no tournament's id.
SETUPS = "setups"

_KEY = (setup_seals.c.player, setup_seals.c.game, setup_seals.c.digest)


class Setup(NamedTuple):
    player: str
    game: str
    digest: str

    @classmethod
    def of(cls, player: str, game: str, setup: Any) -> Self:
        return cls(player, game, digest(setup))


def digest(setup: Any) -> str:
    return hashlib.sha256(orjson.dumps(setup, option=orjson.OPT_SORT_KEYS)).hexdigest()[:32]


def add(connection: sa.Connection, match_id: str, setups: Collection[Setup]) -> None:
    sealed = matches.update().filter_by(id=match_id).values(sealed_by=SETUPS)
    number = connection.scalar(sealed.returning(matches.c.number))
    rows = [setup._asdict() | {"match_number": number} for setup in setups]
    connection.execute(setup_seals.insert(), rows)


def seals_any(connection: sa.Connection, setup: Setup) -> bool:
    query = sa.select(setup_seals.c.match_number).filter_by(**setup._asdict()).limit(1)
    return connection.scalar(query) is not None


def held(connection: sa.Connection, player: str | None = None) -> set[Setup]:
    """The setups of seeks and of uploaded bots: everyone's, or one player's."""
    found: set[Setup] = set()
    for table, holder in ((seeks, seeks.c.player), (uploaded_bots, uploaded_bots.c.bot)):
        query = sa.select(holder, table.c.game, table.c.setup)
        rows = connection.execute(query.where(holder == player) if player else query)
        found.update(Setup.of(*row) for row in rows if row.setup is not None)
    return found


def unused(connection: sa.Connection) -> dict[Setup, int]:
    """Those that seal a match, and are neither held nor in play. Each with its latest match."""
    latest = sa.select(*_KEY, sa.func.max(setup_seals.c.match_number)).group_by(*_KEY)
    sealing = {Setup(*row[:-1]): row[-1] for row in connection.execute(latest)}
    if not sealing:
        return {}
    live = sa.select(*_KEY).join(matches).where(matches.c.status == "live")
    in_use = held(connection) | {Setup(*row) for row in connection.execute(live)}
    return {setup: number for setup, number in sealing.items() if setup not in in_use}


def lift(connection: sa.Connection, setup: Setup, latest: int, limit: int) -> bool:
    """From some of its matches, unless it is used again. Returns whether more may be left."""
    number = setup_seals.c.match_number
    own = sa.select(number).filter_by(**setup._asdict())
    if setup in held(connection, setup.player) or connection.scalar(own.where(number > latest)):
        return False
    numbers = list(connection.scalars(own.limit(limit)))
    connection.execute(setup_seals.delete().filter_by(**setup._asdict()).where(number.in_(numbers)))
    free = matches.c.number.in_(numbers) & ~sa.exists().where(number == matches.c.number)
    connection.execute(matches.update().where(free).values(sealed_by=None))
    return len(numbers) == limit
