"""The schema of submissions."""

import sqlalchemy as sa

from fogline_server.store.tables import UtcDateTime, metadata

submissions = sa.Table(
    "submissions",
    metadata,
    sa.Column("bot", sa.ForeignKey("players.name"), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("game", sa.String, nullable=False),
    sa.Column("status", sa.String, nullable=False),
    sa.Column("hash", sa.String, nullable=False, index=True),
    sa.Column("size", sa.BigInteger, nullable=False),
    sa.Column("has_file", sa.Boolean, nullable=False),
    sa.Column("filename", sa.String, nullable=False),
    sa.Column("class_name", sa.String, nullable=False),
    sa.Column("note", sa.String, nullable=False),
    #: The bot itself or one of its authors. None for the organizer.
    sa.Column("submitted_by", sa.ForeignKey("players.name")),
    sa.Column("submitted_at", UtcDateTime, nullable=False),
    #: It is checked under this tournament's settings.
    sa.Column("tournament", sa.ForeignKey("tournaments.id")),
    sa.Column("check_match", sa.ForeignKey("matches.id"), unique=True),
    sa.Column("aborted_checks", sa.Integer, nullable=False),
    sa.Column("check_after", UtcDateTime, nullable=False),
    sa.Column("verdict", sa.String),
    sa.Column("message", sa.String, nullable=False),
    #: Compressed.
    sa.Column("build_log", sa.LargeBinary),
    sa.Index(None, "status", "submitted_at"),
)

#: Submitted files by their hash, in parts, so that no transaction or query holds a whole one.
file_parts = sa.Table(
    "file_parts",
    metadata,
    sa.Column("hash", sa.String, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("data", sa.LargeBinary, nullable=False),
)

#: A bot has a row for each game for which it has handed something in.
uploaded_bots = sa.Table(
    "uploaded_bots",
    metadata,
    sa.Column("bot", sa.ForeignKey("players.name"), primary_key=True),
    sa.Column("game", sa.String, primary_key=True),
    #: The number of the submission that plays.
    sa.Column("active", sa.Integer),
    sa.Column("ladder", sa.Boolean, nullable=False),
    sa.Column("open", sa.Boolean, nullable=False),
    sa.Column("setup", sa.JSON),
    #: On the ladder. None puts a new version at the front of the queue.
    sa.Column("last_match", sa.ForeignKey("matches.id")),
)

#: At most one row: what the organizer has changed of the site's upload policy.
upload_policy = sa.Table(
    "upload_policy",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("document", sa.JSON, nullable=False),
)

#: The bots that may upload, whatever the policy says of others.
upload_permits = sa.Table(
    "upload_permits",
    metadata,
    sa.Column("bot", sa.ForeignKey("players.name"), primary_key=True),
)
