"""The organizer's abort of live matches, wherever they are hosted."""

import asyncio
from collections.abc import Sequence

import sqlalchemy as sa

from fogline_server.errors import Refusal
from fogline_server.matches.bus import Bus, match_address
from fogline_server.matches.commands import Fail, Request
from fogline_server.matches.model import Caller
from fogline_server.store import audit, matches
from fogline_server.store.database import Database

ABORT_TIMEOUT_S = 20
_RESEND_INTERVAL_S = 0.1


async def abort(
    database: Database, bus: Bus, ids: Sequence[str], reason: str, player: str | None = None
) -> None:
    """Returns once they are all over. `player` is the one whose matches they are, if any."""

    def note(connection: sa.Connection) -> None:
        matches.set_abort_reason(connection, ids, reason)
        if player:
            action = "aborted a player's matches"
            audit.record(connection, action, player=player, count=len(ids), reason=reason)
        else:
            audit.record(connection, "aborted a match", match=ids[0], reason=reason)

    await database.write(note)
    live, pause = set(ids), _RESEND_INTERVAL_S / 10
    try:
        async with asyncio.timeout(ABORT_TIMEOUT_S):
            while live:
                for match_id in live:
                    request = Request(Fail(match=match_id), Caller(organizer=True), reply_to="")
                    bus.publish(match_address(match_id), request)
                await asyncio.sleep(pause)
                pause = min(2 * pause, 10 * _RESEND_INTERVAL_S)
                live.intersection_update(await database.read(matches.live_ids))
    except TimeoutError:
        raise Refusal("unavailable", f"{len(live)} matches have not ended yet; try again") from None
