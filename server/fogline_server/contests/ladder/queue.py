"""One connection's standing on the ladders: its version, and the games that it seeks."""

import asyncio
import logging
import re
import secrets
from datetime import UTC, datetime
from typing import Any

from fogline_client.wire import VERSION_RULE
from fogline_engines import EngineError, get_game
from fogline_server.errors import Refusal
from fogline_server.matches.bus import Bus, Handler
from fogline_server.matches.commands import Seek, Unseek
from fogline_server.matches.model import Caller
from fogline_server.store.contests import seeks, versions
from fogline_server.store.database import Database

log = logging.getLogger("fogline")

#: Takes the name of a game whose ladder has work for the background.
LADDER_NEWS = "ladders"
REPEAT_EVERY_S = 5
_VERSION = re.compile(r"(\w[\w.+ -]{0,39})?")


async def declare_version(database: Database, caller: Caller, typed: str) -> None:
    version = typed.strip()
    if not _VERSION.fullmatch(version):
        raise Refusal("bad_request", VERSION_RULE)
    if caller.player is None or caller.is_person:
        return
    if await database.read(versions.of, [caller.player]) != [version]:
        await database.write(versions.declare, caller.player, version)


class LadderQueue:
    def __init__(self, database: Database, bus: Bus, player: str | None) -> None:
        self._database, self._bus, self._player = database, bus, player
        self._address = f"seeker.{secrets.token_hex(8)}"
        self._rows: dict[str, dict[str, Any]] = {}
        self._one_at_a_time = asyncio.Lock()
        self._repeating: asyncio.Task[None] | None = None

    async def handle(self, command: Seek | Unseek, answer: Handler) -> None:
        if self._player is None:
            raise Refusal("forbidden", "only a player can enter a ladder")
        brought = command.setup if isinstance(command, Seek) else None
        try:
            game = get_game(command.game)
            if isinstance(command, Seek):
                brought = await asyncio.to_thread(game.check_setup, game.config_model(), brought)
        except EngineError as error:
            raise Refusal("bad_config", str(error)) from None
        async with self._one_at_a_time:
            if isinstance(command, Seek):
                await self._enter(game.name, brought)
            elif self._rows.pop(game.name, None):
                await self._database.write(seeks.remove, game.name, self._player, self._address)
        if command.id is not None:
            answer({"type": "ack", "id": command.id})

    def close(self) -> None:
        """The matchmaker drops a seek when it finds nobody at its address."""
        if self._repeating:
            self._repeating.cancel()
            self._bus.unsubscribe(self._address, _ignore)

    async def _enter(self, game: str, setup: Any) -> None:
        if game in self._rows and self._rows[game]["setup"] == setup:
            return
        if self._repeating is None:
            self._bus.subscribe(self._address, _ignore)
            self._repeating = asyncio.create_task(self._repeat())
        row = {"game": game, "player": self._player, "address": self._address, "setup": setup}
        row["since"] = datetime.now(UTC)
        await self._database.write(seeks.enter, row)
        self._rows[game] = row
        self._bus.publish(LADDER_NEWS, game)

    async def _repeat(self) -> None:
        """A matchmaker on another machine may have failed to reach us, and dropped the seek."""
        while True:
            await asyncio.sleep(REPEAT_EVERY_S)
            try:
                async with self._one_at_a_time:
                    for game, row in self._rows.items():
                        if not await self._database.read(seeks.exists, game, row["player"]):
                            await self._database.write(seeks.restore, row)
            except Exception as error:
                log.warning("could not renew a seek: %s", error)


def _ignore(_: object) -> None:
    pass
