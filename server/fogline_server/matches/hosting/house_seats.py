"""House bots in hosted matches. Like any player, they get messages and send requests."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from itertools import count
from typing import TypeAlias

from fogline_client.wire import Message
from fogline_engines import View
from fogline_server.matches.bus import Bus, match_address, seat_address
from fogline_server.matches.commands import Act, Command, Fail, Request, TimedAct
from fogline_server.matches.hosting.house_thinking import Forgotten, Opening, forget, think
from fogline_server.matches.kinds import kind_of
from fogline_server.matches.model import Caller, house_bot_name
from fogline_server.matches.referee.records import Transcript
from fogline_server.workers.pools import Pool
from fogline_server.workers.supervision import Tasks

log = logging.getLogger("fogline")

#: Gives a match as it is stored now, by its id.
ReadTranscript: TypeAlias = Callable[[str], Awaitable[Transcript]]

_keys = count()


class HouseSeats:
    """Seats a host's house bots, which share a pool of workers."""

    def __init__(self, bus: Bus, pool: Pool, read_transcript: ReadTranscript | None) -> None:
        self.bus, self.pool, self.read_transcript = bus, pool, read_transcript
        self.tasks = Tasks("a house bot")

    def seat_bots(self, so_far: Transcript) -> "list[HouseSeat]":
        seat_type = _DefaultActionSeat if kind_of(so_far.match).plays_house_bots else HouseSeat
        return [
            seat_type(self, so_far, seat, name)
            for seat, player in enumerate(so_far.match.players)
            if (name := house_bot_name(player))
        ]


class HouseSeat:
    """It is charged the CPU time that it thinks for, and never for waiting for a worker."""

    def __init__(self, house: HouseSeats, so_far: Transcript, seat: int, name: str) -> None:
        self._house, self._match, self._seat, self._name = house, so_far.match, seat, name
        #: Until the worker has made the bot from it.
        self._so_far: Transcript | None = so_far
        self._address, self._key = seat_address(so_far.match, seat), next(_keys)
        self._unseen: list[View] = []
        self._turn: Message | None = None
        self._last_frame = -1
        self._thinking: asyncio.Task[None] | None = None
        house.bus.subscribe(self._address, self._receive)

    def leave(self) -> None:
        self._house.bus.unsubscribe(self._address, self._receive)
        if self._thinking:
            self._thinking.cancel()
        if self._so_far is None:
            self._house.tasks.start(self._house.pool.run(self._match.payer, forget, self._key))

    def _receive(self, message: Message) -> None:
        if message["type"] == "error" and message["code"] == "illegal_action":
            log.error("house bot %s broke the rules: %s", self._name, message["message"])
            self._send(Fail(match=self._match.id))
        if message["type"] not in ("turn", "view") or message["frame"] <= self._last_frame:
            return
        self._last_frame = message["frame"]
        self._unseen.append(message["view"])
        self._turn = message if message["type"] == "turn" else None
        if self._turn and self._thinking is None:
            self._thinking = self._house.tasks.start(self._play())

    async def _play(self) -> None:
        try:
            while turn := self._turn:
                views, self._unseen, self._turn = self._unseen, [], None
                action, ms = await self._think(views, turn)
                self._send(TimedAct(match=self._match.id, turn=turn["turn"], action=action, ms=ms))
        except Exception:
            log.exception("match %s: house bot %s crashed", self._match.id, self._name)
            self._send(Fail(match=self._match.id))
        self._thinking = None

    async def _think(self, views: list[View], turn: Message) -> tuple[object, int]:
        pool, missed = self._house.pool, turn["frame"] + 1 - len(views)
        so_far, self._so_far = self._so_far, None
        while True:
            opening = so_far and Opening(so_far, self._seat, self._name, missed, pool.is_apart)
            try:
                return await pool.run(
                    self._match.payer, think, self._key, opening, views, turn.get("legal")
                )
            except Forgotten:
                assert self._house.read_transcript
                so_far = await self._house.read_transcript(self._match.id)

    def _send(self, command: Command) -> None:
        request = Request(command, Caller(), self._address, house_seat=self._seat)
        self._house.bus.publish(match_address(command.match), request)


class _DefaultActionSeat(HouseSeat):
    """For a state that runs its house bots itself, and offers their moves as the default."""

    def _receive(self, message: Message) -> None:
        if message["type"] == "turn":
            self._send(Act(match=message["match"], turn=message["turn"], action=None))
