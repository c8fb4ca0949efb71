"""A connection that plays all of a bot's matches, and comes back when it drops."""

import asyncio
import logging
import random
from collections import OrderedDict
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, Self
from urllib.parse import urlencode

from websockets import ConnectionClosed, InvalidHandshake, InvalidStatus, Subprotocol
from websockets.asyncio.client import ClientConnection

from fogline_client.bot import Ending, Match
from fogline_client.client import Client
from fogline_client.driver import BotFactory, unpacker_for
from fogline_client.errors import Refused, Unreachable
from fogline_client.network.outages import RETRY_INTERVAL_S, TEMPORARY_ERRORS, persist
from fogline_client.network.seeks import Seeks
from fogline_client.notes.collector import FIELDS, Noted
from fogline_client.seat import KeepNotes, OnOutage, Seat
from fogline_client.wire import (
    FINAL_ERRORS,
    MSGPACK_SUBPROTOCOL,
    NOTES_HEADER,
    VERSION_RULE,
    Message,
    from_msgpack,
    to_msgpack,
)

log = logging.getLogger("fogline")


ENDINGS_KEPT = 10_000
#: News of a lobby can be lost between a cluster's nodes, so it is also asked after. In seconds.
LOBBY_POLL_INTERVAL_S = 5.0
#: How long the last notes may take to be sent, once the player's block has ended. In seconds.
LAST_NOTES_TIMEOUT_S = 2.0


class Player:
    """Plays every match that a bot is seated in, for as long as its `async with` block lasts.

    `factory` is called once for each match. A `Bot` subclass will do. Ratings and tournament
    results attach to `version`, which defaults to that class's. The bot's notes go to the server,
    unless `notes` is False, or is a function to give them to. `on_outage` is awaited with the match
    and the cause when a language model cannot be asked.
    """

    def __init__(
        self,
        client: Client,
        factory: BotFactory,
        version: str | None = None,
        *,
        notes: bool | KeepNotes = True,
        on_outage: OnOutage | None = None,
    ) -> None:
        self.name, self._on_outage = "", on_outage
        self.version = str(getattr(factory, "version", "") if version is None else version)
        #: The matches that were already under way when the bot first connected.
        self.resumed: list[str] = []
        self._client, self._factory, self._unpack = client, factory, unpacker_for(factory)
        self._seats: dict[str, Seat] = {}
        #: What is known of each series that is awaited, should its `end` come with no `start`.
        self._unstarted: dict[str, Message] = {}
        self._playing: set[asyncio.Task[None]] = set()
        self._outbox: asyncio.Queue[bytes] = asyncio.Queue()
        self._keep_notes = self._send_notes if notes is True else notes or None
        self._server_takes_notes = self._has_sent_notes = False
        #: The live matches whose notes the server has refused.
        self._without_notes: set[str] = set()
        self._seeks = Seeks(self._outbox.put_nowait)
        self._endings: OrderedDict[str, Ending] = OrderedDict()
        self._endings_count = 0
        self._lobby_events = 0
        self._event = asyncio.Event()

    async def __aenter__(self) -> Self:
        self._connection = asyncio.create_task(self._stay_connected())
        self._connection.add_done_callback(lambda _: self._wake_waiters())
        try:
            while not self.name:
                await self._next_event()
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        tasks = [self._connection, *self._playing]
        try:
            if self._has_sent_notes and not self._connection.done():
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._outbox.join(), LAST_NOTES_TIMEOUT_S)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def play_lobby(self, lobby: Message) -> Ending:
        """Wait for a lobby in which the bot has a seat to fill, and for its match to end."""
        while lobby["match"] is None:
            heard = self._lobby_events
            lobby = await persist(self._client.lobby, lobby["id"])
            if lobby["status"] == "closed":
                raise Refused("conflict", f"lobby {lobby['id']} was closed")
            with suppress(TimeoutError):
                async with asyncio.timeout(LOBBY_POLL_INTERVAL_S):
                    while lobby["match"] is None and self._lobby_events == heard:
                        await self._next_event()
        return await self.play_match(lobby["match"])

    async def play_match(self, match: str) -> Ending:
        """Wait for one of the bot's matches to end."""
        if match not in self._seats and match not in self._endings:
            # It may have come and gone while the bot was away, and then no `start` will come.
            facts = await persist(self._client.match, match)
            if self.name not in facts["players"]:
                raise Refused("not_your_turn", f"{self.name} has no seat in match {match}")
            start = _start_from(facts, facts["players"].index(self.name))
            if "games" in facts:  # only its own `start` tells of a series' matches
                self._unstarted[match] = start
            else:
                self._take_seat(start)
            self._watch(match)
        while match not in self._endings:
            await self._next_event()
        return self._endings[match]

    async def seek(self, game: str, setup: Any = None) -> None:
        """Enter a game's ladder, and be given one match after another until `unseek`."""
        self._seeks.enter(game, setup)
        while self._seeks.is_unanswered(game):
            await self._next_event()

    async def unseek(self, game: str) -> None:
        self._seeks.leave(game)

    async def play_ladder(self, game: str, setup: Any = None) -> Ending:
        """Play one match on a game's ladder."""
        match = self._seeks.next_match(game)
        try:
            await self.seek(game, setup)
            while not match.done():
                await self._next_event()
        finally:
            self._seeks.leave(game)
        return await self.play_match(match.result())

    async def endings(self) -> AsyncIterator[Ending]:
        """Each match as it ends, from the first, without end."""
        told = 0
        while True:
            while self._endings_count == told:
                await self._next_event()
            fresh = list(islice(reversed(self._endings.values()), self._endings_count - told))
            told = self._endings_count
            for ending in reversed(fresh):
                yield ending

    async def _next_event(self) -> None:
        if self._connection.done():
            self._connection.result()  # raises whatever ended it
        await self._event.wait()

    def _wake_waiters(self) -> None:
        self._event.set()
        self._event = asyncio.Event()

    async def _stay_connected(self) -> None:
        while True:
            pause = RETRY_INTERVAL_S
            try:
                async with self._client.open_socket(
                    f"?{urlencode({'version': self.version})}",
                    additional_headers=self._client.authorization,
                    subprotocols=[Subprotocol(MSGPACK_SUBPROTOCOL)],
                    compression=None,
                    max_size=None,
                    close_timeout=1,
                ) as socket:
                    await self._exchange_messages(socket)
                log.warning("lost the connection to %s; reconnecting", self._client.server)
                pause = RETRY_INTERVAL_S / 10  # in a cluster, another node is ready at once
            except (OSError, InvalidHandshake) as error:
                if isinstance(error, InvalidStatus) and error.response.status_code == 401:
                    raise Refused("unauthorized", "the server knows no such token") from None
                if isinstance(error, InvalidStatus) and error.response.status_code == 422:
                    raise Refused("bad_request", f"{self.version!r}: {VERSION_RULE}") from None
                if not self.name:
                    raise Unreachable(f"cannot reach {self._client.server}: {error}") from None
            await asyncio.sleep(pause * random.random())

    async def _exchange_messages(self, socket: ClientConnection) -> None:
        async def write() -> None:
            with suppress(ConnectionClosed):
                while True:
                    packed = await self._outbox.get()
                    try:
                        await socket.send(packed)
                    finally:
                        self._outbox.task_done()

        self._server_takes_notes = bool(socket.response and NOTES_HEADER in socket.response.headers)
        writing = asyncio.create_task(write())
        try:
            with suppress(ConnectionClosed):
                while True:
                    self._receive(self._unpack(await socket.recv(decode=False)))
        finally:
            writing.cancel()

    def _receive(self, message: Message) -> None:
        if message["type"] == "end" and message["match"] in self._unstarted:
            self._take_seat(self._unstarted[message["match"]])
        kind, seat = message["type"], self._seats.get(message.get("match") or "")
        if kind == "error" and message["code"] == "notes_refused":
            if seat and seat.match.id not in self._without_notes:
                self._without_notes.add(seat.match.id)
                log.warning(
                    "match %s: no more notes are sent: %s", seat.match.id, message["message"]
                )
        elif kind == "error" and message["code"] in TEMPORARY_ERRORS and seat is not None:
            # This brings the turn again, and so the answer, whichever message was refused.
            asyncio.get_running_loop().call_later(RETRY_INTERVAL_S, self._watch, seat.match.id)
        elif kind in ("turn", "view", "end", "error") and seat is not None:
            seat.receive(message)
        elif kind == "start":
            self._take_seat(message)
        elif kind == "welcome":
            self._on_welcome(message)
        elif kind == "lobby":
            self._on_lobby(message)
        elif kind == "tournament":
            log.info("%s: %s", message["name"], message["message"])
        elif kind == "ladder":
            log.warning("%s ladder: %s", message["game"], message["message"])
        elif kind in ("ack", "error") and self._seeks.on_answer(message):
            self._wake_waiters()
        elif kind == "error" and message["code"] in FINAL_ERRORS:
            raise Refused(message["code"], message["message"])
        elif kind == "error" and message.get("match") not in self._endings:
            log.warning("%s: %s", message["code"], message["message"])

    def _on_welcome(self, welcome: Message) -> None:
        if welcome["player"] is None:
            raise Refused("unauthorized", "playing needs a bot's token")
        if not self.name:
            self.name, self.resumed = welcome["player"], welcome["matches"]
        for match in (self._seats.keys() | self._unstarted.keys()) - set(welcome["matches"]):
            self._watch(match)
        self._seeks.repeat()
        self._lobby_events += 1  # any lobby may have changed meanwhile
        self._wake_waiters()

    def _on_lobby(self, lobby: Message) -> None:
        invited = self.name in (lobby["seats"][seat] for seat in lobby["reserved"])
        if invited and lobby["status"] == "open":
            log.info("a seat is reserved for you in %s lobby %s", lobby["game"], lobby["id"])
        self._lobby_events += 1
        self._wake_waiters()

    def _take_seat(self, start: Message) -> None:
        self._unstarted.pop(start["match"], None)
        if start["match"] in self._seats or start["match"] in self._endings:
            return
        send, fetch = self._outbox.put_nowait, self._missed_views
        seat = Seat(start, self._factory, send, fetch, self._keep_notes, self._on_outage)
        self._seats[seat.match.id] = seat
        if self._seeks.on_start(start):
            self._wake_waiters()
        task = asyncio.create_task(self._play(seat))
        self._playing.add(task)
        task.add_done_callback(self._playing.discard)

    async def _play(self, seat: Seat) -> None:
        match = seat.match
        log.info("match %s: %s, %s", match.id, match.game, " vs ".join(match.players))
        self._endings[match.id] = await seat.play()
        self._endings_count += 1
        del self._seats[match.id]
        self._without_notes.discard(match.id)
        if len(self._endings) > ENDINGS_KEPT:
            self._endings.popitem(last=False)
        self._wake_waiters()

    def _send_notes(self, match: Match, notes: Sequence[Noted]) -> None:
        if self._server_takes_notes and not match.games and match.id not in self._without_notes:
            self._has_sent_notes = True
            for turn, _, packed in notes:
                fields = from_msgpack(packed)
                # A bot's process wrote them, so they must not decide what the message is.
                own = {name: fields[name] for name in FIELDS if name in fields}
                about = {"type": "notes", "match": match.id, "turn": turn}
                self._outbox.put_nowait(to_msgpack(own | about))

    def _watch(self, match: str) -> None:
        self._outbox.put_nowait(to_msgpack({"type": "watch", "match": match}))

    async def _missed_views(self, match: Match, first: int, stop: int) -> list[dict[str, Any]]:
        frames = await persist(self._client.frames, match.id, match.seat, first, stop)
        return [frame["view"] for frame in frames]


def _start_from(facts: Message, seat: int) -> Message:
    """The `start` that the socket sends, from the match's facts. A bot's process is sent it too."""
    shared = ("game", "rules_version", "players", "config", "seed_hash", "seed_chosen", "games")
    own = {"type": "start", "match": facts["id"], "seat": seat, "clock": facts["clocks"][seat]}
    return own | {key: facts[key] for key in shared if key in facts}
