"""A client that misbehaves harms itself alone."""

import asyncio
import json
import socket
from collections import Counter
from contextlib import suppress

import httpx
from websockets import ConnectionClosed

from tests.guarantees.witness import hearing
from tests.harness import ADMIN_TOKEN, bearer


async def test_a_client_that_stops_reading_is_dropped_and_the_others_play_on(own_server):
    live = own_server.start_match("lux", [own_server.register()[0], "house:random"])
    narrow = socket.create_connection(("127.0.0.1", own_server.port))
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    options = {"sock": narrow, "max_queue": 1, "ping_interval": None, "close_timeout": 0}
    async with hearing(own_server) as trial, own_server.socket(ADMIN_TOKEN, **options) as deaf:
        trial.start_match(own_server, 100)
        await trial.until_all_advance()
        assert own_server.metric("connections") == 3
        for _ in range(4000):  # each brings a whole view, and the organizer's rate has no limit
            await deaf.send("watch", match=live, viewer="full")
            await asyncio.sleep(0)
        await trial.verify(own_server)
        while own_server.metric("connections") > 2:  # noqa: ASYNC110
            await asyncio.sleep(0.5)


async def test_a_flood_is_refused_and_makes_no_other_bot_time_out(own_server):
    _, token = own_server.register("pest")
    finished = own_server.start_match("lux", ["house:random"] * 2)
    await asyncio.to_thread(own_server.wait_until_over, finished)
    answers = Counter()

    async def flood_a_socket(text):
        async with own_server.socket(token, close_timeout=0) as pest:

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
        await flood_a_socket("not JSON")
        await flood_a_socket(json.dumps({"type": "watch", "match": finished}))

    async def flood_a_route(client):
        while not answers["route", 429]:
            page = await client.get(f"/api/v1/matches/{finished}/frames?viewer=full&from=500")
            answers["route", page.status_code] += 1

    client = httpx.AsyncClient(base_url=own_server.url, headers=bearer(token), timeout=120)
    async with hearing(own_server, pace=0.01) as trial, client:
        flood = asyncio.gather(flood_sockets(), *(flood_a_route(client) for _ in range(150)))
        while not flood.done():
            if not trial.live:
                await asyncio.to_thread(trial.start_match, own_server, 30)
            await asyncio.sleep(0.05)
        await flood
        await trial.verify(own_server)
    assert answers["socket", "bad_message"] and answers["route", 429]


async def test_a_live_match_does_not_wait_behind_answers_about_finished_ones(server):
    name, token = server.register()
    finished = server.start_match("lux", ["house:random"] * 2)
    await asyncio.to_thread(server.wait_until_over, finished)
    async with server.socket(token) as socket:
        live = server.start_match("pennies", [name, server.register()[0]])
        await socket.skip_to("turn")
        for number in range(10):
            await socket.send("watch", match=finished, id=number)
        await socket.send("act", match=live, turn=0, action=1, id="live")
        acknowledged = [(await socket.skip_to("ack"))["id"] for _ in range(11)]
    assert acknowledged[-1] == 9 and "live" in acknowledged
