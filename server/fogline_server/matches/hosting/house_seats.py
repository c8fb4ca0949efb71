"""House bots in hosted matches. Like any player, they get messages and send requests."""

import asyncio
import logging
import time
from concurrent.futures import Executor, ThreadPoolExecutor
from itertools import islice

from fogline_client.wire import Message
from fogline_engines import HouseBot, Seed, View
from fogline_engines.core.selfplay import seat_house_bot
from fogline_server.matches.bus import Bus, match_address, seat_address
from fogline_server.matches.commands import Act, Begin, Command, Fail, Request
from fogline_server.matches.kinds import kind_of
from fogline_server.matches.model import Caller, house_bot_name
from fogline_server.matches.referee.records import Transcript
from fogline_server.matches.replays.frames import frames

log = logging.getLogger("fogline")

HOUSE_THREADS = 2
#: A longer wait for a thread is the server's stall, and is not charged to the bot.
MAX_CHARGED_WAIT_S = 0.02


class HouseSeat:
    def __init__(self, so_far: Transcript, seat: int, name: str, bus: Bus, pool: Executor) -> None:
        self._so_far, self._seat, self._name = so_far, seat, name
        self._bus, self._pool = bus, pool
        self._address = seat_address(so_far.match, seat)
        self._bot: HouseBot | None = None
        self._unseen: list[View] = []
        self._first_frame: int | None = None
        self._turn: Message | None = None
        self._last_frame = -1
        self._thinking: asyncio.Task[None] | None = None
        bus.subscribe(self._address, self._receive)

    def leave(self) -> None:
        self._bus.unsubscribe(self._address, self._receive)
        if self._thinking:
            self._thinking.cancel()

    def _receive(self, message: Message) -> None:
        if message["type"] == "error" and message["code"] == "illegal_action":
            log.error("house bot %s broke the rules: %s", self._name, message["message"])
            self._send(Fail(match=self._so_far.match.id))
        if message["type"] not in ("turn", "view") or message["frame"] <= self._last_frame:
            return
        self._last_frame = message["frame"]
        if self._first_frame is None:
            self._first_frame = message["frame"]
        self._unseen.append(message["view"])
        self._turn = message if message["type"] == "turn" else None
        if self._turn and self._thinking is None:
            self._thinking = asyncio.create_task(self._think())

    async def _think(self) -> None:
        match_id, loop = self._so_far.match.id, asyncio.get_running_loop()

        def choose(views: list[View], turn: Message, queued_at: float) -> object:
            if time.monotonic() - queued_at > MAX_CHARGED_WAIT_S:
                loop.call_soon_threadsafe(self._send, Begin(match=match_id, turn=turn["turn"]))
            return self._choose(views, turn)

        try:
            while turn := self._turn:
                views, self._unseen, self._turn = self._unseen, [], None
                action = await loop.run_in_executor(
                    self._pool, choose, views, turn, time.monotonic()
                )
                self._send(Act(match=match_id, turn=turn["turn"], action=action))
        except Exception:
            log.exception("match %s: house bot %s crashed", match_id, self._name)
            self._send(Fail(match=match_id))
        self._thinking = None

    def _choose(self, views: list[View], turn: Message) -> object:
        if self._bot is None:
            match = self._so_far.match
            seed = Seed.of(match.seed)
            self._bot = seat_house_bot(
                match.engine, self._name, match.game_config, seed, self._seat
            )
            for past in islice(frames(self._so_far, self._seat), self._first_frame):
                self._bot.observe(past.view)
        for view in views:
            self._bot.observe(view)
        return self._bot.act(turn["view"], turn.get("legal"))

    def _send(self, command: Command) -> None:
        request = Request(command, Caller(), self._address, house_seat=self._seat)
        self._bus.publish(match_address(command.match), request)


class _DefaultActionSeat(HouseSeat):
    """For a state that runs its house bots itself, and offers their moves as the default."""

    def _receive(self, message: Message) -> None:
        if message["type"] == "turn":
            self._send(Act(match=message["match"], turn=message["turn"], action=None))


class HouseSeats:
    """Seats a host's house bots, which share a few threads."""

    def __init__(self, bus: Bus) -> None:
        self._bus, self._pool = bus, ThreadPoolExecutor(HOUSE_THREADS, "house-bot")

    def seat_bots(self, so_far: Transcript) -> list[HouseSeat]:
        seat_type = _DefaultActionSeat if kind_of(so_far.match).plays_house_bots else HouseSeat
        return [
            seat_type(so_far, seat, name, self._bus, self._pool)
            for seat, player in enumerate(so_far.match.players)
            if (name := house_bot_name(player))
        ]

    def shut_down(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
