"""Creates the matches that a ladder or a tournament has paired, and hands them to a host."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from fogline_server.matches.bus import NEW_MATCHES, Bus
from fogline_server.matches.lobbies.lobby import Lobby, Proposal, model_clock
from fogline_server.matches.model import Caller, Match
from fogline_server.store.database import Database


class SeatedPlayer(NamedTuple):
    player: str
    person: bool = False
    setup: Any = None
    #: How its runner times it, if it has one.
    measure: str | None = None
    #: The number of the submission that plays for it.
    submission: int | None = None
    is_model: bool = False


def new_match(game: str, players: Sequence[SeatedPlayer], **options: Any) -> Match:
    """A match with a fresh seed, not yet stored. `options` are a `Proposal`'s other fields."""
    seats: list[str | None] = [player.player for player in players]
    setups = [player.setup for player in players]
    proposal = Proposal(game=game, seats=seats, setups=setups, **options)
    lobby = Lobby.propose(proposal, Caller(organizer=True))
    for seat, player in zip(lobby.seats, players, strict=True):
        seat.person, seat.submission = player.person, player.submission
    match = lobby.start_if_full()
    assert match is not None
    match.clocks = [
        model_clock(proposal.clock)
        if player.is_model
        else clock.model_copy(update={"measure": player.measure or clock.measure})
        for clock, player in zip(match.clocks, players, strict=True)
    ]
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
