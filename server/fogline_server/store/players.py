"""Players, and the hashes of their tokens and passwords and of the organizer's token.

A player's id is its name, exactly as it is stored.
"""

import secrets
import unicodedata
from collections.abc import Collection
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple, TypeAlias

import sqlalchemy as sa
from disarm import skeleton_key

from fogline_server.errors import Refusal
from fogline_server.store.accounts import members
from fogline_server.store.database import advisory_lock
from fogline_server.store.maintenance.tables import deleted_players
from fogline_server.store.tables import players, private_details, server_secrets

Kind: TypeAlias = Literal["bot", "guest", "account"]


class Player(NamedTuple):
    name: str
    kind: Kind
    #: The person who made this bot, if one did.
    owner: str | None
    has_token: bool
    created_at: datetime
    has_password: bool = False
    #: The organizer made it, by a roster or as a team's member.
    enrolled: bool = False
    suspended: bool = False
    #: Its token was handed to the organizer, and nothing has used it since.
    token_unused: bool = False
    members: tuple[str, ...] = ()

    @property
    def is_person(self) -> bool:
        return self.kind != "bot"

    @property
    def authors(self) -> tuple[str, ...]:
        return (self.owner, *self.members) if self.owner else self.members


_PLAYERS = sa.select(
    players.c.name,
    players.c.kind,
    players.c.owner,
    players.c.token_hash.is_not(None),
    players.c.created_at,
    players.c.password_hash.is_not(None),
    players.c.enrolled,
    players.c.suspended,
    players.c.token_unused,
)


def folded(name: str) -> str:
    """Names that fold alike are the same name."""
    return unicodedata.normalize("NFKC", name.strip()).casefold()


def skeleton(name: str) -> str:
    """The same for names that look alike, by Unicode's confusables (UTS #39)."""
    return skeleton_key(name)


def name_columns(name: str) -> dict[str, str]:
    return {"name": name, "folded_name": folded(name), "skeleton": skeleton(name)}


def check_free(connection: sa.Connection, name: str, *, but_for: str | None = None) -> None:
    holders = sa.select(players.c.name).filter_by(folded_name=folded(name))
    if holder := connection.scalar(holders.where(players.c.name != but_for)):
        raise Refusal("conflict", f"the name {holder!r} is taken")
    alike = sa.select(players.c.name).filter_by(skeleton=skeleton(name))
    if holder := connection.scalar(alike.where(players.c.name != but_for)):
        raise Refusal("conflict", f"the name {name!r} looks like {holder!r}, which is taken")


def free_names(connection: sa.Connection, stem: str, count: int, digits: int = 4) -> list[str]:
    """The stem and random numbers, which say nothing of a roster's order."""
    names: list[str] = []
    while missing := count - len(names):
        numbers = secrets.SystemRandom().sample(range(10**digits), min(2 * missing, 10**digits))
        tried = {skeleton(name := f"{stem} {number:0{digits}}"): name for number in numbers}
        holders = sa.select(players.c.skeleton).where(players.c.skeleton.in_(tried))
        taken = set(connection.scalars(holders))
        names += [name for key, name in tried.items() if key not in taken][:missing]
        digits += 1
    return names


def add_accounts(connection: sa.Connection, stem: str, count: int) -> list[str]:
    """For the organizer: people with made-up names, and no password yet."""
    advisory_lock(connection, "new players")
    row = {"kind": "account", "enrolled": True, "created_at": datetime.now(UTC)}
    if names := free_names(connection, stem, count):
        connection.execute(players.insert(), [row | name_columns(name) for name in names])
    return names


def add(
    connection: sa.Connection,
    name: str,
    token_hash: str | None,
    kind: Kind = "bot",
    owner: str | None = None,
    *,
    enrolled: bool = False,
) -> None:
    advisory_lock(connection, "new players")
    check_free(connection, name)
    row = {"kind": kind, "owner": owner, "token_hash": token_hash, "enrolled": enrolled}
    connection.execute(
        players.insert(), {**name_columns(name), **row, "created_at": datetime.now(UTC)}
    )


def named(connection: sa.Connection, name: str) -> Player | None:
    """The player of that name, given in any letter case."""
    found = _load(connection, _PLAYERS.where(players.c.folded_name == folded(name)))
    return found[0] if found else None


def require(connection: sa.Connection, name: str) -> Player:
    if player := named(connection, name):
        return player
    raise Refusal("not_found", f"there is no player {name[:64]!r}")


def by_id(connection: sa.Connection, ids: Collection[str]) -> dict[str, Player]:
    return {each.name: each for each in _load(connection, _PLAYERS.where(players.c.name.in_(ids)))}


def with_token(connection: sa.Connection, token_hash: str) -> Player | None:
    """Without its members, since every request of a bot asks this."""
    row = connection.execute(_PLAYERS.where(players.c.token_hash == token_hash)).first()
    return Player(*row) if row else None


def page(connection: sa.Connection, search: str, after: str, limit: int) -> list[Player]:
    """In the order of their names. `search` is part of a name or of a private detail."""
    deleted = sa.exists().where(deleted_players.c.player == players.c.name)
    query = _PLAYERS.where(players.c.folded_name > folded(after), ~deleted)
    if search:
        own = private_details.c
        query = query.outerjoin(private_details).where(
            players.c.folded_name.contains(folded(search), autoescape=True)
            | own.folded_email.contains(folded(search), autoescape=True)
            | own.real_name.icontains(search, autoescape=True)
            | own.student_id.icontains(search, autoescape=True)
        )
    return _load(connection, query.order_by(players.c.folded_name).limit(limit))


def owned_by(connection: sa.Connection, owner: str) -> list[Player]:
    query = _PLAYERS.where(players.c.owner == owner).order_by(players.c.created_at)
    return _load(connection, query)


def authors(connection: sa.Connection, bot_id: str) -> set[str]:
    """A bot's owner and members."""
    bot = by_id(connection, [bot_id]).get(bot_id)
    return set(bot.authors if bot else ())


def behind(connection: sa.Connection, ids: Collection[str]) -> dict[str, frozenset[str]]:
    """Each player and its authors. To a ladder, players whose sets overlap are one owner's."""
    found = by_id(connection, ids)
    return {name: frozenset((name, *player.authors)) for name, player in found.items()}


def bots_of(connection: sa.Connection, person_id: str) -> list[Player]:
    """The bots that a person owns or is a member of, oldest first."""
    joined = players.c.name.in_(members.teams_of(connection, person_id))
    query = _PLAYERS.where((players.c.owner == person_id) | joined)
    return _load(connection, query.order_by(players.c.created_at))


def _load(connection: sa.Connection, query: "sa.Select[*tuple[Any, ...]]") -> list[Player]:
    found = [Player(*row) for row in connection.execute(query)]
    teams = members.of_each(connection, [each.name for each in found if not each.is_person])
    return [each._replace(members=tuple(teams.get(each.name, ()))) for each in found]


def set_token_hash(
    connection: sa.Connection, name: str, token_hash: str | None, *, unused: bool = False
) -> None:
    _update(connection, name, token_hash=token_hash, token_unused=unused)


def mark_token_used(connection: sa.Connection, token_hash: str) -> None:
    holder = players.update().filter_by(token_hash=token_hash)
    connection.execute(holder.values(token_unused=False))


def set_suspended(connection: sa.Connection, name: str, suspended: bool) -> None:
    _update(connection, name, suspended=suspended)


def _update(connection: sa.Connection, name: str, **values: object) -> None:
    connection.execute(players.update().filter_by(name=name).values(values))


def password_hash(connection: sa.Connection, name: str) -> str | None:
    return connection.execute(sa.select(players.c.password_hash).filter_by(name=name)).scalar()


def set_password_hash(connection: sa.Connection, name: str, hashed: str | None) -> None:
    """An account without a password waits for its link, and nobody can sign in to it."""
    _update(connection, name, kind="account", password_hash=hashed)


def ensure_secret(connection: sa.Connection, name: str, proposed_hash: str) -> str:
    """The stored hash of one of the server's secrets. The first proposal is the one kept."""
    advisory_lock(connection, "secrets")
    stored = connection.scalar(sa.select(server_secrets.c.hash).filter_by(name=name))
    if stored is None:
        connection.execute(server_secrets.insert(), {"name": name, "hash": proposed_hash})
    return stored or proposed_hash
