"""On a uvicorn that the fast path was not written for, the server is slower and nothing else."""

import asyncio
import socket
import sys

import pytest

from fogline_client import Bot
from fogline_server.api.socket.fast_path import websocket_protocol
from fogline_server.api.socket.uvicorn_protocol import FastPathProtocol
from tests.harness import ADMIN_TOKEN, Server

_NEWER_UVICORN = """
import sys, uvicorn
uvicorn.__version__ = "0.580.0"
sys.modules["fogline_server.api.socket.uvicorn_protocol"] = None  # importing it now fails
import fogline_server.serving  # the kernel's timeout stays long, so that ours is the one tested
from fogline_server.api.socket import outbox
outbox.SEND_TIMEOUT_S = 1
from fogline_server.cli import app
app()
"""


class StockServer(Server):
    fogline = (sys.executable, "-c", _NEWER_UVICORN)


class FirstLegal(Bot):
    def act(self, turn):
        return turn.legal[0]


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    with StockServer(tmp_path_factory.mktemp("stock"), games="pennies") as server:
        yield server


def test_the_pinned_uvicorn_has_the_fast_path():
    assert websocket_protocol() is FastPathProtocol


async def test_whole_matches_are_played_and_the_log_says_once_why_they_cost_more(stock):
    seats = stock.get("/games/pennies")["seats"]["default"]
    endings = await asyncio.wait_for(stock.play("pennies", *[FirstLegal] * seats), 30)
    assert stock.get(f"/matches/{endings[0].match.id}")["result"]["reason"] == "played_out"

    name, token = stock.register()
    async with stock.socket(token) as plain:
        match = stock.start_match("pennies", [name, "house:random"])
        while (message := await plain.receive())["type"] != "end":
            if message["type"] == "turn":
                action = message["legal"][0]
                await plain.send("act", match=match, turn=message["turn"], action=action)
    assert message["result"]["reason"] == "played_out"
    assert stock.process.output.count("fast path needs uvicorn") == 1


@pytest.mark.slow
async def test_a_client_that_stops_reading_is_dropped(stock):
    live = stock.start_match("pennies", [stock.register()[0], "house:random"])
    narrow = socket.socket()
    # Small segments keep the server's kernel from buffering megabytes for this peer.
    narrow.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    narrow.connect(("127.0.0.1", stock.port))
    options = {"sock": narrow, "max_queue": 1, "ping_interval": None, "close_timeout": 0}
    async with stock.socket(ADMIN_TOKEN, **options) as deaf, asyncio.timeout(15):
        assert stock.metric("connections") > 0
        while stock.metric("connections"):
            for _ in range(200):  # each brings a view, and the organizer's rate has no limit
                await deaf.send("watch", match=live, viewer="full")
            await asyncio.sleep(0.2)
