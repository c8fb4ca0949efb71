"""A client that misbehaves harms itself alone."""

import asyncio
import json
import socket
import threading
from collections import Counter
from contextlib import suppress

import httpx
import pytest
from websockets import ConnectionClosed

from fogline_engines import get_game
from tests.guarantees.in_process import serving, shared_app
from tests.guarantees.recording_bots import recording_bots
from tests.harness import ADMIN_TOKEN, bearer
from tests.polling import eventually_async

GATE_TIMEOUT_S = 20


@pytest.mark.slow
async def test_a_client_that_stops_reading_is_dropped_and_the_others_play_on(own_server):
    live = own_server.start_match("lux", [own_server.register()[0], "house:random"])
    narrow = socket.create_connection(("127.0.0.1", own_server.port))
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    options = {"sock": narrow, "max_queue": 1, "ping_interval": None, "close_timeout": 0}
    async with (
        recording_bots(own_server) as pair,
        own_server.socket(ADMIN_TOKEN, **options) as deaf,
    ):
        pair.start_match(own_server, 100)
        await pair.until_all_advance()
        assert own_server.metric("connections") == 3
        for _ in range(4000):  # each brings a whole view, and the organizer's rate has no limit
            await deaf.send("watch", match=live, viewer="full")
            await asyncio.sleep(0)
        await pair.verify(own_server)
        await eventually_async(lambda: own_server.metric("connections") <= 2)


@pytest.mark.slow
async def test_a_flood_is_refused_and_makes_no_other_bot_time_out(own_server):
    # One for each flood, which might otherwise use up the rate before another has begun.
    token, babbler, watcher = (own_server.register("pest")[1] for _ in range(3))
    finished = own_server.start_match("lux", ["house:random"] * 2)
    await asyncio.to_thread(own_server.wait_until_over, finished)
    answers = Counter()

    async def flood_a_socket(pest, text):
        async def read():
            with suppress(ConnectionClosed):
                async for answer in pest.connection:
                    answers["socket", json.loads(answer).get("code")] += 1

        reading = asyncio.create_task(read())
        with suppress(ConnectionClosed):
            for _ in range(3000):
                await pest.connection.send(text)
                await asyncio.sleep(0)
        await asyncio.wait([reading], timeout=1)
        reading.cancel()

    async def flood_sockets():
        await flood_a_socket(first, "not JSON")
        await flood_a_socket(second, json.dumps({"type": "watch", "match": finished}))

    async def flood_a_route(client):
        for _ in range(100):
            if answers["route", 429]:
                return
            page = await client.get(f"/api/v1/matches/{finished}/frames?viewer=full&from=500")
            answers["route", page.status_code] += 1

    client = httpx.AsyncClient(base_url=own_server.url, headers=bearer(token), timeout=120)
    async with (
        recording_bots(own_server, pace=0.01) as pair,
        client,
        own_server.socket(babbler, close_timeout=0) as first,
        own_server.socket(watcher, close_timeout=0) as second,
    ):
        flood = asyncio.gather(flood_sockets(), *(flood_a_route(client) for _ in range(150)))
        while not flood.done():
            await asyncio.to_thread(pair.start_match, own_server, 30)
            await pair.until(lambda: flood.done() or not pair.live)
        await flood
        await pair.verify(own_server)
    assert answers["socket", "bad_message"] and answers["route", 429], answers


@pytest.fixture
async def site(tmp_path):
    async with serving(shared_app(), tmp_path) as running:
        yield running


class ReplayGate:
    """Holds up every replaying of a finished match, however fast or busy the machine is."""

    #: Tells the match that is held up from the others.
    ROUNDS = 13

    def __init__(self):
        self.reached, self.open = threading.Event(), threading.Event()
        self.match = None

    def wait(self):
        self.reached.set()
        if not self.open.wait(GATE_TIMEOUT_S):
            self.open.set()  # the test is waiting behind it, and will fail on the order


async def finished_match(site, rounds):
    lobby = {"game": "pennies", "seats": ["house:random"] * 2, "config": {"rounds": rounds}}
    match = (await site.post("/lobbies", ADMIN_TOKEN, **lobby))["match"]

    async def over():
        return (await site.get(f"/matches/{match}"))["status"] == "finished"

    await eventually_async(over)
    return match


@pytest.fixture
async def gate(site, monkeypatch):
    gate, pennies = ReplayGate(), get_game("pennies")
    gate.match = await finished_match(site, gate.ROUNDS)

    def start_at_the_gate(config, *others, start=pennies.start):
        if config.rounds == gate.ROUNDS:
            gate.wait()
        return start(config, *others)

    monkeypatch.setattr(pennies, "start", start_at_the_gate)
    yield gate
    gate.open.set()


async def register(site, name):
    return (await site.post("/bots", name=name))["token"]


async def test_a_live_match_does_not_wait_behind_answers_about_finished_ones(site, gate):
    token, _ = await register(site, "ada"), await register(site, "bob")
    async with site.socket(token) as socket:

        async def next_ack():
            return (await socket.until(lambda message: message["type"] == "ack"))["id"]

        lobby = await site.post("/lobbies", ADMIN_TOKEN, game="pennies", seats=["ada", "bob"])
        await socket.until(lambda message: message["type"] == "turn")
        for number in range(10):
            await socket.send("watch", match=gate.match, id=number)
        await eventually_async(gate.reached.is_set)
        await socket.send("act", match=lobby["match"], turn=0, action=1, id="live")
        acknowledged = [await next_ack()]
        gate.open.set()
        acknowledged += [await next_ack() for _ in range(10)]
    assert acknowledged == ["live", *range(10)]


async def test_one_callers_replays_do_not_keep_anothers_waiting(site, gate):
    greedy, modest = await register(site, "greedy"), await register(site, "modest")
    other_match, served = await finished_match(site, rounds=2), []

    async def fetch(match, token):
        (await site.request("GET", f"/api/v1/matches/{match}/replay", token)).raise_for_status()
        served.append(token)

    crowd = asyncio.gather(*(fetch(gate.match, greedy) for _ in range(10)))
    await eventually_async(gate.reached.is_set)
    await fetch(other_match, modest)
    gate.open.set()
    await crowd
    assert served.index(modest) == 0
