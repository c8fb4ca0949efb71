"""How the server itself seats players at a match."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from fogline_server.matches.bus import NEW_MATCHES, Bus
from fogline_server.matches.lobbies.lobby import Lobby, Proposal
from fogline_server.matches.model import Caller, Match
from fogline_server.store.database import Database


class Sitter(NamedTuple):
    player: str
    person: bool = False
    setup: Any = None


def new_match(game: str, sitters: Sequence[Sitter], **terms: Any) -> Match:
    """A match with a fresh seed, not yet stored. `terms` are a lobby's."""
    seats: list[str | None] = [sitter.player for sitter in sitters]
    setups = [sitter.setup for sitter in sitters]
    proposal = Proposal(game=game, seats=seats, setups=setups, **terms)
    lobby = Lobby.propose(proposal, Caller(organizer=True))
    for seat, sitter in zip(lobby.seats, sitters, strict=True):
        seat.person = sitter.person
    match = lobby.start_if_full()
    assert match is not None
    return match


async def store_and_host(
    database: Database, bus: Bus, matches: Sequence[Match], store: Callable[[sa.Connection], bool]
) -> bool:
    """Hand `matches` to a host if `store` says that it stored them, even if cancelled meanwhile."""

    async def both() -> bool:
        if stored := await database.write(store):
            for match in matches:
                bus.publish(NEW_MATCHES, match)
        return stored

    return await asyncio.shield(both())
