"""Players, and the hashes of their tokens and passwords and of the organizer's token."""

import unicodedata
from datetime import UTC, datetime
from typing import Literal, NamedTuple, TypeAlias

import sqlalchemy as sa

from fogline_server.errors import Refusal
from fogline_server.store.database import advisory_lock
from fogline_server.store.tables import members, players, server_secrets

Kind: TypeAlias = Literal["bot", "guest", "account"]


class Player(NamedTuple):
    name: str
    kind: Kind
    #: The person who made this bot, if one did.
    owner: str | None
    has_token: bool
    created_at: datetime

    @property
    def is_person(self) -> bool:
        return self.kind != "bot"


_PLAYERS = sa.select(
    players.c.name,
    players.c.kind,
    players.c.owner,
    players.c.token_hash.is_not(None),
    players.c.created_at,
)


def folded(name: str) -> str:
    """Names that fold alike are the same name."""
    return unicodedata.normalize("NFKC", name.strip()).casefold()


def add(
    connection: sa.Connection,
    name: str,
    token_hash: str | None,
    kind: Kind = "bot",
    owner: str | None = None,
) -> None:
    advisory_lock(connection, "new players")
    if existing := named(connection, name):
        raise Refusal("conflict", f"the name {existing.name!r} is taken")
    row = {"name": name, "folded_name": folded(name), "kind": kind, "owner": owner}
    connection.execute(
        players.insert(), {**row, "token_hash": token_hash, "created_at": datetime.now(UTC)}
    )


def named(connection: sa.Connection, name: str) -> Player | None:
    """The player of that name, given in any letter case."""
    row = connection.execute(_PLAYERS.where(players.c.folded_name == folded(name))).first()
    return Player(*row) if row else None


def with_token(connection: sa.Connection, token_hash: str) -> str | None:
    return connection.execute(sa.select(players.c.name).filter_by(token_hash=token_hash)).scalar()


def owned_by(connection: sa.Connection, owner: str) -> list[Player]:
    query = _PLAYERS.where(players.c.owner == owner).order_by(players.c.created_at)
    return [Player(*row) for row in connection.execute(query)]


def authors(connection: sa.Connection, bot_id: str) -> set[str]:
    """A bot's owner and members. A player's id is its name, exactly as it is stored."""
    owner = sa.select(players.c.owner).where(players.c.name == bot_id, players.c.owner.is_not(None))
    joined = sa.select(members.c.person).where(members.c.bot == bot_id, members.c.accepted)
    return set(connection.scalars(sa.union(owner, joined)))


def bots_of(connection: sa.Connection, person_id: str) -> list[Player]:
    """The bots that a person owns or is a member of, oldest first."""
    owned = sa.select(players.c.name).where(players.c.owner == person_id).correlate(None)
    joined = sa.select(members.c.bot).where(members.c.person == person_id, members.c.accepted)
    query = _PLAYERS.where(players.c.name.in_(sa.union(owned, joined)))
    return [Player(*row) for row in connection.execute(query.order_by(players.c.created_at))]


def set_token_hash(connection: sa.Connection, name: str, token_hash: str | None) -> None:
    connection.execute(players.update().filter_by(name=name).values(token_hash=token_hash))


def password_hash(connection: sa.Connection, name: str) -> str | None:
    return connection.execute(sa.select(players.c.password_hash).filter_by(name=name)).scalar()


def set_password_hash(connection: sa.Connection, name: str, hashed: str) -> None:
    account = {"kind": "account", "password_hash": hashed}
    connection.execute(players.update().filter_by(name=name).values(account))


def ensure_secret(connection: sa.Connection, name: str, proposed_hash: str) -> str:
    """The stored hash of one of the server's secrets. The first proposal is the one kept."""
    advisory_lock(connection, "secrets")
    stored = connection.scalar(sa.select(server_secrets.c.hash).filter_by(name=name))
    if stored is None:
        connection.execute(server_secrets.insert(), {"name": name, "hash": proposed_hash})
    return stored or proposed_hash
