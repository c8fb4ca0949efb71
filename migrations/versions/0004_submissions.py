"""Submissions and runners."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "file_parts",
        sa.Column("hash", sa.String(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("hash", "number", name=op.f("pk_file_parts")),
    )
    op.create_table(
        "runners",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("token_hash", sa.String(), nullable=True),
        sa.Column("environment", sa.JSON(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_runners")),
        sa.UniqueConstraint("token_hash", name=op.f("uq_runners_token_hash")),
    )
    op.create_table(
        "upload_policy",
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("document", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("number", name=op.f("pk_upload_policy")),
    )
    op.create_table(
        "runner_instances",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("runner", sa.String(), nullable=False),
        sa.Column("slots", sa.Integer(), nullable=False),
        sa.Column("seen_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["runner"], ["runners.name"], name=op.f("fk_runner_instances_runner")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_runner_instances")),
    )
    op.create_table(
        "submissions",
        sa.Column("bot", sa.String(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("game", sa.String(), nullable=False),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("hash", sa.String(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("has_file", sa.Boolean(), nullable=False),
        sa.Column("filename", sa.String(), nullable=False),
        sa.Column("class_name", sa.String(), nullable=False),
        sa.Column("note", sa.String(), nullable=False),
        sa.Column("submitted_by", sa.String(), nullable=True),
        sa.Column("submitted_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("tournament", sa.String(), nullable=True),
        sa.Column("check_match", sa.String(), nullable=True),
        sa.Column("aborted_checks", sa.Integer(), nullable=False),
        sa.Column("check_after", sa.DateTime(timezone=True), nullable=False),
        sa.Column("verdict", sa.String(), nullable=True),
        sa.Column("message", sa.String(), nullable=False),
        sa.Column("build_log", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(["bot"], ["players.name"], name=op.f("fk_submissions_bot")),
        sa.ForeignKeyConstraint(
            ["check_match"], ["matches.id"], name=op.f("fk_submissions_check_match")
        ),
        sa.ForeignKeyConstraint(
            ["submitted_by"], ["players.name"], name=op.f("fk_submissions_submitted_by")
        ),
        sa.ForeignKeyConstraint(
            ["tournament"], ["tournaments.id"], name=op.f("fk_submissions_tournament")
        ),
        sa.PrimaryKeyConstraint("bot", "number", name=op.f("pk_submissions")),
        sa.UniqueConstraint("check_match", name=op.f("uq_submissions_check_match")),
    )
    op.create_index(op.f("ix_submissions_hash"), "submissions", ["hash"], unique=False)
    op.create_index(
        op.f("ix_submissions_status_submitted_at"),
        "submissions",
        ["status", "submitted_at"],
        unique=False,
    )
    op.create_table(
        "upload_permits",
        sa.Column("bot", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["bot"], ["players.name"], name=op.f("fk_upload_permits_bot")),
        sa.PrimaryKeyConstraint("bot", name=op.f("pk_upload_permits")),
    )
    op.create_table(
        "uploaded_bots",
        sa.Column("bot", sa.String(), nullable=False),
        sa.Column("game", sa.String(), nullable=False),
        sa.Column("active", sa.Integer(), nullable=True),
        sa.Column("ladder", sa.Boolean(), nullable=False),
        sa.Column("open", sa.Boolean(), nullable=False),
        sa.Column("setup", sa.JSON(), nullable=True),
        sa.Column("last_match", sa.String(), nullable=True),
        sa.ForeignKeyConstraint(["bot"], ["players.name"], name=op.f("fk_uploaded_bots_bot")),
        sa.ForeignKeyConstraint(
            ["last_match"], ["matches.id"], name=op.f("fk_uploaded_bots_last_match")
        ),
        sa.PrimaryKeyConstraint("bot", "game", name=op.f("pk_uploaded_bots")),
    )
    op.create_table(
        "uploaded_seats",
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("match_id", sa.String(), nullable=False),
        sa.Column("seat", sa.Integer(), nullable=False),
        sa.Column("bot", sa.String(), nullable=False),
        sa.Column("submission", sa.Integer(), nullable=False),
        sa.Column("purpose", sa.String(), nullable=False),
        sa.Column("verdict", sa.String(), nullable=True),
        sa.Column("detail", sa.String(), nullable=True),
        sa.Column("has_printed", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["bot"], ["players.name"], name=op.f("fk_uploaded_seats_bot")),
        sa.ForeignKeyConstraint(
            ["match_id"], ["matches.id"], name=op.f("fk_uploaded_seats_match_id")
        ),
        sa.PrimaryKeyConstraint("number", name=op.f("pk_uploaded_seats")),
        sa.UniqueConstraint("match_id", "seat", name=op.f("uq_uploaded_seats_match_id")),
    )
    op.create_index(
        op.f("ix_uploaded_seats_bot_number"), "uploaded_seats", ["bot", "number"], unique=False
    )
    op.create_table(
        "assignments",
        sa.Column("match_id", sa.String(), nullable=False),
        sa.Column("instance", sa.String(), nullable=True),
        sa.Column("purpose", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["instance"], ["runner_instances.id"], name=op.f("fk_assignments_instance")
        ),
        sa.ForeignKeyConstraint(["match_id"], ["matches.id"], name=op.f("fk_assignments_match_id")),
        sa.PrimaryKeyConstraint("match_id", name=op.f("pk_assignments")),
    )
    op.create_table(
        "seat_logs",
        sa.Column("seat", sa.Integer(), nullable=False),
        sa.Column("bot", sa.String(), nullable=False),
        sa.Column("purpose", sa.String(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["bot"], ["players.name"], name=op.f("fk_seat_logs_bot")),
        sa.ForeignKeyConstraint(
            ["seat"], ["uploaded_seats.number"], name=op.f("fk_seat_logs_seat")
        ),
        sa.PrimaryKeyConstraint("seat", name=op.f("pk_seat_logs")),
    )
    op.create_index(
        op.f("ix_seat_logs_bot_purpose_seat_size"),
        "seat_logs",
        ["bot", "purpose", "seat", "size"],
        unique=False,
    )
    op.create_index(op.f("ix_seat_logs_created_at"), "seat_logs", ["created_at"], unique=False)
    op.add_column(
        "lobbies",
        sa.Column("awaits_runner", sa.Boolean(), server_default=sa.false(), nullable=False),
    )
    op.add_column("matches", sa.Column("submissions", sa.JSON(none_as_null=True), nullable=True))
