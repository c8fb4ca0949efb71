"""One client's link to the matches: its commands go in, and the messages for it come out."""

import asyncio
import secrets
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from cachetools import LRUCache

from fogline_client.wire import Message
from fogline_engines import Viewer
from fogline_server.matches.archive import Archive
from fogline_server.matches.bus import Bus, match_address
from fogline_server.matches.commands import Act, Command, Request, Watch
from fogline_server.matches.model import Caller

_MAX_ENDED = 256


@dataclass(slots=True)
class _Delivered:
    """What the client has had of one match. A repeat is dropped unless the client sent `watch`."""

    #: The latest of each viewer.
    frames: dict[Viewer, int] = field(default_factory=dict)
    #: A `watch` is answered with a `start` and then a frame. These are still to come.
    starts_due: int = 0
    frame_due: bool = False

    def watched(self) -> None:
        self.starts_due += 1
        self.frame_due = True

    def admit_start(self, *, is_repeat: bool) -> bool:
        if self.starts_due:
            self.starts_due -= 1
            self.frame_due = True
            return True
        return not is_repeat

    def admit_frame(self, viewer: Viewer, frame: int) -> bool:
        latest = self.frames.get(viewer, -1)
        if frame < latest or (frame == latest and not self.frame_due):
            return False
        self.frames[viewer], self.frame_due = frame, False
        return True


class MatchConnection:
    """Within one process nothing is lost or reordered, so this has little to keep track of."""

    #: Between calls of `tick`.
    tick_interval_s = 5.0

    def __init__(
        self, bus: Bus, archive: Archive, caller: Caller, to_client: Callable[[Message], None]
    ) -> None:
        self._bus, self._archive, self._caller, self._to_client = bus, archive, caller, to_client
        self.address = f"socket.{secrets.token_hex(8)}"
        #: The `start` of each match whose `end` has not been delivered.
        self.started: dict[str, Message] = {}
        #: Of the latest that have ended, the little that a last turn's notes need of it.
        self.ended: LRUCache[str, Message] = LRUCache(_MAX_ENDED)
        #: The latest `turn` or `view` of each in which the caller has a seat.
        self.latest: dict[str, Message] = {}
        self._open_turns: dict[str, int] = {}
        self._delivered: defaultdict[str, _Delivered] = defaultdict(_Delivered)

    def receive(self, message: Message) -> None:
        kind = message["type"]
        if kind == "turn" or kind == "view":
            match, viewer = message["match"], message["viewer"]
            if (start := self.started.get(match)) is None:
                return  # it was on its way when we connected, and will come again after `start`
            if not self._delivered[match].admit_frame(viewer, message["frame"]):
                return
            if viewer == start["seat"]:
                self.latest[match] = message
            if kind == "turn":
                self._open_turns[match] = message["turn"]
        elif kind == "start":
            match = message["match"]
            if not self._delivered[match].admit_start(is_repeat=match in self.started):
                return
            self.started[match] = message
        elif kind == "end":
            if start := self.started.get(message["match"]):
                kept = ("seat", "players", "games")
                self.ended[message["match"]] = {key: start.get(key) for key in kept}
            for known in (self.started, self.latest, self._open_turns, self._delivered):
                known.pop(message["match"], None)
        self._to_client(message)

    def was_asked_for(self, command: object) -> bool:
        """True, once for each delivered `turn`, of the `act` that answers it."""
        if isinstance(command, Act) and self._open_turns.get(command.match) == command.turn:
            del self._open_turns[command.match]
            return True
        return False

    def forget_if_unseated(self, match: str) -> None:
        """A spectator who has left will be sent no `end`."""
        if match in self.started and self.started[match]["seat"] is None:
            del self.started[match], self._delivered[match]

    def offer(self, command: Command) -> bool:
        """Send a command without waiting. False if it needs `send` after all."""
        return self._bus.publish(match_address(command.match), self._request(command))

    async def send(self, command: Command, *, from_client: bool = True) -> None:
        while not self.offer(command):
            if await self._answered_from_archive(self._request(command)):
                return
            await asyncio.sleep(0.05)  # it is stored, and a host is about to take it on
        if from_client and isinstance(command, Watch):
            self._delivered[command.match].watched()

    def rejoin(self, match: str) -> bool:
        """Resume one of the caller's live matches on a new connection. False as for `offer`."""
        return match in self.latest or self.offer(Watch(match=match))

    async def tick(self) -> None:
        """Recover whatever messages were lost."""

    def close(self) -> None:
        """The client has disconnected."""

    def _request(self, command: Command, receipt: int | None = None) -> Request:
        return Request(command, self._caller, self.address, receipt=receipt)

    def _latest_frames(self, match: str) -> dict[Viewer, int]:
        return self._delivered[match].frames if match in self._delivered else {}

    async def _answered_from_archive(self, request: Request) -> bool:
        answers = await self._archive.answer(request)
        for answer in answers or ():
            self.receive(answer)
        return answers is not None
