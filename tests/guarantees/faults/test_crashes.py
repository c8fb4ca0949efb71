"""The server is killed or frozen in mid-match. Nothing is lost, and nobody pays."""

import asyncio
import io
import signal

import numpy as np
import pytest

from fogline_client import Bot
from fogline_server.matches.replays.file import read_replay

pytestmark = pytest.mark.every_site

#: Any outage below is longer than this whole allowance, so a charged one would be a time-out.
CLOCK = {"move_ms": 1500, "bank_ms": 0}
OUTAGE_S = 2


def records(server, match):
    file = server.request("GET", f"/matches/{match}/replay").content
    return read_replay(io.BytesIO(file)).records


async def kill_and_restart(server):
    server.kill()
    await asyncio.sleep(OUTAGE_S)
    await asyncio.to_thread(server.start)


async def test_sdk_bots_ride_out_a_kill_in_mid_episode(own_server):
    halfway, killed = asyncio.Event(), asyncio.Event()
    turns, steps = {0: [], 1: []}, {0: [], 1: []}

    class Steady(Bot):
        async def start(self, match):
            self.seat = match.seat

        async def observe(self, view):
            steps[self.seat].append(view["steps"])

        async def act(self, turn):
            turns[turn.seat].append(turn.number)
            if turn.number == 250 and turn.seat == 0:
                halfway.set()
                await killed.wait()
            return np.full((16, 3), (1 + turn.number % 4, 0, 0))

    async with own_server.player(Steady) as (_, ada), own_server.player(Steady) as (_, bob):
        match = own_server.start_match("lux", [ada.name, bob.name], clock=CLOCK)
        await halfway.wait()
        asyncio.get_running_loop().call_soon(killed.set)
        await kill_and_restart(own_server)
        endings = await asyncio.gather(ada.play_match(match), bob.play_match(match))

    assert [ending.result["reason"] for ending in endings] == ["played_out"] * 2
    assert turns[0] == turns[1] == list(range(505))
    assert steps[0] == steps[1] == list(range(506))
    assert [move.by for move in records(own_server, match)] == ["player"] * 1010


async def test_no_acknowledged_move_is_lost_to_a_kill_under_load(own_server):
    name, token = own_server.register()
    options = {"config": {"rounds": 60}, "clock": CLOCK}
    matches = [
        own_server.start_match("pennies", [name, "house:random"], **options) for _ in range(8)
    ]
    acknowledged, ended = set(), set()

    async def play(until):
        async with own_server.socket(token) as socket:
            ended.update(set(matches) - set(socket.welcome["matches"]))
            while not until():
                message = await socket.receive()
                if message["type"] == "turn":
                    match, turn = message["match"], message["turn"]
                    assert f"{match} {turn}" not in acknowledged, "asked again for a stored move"
                    await socket.send("act", match=match, turn=turn, action=1, id=f"{match} {turn}")
                elif message["type"] == "ack":
                    acknowledged.add(message["id"])
                elif message["type"] == "end":
                    ended.add(message["match"])
            if len(ended) < len(matches):
                own_server.kill()

    await play(until=lambda: len(acknowledged) >= 200)
    await kill_and_restart(own_server)
    await play(until=lambda: len(ended) == len(matches))
    for match in matches:
        moves = records(own_server, match)
        assert [move.action for move in moves if move.seat == 0] == [1] * 60
        assert {move.by for move in moves} == {"player"}


async def test_a_frozen_server_charges_nobody(own_server):
    name, token = own_server.register()
    clock = CLOCK | {"first_move_ms": CLOCK["move_ms"]}
    async with own_server.socket(token) as socket:
        match = own_server.start_match("pennies", [name, "house:random"], clock=clock)
        await socket.skip_to("turn")
        own_server.process.popen.send_signal(signal.SIGSTOP)
        await asyncio.sleep(OUTAGE_S)
        own_server.process.popen.send_signal(signal.SIGCONT)
        await asyncio.sleep(0.1)
        await socket.send("act", match=match, turn=0, action=1, id=1)
        assert await socket.receive() == {"type": "ack", "id": 1}


async def test_lobbies_and_tokens_outlive_the_server(own_server):
    (ada, ada_token), (bob, bob_token) = own_server.register(), own_server.register()
    lobby = own_server.post("/lobbies", ada_token, game="lux")
    own_server.kill()
    own_server.start()
    match = own_server.post(f"/lobbies/{lobby['id']}/join", bob_token)["match"]
    async with own_server.socket(ada_token) as socket:
        assert socket.welcome["matches"] == [match]
        assert (await socket.expect("start"))["players"] == [ada, bob]
