"""The schema of bots' notes."""

import sqlalchemy as sa

from fogline_server.store.tables import UtcDateTime, metadata

#: A row has the turns of one seat that were written together.
notes = sa.Table(
    "notes",
    metadata,
    sa.Column("number", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
    sa.Column("match_id", sa.ForeignKey("matches.id"), nullable=False),
    sa.Column("seat", sa.Integer, nullable=False),
    sa.Column("bot", sa.ForeignKey("players.name"), nullable=False),
    sa.Column("in_tournament", sa.Boolean, nullable=False),
    sa.Column("size", sa.Integer, nullable=False),
    sa.Column("created_at", UtcDateTime, nullable=False, index=True),
    #: Compressed.
    sa.Column("data", sa.LargeBinary, nullable=False),
    sa.Index("ix_notes_seat", "match_id", "seat", "number"),
    sa.Index("ix_notes_bot", "bot", "in_tournament", "size"),
)
