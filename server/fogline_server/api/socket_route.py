"""One WebSocket connection: its messages become requests, and its mail goes to its outbox."""

import asyncio
import secrets
from contextlib import ExitStack

import orjson
from fastapi import APIRouter, WebSocket
from pydantic import ValidationError

from fogline_client.wire import FINAL_ERRORS, MSGPACK_SUBPROTOCOL, Message, from_msgpack
from fogline_engines.errors import explain
from fogline_server.api.advice import advise
from fogline_server.api.outbox import Outbox
from fogline_server.api.people import session_address
from fogline_server.api.refusals import refusal_response
from fogline_server.api.requests import check_origin
from fogline_server.api.services import Services
from fogline_server.contests.seeking import Seeking, declare_version
from fogline_server.errors import Refusal
from fogline_server.matches.bus import match_address, player_address
from fogline_server.matches.commands import (
    FOR_LADDERS,
    FROM_CLIENTS,
    Ask,
    Command,
    Request,
    Seek,
    Unseek,
    Watch,
    error_message,
)
from fogline_server.matches.model import Caller

router = APIRouter()

_TYPES = FROM_CLIENTS | FOR_LADDERS
_REPLACED = {"type": "error", "code": "replaced", "message": "this bot connected from elsewhere"}


@router.websocket("/ws")
async def connect(socket: WebSocket) -> None:
    site: Services = socket.app.state.services
    try:
        check_origin(socket)
        caller = await site.identities.identify(socket)
        await declare_version(site.database, caller, socket.query_params.get("version", ""))
    except Refusal as refusal:
        await socket.send_denial_response(refusal_response(refusal))
        return
    binary = MSGPACK_SUBPROTOCOL in socket.scope["subprotocols"]
    await socket.accept(MSGPACK_SUBPROTOCOL if binary else None)
    await _Session(socket, site, caller, binary=binary).run()


class _Session:
    def __init__(self, socket: WebSocket, site: Services, caller: Caller, *, binary: bool) -> None:
        self._socket, self._site, self._caller, self._binary = socket, site, caller, binary
        self._address = f"socket.{secrets.token_hex(8)}"
        self._outbox = Outbox(socket, binary=binary)
        self._seeking = Seeking(site.database, site.bus, caller.player)
        #: Mail that came before `welcome` could be sent.
        self._held: list[Message] | None = []
        #: The `start` of each match whose `end` has not gone out.
        self._started: dict[str, Message] = {}
        #: The latest `turn` or `view` of each.
        self._latest: dict[str, Message] = {}

    async def run(self) -> None:
        bus, addresses = self._site.bus, [self._address]
        if self._caller.player:
            addresses.append(player_address(self._caller.player))
            if self._caller.session:  # a person may have several tabs
                addresses.append(session_address(self._caller.session))
            else:
                bus.publish(addresses[-1], _REPLACED)
        with ExitStack() as cleanup:
            cleanup.callback(self._seeking.close)
            for address in addresses:
                bus.subscribe(address, self._deliver)
                cleanup.callback(bus.unsubscribe, address, self._deliver)
            tasks = [
                asyncio.create_task(w) for w in (self._read(), self._outbox.drain_until_closed())
            ]
            for task in tasks:
                cleanup.callback(task.cancel)
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                task.result()

    def _deliver(self, message: Message) -> None:
        if self._held is not None:
            self._held.append(message)
            return
        kind = message["type"]
        if kind == "start":
            self._started[message["match"]] = message
        elif kind == "end":
            self._started.pop(message["match"], None)
            self._latest.pop(message["match"], None)
        elif kind in ("turn", "view"):
            start = self._started.get(message["match"])
            if start is None:
                return  # it was on its way when we connected, and will come again after `start`
            if message["viewer"] == start["seat"]:
                self._latest[message["match"]] = message
        self._outbox.put(message)
        if kind == "error" and message["code"] in FINAL_ERRORS:
            self._outbox.close(FINAL_ERRORS[message["code"]], message["message"])

    async def _welcome(self) -> None:
        player = self._caller.player
        live = await self._site.archive.live_ids(player) if player else []
        held, self._held = self._held or [], None
        for message in ({"type": "welcome", "player": player, "matches": live}, *held):
            self._deliver(message)
        for match_id in live:
            if match_id not in self._started:
                await self._forward(Watch(match=match_id))

    async def _read(self) -> None:
        try:
            # A revocation between the handshake and our subscribing would have gone unheard.
            if await self._site.identities.identify(self._socket) != self._caller:
                return
        except Refusal:
            return
        await self._welcome()
        while (event := await self._socket.receive())["type"] == "websocket.receive":
            if self._outbox.closing:
                continue
            message: Message = {}
            try:
                message = self._decode(event.get("text"), event.get("bytes"))
                command = _command(message)
                if isinstance(command, Ask):
                    told = self._started.get(command.match), self._latest.get(command.match)
                    self._deliver(await asyncio.to_thread(advise, command, *told))
                elif isinstance(command, Seek | Unseek):
                    await self._seeking.handle(command, self._deliver)
                else:
                    await self._forward(command)
            except Refusal as refusal:
                self._deliver(error_message(refusal, message))

    def _decode(self, text: str | None, data: bytes | None) -> Message:
        packed = self._binary and text is None
        try:
            message = from_msgpack(data or b"") if packed else orjson.loads(text or data or "")
        except (ValueError, TypeError) as error:
            form = "MessagePack" if packed else "JSON"
            raise Refusal("bad_message", f"this is not {form}: {str(error)[:200]}") from None
        if not isinstance(message, dict):
            raise Refusal("bad_message", "a message is an object with a type")
        return message

    async def _forward(self, command: Command) -> None:
        request, bus = Request(command, self._caller, self._address), self._site.bus
        while not bus.publish(match_address(command.match), request):
            answers = await self._site.archive.answer(request)
            if answers is not None:
                for answer in answers:
                    self._deliver(answer)
                return
            await asyncio.sleep(0.05)  # it is stored, and a host is about to take it on


def _command(message: Message) -> Command | Seek | Unseek:
    kind = message.get("type")
    if not isinstance(kind, str) or kind not in _TYPES:
        what = f"unknown type {kind[:40]!r}" if isinstance(kind, str) else "the message has no type"
        raise Refusal("bad_message", f"{what}; the types are {', '.join(_TYPES)}")
    try:
        return _TYPES[kind].model_validate(message)
    except ValidationError as error:
        raise Refusal("bad_message", explain(error.errors())) from None
