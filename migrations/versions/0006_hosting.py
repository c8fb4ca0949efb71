"""Packed logs, why a match was aborted, and the setups that keep a match sealed."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "packed_logs",
        sa.Column("match_id", sa.String(), nullable=False),
        sa.Column("first", sa.Integer(), nullable=False),
        sa.Column("stop", sa.Integer(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["match_id"], ["matches.id"], name=op.f("fk_packed_logs_match_id")),
        sa.PrimaryKeyConstraint("match_id", "first", name=op.f("pk_packed_logs")),
    )
    op.add_column("matches", sa.Column("abort_reason", sa.String(), nullable=True))
    op.create_table(
        "setup_seals",
        sa.Column("match_number", sa.Integer(), nullable=False),
        sa.Column("player", sa.String(), nullable=False),
        sa.Column("game", sa.String(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["match_number"],
            ["matches.number"],
            name=op.f("fk_setup_seals_match_number"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(["player"], ["players.name"], name=op.f("fk_setup_seals_player")),
        sa.PrimaryKeyConstraint("match_number", "player", name=op.f("pk_setup_seals")),
    )
    op.create_index(
        "ix_setup_seals_setup", "setup_seals", ["player", "game", "digest", "match_number"]
    )
