"""Bots that record all that they are sent, to compare with what the server stored."""

import asyncio
import io
import json
import random
import time
from collections import defaultdict
from contextlib import asynccontextmanager, suppress

from websockets import ConnectionClosed, InvalidHandshake
from websockets.asyncio.client import connect

from fogline_engines.core.views import plain
from fogline_server.matches.referee.records import Move
from fogline_server.matches.replays.file import read_replay
from fogline_server.matches.replays.frames import frames
from tests.harness import bearer
from tests.polling import TIMEOUT_S, eventually_async

#: A busy machine must not run a bot out of time, so `verify` checks each move's charge instead.
PATIENT_CLOCK = {"move_ms": 60_000, "bank_ms": 0, "first_move_ms": 60_000}
#: For a first move and a later one, beside any time for which this process itself was stalled.
MAX_FIRST_CHARGE_MS, MAX_CHARGE_MS = 20_000, 1900
STALL_CHECK_INTERVAL_S = 0.02
#: With a full queue the library stops reading, and a `send` then waits 10 s to see a close.
_OPTIONS = {"open_timeout": 5, "max_queue": None}


class RecordingBot:
    """Plays Pennies at random. Asked a turn again, it picks anew, to catch a move applied twice."""

    def __init__(self, name, token, ports, pace):
        self.name, self._token, self.ports, self._pace = name, token, ports, pace
        self.views = defaultdict(dict)
        self.acknowledged = defaultdict(dict)
        self.results = {}
        self.expected = set()
        #: By match and turn, when the bot last sent its action.
        self.sent_at = {}
        self._socket, self._caught_up = None, False

    async def catch_up(self):
        """Read all that the server has sent so far: its answer to this comes behind that."""
        self._caught_up = False
        await self._socket.send(json.dumps({"type": "no such type", "id": "catch up"}))
        await eventually_async(lambda: self._caught_up)

    async def run(self):
        while True:
            for port in self.ports:
                url, headers = f"ws://127.0.0.1:{port}/api/v1/ws", bearer(self._token)
                with suppress(OSError, ConnectionClosed, InvalidHandshake):
                    async with connect(url, additional_headers=headers, **_OPTIONS) as socket:
                        self._socket = socket
                        async for text in socket:
                            await self._handle(socket, json.loads(text))
                await asyncio.sleep(0.05)

    async def _handle(self, socket, message):
        kind, match = message["type"], message.get("match")
        self._caught_up |= message.get("id") == "catch up"
        if kind == "welcome":
            for missing in self.expected - self.results.keys() - set(message["matches"]):
                await socket.send(json.dumps({"type": "watch", "match": missing}))
        if kind in ("turn", "view", "end"):
            shown = self.views[match].setdefault(message["frame"], message["view"])
            assert shown == message["view"], "one frame was shown in two ways"
        if kind == "turn":
            turn, action = message["turn"], random.choice(message["legal"])
            await asyncio.sleep(self._pace)
            act = {"match": match, "turn": turn, "action": action, "id": f"{match} {turn} {action}"}
            await socket.send(json.dumps({"type": "act", **act}))
            self.sent_at[match, turn] = time.monotonic()
        elif kind == "ack":
            match, turn, action = message["id"].split()
            first = self.acknowledged[match].setdefault(int(turn), int(action))
            assert first == int(action), "two moves were acknowledged for one turn"
        elif kind == "end":
            self.results[match] = message["result"]


class BotPair:
    """Two bots, and their matches against each other."""

    def __init__(self, bots, tasks):
        self.bots, self._tasks, self.matches = bots, tasks, []
        self._stalls = []

    async def record_stalls(self):
        while True:
            due = time.monotonic() + STALL_CHECK_INTERVAL_S
            await asyncio.sleep(STALL_CHECK_INTERVAL_S)
            if (now := time.monotonic()) > due + STALL_CHECK_INTERVAL_S:
                self._stalls.append((due, now))

    def _stalled_ms(self, *, during_ms, until):
        since = until - during_ms / 1000
        return 1000 * sum(max(min(b, until) - max(a, since), 0) for a, b in self._stalls)

    def start_match(self, server, rounds, clock=PATIENT_CLOCK):
        seats = [bot.name for bot in self.bots]
        match = server.start_match("pennies", seats, config={"rounds": rounds}, clock=clock)
        self.matches.append(match)
        for bot in self.bots:
            bot.expected.add(match)
        return match

    @property
    def live(self):
        return [m for m in self.matches if any(m not in bot.results for bot in self.bots)]

    def progress(self, match):
        return max(self.bots[0].views[match], default=0)

    async def until(self, condition, within=TIMEOUT_S):
        def holds():
            for task in self._tasks:
                if task.done():
                    task.result()
            return condition()

        await eventually_async(holds, within)

    async def until_all_advance(self, frames=3, within=TIMEOUT_S):
        """Every live match goes on from where it is now."""
        goals = {match: self.progress(match) + frames for match in self.live}
        await self.until(
            lambda: all(self.progress(m) >= goals.get(m, 0) for m in self.live), within
        )

    async def verify(self, server):
        """Once all is over: nothing acknowledged or shown differs from the log."""
        await self.until(lambda: not self.live)
        for match in self.matches:
            file = server.request("GET", f"/matches/{match}/replay").raise_for_status().content
            transcript = read_replay(io.BytesIO(file))
            not_played = [r for r in transcript.records if type(r) is not Move or r.by != "player"]
            assert not not_played, not_played
            for seat, bot in enumerate(self.bots):
                moves = [record for record in transcript.records if record.seat == seat]
                for turn, move in enumerate(moves):
                    own = self._stalled_ms(during_ms=move.ms, until=bot.sent_at[match, turn])
                    assert move.ms - own < (MAX_CHARGE_MS if turn else MAX_FIRST_CHARGE_MS), move
                stored = dict(enumerate(move.action for move in moves))
                assert bot.acknowledged[match].items() <= stored.items(), "a move was lost"
                views = {frame.frame: plain(frame.view) for frame in frames(transcript, seat)}
                assert all(views[n] == view for n, view in bot.views[match].items())
                assert bot.results[match] == transcript.match.result.model_dump()
        return sum(len(moves) for bot in self.bots for moves in bot.acknowledged.values())


@asynccontextmanager
async def recording_bots(*servers, pace=0.002):
    """Each bot begins on another of the servers, and goes on to the next when it is cut off."""
    ports = [server.port for server in servers]
    orders = [ports[first:] + ports[:first] for first in (0, 1 % len(ports))]
    bots = [RecordingBot(*servers[0].register(), order, pace) for order in orders]
    tasks = [asyncio.create_task(bot.run()) for bot in bots]
    pair = BotPair(bots, tasks)
    tasks.append(asyncio.create_task(pair.record_stalls()))
    try:
        yield pair
    finally:
        for task in tasks:
            task.cancel()
