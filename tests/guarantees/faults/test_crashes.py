"""The server is killed or frozen in mid-match. Nothing is lost, and nobody pays."""

import asyncio
import io
import time

import numpy as np
import psutil
import pytest

from fogline_client import Bot
from fogline_server.matches.replays.file import read_replay
from tests.polling import eventually_async

pytestmark = pytest.mark.every_site

#: Nobody runs out of time, however busy the machine. The tests check what moves were charged.
CLOCK = {"move_ms": 120_000, "bank_ms": 0, "first_move_ms": 120_000}
OUTAGE_S = 0.5
#: The server may charge this much of a gap before it knows that there was one.
TOLERANCE_MS = 50


def records(server, match):
    file = server.request("GET", f"/matches/{match}/replay").content
    return read_replay(io.BytesIO(file)).records


def assert_not_charged(move, *, asked_after, stored_before, outage):
    """The move's clock ran between those two moments, and not in the outage. Load only adds to
    the time between them, so it cannot make this fail."""
    began, ended = outage
    overlap = max(min(ended, stored_before) - max(began, asked_after), 0)
    assert move.ms <= 1000 * (stored_before - asked_after - overlap) + TOLERANCE_MS


async def kill_and_restart(server):
    """Returns two moments between which the server was down."""
    server.kill()
    began = time.monotonic()
    await asyncio.sleep(OUTAGE_S)
    ended = time.monotonic()
    await asyncio.to_thread(server.start)
    return began, ended


@pytest.mark.slow
async def test_sdk_bots_ride_out_a_kill_in_mid_episode(own_server):
    halfway, killed = asyncio.Event(), asyncio.Event()
    turns, steps = {0: [], 1: []}, {0: [], 1: []}
    asked_at = {}

    class Steady(Bot):
        async def start(self, match):
            self.seat = match.seat

        async def observe(self, view):
            steps[self.seat].append(view["steps"])

        async def act(self, turn):
            turns[turn.seat].append(turn.number)
            asked_at[turn.seat, turn.number] = time.monotonic()
            if turn.number == 250 and turn.seat == 0:
                halfway.set()
                await killed.wait()
            return np.full((16, 3), (1 + turn.number % 4, 0, 0))

    async with own_server.player(Steady) as (_, ada), own_server.player(Steady) as (_, bob):
        match = own_server.start_match("lux", [ada.name, bob.name], clock=CLOCK)
        await eventually_async(halfway.is_set)
        asyncio.get_running_loop().call_soon(killed.set)
        outage = await kill_and_restart(own_server)
        endings = await asyncio.gather(ada.play_match(match), bob.play_match(match))

    assert [ending.result["reason"] for ending in endings] == ["played_out"] * 2
    assert turns[0] == turns[1] == list(range(505))
    assert steps[0] == steps[1] == list(range(506))
    moves = records(own_server, match)
    assert [move.by for move in moves] == ["player"] * 1010
    for seat in (0, 1):
        interrupted = [move for move in moves if move.seat == seat][250]
        before, after = asked_at[seat, 249], asked_at[seat, 251]
        assert_not_charged(interrupted, asked_after=before, stored_before=after, outage=outage)


async def test_no_acknowledged_move_is_lost_to_a_kill_under_load(own_server):
    name, token = own_server.register()
    options, began = {"config": {"rounds": 60}, "clock": CLOCK}, time.monotonic()
    matches = [
        own_server.start_match("pennies", [name, "house:random"], **options) for _ in range(8)
    ]
    acknowledged, ended = set(), set()
    first_sent_at, last_asked_at = {}, {}

    async def play(until):
        async with own_server.socket(token) as socket:
            ended.update(set(matches) - set(socket.welcome["matches"]))
            while not until():
                message = await socket.receive()
                if message["type"] == "turn":
                    match, turn = message["match"], message["turn"]
                    assert f"{match} {turn}" not in acknowledged, "asked again for a stored move"
                    last_asked_at[match, turn] = time.monotonic()
                    first_sent_at.setdefault((match, turn), time.monotonic())
                    await socket.send("act", match=match, turn=turn, action=1, id=f"{match} {turn}")
                elif message["type"] == "ack":
                    acknowledged.add(message["id"])
                elif message["type"] == "end":
                    ended.add(message["match"])
            if len(ended) < len(matches):
                own_server.kill()

    await play(until=lambda: len(acknowledged) >= 200)
    down_since, _ = await kill_and_restart(own_server)
    await asyncio.sleep(OUTAGE_S)  # nor does a clock run while its player has yet to reconnect
    outage = down_since, time.monotonic()
    await play(until=lambda: len(ended) == len(matches))
    finished = time.monotonic()
    for match in matches:
        moves = records(own_server, match)
        assert [move.action for move in moves if move.seat == 0] == [1] * 60
        assert {move.by for move in moves} == {"player"}
        for turn, move in enumerate(move for move in moves if move.seat == 0):
            before = first_sent_at.get((match, turn - 1), began)
            after = last_asked_at.get((match, turn + 1), finished)
            assert_not_charged(move, asked_after=before, stored_before=after, outage=outage)


async def test_a_frozen_server_charges_nobody(own_server):
    name, token = own_server.register()
    process = psutil.Process(own_server.process.popen.pid)
    async with own_server.socket(token) as socket:
        before = time.monotonic()
        options = {"config": {"rounds": 1}, "clock": CLOCK}
        match = own_server.start_match("pennies", [name, "house:random"], **options)
        await socket.skip_to("turn")
        process.suspend()
        await eventually_async(lambda: process.status() == psutil.STATUS_STOPPED)
        frozen_at = time.monotonic()
        await asyncio.sleep(2 * OUTAGE_S)
        outage = frozen_at, time.monotonic()
        process.resume()
        await socket.send("act", match=match, turn=0, action=1, id=1)
        assert await socket.receive() == {"type": "ack", "id": 1}
        after = time.monotonic()
        await socket.skip_to("end")
    [move] = [move for move in records(own_server, match) if move.seat == 0]
    assert_not_charged(move, asked_after=before, stored_before=after, outage=outage)


async def test_lobbies_and_tokens_outlive_the_server(own_server):
    (ada, ada_token), (bob, bob_token) = own_server.register(), own_server.register()
    lobby = own_server.post("/lobbies", ada_token, game="lux")
    own_server.kill()
    own_server.start()
    match = own_server.post(f"/lobbies/{lobby['id']}/join", bob_token)["match"]
    async with own_server.socket(ada_token) as socket:
        assert socket.welcome["matches"] == [match]
        assert (await socket.expect("start"))["players"] == [ada, bob]
