"""The schema of runners."""

import sqlalchemy as sa

from fogline_server.store.tables import UtcDateTime, metadata

runners = sa.Table(
    "runners",
    metadata,
    sa.Column("name", sa.String, primary_key=True),
    #: None for a runner whose token comes from the server's settings, or from the server itself.
    sa.Column("token_hash", sa.String, unique=True),
    #: What it last said that bots can use.
    sa.Column("environment", sa.JSON),
    sa.Column("created_at", UtcDateTime, nullable=False),
)

#: Each running `fogline runner`. Several may share a runner's token.
instances = sa.Table(
    "runner_instances",
    metadata,
    sa.Column("id", sa.String, primary_key=True),
    sa.Column("runner", sa.ForeignKey("runners.name"), nullable=False),
    sa.Column("slots", sa.Integer, nullable=False),
    sa.Column("seen_at", UtcDateTime, nullable=False),
)

#: A match holds a slot from its creation until its runner has sent the logs.
assignments = sa.Table(
    "assignments",
    metadata,
    sa.Column("match_id", sa.ForeignKey("matches.id"), primary_key=True),
    #: None while it waits for another runner to take it over.
    sa.Column("instance", sa.ForeignKey("runner_instances.id")),
    sa.Column("purpose", sa.String, nullable=False),
)

#: Every seat that a submission has played, with its verdict if it failed there.
uploaded_seats = sa.Table(
    "uploaded_seats",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("match_id", sa.ForeignKey("matches.id"), nullable=False),
    sa.Column("seat", sa.Integer, nullable=False),
    sa.Column("bot", sa.ForeignKey("players.name"), nullable=False),
    sa.Column("submission", sa.Integer, nullable=False),
    sa.Column("purpose", sa.String, nullable=False),
    sa.Column("verdict", sa.String),
    sa.Column("detail", sa.String),
    #: It stays true when the log expires.
    sa.Column("has_printed", sa.Boolean, nullable=False),
    sa.UniqueConstraint("match_id", "seat"),
    sa.Index(None, "bot", "number"),
)

seat_logs = sa.Table(
    "seat_logs",
    metadata,
    sa.Column("seat", sa.ForeignKey("uploaded_seats.number"), primary_key=True),
    sa.Column("bot", sa.ForeignKey("players.name"), nullable=False),
    sa.Column("purpose", sa.String, nullable=False),
    sa.Column("size", sa.Integer, nullable=False),
    sa.Column("created_at", UtcDateTime, nullable=False, index=True),
    #: Compressed.
    sa.Column("data", sa.LargeBinary, nullable=False),
    sa.Index(None, "bot", "purpose", "seat", "size"),
)
