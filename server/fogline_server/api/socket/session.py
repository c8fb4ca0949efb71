"""One WebSocket connection: incoming messages become commands, and outgoing ones are queued."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any, TypeAlias

from fastapi import WebSocket

from fogline_client.wire import Message
from fogline_server.accounts.people import session_address
from fogline_server.api.limits import BYTES_PER_MESSAGE, REPLAY_COST
from fogline_server.api.services import Services
from fogline_server.api.socket.advice import advise, check_may_ask
from fogline_server.api.socket.decoding import decode, parse_command
from fogline_server.api.socket.fast_path import fast_path_of
from fogline_server.api.socket.notes import NotesIntake
from fogline_server.api.socket.outbox import Outbox
from fogline_server.contests.ladder.queue import LadderQueue
from fogline_server.errors import Refusal
from fogline_server.matches.bus import given_seat_address, player_address
from fogline_server.matches.commands import (
    Act,
    Ask,
    Command,
    Malformed,
    Notes,
    Seek,
    Unseek,
    Unwatch,
    Watch,
    error_message,
)
from fogline_server.matches.model import Caller
from fogline_server.workers.lanes import WorkerLost

log = logging.getLogger("fogline")

#: Says who the socket's caller is now, or raises the refusal.
Identify: TypeAlias = Callable[[], Awaitable[Caller]]

_Backlog: TypeAlias = asyncio.Queue[tuple[Command, Callable[[], Awaitable[None]]]]

#: A revocation message can be lost between nodes, and a cookie can expire.
IDENTITY_CHECK_INTERVAL_S = 60
#: A client that is over its rate is read this slowly, which leaves the loop to the others.
PAUSE_WHEN_LIMITED_S = 0.01
MAX_SLOW_COMMANDS = 100

_REPLACED = {"type": "error", "code": "replaced", "message": "this bot connected from elsewhere"}
_REVOKED = {
    "type": "error",
    "code": "revoked",
    "message": "this token or cookie is no longer valid",
}


class SocketSession:
    def __init__(
        self, socket: WebSocket, site: Services, caller: Caller, identify: Identify, *, binary: bool
    ) -> None:
        self._identify = identify
        self._socket, self._site, self._caller, self._binary = socket, site, caller, binary
        self._parse = partial(parse_command, via_runner=caller.via_runner)
        self._allowance = site.limits.of(caller, socket)
        self._fast_path = fast_path_of(socket)
        self._outbox = Outbox(socket, binary=binary, send_now=self._fast_path.send_now)
        # No part refers back to the session, so that all is freed as soon as the socket closes.
        self._send = self._outbox.put
        self._connection = site.hosting.connection_type(site.bus, site.archive, caller, self._send)
        self._notes = NotesIntake(site.notes, self._connection, self._allowance)
        self._ladder_queue = LadderQueue(
            site.database, site.bus, caller.player, self._connection.receive
        )
        #: Commands for matches that we don't follow. Answering for a finished match replays it,
        #: and live matches must not wait for that.
        self._slow_commands: _Backlog = asyncio.Queue(MAX_SLOW_COMMANDS)
        #: Nor must a move lie unread behind a question that waits for a worker.
        self._questions: _Backlog = asyncio.Queue(MAX_SLOW_COMMANDS)
        #: Messages that came before `welcome` could be sent.
        self._held: list[Message] | None = []

    async def run(self) -> None:
        bus, addresses = self._site.bus, [self._connection.address]
        if self._caller.given:
            addresses.append(given_seat_address(self._caller.given))
            bus.publish(addresses[-1], _REPLACED)
        elif self._caller.player:
            addresses.append(player_address(self._caller.player))
            if self._caller.session:  # a person may have several tabs
                addresses.append(session_address(self._caller.session))
            else:
                bus.publish(addresses[-1], _REPLACED)
        with ExitStack() as cleanup:
            cleanup.callback(self._ladder_queue.close)
            cleanup.callback(self._connection.close)
            for address in addresses:
                bus.subscribe(address, self._deliver)
                cleanup.callback(bus.unsubscribe, address, self._deliver)
            jobs = (self._read(), self._outbox.drain_until_closed(), self._monitor())
            backlogs = map(self._work_off, (self._slow_commands, self._questions))
            tasks = [asyncio.create_task(job) for job in (*jobs, *backlogs)]
            for task in tasks:
                cleanup.callback(task.cancel)
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                task.result()

    def _deliver(self, message: Message) -> None:
        if self._held is None:
            self._connection.receive(message)
        else:
            self._held.append(message)

    async def _monitor(self) -> None:
        checked_at = time.monotonic()
        while not self._outbox.stuck:
            await asyncio.sleep(self._connection.tick_interval_s)
            with suppress(Refusal):  # the database is down
                await self._connection.tick()
                if time.monotonic() - checked_at > IDENTITY_CHECK_INTERVAL_S:
                    checked_at = time.monotonic()
                    await self._check_identity()

    async def _check_identity(self) -> None:
        try:
            unchanged = await self._identify() == self._caller
        except Refusal as refusal:
            if refusal.code != "unauthorized":
                raise
            unchanged = False
        if not unchanged:
            self._send(_REVOKED)

    async def _welcome(self) -> None:
        await self._check_identity()  # a revocation before we subscribed would have been missed
        player = self._caller.player
        live = await self._live_matches()
        held, self._held = self._held or [], None
        for message in ({"type": "welcome", "player": player, "matches": live}, *held):
            self._deliver(message)
        for match_id in live:
            # The others' clocks are running, so their moves must not lie unread for this one.
            if not self._connection.rejoin(match_id):
                watch = Watch(match=match_id)
                send = partial(self._connection.send, watch, from_client=False)
                await self._slow_commands.put((watch, send))

    async def _live_matches(self) -> list[str]:
        archive, caller = self._site.archive, self._caller
        if caller.given:
            return (
                [] if (await archive.summary(caller.given.match)).result else [caller.given.match]
            )
        return await archive.live_ids(caller.player) if caller.player else []

    async def _read(self) -> None:
        try:
            await self._welcome()
        except Refusal:  # the database is down, and the client will try again
            return
        while (event := await self._receive())["type"] == "websocket.receive":
            frame = event.get("bytes") or event.get("text") or ""
            if self._outbox.closing:
                continue
            message: Message = {}
            command = None
            try:
                message = decode(frame, binary=self._binary)
                command = self._parse(message)
                if self._connection.was_asked_for(command):
                    await self._connection.send(command)  # type: ignore[arg-type]
                    continue
                if isinstance(command, Notes):
                    await self._take_notes(command, message, frame)
                    continue
                await self._charge(frame, command)
                await self._dispatch(command)
            except Refusal as refusal:
                self._send(error := error_message(refusal, message))
                if command is None:
                    with suppress(Refusal):
                        await self._charge(frame, None)
                        if message.get("type") != "notes":
                            await self._forward_malformed(error)

    async def _take_notes(self, notes: Notes, message: Message, frame: str | bytes) -> None:
        """They have a limit of their own, since a quick bot has more turns than it has messages."""
        try:
            self._notes.take(notes, message, len(frame))
        except Refusal:
            with suppress(Refusal):
                await self._charge(frame, None)
            raise
        if notes.id is not None:
            self._send({"type": "ack", "id": notes.id})
        await asyncio.sleep(0)  # or a flood that came in one read would block the loop

    async def _forward_malformed(self, error: Message) -> None:
        """A referee reports its seats' refused actions, and would never see this one."""
        start = self._connection.started.get(error.get("match", ""))
        if start and start["seat"] is not None:
            turn, reason = error.get("turn"), error["message"]
            await self._connection.send(Malformed(match=start["match"], turn=turn, reason=reason))

    async def _receive(self) -> Mapping[str, Any]:
        """The fast path is open only while we wait here, so that messages keep their order."""
        self._fast_path.take = self._take_awaited_act
        try:
            return await self._socket.receive()
        finally:
            self._fast_path.take = None

    def _take_awaited_act(self, frame: bytes) -> bool:
        if len(frame) > BYTES_PER_MESSAGE or self._outbox.closing:
            return False
        try:
            command = self._parse(decode(frame, binary=self._binary))
        except Refusal:
            return False
        return (
            isinstance(command, Act)
            and self._connection.was_asked_for(command)
            and self._connection.offer(command)
        )

    async def _charge(self, frame: str | bytes, command: object) -> None:
        size_cost = 1 + len(frame) // BYTES_PER_MESSAGE
        unknown = isinstance(command, Command) and command.match not in self._connection.started
        try:
            self._allowance.message(size_cost + (REPLAY_COST if unknown else 0))
        except Refusal:
            await asyncio.sleep(PAUSE_WHEN_LIMITED_S * size_cost)
            raise
        await asyncio.sleep(0)  # or a flood that came in one read would block the loop

    async def _dispatch(self, command: Command | Seek | Unseek) -> None:
        given = self._caller.given
        if given and not (isinstance(command, Command) and command.match == given.match):
            raise Refusal("forbidden", "a runner may only play the seat that it was given")
        if isinstance(command, Ask):
            start = self._connection.started.get(command.match)
            turn = self._connection.latest.get(command.match)
            check_may_ask(start, turn)
            self._put_off(self._questions, command, partial(self._answer, command, start, turn))
        elif isinstance(command, Seek | Unseek):
            if isinstance(command, Seek):
                self._site.games.check(command.game)
            await self._ladder_queue.handle(command)
        elif command.match in self._connection.started:
            await self._connection.send(command)
            if isinstance(command, Unwatch):
                self._connection.forget_if_unseated(command.match)
        else:
            await self._slow_commands.put((command, partial(self._connection.send, command)))

    def _put_off(
        self, queue: _Backlog, command: Command, work: Callable[[], Awaitable[None]]
    ) -> None:
        if queue.full():
            raise Refusal("rate_limited", "too many of your questions are still unanswered")
        queue.put_nowait((command, work))

    async def _answer(self, ask: Ask, start: Message | None, turn: Message | None) -> None:
        thinking = self._site.workers.thinking
        try:
            self._send(await thinking.run(self._allowance.user, advise, ask, start, turn))
        except WorkerLost:
            raise Refusal("bad_message", "the game could not answer that question") from None

    async def _work_off(self, queue: _Backlog) -> None:
        while True:
            command, work = await queue.get()
            try:
                await work()
            except Refusal as refusal:
                self._send(error_message(refusal, vars(command)))
            except Exception:  # the connection's other matches go on
                log.exception("match %s: a message could not be answered", command.match)
                fault = Refusal("server_error", "the server failed to answer this message")
                self._send(error_message(fault, vars(command)))
