"""The versions that bots declare. A bot that declares none has the empty one."""

from collections.abc import Sequence

import sqlalchemy as sa

from fogline_server.store.contests.tables import bot_versions
from fogline_server.store.upserts import put

#: A submission's version is this and its number. No declared version can start so.
SUBMISSION_PREFIX = "#"


def of_submission(number: int) -> str:
    return f"{SUBMISSION_PREFIX}{number}"


def of(connection: sa.Connection, players: Sequence[str]) -> list[str]:
    rows = connection.execute(bot_versions.select().where(bot_versions.c.player.in_(players)))
    declared = {row.player: row.version for row in rows}
    return [declared.get(player, "") for player in players]


def declare(connection: sa.Connection, player: str, version: str) -> None:
    put(connection, bot_versions, [{"player": player, "version": version}])
