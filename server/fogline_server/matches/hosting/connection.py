"""One connection's line to the matches: its commands go in, and what it may be told comes out."""

import asyncio
import secrets
from collections.abc import Callable

from fogline_client.wire import Message
from fogline_server.matches.archive import Archive
from fogline_server.matches.bus import Bus, match_address
from fogline_server.matches.commands import Act, Command, Request, Watch
from fogline_server.matches.model import Caller


class MatchConnection:
    """Within one process nothing is lost or reordered, so this has little to keep track of."""

    #: Seconds between calls of `tick`.
    tick_interval_s = 5.0

    def __init__(
        self, bus: Bus, archive: Archive, caller: Caller, tell: Callable[[Message], None]
    ) -> None:
        self._bus, self._archive, self._caller, self._tell = bus, archive, caller, tell
        self.address = f"socket.{secrets.token_hex(8)}"
        #: The `start` of each match whose `end` has not been told.
        self.started: dict[str, Message] = {}
        #: The latest `turn` or `view` of each in which the caller has a seat.
        self.latest: dict[str, Message] = {}
        self._unanswered: dict[str, int] = {}
        #: Matches that we asked about for ourselves, so that the client expects no repeat.
        self._rejoined: set[str] = set()

    def receive(self, message: Message) -> None:
        kind = message["type"]
        if kind == "turn" or kind == "view":
            match = message["match"]
            if (start := self.started.get(match)) is None:
                return  # it was on its way when we connected, and will come again after `start`
            if message["viewer"] == start["seat"]:
                told = self.latest.get(match)
                if match in self._rejoined and told and told["frame"] == message["frame"]:
                    return
                self.latest[match] = message
            if kind == "turn":
                self._unanswered[match] = message["turn"]
        elif kind == "start":
            if message["match"] in self._rejoined and message["match"] in self.started:
                return
            self.started[message["match"]] = message
        elif kind == "end":
            for known in (self.started, self.latest, self._unanswered):
                known.pop(message["match"], None)
            self._rejoined.discard(message["match"])
        self._tell(message)

    def was_asked_for(self, command: object) -> bool:
        """True, once for each `turn` that was told, of the `act` that answers it."""
        if type(command) is Act and self._unanswered.get(command.match) == command.turn:
            del self._unanswered[command.match]
            return True
        return False

    def forget_if_unseated(self, match: str) -> None:
        """A spectator who has left will be told no `end`."""
        if match in self.started and self.started[match]["seat"] is None:
            del self.started[match]

    def offer(self, act: Act) -> bool:
        """Send an answer to a `turn` without waiting. False if it needs `send` after all."""
        return self._bus.publish(match_address(act.match), Request(act, self._caller, self.address))

    async def send(self, command: Command) -> None:
        if isinstance(command, Watch):
            self._rejoined.discard(command.match)
        await self._send(command)

    async def _send(self, command: Command) -> None:
        request = Request(command, self._caller, self.address)
        while not self._bus.publish(match_address(command.match), request):
            if await self._answered_from_archive(request):
                return
            await asyncio.sleep(0.05)  # it is stored, and a host is about to take it on

    async def rejoin(self, match: str) -> None:
        """Take up one of the caller's live matches on a new connection.

        Its host may be beginning it just now, and then tells us twice.
        """
        if match not in self.latest:
            self._rejoined.add(match)
            await self._send(Watch(match=match))

    async def tick(self) -> None:
        """Make up for whatever was lost."""

    def close(self) -> None:
        """The connection has closed."""

    async def _answered_from_archive(self, request: Request) -> bool:
        answers = await self._archive.answer(request)
        for answer in answers or ():
            self.receive(answer)
        return answers is not None
