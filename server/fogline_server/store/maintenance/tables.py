"""The schema of deletions. They take several transactions, and these rows outlast a restart."""

import sqlalchemy as sa

from fogline_server.store.tables import metadata

deleted_players = sa.Table(
    "deleted_players",
    metadata,
    sa.Column("player", sa.ForeignKey("players.name"), primary_key=True),
    sa.Column("stage", sa.String, nullable=False),
)

queued_deletions = sa.Table(
    "queued_deletions",
    metadata,
    sa.Column("match_id", sa.ForeignKey("matches.id"), primary_key=True),
    #: The match stays, as an unrated one.
    sa.Column("rating_only", sa.Boolean, nullable=False),
)

#: At most one row. Without a number of days, unrated matches are kept for good.
retention = sa.Table(
    "retention",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("unrated_days", sa.Double),
)
