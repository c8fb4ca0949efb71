"""The real application in this process, where a test can fix a deal or plant a fault."""

import asyncio
import json
from contextlib import asynccontextmanager
from functools import cache

import httpx
import uvicorn
from websockets.asyncio.client import connect

from fogline_client.wire import MSGPACK_SUBPROTOCOL, from_msgpack, to_json
from fogline_server.api.application import create_app
from fogline_server.api.socket.fast_path import websocket_protocol
from fogline_server.app import run_services
from fogline_server.contests.dispatcher import Dispatcher
from fogline_server.matches.replays import large_pages, pages
from fogline_server.serving import listen
from fogline_server.settings import Settings
from fogline_server.store.database import open_database
from tests.harness import ADMIN_TOKEN, bearer
from tests.polling import eventually_async

FAR_OFF_TURN = 10**9


@cache
def shared_app():
    return create_app(None)


@asynccontextmanager
async def serving(app, folder):
    # Twins use one match id, and would be served each other's frames from this process's memory.
    pages._reels.clear()
    large_pages._paused.clear()
    settings = Settings(data_dir=folder, database_url=None, admin_token=ADMIN_TOKEN)
    with open_database(settings.database) as database, listen("127.0.0.1", 0) as listener:
        async with run_services(database, settings) as app.state.services:
            config = uvicorn.Config(app, lifespan="off", ws=websocket_protocol(), log_config=None)
            server = uvicorn.Server(config)
            running = asyncio.create_task(server.serve([listener]))
            try:
                dispatcher = Dispatcher(database, app.state.services.bus, settings)
                yield Site(app, listener.getsockname()[1], dispatcher)
            finally:
                server.should_exit = True
                await running


class Site:
    def __init__(self, app, port, dispatcher):
        self.openapi, self._port, self._dispatcher = app.openapi(), port, dispatcher
        transport = httpx.ASGITransport(app)
        self._http = httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1")

    async def settle(self):
        """Do now what the scheduler would soon do in the background."""

        async def nothing_is_left():
            return not await self._dispatcher.step()

        await eventually_async(nothing_is_left)

    async def request(self, method, path, token, **options):
        self._http.cookies.clear()
        return await self._http.request(method, path, headers=bearer(token), **options)

    async def get(self, path, token=None):
        return (await self.request("GET", f"/api/v1{path}", token)).raise_for_status().json()

    async def post(self, path, token=None, **body):
        response = await self.request("POST", f"/api/v1{path}", token, json=body)
        assert response.is_success, response.text
        return response.json()

    @asynccontextmanager
    async def socket(self, token, record=lambda message: None, *, packed=False):
        async with connect(
            f"ws://127.0.0.1:{self._port}/api/v1/ws",
            additional_headers=bearer(token),
            subprotocols=[MSGPACK_SUBPROTOCOL] if packed else None,
            max_queue=None,
        ) as connection:
            socket = Socket(connection, record)
            await socket.until(lambda message: message["type"] == "welcome")
            yield socket


class Socket:
    """Hands every message that it reads to `record`."""

    def __init__(self, connection, record):
        self._connection, self._record = connection, record
        self.latest = {}

    async def until(self, is_awaited):
        while True:
            frame = await asyncio.wait_for(self._connection.recv(), 120)
            message = json.loads(to_json(from_msgpack(frame)) if type(frame) is bytes else frame)
            self._record(message)
            self.latest[message["type"]] = message
            if is_awaited(message):
                return message

    async def send(self, kind, **fields):
        await self._connection.send(to_json({"type": kind, **fields}).decode())

    async def request(self, kind, **fields):
        """Send a message, and read up to its answer."""
        await self.send(kind, id="?", **fields)
        return await self.until(lambda message: message.get("id") == "?")

    async def catch_up(self, match):
        """A match answers in order, so this refusal comes behind all that it has sent so far."""
        await self.request("act", match=match, turn=FAR_OFF_TURN, action=None)
