"""Bots that note all that they see and are told, to be held against what the server stored."""

import asyncio
import io
import json
import random
from collections import defaultdict
from contextlib import asynccontextmanager, suppress

from websockets import ConnectionClosed, InvalidHandshake
from websockets.asyncio.client import connect

from fogline_engines.core.views import plain
from fogline_server.matches.referee.records import Move
from fogline_server.matches.replays.file import read_replay
from fogline_server.matches.replays.frames import frames
from tests.harness import bearer

#: A bot that is charged for an outage of two seconds runs out of time.
TIGHT_CLOCK = {"move_ms": 1900, "bank_ms": 0, "first_move_ms": 20_000}
#: With a full queue the library stops reading, and a `send` then waits 10 s to see a close.
_OPTIONS = {"open_timeout": 5, "max_queue": None}


class Witness:
    """Plays Pennies at random. Asked a turn again, it picks anew, to catch a move applied twice."""

    def __init__(self, name, token, ports, pace):
        self.name, self._token, self.ports, self._pace = name, token, ports, pace
        self.views = defaultdict(dict)
        self.acknowledged = defaultdict(dict)
        self.results = {}
        self.expected = set()

    async def run(self):
        while True:
            for port in self.ports:
                url, headers = f"ws://127.0.0.1:{port}/api/v1/ws", bearer(self._token)
                with suppress(OSError, ConnectionClosed, InvalidHandshake):
                    async with connect(url, additional_headers=headers, **_OPTIONS) as socket:
                        async for text in socket:
                            await self._hear(socket, json.loads(text))
                await asyncio.sleep(0.05)

    async def _hear(self, socket, message):
        kind, match = message["type"], message.get("match")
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
        elif kind == "ack":
            match, turn, action = message["id"].split()
            first = self.acknowledged[match].setdefault(int(turn), int(action))
            assert first == int(action), "two moves were acknowledged for one turn"
        elif kind == "end":
            self.results[match] = message["result"]


class Hearing:
    """Two witnesses, and their matches against each other."""

    def __init__(self, witnesses, tasks):
        self.witnesses, self._tasks, self.matches = witnesses, tasks, []

    def start_match(self, server, rounds, clock=TIGHT_CLOCK):
        seats = [witness.name for witness in self.witnesses]
        match = server.start_match("pennies", seats, config={"rounds": rounds}, clock=clock)
        self.matches.append(match)
        for witness in self.witnesses:
            witness.expected.add(match)
        return match

    @property
    def live(self):
        return [m for m in self.matches if any(m not in w.results for w in self.witnesses)]

    def progress(self, match):
        return max(self.witnesses[0].views[match], default=0)

    async def until(self, condition, within=120):
        async with asyncio.timeout(within):
            while not condition():
                for task in self._tasks:
                    if task.done():
                        task.result()
                await asyncio.sleep(0.01)

    async def until_all_advance(self, frames=3, within=120):
        """Every live match goes on from where it is now."""
        goals = {match: self.progress(match) + frames for match in self.live}
        await self.until(
            lambda: all(self.progress(m) >= goals.get(m, 0) for m in self.live), within
        )

    async def verify(self, server):
        """Once all is over: nothing acknowledged or shown differs from the record."""
        await self.until(lambda: not self.live)
        for match in self.matches:
            file = server.request("GET", f"/matches/{match}/replay").raise_for_status().content
            transcript = read_replay(io.BytesIO(file))
            charged = [r for r in transcript.records if type(r) is not Move or r.by != "player"]
            assert not charged, charged
            for seat, witness in enumerate(self.witnesses):
                stored = dict(enumerate(r.action for r in transcript.records if r.seat == seat))
                assert witness.acknowledged[match].items() <= stored.items(), "a move was lost"
                views = {frame.frame: plain(frame.view) for frame in frames(transcript, seat)}
                assert all(views[n] == view for n, view in witness.views[match].items())
                assert witness.results[match] == transcript.match.result.model_dump()
        return sum(len(moves) for w in self.witnesses for moves in w.acknowledged.values())


@asynccontextmanager
async def hearing(*servers, pace=0.002):
    """Each witness begins on another of the servers, and goes on to the next when it is cut off."""
    ports = [server.port for server in servers]
    witnesses = [
        Witness(*servers[0].register(), ports[n:] + ports[:n], pace) for n in (0, 1 % len(ports))
    ]
    tasks = [asyncio.create_task(witness.run()) for witness in witnesses]
    try:
        yield Hearing(witnesses, tasks)
    finally:
        for task in tasks:
            task.cancel()
