"""Which bots of a live match are not there to play it."""

from typing import Literal

from pydantic import BaseModel

from fogline_server.matches.bus import Bus, player_address
from fogline_server.matches.model import MatchSummary
from fogline_server.store import players
from fogline_server.store.database import Database


class Absence(BaseModel):
    seat: int
    cause: Literal["not_connected", "no_token"]


async def absences(database: Database, bus: Bus, match: MatchSummary) -> list[Absence]:
    """People, house bots and uploaded bots are never among them."""
    if match.result:
        return []
    known, found = await database.read(players.by_id, match.players), []
    for seat, name in enumerate(match.players):
        bot = known.get(name)
        if bot is None or bot.is_person or match.submission_in(seat):
            continue
        if not bot.has_token or bot.suspended:
            found.append(Absence(seat=seat, cause="no_token"))
        elif not await bus.has_subscriber(player_address(name)):
            found.append(Absence(seat=seat, cause="not_connected"))
    return found
