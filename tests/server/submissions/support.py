"""Handing bots in, and two kinds of runner: the real command, and one that the test drives."""

import asyncio
import io
import json
import secrets
import textwrap
import zipfile
from contextlib import asynccontextmanager, contextmanager
from datetime import UTC, datetime, timedelta
from itertools import count
from urllib.parse import quote

from websockets.asyncio.client import connect

from tests.harness import ADMIN_TOKEN, FOGLINE, Process, Socket, bearer
from tests.polling import eventually
from tests.server.runners.support import needs

ENVIRONMENT = {"languages": {"python": "3.11"}, "libraries": {}, "limits": {"memory_mb": 64}}
_numbers = count()


def bot_source(act="pass", before=""):
    """A Pennies bot that runs `act` at each turn, and then picks 1."""
    head = f"import os, time\nfrom fogline_client import Bot\n{before}\nclass Mine(Bot):\n"
    body = textwrap.indent(textwrap.dedent(act), 8 * " ")
    return f"{head}    def act(self, turn):\n{body}\n        return 1\n".encode()


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        for name, contents in files.items():
            packed.writestr(name, contents)
    return archive.getvalue()


def in_seconds(seconds):
    return (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()


def put(server, path, token=ADMIN_TOKEN, method="PUT", **body):
    return server.request(method, path, token, json=body).raise_for_status().json()


def set_policy(server, **policy):
    return put(server, "/uploads", method="PATCH", **policy)


class Author:
    """A bot, and a credential that may hand in for it."""

    def __init__(self, server, name=None, token=None):
        self.server = server
        self.name, self.token = (name, token) if name else server.register()
        self.path = f"/bots/{quote(self.name, safe='')}"

    def request(self, method, path, **options):
        return self.server.request(method, self.path + path, self.token, **options)

    def get(self, path, **params):
        return self.request("GET", path, params=params).raise_for_status().json()

    def upload(self, contents=None, **params):
        params = {"game": "pennies", "filename": "bot.py", **params}
        contents = bot_source() if contents is None else contents
        return self.request("POST", "/submissions", params=params, content=contents)

    def submit(self, contents=None, **params):
        return self.upload(contents, **params).raise_for_status().json()["number"]

    def checked(self, number):
        def verdict():
            submission = self.get(f"/submissions/{number}")
            return submission["status"] in ("passed", "failed") and submission

        return eventually(verdict)

    def configure(self, game="pennies", **changes):
        return self.request("PATCH", f"/games/{game}", json=changes)

    def logs(self, match):
        def complete():
            logs = self.server.get(f"/matches/{match}/logs", self.token)
            return logs["complete"] and logs

        return eventually(complete)["seats"]


@contextmanager
def start_runner(server, slots=1, token=None, **settings):
    """`fogline runner`, once it has connected. At the end, the server knows that it has left."""
    needs("bwrap")
    name = f"runner-{next(_numbers)}"
    token = token or server.post("/runners", ADMIN_TOKEN, name=name)["token"]
    command = [*FOGLINE, "runner", "--server", server.url, "--slots", slots]
    with Process(command, server.folder / f"{name}.log", token=token, **settings) as process:
        process.name = name
        process.wait_for("(running on)")
        yield process
        process.stop()  # a killed runner is given matches for some seconds more


class ScriptedRunner:
    """It speaks a runner's protocol, and runs no code: each of its seats plays the default."""

    def __init__(self, server, slots=1, token=None, environment=ENVIRONMENT):
        self.server, self.name = server, f"scripted-{next(_numbers)}"
        self.token = token or server.post("/runners", ADMIN_TOKEN, name=self.name)["token"]
        self.instance = secrets.token_hex(8)
        self.path = f"/runner/{self.instance}"
        self.register(slots, environment)

    def register(self, slots=1, environment=ENVIRONMENT):
        registration = {"slots": slots, "environment": environment}
        self.request("PUT", "", json=registration).raise_for_status()

    def request(self, method, path, **options):
        return self.server.request(method, self.path + path, self.token, **options)

    def work(self):
        return self.request("GET", "/work").raise_for_status().json()["matches"]

    def next_match(self):
        return eventually(self.work)[0]

    @asynccontextmanager
    async def seat(self, match, seat=0, **instead):
        token = instead.get("token", self.token)
        url = f"ws://127.0.0.1:{self.server.port}/api/v1{self.path}/matches/{match}/seats/{seat}/ws"
        async with connect(url, additional_headers=bearer(token)) as connection:
            socket = Socket(connection)
            socket.welcome = await socket.expect("welcome")
            yield socket

    async def play_seat(self, match, seat):
        async with self.seat(match, seat) as socket:
            await play_on(socket, match, ms=7)

    async def play(self, work, log=b""):
        """Plays all its seats of that match, and frees the slot."""
        match = work["match"]
        await asyncio.gather(*(self.play_seat(match, each["seat"]) for each in work["seats"]))
        for each in work["seats"] if log else ():
            path = f"/matches/{match}/seats/{each['seat']}/logs/match"
            self.request("PUT", path, content=log + str(each["seat"]).encode()).raise_for_status()
        self.request("DELETE", f"/matches/{match}").raise_for_status()

    async def let_pass(self, author, **params):
        """Hands in a submission, and plays its check. No other work may be ahead of it."""
        number = author.submit(**params)
        await self.play(self.next_match())
        assert author.checked(number)["status"] == "passed"
        return number


async def play_on(socket, match, **fields):
    while (message := json.loads(await socket.connection.recv()))["type"] != "end":
        if message["type"] == "turn":
            await socket.send("act", match=match, turn=message["turn"], action=None, **fields)
