"""A connection's line to matches on other nodes, over a bus that can lose anything.

Each request is repeated until its receipt comes. A match that has been silent for a while is told
which frames we have, and sends what we lack.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count

from fogline_client.wire import Message
from fogline_engines import Viewer
from fogline_server.errors import Refusal
from fogline_server.matches.archive import Archive
from fogline_server.matches.bus import Bus, match_address
from fogline_server.matches.commands import Act, Command, Request, Sync, Unwatch, Watch
from fogline_server.matches.hosting.connection import MatchConnection
from fogline_server.matches.model import Caller

REPEAT_AFTER_S = 0.5
SYNC_AFTER_S = 2.0
MOST_UNANSWERED = 5000


@dataclass(slots=True)
class _Followed:
    heard_at: float
    #: The viewpoint that `watch` asked for.
    viewer: Viewer | None = None
    frames: dict[Viewer, int] = field(default_factory=dict)
    #: Repeats are dropped, but for those that the client asked for.
    owed: set[str] = field(default_factory=set)


class RelayedConnection(MatchConnection):
    tick_interval_s = REPEAT_AFTER_S

    def __init__(
        self, bus: Bus, archive: Archive, caller: Caller, tell: Callable[[Message], None]
    ) -> None:
        super().__init__(bus, archive, caller, tell)
        self._receipts = count()
        #: By receipt: each request, and when it was last sent.
        self._unreceipted: dict[int, tuple[Request, float]] = {}
        self._followed: dict[str, _Followed] = {}

    def receive(self, message: Message) -> None:
        kind = message["type"]
        if "receipt" in message:
            self._settle(message)
        elif kind == "reminder":
            self._followed.setdefault(message["match"], _Followed(heard_at=0))
        elif kind not in ("start", "turn", "view", "end") or self._is_news(message):
            super().receive(message)

    def offer(self, act: Act) -> bool:
        self._publish(self._new_request(act))
        return True

    async def send(self, command: Command) -> None:
        if len(self._unreceipted) >= MOST_UNANSWERED:
            raise Refusal("rate_limited", "too many of your messages are still unanswered")
        request = self._new_request(command)
        # Nobody would answer for a match that is over, so do not wait to find that out.
        if command.match not in self.started:
            try:
                if await self._answered_from_archive(request):
                    return
            except Exception:
                self._unreceipted.pop(request.receipt or 0, None)
                raise
        if isinstance(command, Watch):
            followed = self._follow(command.match)
            followed.viewer, followed.owed = command.viewer, {"start", "frame"}
        elif isinstance(command, Unwatch):
            self._stop_watching(command.match)
        self._publish(request)

    async def rejoin(self, match: str) -> None:
        if match not in self.latest:
            await self.send(Watch(match=match))
            if match in self._followed:
                self._followed[match].owed.clear()

    async def tick(self) -> None:
        now, overdue = time.monotonic(), []
        for request, sent_at in self._unreceipted.values():
            if now - sent_at > REPEAT_AFTER_S:
                overdue.append(request)
        busy = {request.command.match for request, _ in self._unreceipted.values()}
        for match, followed in list(self._followed.items()):
            if now - followed.heard_at > SYNC_AFTER_S and match not in busy:
                followed.heard_at = now
                seen = [[*pair] for pair in followed.frames.items()]
                sync = Sync(match=match, viewer=followed.viewer, seen=seen)
                self._publish(self._new_request(sync))
        for request in overdue:
            if request.receipt in self._unreceipted:
                self._publish(request)
        for request in overdue:
            if request.receipt in self._unreceipted:
                await self._answered_from_archive(request)

    def close(self) -> None:
        for match, start in self.started.items():
            watching = match in self._followed and self._followed[match].viewer is not None
            if watching or start["seat"] is None:
                request = Request(Unwatch(match=match), self._caller, self.address)
                self._bus.publish(match_address(match), request)

    def _new_request(self, command: Command) -> Request:
        request = Request(command, self._caller, self.address, receipt=next(self._receipts))
        self._unreceipted[request.receipt or 0] = request, time.monotonic()
        return request

    def _publish(self, request: Request) -> None:
        self._bus.publish(match_address(request.command.match), request)

    def _settle(self, answer: Message) -> None:
        request, _ = self._unreceipted.pop(answer["receipt"], (None, 0))
        if request is None:
            return  # it was sent twice, and so answered twice
        refused = answer["type"] == "error"
        if refused and isinstance(request.command, Watch | Sync):
            self._stop_watching(request.command.match)
        if (refused or answer["id"] is not None) and not isinstance(request.command, Sync):
            super().receive({key: answer[key] for key in answer if key != "receipt"})

    def _is_news(self, message: Message) -> bool:
        kind, match = message["type"], message["match"]
        if kind == "end":
            self._followed.pop(match, None)
            return True
        seated = message["seat"] is not None if kind == "start" else kind == "turn"
        if not seated and match not in self._followed:
            return False
        followed = self._follow(match)
        if kind == "start":
            news = match not in self.started or "start" in followed.owed
            followed.owed.discard("start")
            return news
        if match not in self.started:
            followed.heard_at = 0  # its `start` is lost or late
            return False
        first_wanted = followed.frames.get(message["viewer"], -1) + ("frame" not in followed.owed)
        if message["frame"] < first_wanted:
            return False
        followed.owed.discard("frame")
        followed.frames[message["viewer"]] = message["frame"]
        return True

    def _follow(self, match: str) -> _Followed:
        if (followed := self._followed.get(match)) is None:
            followed = self._followed[match] = _Followed(heard_at=0)
        followed.heard_at = time.monotonic()
        return followed

    def _stop_watching(self, match: str) -> None:
        if self.started.get(match, {}).get("seat") is None:
            self._followed.pop(match, None)
        elif match in self._followed:
            self._followed[match].viewer = None
