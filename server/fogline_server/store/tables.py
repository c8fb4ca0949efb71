"""The schema. A change here needs a migration, and a test holds the two together."""

import base64
import json
import zlib
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

metadata = sa.MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


class UtcDateTime(sa.TypeDecorator[datetime]):
    """A time in UTC, which SQLite would otherwise give back without its zone."""

    impl = sa.DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


class PackableObject(sa.TypeDecorator[Any]):
    """A JSON object. It reads the same once it has been replaced by the string from `packed`."""

    impl = sa.JSON
    cache_ok = True

    @staticmethod
    def packed(value: dict[str, Any]) -> dict[str, Any] | str:
        text = json.dumps(value).encode()
        compressed = base64.b64encode(zlib.compress(text, 9))
        return compressed.decode() if len(compressed) < len(text) else value

    def process_result_value(self, value: Any, dialect: sa.Dialect) -> Any:
        if isinstance(value, str):
            return json.loads(zlib.decompress(base64.b64decode(value)))
        return value


server_secrets = sa.Table(
    "server_secrets",
    metadata,
    sa.Column("name", sa.String, primary_key=True),
    sa.Column("hash", sa.String, nullable=False),
)

players = sa.Table(
    "players",
    metadata,
    sa.Column("name", sa.String, primary_key=True),
    sa.Column("folded_name", sa.String, nullable=False, unique=True),
    sa.Column("kind", sa.String, nullable=False),
    sa.Column("owner", sa.ForeignKey("players.name"), index=True),
    sa.Column("token_hash", sa.String, unique=True),
    sa.Column("password_hash", sa.String),
    sa.Column("created_at", UtcDateTime, nullable=False),
    #: The organizer made it, by a roster or as a team's member, so a later roster may claim it.
    sa.Column("enrolled", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("suspended", sa.Boolean, nullable=False, server_default=sa.false()),
    #: Its token was handed to the organizer, and may never have reached the entrant.
    sa.Column("token_unused", sa.Boolean, nullable=False, server_default=sa.false()),
    #: The same for names that look alike. Not unique, since release 0.1.0 took such names.
    sa.Column("skeleton", sa.String, index=True),
)

#: The people who share a bot, beside its owner.
members = sa.Table(
    "members",
    metadata,
    sa.Column("bot", sa.ForeignKey("players.name"), primary_key=True),
    sa.Column("person", sa.ForeignKey("players.name"), primary_key=True, index=True),
    #: Someone who is only invited is no member yet.
    sa.Column("accepted", sa.Boolean, nullable=False),
    sa.Column("created_at", UtcDateTime, nullable=False),
)

#: What a roster says of a player. Only the organizer sees it.
private_details = sa.Table(
    "private_details",
    metadata,
    sa.Column("player", sa.ForeignKey("players.name"), primary_key=True),
    sa.Column("real_name", sa.String, nullable=False),
    sa.Column("email", sa.String, nullable=False),
    sa.Column("folded_email", sa.String, nullable=False, index=True),
    sa.Column("student_id", sa.String, nullable=False, index=True),
)

#: What a player keeps to bring to a seat, such as a deck. Nobody else sees it.
saved_setups = sa.Table(
    "saved_setups",
    metadata,
    sa.Column("player", sa.ForeignKey("players.name"), primary_key=True),
    sa.Column("game", sa.String, primary_key=True),
    sa.Column("name", sa.String, primary_key=True),
    sa.Column("setup", sa.JSON, nullable=False),
    sa.Column("saved_at", UtcDateTime, nullable=False),
)

password_links = sa.Table(
    "password_links",
    metadata,
    sa.Column("player", sa.ForeignKey("players.name"), primary_key=True),
    sa.Column("secret_hash", sa.String, nullable=False, unique=True),
    sa.Column("created_at", UtcDateTime, nullable=False),
)

#: The organizer's changes. Players appear only as keys, which follow a change of name.
audit_entries = sa.Table(
    "audit_entries",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("at", UtcDateTime, nullable=False),
    sa.Column("action", sa.String, nullable=False),
    sa.Column("player", sa.ForeignKey("players.name"), index=True),
    sa.Column("member", sa.ForeignKey("players.name"), index=True),
    #: No key, since the entry outlives a deleted tournament.
    sa.Column("tournament", sa.String, index=True),
    sa.Column("details", sa.JSON, nullable=False),
    #: Of `player`, in the entry of a renaming.
    sa.Column("former_name", sa.String),
)

sessions = sa.Table(
    "sessions",
    metadata,
    sa.Column("token_hash", sa.String, primary_key=True),
    sa.Column("player", sa.ForeignKey("players.name"), nullable=False, index=True),
    sa.Column("created_at", UtcDateTime, nullable=False, index=True),
)

uploads = sa.Table(
    "uploads",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("id", sa.String, nullable=False, unique=True),
    sa.Column("file", sa.LargeBinary, nullable=False),
)

lobbies = sa.Table(
    "lobbies",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("id", sa.String, nullable=False, unique=True),
    sa.Column("game", sa.String, nullable=False),
    sa.Column("status", sa.String, nullable=False),
    sa.Column("quick", sa.Boolean, nullable=False),
    sa.Column("creator", sa.String),
    sa.Column("changed_at", UtcDateTime, nullable=False),
    sa.Column("document", sa.JSON, nullable=False),
    #: All that it lacks is a slot for its uploaded bots.
    sa.Column("awaits_runner", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Index(None, "status", "changed_at"),
)

matches = sa.Table(
    "matches",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("id", sa.String, nullable=False, unique=True),
    sa.Column("game", sa.String, nullable=False),
    sa.Column("rules_version", sa.Integer, nullable=False),
    sa.Column("status", sa.String, nullable=False),
    sa.Column("players", sa.JSON, nullable=False),
    sa.Column("creator", sa.String),
    sa.Column("seed", sa.String, nullable=False),
    sa.Column("seed_chosen", sa.Boolean, nullable=False),
    sa.Column("rated", sa.Boolean, nullable=False),
    sa.Column("open_view", sa.Boolean, nullable=False),
    sa.Column("sealed_by", sa.String, index=True),
    sa.Column("games", sa.Integer),
    sa.Column("clocks", sa.JSON, nullable=False),
    sa.Column("result", sa.JSON),
    sa.Column("created_at", UtcDateTime, nullable=False),
    sa.Column("ended_at", UtcDateTime),
    sa.Column("public_config", PackableObject, nullable=False),
    sa.Column("config", PackableObject, nullable=False),
    sa.Column("setups", sa.JSON, nullable=False),
    sa.Column("submissions", sa.JSON(none_as_null=True)),
    sa.Column("abort_reason", sa.String),
    #: What it was played for, even if it no longer counts there. An entry check has no pairing.
    sa.Column("tournament", sa.String),
    sa.Column("pairing", sa.Integer),
    sa.Index(None, "status", "number"),
    sa.Index(None, "game", "number"),
    sa.Index(None, "status", "game", "number"),
)

#: Who plays in which match, for finding a player's matches.
participants = sa.Table(
    "participants",
    metadata,
    sa.Column("player", sa.String, primary_key=True),
    sa.Column("match_number", sa.ForeignKey("matches.number"), primary_key=True, index=True),
    sa.Column("game", sa.String, nullable=False),
    sa.Index(None, "player", "game", "match_number"),
    sqlite_with_rowid=False,
)

#: The log: all that happened in each match, in order.
records = sa.Table(
    "records",
    metadata,
    sa.Column("match_id", sa.ForeignKey("matches.id"), primary_key=True),
    sa.Column("sequence", sa.Integer, primary_key=True),
    sa.Column("data", sa.LargeBinary, nullable=False),
    sqlite_with_rowid=False,
)

#: Once a match is over, its records move here.
packed_logs = sa.Table(
    "packed_logs",
    metadata,
    sa.Column("match_id", sa.ForeignKey("matches.id"), primary_key=True),
    #: The sequence of the chunk's first record, and of the one after its last.
    sa.Column("first", sa.Integer, primary_key=True),
    sa.Column("stop", sa.Integer, nullable=False),
    sa.Column("data", sa.LargeBinary, nullable=False),
)
