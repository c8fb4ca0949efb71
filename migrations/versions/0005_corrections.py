"""Corrections, deleted players and matches, and how long matches are kept."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    _prepare_corrections()
    _prepare_deletions()


def _prepare_corrections() -> None:
    op.add_column("ladders", sa.Column("stale_from", sa.Integer(), nullable=True))
    op.add_column("rated_matches", sa.Column("struck", sa.String(), nullable=True))
    op.add_column("matches", sa.Column("tournament", sa.String(), nullable=True))
    op.add_column("matches", sa.Column("pairing", sa.Integer(), nullable=True))
    op.execute(
        "UPDATE matches SET (tournament, pairing) = "
        '(SELECT tournament, number FROM pairings WHERE "match" = matches.id) '
        'WHERE id IN (SELECT "match" FROM pairings)'
    )


def _prepare_deletions() -> None:
    op.create_index("ix_participants_match_number", "participants", ["match_number"])
    op.create_table(
        "deleted_players",
        sa.Column("player", sa.String(), nullable=False),
        sa.Column("stage", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["player"], ["players.name"], name=op.f("fk_deleted_players_player")
        ),
        sa.PrimaryKeyConstraint("player", name=op.f("pk_deleted_players")),
    )
    op.create_table(
        "queued_deletions",
        sa.Column("match_id", sa.String(), nullable=False),
        sa.Column("rating_only", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["match_id"], ["matches.id"], name=op.f("fk_queued_deletions_match_id")
        ),
        sa.PrimaryKeyConstraint("match_id", name=op.f("pk_queued_deletions")),
    )
    op.create_table(
        "retention",
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("unrated_days", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("number", name=op.f("pk_retention")),
    )
