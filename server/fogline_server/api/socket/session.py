"""One WebSocket connection: its messages become commands, and its mail goes to its outbox."""

import asyncio
import time
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from typing import Any

from fastapi import WebSocket

from fogline_client.wire import FINAL_ERRORS, Message
from fogline_server.accounts.people import session_address
from fogline_server.api.limits import BYTES_A_MESSAGE, COST_OF_REPLAYING
from fogline_server.api.services import Services
from fogline_server.api.socket.advice import advise
from fogline_server.api.socket.decoding import command_in, decode
from fogline_server.api.socket.fast_path import SHORTCUT, SocketProtocol
from fogline_server.api.socket.outbox import Outbox
from fogline_server.contests.ladder.queue import LadderQueue
from fogline_server.errors import Refusal
from fogline_server.matches.bus import player_address
from fogline_server.matches.commands import (
    Act,
    Ask,
    Command,
    Seek,
    Unseek,
    Unwatch,
    error_message,
)
from fogline_server.matches.model import Caller

#: News of a revocation can be lost between nodes, and a cookie can expire.
CHECK_IDENTITY_EVERY_S = 60
#: A client that is over its rate is read this slowly, which leaves the loop to the others.
PAUSE_WHEN_LIMITED_S = 0.01
MOST_ERRANDS = 100

_REPLACED = {"type": "error", "code": "replaced", "message": "this bot connected from elsewhere"}
_REVOKED = {
    "type": "error",
    "code": "revoked",
    "message": "this token or cookie is no longer valid",
}


class SocketSession:
    def __init__(self, socket: WebSocket, site: Services, caller: Caller, *, binary: bool) -> None:
        self._socket, self._site, self._caller, self._binary = socket, site, caller, binary
        self._allowance = site.limits.of(caller, socket)
        self._protocol: SocketProtocol = socket.scope["extensions"].pop(SHORTCUT)["protocol"]
        self._outbox = Outbox(socket, binary=binary, send_now=self._protocol.send_now)
        self._line = site.hosting.connection_type(site.bus, site.archive, caller, self._tell)
        self._seeking = LadderQueue(site.database, site.bus, caller.player)
        #: Commands for matches that we don't follow. One that is over is played again to answer,
        #: and the live ones must not wait for that.
        self._errands: asyncio.Queue[Command] = asyncio.Queue(MOST_ERRANDS)
        #: Mail that came before `welcome` could be sent.
        self._held: list[Message] | None = []

    async def run(self) -> None:
        bus, addresses = self._site.bus, [self._line.address]
        if self._caller.player:
            addresses.append(player_address(self._caller.player))
            if self._caller.session:  # a person may have several tabs
                addresses.append(session_address(self._caller.session))
            else:
                bus.publish(addresses[-1], _REPLACED)
        with ExitStack() as cleanup:
            cleanup.callback(self._seeking.close)
            cleanup.callback(self._line.hang_up)
            for address in addresses:
                bus.subscribe(address, self._deliver)
                cleanup.callback(bus.unsubscribe, address, self._deliver)
            works = (self._read(), self._outbox.drain_until_closed(), self._keep_watch())
            tasks = [asyncio.create_task(work) for work in (*works, self._run_errands())]
            for task in tasks:
                cleanup.callback(task.cancel)
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                task.result()

    def _deliver(self, message: Message) -> None:
        if self._held is None:
            self._line.receive(message)
        else:
            self._held.append(message)

    def _tell(self, message: Message) -> None:
        self._outbox.put(message)
        if message["type"] != "error":
            return
        self._site.tournaments.overhear(message, self._line.started.get(message.get("match", "")))
        if message["code"] in FINAL_ERRORS:
            self._outbox.close(FINAL_ERRORS[message["code"]], message["message"])

    async def _keep_watch(self) -> None:
        checked_at = time.monotonic()
        while not self._outbox.stuck:
            await asyncio.sleep(self._line.tick_every)
            with suppress(Refusal):  # the database is away
                await self._line.tick()
                if time.monotonic() - checked_at > CHECK_IDENTITY_EVERY_S:
                    checked_at = time.monotonic()
                    await self._check_identity()

    async def _check_identity(self) -> None:
        try:
            unchanged = await self._site.identities.identify(self._socket) == self._caller
        except Refusal as refusal:
            if refusal.code != "unauthorized":
                raise
            unchanged = False
        if not unchanged:
            self._tell(_REVOKED)

    async def _welcome(self) -> None:
        await self._check_identity()  # a revocation before we subscribed would have gone unheard
        player = self._caller.player
        live = await self._site.archive.live_ids(player) if player else []
        held, self._held = self._held or [], None
        for message in ({"type": "welcome", "player": player, "matches": live}, *held):
            self._deliver(message)
        for match_id in live:
            await self._line.rejoin(match_id)

    async def _read(self) -> None:
        try:
            await self._welcome()
        except Refusal:  # the database is away, and the client will try again
            return
        while (event := await self._receive())["type"] == "websocket.receive":
            frame = event.get("bytes") or event.get("text") or ""
            if self._outbox.closing:
                continue
            message: Message = {}
            command = None
            try:
                message = decode(frame, binary=self._binary)
                command = command_in(message)
                if self._line.was_asked_for(command):
                    await self._line.send(command)  # type: ignore[arg-type]
                    continue
                await self._pay_for(frame, command)
                await self._obey(command)
            except Refusal as refusal:
                self._tell(error_message(refusal, message))
                if command is None:
                    with suppress(Refusal):
                        await self._pay_for(frame, None)

    async def _receive(self) -> Mapping[str, Any]:
        """The shortcut is open only while we wait here, so that messages keep their order."""
        self._protocol.take = self._take_awaited_act
        try:
            return await self._socket.receive()
        finally:
            self._protocol.take = None

    def _take_awaited_act(self, frame: bytes) -> bool:
        if len(frame) > BYTES_A_MESSAGE or self._outbox.closing:
            return False
        try:
            command = command_in(decode(frame, binary=self._binary))
        except Refusal:
            return False
        return (
            type(command) is Act and self._line.was_asked_for(command) and self._line.offer(command)
        )

    async def _pay_for(self, frame: str | bytes, command: object) -> None:
        bulk = 1 + len(frame) // BYTES_A_MESSAGE
        unknown = isinstance(command, Command) and command.match not in self._line.started
        try:
            self._allowance.message(bulk + (COST_OF_REPLAYING if unknown else 0))
        except Refusal:
            await asyncio.sleep(PAUSE_WHEN_LIMITED_S * bulk)
            raise
        await asyncio.sleep(0)  # or one read's worth of a flood would hold the loop

    async def _obey(self, command: Command | Seek | Unseek) -> None:
        if isinstance(command, Ask):
            told = self._line.started.get(command.match), self._line.latest.get(command.match)
            self._tell(await asyncio.to_thread(advise, command, *told))
        elif isinstance(command, Seek | Unseek):
            if isinstance(command, Seek):
                self._site.games.check(command.game)
            await self._seeking.handle(command, self._deliver)
        elif command.match in self._line.started:
            await self._line.send(command)
            if isinstance(command, Unwatch):
                self._line.forget_if_unseated(command.match)
        else:
            await self._errands.put(command)

    async def _run_errands(self) -> None:
        while True:
            command = await self._errands.get()
            try:
                await self._line.send(command)
            except Refusal as refusal:
                self._tell(error_message(refusal, vars(command)))
