"""Limits on how many matches the live series may hold."""

import sqlalchemy as sa

from fogline_engines.training.series import MAX_SERIES_MATCHES
from fogline_server.errors import Refusal
from fogline_server.matches.model import house_bot_name
from fogline_server.store import matches
from fogline_server.store.database import advisory_lock

#: In the series that one player plays or created. Their turns must fit its outbox.
MAX_MATCHES_PER_PLAYER = 2 * MAX_SERIES_MATCHES
MAX_MATCHES_PER_SITE = 8 * MAX_SERIES_MATCHES


def check_quota(
    connection: sa.Connection, size: int, players: list[str], creator: str | None
) -> None:
    """Refuse a new series of `size` matches if it would pass a limit."""
    advisory_lock(connection, "series")
    live = [*matches.live_series(connection), (size, players, creator)]
    if sum(count for count, _, _ in live) > MAX_MATCHES_PER_SITE:
        limit = f"{MAX_MATCHES_PER_SITE:,}"
        raise Refusal("rate_limited", f"this server plays {limit} matches of series at once; wait")
    for name in (creator, *players):
        own = sum(count for count, seated, created_by in live if name in (created_by, *seated))
        if name and not house_bot_name(name) and own > MAX_MATCHES_PER_PLAYER:
            limit = f"{MAX_MATCHES_PER_PLAYER:,} matches"
            raise Refusal("rate_limited", f"{name} may have {limit} of series at once; wait")
