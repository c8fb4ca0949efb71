"""Teams."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "members",
        sa.Column("bot", sa.String(), nullable=False),
        sa.Column("person", sa.String(), nullable=False),
        sa.Column("accepted", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["bot"], ["players.name"], name=op.f("fk_members_bot")),
        sa.ForeignKeyConstraint(["person"], ["players.name"], name=op.f("fk_members_person")),
        sa.PrimaryKeyConstraint("bot", "person", name=op.f("pk_members")),
    )
    op.create_index(op.f("ix_members_person"), "members", ["person"], unique=False)
