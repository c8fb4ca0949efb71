"""The schema of ladders and tournaments."""

import sqlalchemy as sa

from fogline_server.store.tables import UtcDateTime, metadata

#: The version that each bot declared when it last connected.
bot_versions = sa.Table(
    "bot_versions",
    metadata,
    sa.Column("player", sa.ForeignKey("players.name"), primary_key=True),
    sa.Column("version", sa.String, nullable=False),
)

seeks = sa.Table(
    "seeks",
    metadata,
    sa.Column("game", sa.String, primary_key=True),
    sa.Column("player", sa.ForeignKey("players.name"), primary_key=True),
    #: The bus address of the socket that asked. A seek lasts as long as someone is there.
    sa.Column("address", sa.String, nullable=False),
    sa.Column("setup", sa.JSON),
    sa.Column("since", UtcDateTime, nullable=False),
    sa.Column("last_match", sa.ForeignKey("matches.id")),
)

#: A match is sealed for as long as it has a row here: a setup that its player may still be using.
setup_seals = sa.Table(
    "setup_seals",
    metadata,
    sa.Column(
        "match_number", sa.ForeignKey("matches.number", ondelete="CASCADE"), primary_key=True
    ),
    sa.Column("player", sa.ForeignKey("players.name"), primary_key=True),
    sa.Column("game", sa.String, nullable=False),
    sa.Column("digest", sa.String, nullable=False),
    sa.Index("ix_setup_seals_setup", "player", "game", "digest", "match_number"),
)

#: Of a game's rated matches, `ended` have their place in its sequence, and `applied` are rated.
ladders = sa.Table(
    "ladders",
    metadata,
    sa.Column("game", sa.String, primary_key=True),
    sa.Column("ended", sa.Integer, nullable=False),
    sa.Column("applied", sa.Integer, nullable=False),
    #: The first of those applied that has been struck out, or restored, since.
    sa.Column("stale_from", sa.Integer),
)

rated_matches = sa.Table(
    "rated_matches",
    metadata,
    sa.Column("match_id", sa.ForeignKey("matches.id"), primary_key=True),
    sa.Column("game", sa.String, nullable=False),
    sa.Column("arranged_by", sa.String, nullable=False),
    sa.Column("versions", sa.JSON, nullable=False),
    sa.Column("sequence", sa.Integer),
    #: Why it moved no rating.
    sa.Column("objection", sa.String),
    #: Whether players who chose each other had an author in common then. Teams change later.
    sa.Column("shared_author", sa.Boolean, nullable=False, server_default=sa.false()),
    #: Why its tournament no longer counts it.
    sa.Column("struck", sa.String),
    sa.UniqueConstraint("game", "sequence"),
)

ratings = sa.Table(
    "ratings",
    metadata,
    sa.Column("game", sa.String, primary_key=True),
    sa.Column("player", sa.String, primary_key=True),
    sa.Column("version", sa.String, primary_key=True),
    #: Whether this is the version that played last.
    sa.Column("current", sa.Boolean, nullable=False),
    sa.Column("rating", sa.Double, nullable=False),
    sa.Column("document", sa.JSON, nullable=False),
    sa.Index(None, "game", "current", "rating", "player"),
)

rating_changes = sa.Table(
    "rating_changes",
    metadata,
    sa.Column("game", sa.String, primary_key=True),
    sa.Column("player", sa.String, primary_key=True),
    sa.Column("sequence", sa.Integer, primary_key=True),
    sa.Column("document", sa.JSON, nullable=False),
    sqlite_with_rowid=False,
)

#: Every change raises `revision` and stamps the rows that it touches, so readers fetch only those.
tournaments = sa.Table(
    "tournaments",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("id", sa.String, nullable=False, unique=True),
    sa.Column("status", sa.String, nullable=False),
    sa.Column("revision", sa.Integer, nullable=False),
    sa.Column("document", sa.JSON, nullable=False),
    sa.Column("terms", sa.JSON, nullable=False),
    sa.Index(None, "status", "number"),
)

entrants = sa.Table(
    "entrants",
    metadata,
    sa.Column("tournament", sa.ForeignKey("tournaments.id"), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("revision", sa.Integer, nullable=False),
    sa.Column("player", sa.String, nullable=False, index=True),
    sa.Column("local", sa.Boolean, nullable=False),
    sa.Column("document", sa.JSON, nullable=False),
)

pairings = sa.Table(
    "pairings",
    metadata,
    sa.Column("tournament", sa.ForeignKey("tournaments.id"), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("revision", sa.Integer, nullable=False),
    sa.Column("match", sa.ForeignKey("matches.id"), unique=True),
    sa.Column("document", sa.JSON, nullable=False),
    sa.Index(None, "tournament", "revision"),
)

#: The first message refused in each entry check. A match's log has only what was accepted.
check_refusals = sa.Table(
    "check_refusals",
    metadata,
    sa.Column("match_id", sa.ForeignKey("matches.id"), primary_key=True),
    sa.Column("message", sa.String, nullable=False),
)
