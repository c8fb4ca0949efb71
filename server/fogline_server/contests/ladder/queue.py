"""One connection's places in the ladders' queues, and its bot's declared version."""

import asyncio
import logging
import re
import secrets
from datetime import UTC, datetime
from typing import Any

from fogline_client.wire import VERSION_RULE, Message
from fogline_engines import EngineError, get_game
from fogline_server.errors import Refusal
from fogline_server.matches.bus import Bus, Handler
from fogline_server.matches.commands import Seek, Unseek
from fogline_server.matches.model import Caller
from fogline_server.offered_games import check_ranked
from fogline_server.store.contests import seeks, versions
from fogline_server.store.database import Database

log = logging.getLogger("fogline")

#: The bus address that is sent a game's name when someone joins its queue.
LADDER_CHANGES = "ladders"
RENEW_INTERVAL_S = 5
_VERSION = re.compile(r"(\w[\w.+ -]{0,39})?")


async def declare_version(database: Database, caller: Caller, typed: str) -> None:
    version = typed.strip()
    if not _VERSION.fullmatch(version):
        raise Refusal("bad_request", VERSION_RULE)
    if caller.player is None or caller.is_person or caller.given:
        return
    if await database.read(versions.of, [caller.player]) != [version]:
        await database.write(versions.declare, caller.player, version)


class LadderQueue:
    def __init__(self, database: Database, bus: Bus, player: str | None, send: Handler) -> None:
        self._database, self._bus, self._player, self._send = database, bus, player, send
        self._address = f"seeker.{secrets.token_hex(8)}"
        self._rows: dict[str, dict[str, Any]] = {}
        #: For each game, why the player was last told that it waits.
        self._told: dict[str, str] = {}
        self._lock = asyncio.Lock()
        self._renewing: asyncio.Task[None] | None = None

    async def handle(self, command: Seek | Unseek) -> None:
        if self._player is None:
            raise Refusal("forbidden", "only a player can enter a ladder")
        setup = command.setup if isinstance(command, Seek) else None
        try:
            game = get_game(command.game)
            if isinstance(command, Seek):
                check_ranked(game.name)
                setup = await asyncio.to_thread(game.check_setup, game.config_model(), setup)
        except EngineError as error:
            raise Refusal("bad_config", str(error)) from None
        async with self._lock:
            if isinstance(command, Seek):
                await self._enter(game.name, setup)
            elif self._rows.pop(game.name, None):
                await self._database.write(seeks.remove, game.name, self._player, self._address)
        if command.id is not None:
            self._send({"type": "ack", "id": command.id})

    def close(self) -> None:
        """The matchmaker drops a seek when it finds nobody at its address."""
        if self._renewing:
            self._renewing.cancel()
            self._bus.unsubscribe(self._address, self._tell)

    async def _enter(self, game: str, setup: Any) -> None:
        if game in self._rows and self._rows[game]["setup"] == setup:
            return
        if self._renewing is None:
            self._bus.subscribe(self._address, self._tell)
            self._renewing = asyncio.create_task(self._renew())
        row = {"game": game, "player": self._player, "address": self._address, "setup": setup}
        row["since"] = datetime.now(UTC)
        await self._database.write(seeks.enter, row)
        self._rows[game] = row
        self._told.pop(game, None)
        self._bus.publish(LADDER_CHANGES, game)

    def _tell(self, message: Message) -> None:
        """The matchmaker repeats itself every round, and the player needs to hear it once."""
        if message["game"] in self._rows and self._told.get(message["game"]) != message["message"]:
            self._told[message["game"]] = message["message"]
            self._send(message)

    async def _renew(self) -> None:
        """A matchmaker on another machine may have failed to reach us, and dropped the seek."""
        while True:
            await asyncio.sleep(RENEW_INTERVAL_S)
            try:
                async with self._lock:
                    for game, row in self._rows.items():
                        if not await self._database.read(seeks.exists, game, row["player"]):
                            await self._database.write(seeks.restore, row)
            except Exception as error:
                log.warning("could not renew a seek: %s", error)
