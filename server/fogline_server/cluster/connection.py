"""A client's link to matches on other nodes, over a bus that can lose anything.

Each request is resent until its receipt comes. A match that has been silent for a while is told
which frames we have, and sends what we lack.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

from fogline_client.wire import Message
from fogline_engines import Viewer
from fogline_server.errors import Refusal
from fogline_server.matches.archive import Archive
from fogline_server.matches.bus import Bus, match_address
from fogline_server.matches.commands import Command, Request, Sync, Unwatch, Watch
from fogline_server.matches.hosting.connection import MatchConnection
from fogline_server.matches.model import Caller

RESEND_AFTER_S = 0.5
SYNC_AFTER_S = 2.0
MAX_UNANSWERED = 5000


@dataclass(slots=True)
class _Followed:
    last_heard: float
    #: The viewer that `watch` asked for.
    viewer: Viewer | None = None


class RelayedConnection(MatchConnection):
    tick_interval_s = RESEND_AFTER_S

    def __init__(
        self, bus: Bus, archive: Archive, caller: Caller, to_client: Callable[[Message], None]
    ) -> None:
        super().__init__(bus, archive, caller, to_client)
        self._receipts = count()
        #: By receipt: each request, and when it was last sent.
        self._unanswered: dict[int, tuple[Request, float]] = {}
        self._followed: dict[str, _Followed] = {}

    def receive(self, message: Message) -> None:
        kind = message["type"]
        if "receipt" in message:
            self._on_receipt(message)
        elif kind == "reminder":
            self._followed.setdefault(message["match"], _Followed(last_heard=0))
        elif kind not in ("start", "turn", "view", "end") or self._track(message):
            super().receive(message)

    def offer(self, command: Command) -> bool:
        receipt = next(self._receipts)
        request = self._request(command, receipt)
        self._unanswered[receipt] = request, time.monotonic()
        self._publish(request)
        return True

    async def send(self, command: Command, *, from_client: bool = True) -> None:
        if len(self._unanswered) >= MAX_UNANSWERED:
            raise Refusal("rate_limited", "too many of your messages are still unanswered")
        # Nobody would answer for a match that is over, so do not wait to find that out.
        maybe_over = command.match not in self.started
        if maybe_over and await self._answered_from_archive(self._request(command)):
            return
        if isinstance(command, Watch):
            self._follow(command.match).viewer = command.viewer
        elif isinstance(command, Unwatch):
            self._stop_watching(command.match)
        await super().send(command, from_client=from_client)

    def rejoin(self, match: str) -> bool:
        self._follow(match)
        return super().rejoin(match)

    async def tick(self) -> None:
        now, overdue = time.monotonic(), []
        for request, sent_at in self._unanswered.values():
            if now - sent_at > RESEND_AFTER_S:
                overdue.append(request)
        busy = {request.command.match for request, _ in self._unanswered.values()}
        for match, followed in list(self._followed.items()):
            if now - followed.last_heard > SYNC_AFTER_S and match not in busy:
                followed.last_heard = now
                seen = [[*pair] for pair in self._latest_frames(match).items()]
                self.offer(Sync(match=match, viewer=followed.viewer, seen=seen))
        for request in overdue:
            if request.receipt in self._unanswered:
                self._publish(request)
        for request in overdue:
            if request.receipt in self._unanswered:
                await self._answered_from_archive(request)

    def close(self) -> None:
        for match, start in self.started.items():
            watching = match in self._followed and self._followed[match].viewer is not None
            if watching or start["seat"] is None:
                self._publish(self._request(Unwatch(match=match)))

    def _publish(self, request: Request) -> None:
        self._bus.publish(match_address(request.command.match), request)

    def _on_receipt(self, answer: Message) -> None:
        request, _ = self._unanswered.pop(answer["receipt"], (None, 0))
        if request is None:
            return  # it was sent twice, and so answered twice
        refused = answer["type"] == "error"
        if refused and isinstance(request.command, Watch | Sync):
            self._stop_watching(request.command.match)
        if (refused or answer["id"] is not None) and not isinstance(request.command, Sync):
            super().receive({key: answer[key] for key in answer if key != "receipt"})

    def _track(self, message: Message) -> bool:
        """Note that the match was heard from. False if the client has stopped watching it."""
        kind, match = message["type"], message["match"]
        if kind == "end":
            self._followed.pop(match, None)
            return True
        seated = message["seat"] is not None if kind == "start" else kind == "turn"
        if not seated and match not in self._followed:
            return False
        followed = self._follow(match)
        if kind != "start" and match not in self.started:
            followed.last_heard = 0  # its `start` is lost or late, so sync at the next tick
        return True

    def _follow(self, match: str) -> _Followed:
        if (followed := self._followed.get(match)) is None:
            followed = self._followed[match] = _Followed(last_heard=0)
        followed.last_heard = time.monotonic()
        return followed

    def _stop_watching(self, match: str) -> None:
        if self.started.get(match, {}).get("seat") is None:
            self._followed.pop(match, None)
        elif match in self._followed:
            self._followed[match].viewer = None
