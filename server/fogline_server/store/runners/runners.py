"""Runners' tokens, and their instances."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from fogline_server.store.runners.tables import assignments, instances, runners
from fogline_server.store.upserts import add_if_new, put

Rows = Sequence[sa.RowMapping]


def ensure(connection: sa.Connection, name: str, token_hash: str | None = None) -> None:
    row = {"name": name, "token_hash": token_hash, "created_at": datetime.now(UTC)}
    add_if_new(connection, runners, row)


def remove(connection: sa.Connection, name: str) -> None:
    connection.execute(runners.delete().filter_by(name=name))


def exist(connection: sa.Connection) -> bool:
    return connection.scalar(sa.select(runners.c.name).limit(1)) is not None


def everyone(connection: sa.Connection) -> Rows:
    query = sa.select(runners.c.name, runners.c.environment, runners.c.created_at)
    return connection.execute(query.order_by(runners.c.created_at)).mappings().all()


def with_token(connection: sa.Connection, token_hash: str) -> str | None:
    return connection.execute(sa.select(runners.c.name).filter_by(token_hash=token_hash)).scalar()


def set_environment(connection: sa.Connection, name: str, environment: dict[str, Any]) -> None:
    connection.execute(runners.update().filter_by(name=name).values(environment=environment))


def instance(connection: sa.Connection, instance_id: str) -> sa.RowMapping | None:
    return connection.execute(instances.select().filter_by(id=instance_id)).mappings().first()


def all_instances(connection: sa.Connection) -> Rows:
    """Each with the number of its slots that are `busy`."""
    busy = sa.select(sa.func.count()).where(assignments.c.instance == instances.c.id)
    query = sa.select(instances, busy.scalar_subquery().label("busy")).order_by(instances.c.id)
    return connection.execute(query).mappings().all()


def add_instance(connection: sa.Connection, instance_id: str, runner: str, slots: int) -> None:
    row = {"id": instance_id, "runner": runner, "slots": slots, "seen_at": datetime.now(UTC)}
    put(connection, instances, [row])


def mark_seen(connection: sa.Connection, instance_id: str) -> None:
    seen = instances.update().filter_by(id=instance_id).values(seen_at=datetime.now(UTC))
    connection.execute(seen)


def remove_instances(connection: sa.Connection, ids: Collection[str]) -> None:
    """Their matches wait for another."""
    theirs = assignments.update().where(assignments.c.instance.in_(ids))
    connection.execute(theirs.values(instance=None))
    connection.execute(instances.delete().where(instances.c.id.in_(ids)))
