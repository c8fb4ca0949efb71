"""A real server process on loopback, and plain ways of talking to it."""

import asyncio
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from contextlib import asynccontextmanager
from http.cookiejar import CookieJar, DefaultCookiePolicy
from itertools import count
from pathlib import Path

import httpx
import psutil
import pytest
from websockets.asyncio.client import connect

from fogline_client import Client, Player
from tests.polling import eventually
from tests.ports import free_port

ROOT = Path(__file__).parent.parent
FOGLINE = [sys.executable, "-m", "fogline_server.cli"]
ADMIN_TOKEN = "the-organizer-of-the-tests"
#: The first start of all compiles the kernels.
START_TIMEOUT_S = 900
RECEIVE_TIMEOUT_S = 60
#: Less than the tests' runaway bots take to end by themselves.
EXIT_TIMEOUT_S = 30

#: Each request says who it is from, and has its own connection, as a server may be killed.
_HTTP = httpx.Client(
    cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
    limits=httpx.Limits(max_keepalive_connections=0),
    timeout=60,
    verify=False,
)
_numbers = count()


def environment(**settings):
    """This process's environment, with no FOGLINE_* variable but those given."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("FOGLINE_")}
    return inherited | {f"FOGLINE_{name.upper()}": str(value) for name, value in settings.items()}


def fogline(*arguments, cwd=None, **settings):
    """Run the command to its end."""
    command = [*FOGLINE, *map(str, arguments)]
    with tempfile.TemporaryDirectory() as folder:
        stdout, stderr = Path(folder, "stdout"), Path(folder, "stderr")
        popen = _start(command, environment(**settings), cwd, stdout, stderr)
        try:
            code = popen.wait()
        finally:
            popen.kill()
        return subprocess.CompletedProcess(command, code, stdout.read_text(), stderr.read_text())


def _start(command, env, cwd, stdout, stderr):
    for path in (stdout, stderr):
        path.write_text("")
    if Process.forker and Process.forker.can_run(command, env):
        return Process.forker.start(command, env, cwd, stdout, stderr)
    with stdout.open("a") as out, stderr.open("a") as err:
        return subprocess.Popen(command, cwd=cwd, env=env, stdout=out, stderr=err)


class Process:
    """A program in the background, whose output is kept in a file."""

    #: The tests set a `Forker` here. Without one, a command starts as a user's does.
    forker = None

    def __init__(self, command, log, **settings):
        self._log = log
        self.popen = _start(list(map(str, command)), environment(**settings), None, log, log)

    @property
    def output(self):
        return self._log.read_text()

    def wait_for(self, pattern):
        """The first group of `pattern`, once the program has printed it."""

        def printed():
            running = self.popen.poll() is None
            found = re.search(pattern, self.output)
            assert found or running, f"it exited without printing {pattern!r}:\n{self.output}"
            return found

        try:
            return eventually(printed, START_TIMEOUT_S)[1]
        except TimeoutError:
            pytest.fail(f"it has not printed {pattern!r}:\n{self.output}")

    def stop(self, how=signal.SIGTERM):
        self.popen.send_signal(how)
        try:
            return self.popen.wait(20)
        finally:
            self.popen.kill()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop(signal.SIGKILL)


def await_exit(*processes):
    """Of psutil's processes. One that nobody has reaped yet counts, as it may be an orphan."""

    def has_exited(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE or not process.is_running()
        except psutil.NoSuchProcess:
            return True

    eventually(lambda: all(map(has_exited, processes)), EXIT_TIMEOUT_S)


class Server:
    """`fogline serve`. After `stop` or `kill`, `start` brings it back on the same port and data."""

    fogline = FOGLINE

    def __init__(self, folder, **settings):
        self.folder = folder
        self.settings = {"data_dir": folder / "data", "admin_token": ADMIN_TOKEN, **settings}
        self.port = free_port()

    def start(self):
        return self.launch().await_ready()

    def launch(self):
        command = [*self.fogline, "serve", "--port", self.port]
        log = self.folder / f"{next(_numbers)}.log"
        self.process = Process(command, log, **self.settings)
        return self

    def await_ready(self):
        try:
            # Python's report of import times may break into the line.
            self.url = self.process.wait_for(r'serving at (\S+?)(?:["\n]|import time)')
        except BaseException:
            self.kill()
            raise
        self.port = int(self.url.rpartition(":")[2])
        return self

    def stop(self):
        assert self.process.stop() == 0, self.process.output

    def kill(self):
        self.process.stop(signal.SIGKILL)

    def restart(self):
        self.stop()
        self.start()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()
        assert "Traceback" not in self.process.output, self.process.output

    def request(self, method, path, token=None, **options):
        headers = {**bearer(token), **options.pop("headers", {})}
        url = f"{self.url}/api/v1{path}"
        return _HTTP.request(method, url, headers=headers, **options)

    def get(self, path, token=None, **params):
        return self.request("GET", path, token, params=params).raise_for_status().json()

    def post(self, path, token=None, **body):
        return self.request("POST", path, token, json=body).raise_for_status().json()

    def metric(self, name):
        text = _HTTP.get(f"{self.url}/metrics", headers=bearer(ADMIN_TOKEN)).text
        return float(re.search(rf"^fogline_{name} (\S+)", text, re.MULTILINE)[1])

    def register(self, stem="bot", by=None):
        """A new bot's name and token."""
        bot = self.post("/bots", by, name=f"{stem}-{next(_numbers)}")
        return bot["name"], bot["token"]

    def guest(self, stem="guest"):
        """A new guest's name and cookie."""
        name = f"{stem}-{next(_numbers)}"
        return name, Person.of(self.request("POST", "/guests", json={"name": name}))

    def start_match(self, game, seats, **options):
        """The organizer seats everyone. Returns the match's id."""
        return self.post("/lobbies", ADMIN_TOKEN, game=game, seats=seats, **options)["match"]

    def wait_until_over(self, match):
        def over():
            facts = self.get(f"/matches/{match}")
            return facts["status"] != "live" and facts

        return eventually(over)

    @asynccontextmanager
    async def socket(self, token=None, headers=(), **options):
        """A JSON connection, with its `welcome` already read."""
        url = f"ws://127.0.0.1:{self.port}/api/v1/ws"
        async with connect(
            url, additional_headers=bearer(token) | dict(headers), **options
        ) as connection:
            socket = Socket(connection)
            socket.welcome = await socket.expect("welcome")
            yield socket

    @asynccontextmanager
    async def player(self, bot, stem="bot"):
        """A newly registered SDK bot, connected. Yields its client and its player."""
        _, token = self.register(stem)
        async with Client(self.url, token) as client, Player(client, bot) as player:
            yield client, player

    async def play(self, game, *bots):
        """SDK bots meet in a lobby and play a match. Returns their endings, by seat."""

        async def take_part(bot):
            async with self.player(bot) as (client, player):
                return await player.play_lobby(await client.quick_lobby(game))

        endings = await asyncio.gather(*map(take_part, bots))
        return sorted(endings, key=lambda ending: ending.match.seat)


class Socket:
    def __init__(self, connection):
        self.connection = connection

    async def send(self, kind, **fields):
        await self.connection.send(json.dumps({"type": kind, **fields}))

    async def receive(self):
        """The next message that is not about a lobby."""
        return await self._first(lambda kind: kind != "lobby")

    async def expect(self, kind):
        message = await self.receive()
        assert message["type"] == kind, message
        return message

    async def skip_to(self, kind):
        return await self._first(lambda found: found == kind)

    async def _first(self, is_wanted):
        async with asyncio.timeout(RECEIVE_TIMEOUT_S):
            while not is_wanted((message := json.loads(await self.connection.recv()))["type"]):
                pass
        return message


class Person(str):
    """A person's cookie, which goes wherever a token does."""

    @classmethod
    def of(cls, response):
        return cls(response.raise_for_status().cookies["fogline_session"])


def bearer(token):
    if isinstance(token, Person):
        return {"Cookie": f"fogline_session={token}"}
    return {"Authorization": f"Bearer {token}"} if token else {}


def skip_unless(present, reason):
    """A missing tool excuses a test on a user's machine, never in CI."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
