"""The audit trail: what the organizer changed, and when."""

from collections.abc import Sequence
from datetime import UTC, datetime

import sqlalchemy as sa

from fogline_server.store.tables import audit_entries


def record(
    connection: sa.Connection,
    /,
    action: str,
    *,
    player: str | None = None,
    member: str | None = None,
    tournament: str | None = None,
    former_name: str | None = None,
    **details: object,
) -> None:
    """Call this in the transaction of the change. `action` is a phrase: "renamed a player".

    `player` and `member` are ids of registered players, so never a house bot's. `details` are JSON
    values, and must hold no name, private detail or secret, since nothing erases them.
    """
    subjects = {"player": player, "member": member, "tournament": tournament}
    row = {"at": datetime.now(UTC), "action": action, "former_name": former_name}
    connection.execute(audit_entries.insert(), {**row, **subjects, "details": details})


def page(
    connection: sa.Connection,
    player: str | None,
    tournament: str | None,
    before: int | None,
    limit: int | None,
) -> Sequence[sa.RowMapping]:
    """Newest first."""
    query, own = audit_entries.select(), audit_entries.c
    if player:
        query = query.where((own.player == player) | (own.member == player))
    if tournament:
        query = query.filter_by(tournament=tournament)
    if before is not None:
        query = query.where(own.number < before)
    return connection.execute(query.order_by(own.number.desc()).limit(limit)).mappings().all()
