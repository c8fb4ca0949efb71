"""Teams, private details, password links and the audit trail."""

import sqlalchemy as sa
from alembic import op
from disarm import skeleton_key

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    for table, column in (
        ("players", "enrolled"),
        ("players", "suspended"),
        ("players", "token_unused"),
        ("rated_matches", "shared_author"),
    ):
        flag = sa.Column(column, sa.Boolean(), nullable=False, server_default=sa.false())
        op.add_column(table, flag)
    op.execute(
        "UPDATE players SET enrolled = true WHERE name IN (SELECT player FROM entrants WHERE local)"
    )
    _mark_shared_owners()
    _add_skeletons()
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
    op.create_table(
        "private_details",
        sa.Column("player", sa.String(), nullable=False),
        sa.Column("real_name", sa.String(), nullable=False),
        sa.Column("email", sa.String(), nullable=False),
        sa.Column("folded_email", sa.String(), nullable=False),
        sa.Column("student_id", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["player"], ["players.name"], name=op.f("fk_private_details_player")
        ),
        sa.PrimaryKeyConstraint("player", name=op.f("pk_private_details")),
    )
    for column in ("folded_email", "student_id"):
        op.create_index(op.f(f"ix_private_details_{column}"), "private_details", [column])
    op.create_table(
        "password_links",
        sa.Column("player", sa.String(), nullable=False),
        sa.Column("secret_hash", sa.String(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["player"], ["players.name"], name=op.f("fk_password_links_player")
        ),
        sa.PrimaryKeyConstraint("player", name=op.f("pk_password_links")),
        sa.UniqueConstraint("secret_hash", name=op.f("uq_password_links_secret_hash")),
    )
    op.create_table(
        "audit_entries",
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("action", sa.String(), nullable=False),
        sa.Column("player", sa.String(), nullable=True),
        sa.Column("member", sa.String(), nullable=True),
        sa.Column("tournament", sa.String(), nullable=True),
        sa.Column("details", sa.JSON(), nullable=False),
        sa.Column("former_name", sa.String(), nullable=True),
        sa.ForeignKeyConstraint(["player"], ["players.name"], name=op.f("fk_audit_entries_player")),
        sa.ForeignKeyConstraint(["member"], ["players.name"], name=op.f("fk_audit_entries_member")),
        sa.PrimaryKeyConstraint("number", name=op.f("pk_audit_entries")),
    )
    for column in ("player", "member", "tournament"):
        op.create_index(op.f(f"ix_audit_entries_{column}"), "audit_entries", [column])


def _add_skeletons() -> None:
    op.add_column("players", sa.Column("skeleton", sa.String(), nullable=True))
    op.create_index(op.f("ix_players_skeleton"), "players", ["skeleton"])
    connection = op.get_bind()
    names = connection.scalars(sa.text("SELECT name FROM players")).all()
    if names:
        connection.execute(
            sa.text("UPDATE players SET skeleton = :skeleton WHERE name = :name"),
            [{"name": name, "skeleton": skeleton_key(name)} for name in names],
        )


def _mark_shared_owners() -> None:
    op.execute("""
        UPDATE rated_matches SET shared_author = true WHERE match_id IN (
            SELECT matches.id FROM participants
            JOIN players ON players.name = participants.player
            JOIN matches ON matches.number = participants.match_number
            JOIN rated_matches AS rated ON rated.match_id = matches.id
            WHERE rated.arranged_by = 'players'
            GROUP BY matches.id, coalesce(players.owner, players.name) HAVING count(*) > 1
        )
    """)
