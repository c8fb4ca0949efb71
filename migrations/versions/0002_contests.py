"""Ladders and tournaments."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "ladders",
        sa.Column("game", sa.String(), nullable=False),
        sa.Column("ended", sa.Integer(), nullable=False),
        sa.Column("applied", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("game", name=op.f("pk_ladders")),
    )
    op.create_table(
        "rating_changes",
        sa.Column("game", sa.String(), nullable=False),
        sa.Column("player", sa.String(), nullable=False),
        sa.Column("sequence", sa.Integer(), nullable=False),
        sa.Column("document", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("game", "player", "sequence", name=op.f("pk_rating_changes")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "ratings",
        sa.Column("game", sa.String(), nullable=False),
        sa.Column("player", sa.String(), nullable=False),
        sa.Column("version", sa.String(), nullable=False),
        sa.Column("current", sa.Boolean(), nullable=False),
        sa.Column("rating", sa.Double(), nullable=False),
        sa.Column("document", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("game", "player", "version", name=op.f("pk_ratings")),
    )
    op.create_index(
        op.f("ix_ratings_game_current_rating_player"),
        "ratings",
        ["game", "current", "rating", "player"],
        unique=False,
    )
    op.create_table(
        "tournaments",
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("document", sa.JSON(), nullable=False),
        sa.Column("terms", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("number", name=op.f("pk_tournaments")),
        sa.UniqueConstraint("id", name=op.f("uq_tournaments_id")),
    )
    op.create_index(
        op.f("ix_tournaments_status_number"), "tournaments", ["status", "number"], unique=False
    )
    op.create_table(
        "bot_versions",
        sa.Column("player", sa.String(), nullable=False),
        sa.Column("version", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["player"], ["players.name"], name=op.f("fk_bot_versions_player")),
        sa.PrimaryKeyConstraint("player", name=op.f("pk_bot_versions")),
    )
    op.create_table(
        "check_refusals",
        sa.Column("match_id", sa.String(), nullable=False),
        sa.Column("message", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["match_id"], ["matches.id"], name=op.f("fk_check_refusals_match_id")
        ),
        sa.PrimaryKeyConstraint("match_id", name=op.f("pk_check_refusals")),
    )
    op.create_table(
        "entrants",
        sa.Column("tournament", sa.String(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("player", sa.String(), nullable=False),
        sa.Column("local", sa.Boolean(), nullable=False),
        sa.Column("document", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["tournament"], ["tournaments.id"], name=op.f("fk_entrants_tournament")
        ),
        sa.PrimaryKeyConstraint("tournament", "number", name=op.f("pk_entrants")),
    )
    op.create_index(op.f("ix_entrants_player"), "entrants", ["player"], unique=False)
    op.create_table(
        "pairings",
        sa.Column("tournament", sa.String(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("match", sa.String(), nullable=True),
        sa.Column("document", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["match"], ["matches.id"], name=op.f("fk_pairings_match")),
        sa.ForeignKeyConstraint(
            ["tournament"], ["tournaments.id"], name=op.f("fk_pairings_tournament")
        ),
        sa.PrimaryKeyConstraint("tournament", "number", name=op.f("pk_pairings")),
        sa.UniqueConstraint("match", name=op.f("uq_pairings_match")),
    )
    op.create_index(
        op.f("ix_pairings_tournament_revision"),
        "pairings",
        ["tournament", "revision"],
        unique=False,
    )
    op.create_table(
        "rated_matches",
        sa.Column("match_id", sa.String(), nullable=False),
        sa.Column("game", sa.String(), nullable=False),
        sa.Column("arranged_by", sa.String(), nullable=False),
        sa.Column("versions", sa.JSON(), nullable=False),
        sa.Column("sequence", sa.Integer(), nullable=True),
        sa.Column("objection", sa.String(), nullable=True),
        sa.ForeignKeyConstraint(
            ["match_id"], ["matches.id"], name=op.f("fk_rated_matches_match_id")
        ),
        sa.PrimaryKeyConstraint("match_id", name=op.f("pk_rated_matches")),
        sa.UniqueConstraint("game", "sequence", name=op.f("uq_rated_matches_game")),
    )
    op.create_table(
        "seeks",
        sa.Column("game", sa.String(), nullable=False),
        sa.Column("player", sa.String(), nullable=False),
        sa.Column("address", sa.String(), nullable=False),
        sa.Column("setup", sa.JSON(), nullable=True),
        sa.Column("since", sa.DateTime(timezone=True), nullable=False),
        sa.Column("last_match", sa.String(), nullable=True),
        sa.ForeignKeyConstraint(["last_match"], ["matches.id"], name=op.f("fk_seeks_last_match")),
        sa.ForeignKeyConstraint(["player"], ["players.name"], name=op.f("fk_seeks_player")),
        sa.PrimaryKeyConstraint("game", "player", name=op.f("pk_seeks")),
    )
