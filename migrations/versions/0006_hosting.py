"""Packed logs, and why a match was aborted."""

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
