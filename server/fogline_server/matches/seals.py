"""A finished match shows its setups, so it stays sealed while a player still uses one of them."""

import asyncio
import logging
import time
from dataclasses import replace
from functools import cache
from typing import Any

import sqlalchemy as sa

from fogline_engines import Game, get_game
from fogline_engines.core.interfaces import BuiltInSetups
from fogline_server.matches.model import Caller, Match, MatchSummary, house_bot_name
from fogline_server.store import players
from fogline_server.store.contests import setup_seals
from fogline_server.store.contests.setup_seals import SETUPS, Setup
from fogline_server.store.database import Database

log = logging.getLogger("fogline")

#: A seek is dropped between matches and with its connection, so a short rest ends no use.
REST_S = 900
OPENING_INTERVAL_S = 60
_MATCHES_PER_WRITE = 200


def is_private(game: str, setup: Any) -> bool:
    return setup is not None and setup_seals.digest(setup) not in _built_in(get_game(game))


def seal_setups_in_use(connection: sa.Connection, match: Match) -> None:
    """For a match that has just been stored. One with `open_view` hides nothing anyway."""
    if match.sealed_by or match.open_view or match.games:
        return
    brought = [
        Setup.of(player, match.game, setup)
        for player, setup in zip(match.players, match.setups, strict=True)
        if not house_bot_name(player) and is_private(match.game, setup)
    ]
    in_use = [
        setup
        for setup in brought
        if setup_seals.seals_any(connection, setup)
        or setup in setup_seals.held(connection, setup.player)
    ]
    if in_use:
        setup_seals.add(connection, match.id, in_use)
        match.sealed_by = SETUPS


def as_seated(connection: sa.Connection, match: MatchSummary, caller: Caller) -> Caller:
    """Once a sealed match is over, a bot's authors may see what the bot saw."""
    if match.seat_of(caller) is None:
        for name, behind in players.behind(connection, match.players).items():
            if caller.player in behind:
                return replace(caller, player=name)
    return caller


class Opener:
    """What it remembers is lost in a restart, which only keeps matches sealed for longer."""

    def __init__(self, database: Database) -> None:
        self._database = database
        #: By setup and its latest match.
        self._unused_since: dict[tuple[Setup, int], float] = {}

    async def run(self) -> None:
        while True:
            await asyncio.sleep(OPENING_INTERVAL_S)
            try:
                await self.open_rested(time.monotonic())
            except Exception as error:
                self._unused_since.clear()  # nobody can seek during an outage
                log.error("could not open sealed matches: %s", error)

    async def open_rested(self, now: float) -> None:
        unused = await self._database.read(setup_seals.unused)
        self._unused_since = {key: self._unused_since.get(key, now) for key in unused.items()}
        for (setup, latest), since in self._unused_since.items():
            is_due = now - since >= REST_S
            while is_due:
                is_due = await self._database.write(
                    setup_seals.lift, setup, latest, _MATCHES_PER_WRITE
                )


@cache
def _built_in(game: Game[Any]) -> set[str]:
    if not isinstance(game, BuiltInSetups):
        return set()
    config = game.config_model()
    known = (game.check_setup(config, setup) for setup in game.built_in_setups(config))
    return set(map(setup_seals.digest, known))
