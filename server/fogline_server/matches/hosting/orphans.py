"""Finding live matches that nobody hosts, as when one was stored but its commit never answered."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from fogline_server.matches.archive import Archive
from fogline_server.matches.bus import Bus, match_address

log = logging.getLogger("fogline")

ORPHAN_CHECK_INTERVAL_S = 2.5


async def watch_for_orphans(
    archive: Archive, bus: Bus, recover: Callable[[str], Awaitable[None]]
) -> None:
    suspects: set[str] = set()
    while True:
        try:
            live = await archive.live_ids()
            unhosted = {
                match for match in live if not await bus.has_subscriber(match_address(match))
            }
            for match_id in unhosted & suspects:  # one seen only once may be on its way to a host
                await recover(match_id)
            suspects = unhosted - suspects
        except Exception as error:
            log.error("the check for matches without a host failed: %s", error)
        await asyncio.sleep(ORPHAN_CHECK_INTERVAL_S)
