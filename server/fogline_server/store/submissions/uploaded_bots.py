"""For each bot and game: the submission that plays, and where."""

from collections.abc import Collection, Sequence

import sqlalchemy as sa

from fogline_server.store.contests.tables import ratings
from fogline_server.store.contests.versions import SUBMISSION_PREFIX
from fogline_server.store.submissions.tables import uploaded_bots
from fogline_server.store.tables import matches
from fogline_server.store.upserts import add_if_new

Rows = Sequence[sa.RowMapping]

_CAN_PLAY = uploaded_bots.c.active.is_not(None)
_ON_LADDER = _CAN_PLAY & uploaded_bots.c.ladder


def ensure(connection: sa.Connection, bot: str, game: str) -> None:
    add_if_new(connection, uploaded_bots, {"bot": bot, "game": game, "ladder": True, "open": False})


def amend(connection: sa.Connection, bot: str, game: str, **values: object) -> None:
    connection.execute(uploaded_bots.update().filter_by(bot=bot, game=game).values(values))


def get(connection: sa.Connection, bot: str, game: str) -> sa.RowMapping | None:
    query = uploaded_bots.select().filter_by(bot=bot, game=game)
    return connection.execute(query).mappings().first()


def of_bot(connection: sa.Connection, bot: str) -> Rows:
    query = uploaded_bots.select().filter_by(bot=bot).order_by(uploaded_bots.c.game)
    return connection.execute(query).mappings().all()


def playable(connection: sa.Connection, game: str, own: Collection[str]) -> Rows:
    """Those that are open to everyone, and those of `own`."""
    offered = uploaded_bots.c.open | uploaded_bots.c.bot.in_(own)
    query = uploaded_bots.select().filter_by(game=game).where(_CAN_PLAY, offered)
    return connection.execute(query.order_by(uploaded_bots.c.bot)).mappings().all()


def count_on_ladders(connection: sa.Connection) -> dict[str, int]:
    game = uploaded_bots.c.game
    query = sa.select(game, sa.func.count()).where(_ON_LADDER).group_by(game)
    return {row[0]: row[1] for row in connection.execute(query)}


def on_ladder(connection: sa.Connection, game: str) -> list[str]:
    query = sa.select(uploaded_bots.c.bot).filter_by(game=game).where(_ON_LADDER)
    return list(connection.scalars(query))


def on_ladders(connection: sa.Connection) -> Rows:
    """Each with its latest ladder match, its active version's rating, and its last version's."""
    own, last, bots = ratings.alias("own"), ratings.alias("last"), uploaded_bots.c
    version = sa.literal(SUBMISSION_PREFIX) + sa.cast(bots.active, sa.String)
    query = (
        sa.select(
            *(bots.bot, bots.game, bots.active),
            own.c.document.label("rating"),
            last.c.document.label("last_rating"),
            matches.c.players.label("last_table"),
            matches.c.ended_at,
        )
        .select_from(uploaded_bots)
        .outerjoin(
            own,
            sa.and_(own.c.game == bots.game, own.c.player == bots.bot, own.c.version == version),
        )
        .outerjoin(
            last, sa.and_(last.c.game == bots.game, last.c.player == bots.bot, last.c.current)
        )
        .outerjoin(matches, matches.c.id == bots.last_match)
    )
    return connection.execute(query.where(_ON_LADDER)).mappings().all()
