"""After faults and misuse: what a server's log, errors and metrics hold, and what they don't."""

import asyncio
import json
import re
import sqlite3
import sys
from contextlib import closing, suppress

import httpx
import pytest
from websockets import InvalidStatus
from websockets.asyncio.client import connect

from tests.guarantees.access import faulty_server
from tests.harness import ADMIN_TOKEN, ROOT, Person, Server, bearer, fogline
from tests.server.submissions.support import Author, ScriptedRunner

PASSWORD, WRONG_PASSWORD, INVITE = "right horse battery", "wrong horse battery", "open sesame"
#: What the log must have, or some fault was not set off.
FAULTS = ("in an engine", "in a route", "a planted", "no new match", "no new move", "Invalid HTTP")


class FaultyServer(Server):
    fogline = (sys.executable, "-m", faulty_server.__name__)


class FaultyRun:
    def __init__(self, server):
        self.server, self.errors = server, []
        self.secrets = {ADMIN_TOKEN, PASSWORD, WRONG_PASSWORD, INVITE}

    async def play(self):
        self.metrics_before = self.read_metrics()
        self.make_players()
        self.misuse_routes()
        await self.misuse_the_handshake()
        async with self.server.socket(self.token) as socket:
            await self.misplay(socket)
            runner = self.keep_a_runner_busy()
            await self.lose_the_database(socket)
            runner.work()  # or it might count as gone
            self.metrics_after = self.read_metrics()
        self.secrets |= {seed for (seed,) in self.sql("SELECT seed FROM matches")}

    def make_players(self):
        server = self.server
        guest = server.request("POST", "/guests", json={"name": "ada", "invite": INVITE})
        self.cookie = Person.of(guest)
        server.request("PUT", "/me/password", self.cookie, json={"password": PASSWORD})
        self.revoked = server.post("/bots", self.cookie, name="bot")["token"]
        self.token = server.post("/bots/bot/token", self.cookie)["token"]
        entrants = ["entered bot", {"name": "entered person", "kind": "person"}]
        tournament = server.post(
            "/tournaments", ADMIN_TOKEN, name="C", game="lux", entrants=entrants
        )
        self.secrets |= {each["token"] or each["password"] for each in tournament["admissions"]}
        self.secrets |= {self.cookie, self.revoked, self.token}

    def refused(self, method, path, token=None, **options):
        response = self.server.request(method, path, token, **options)
        assert response.is_error, (path, options)
        self.errors.append(f"{response.headers} {response.text}")

    def misuse_routes(self):
        refused = self.refused
        refused("GET", "/me", self.revoked)
        refused("GET", "/me", headers={"Authorization": self.token})
        refused("GET", "/me", params={"token": self.token})
        refused("POST", "/guests", json={"invite": [INVITE]})
        refused("POST", "/lobbies", self.cookie, json={}, headers={"Origin": "null"})
        refused("POST", "/session", json={"name": "ada", "password": WRONG_PASSWORD})
        refused("POST", "/session", json={"name": 7, "password": PASSWORD, "token": self.token})
        refused("POST", "/session", json={"password": PASSWORD})
        refused("POST", "/session", data={"name": "ada", "password": PASSWORD})
        refused("POST", "/session", self.cookie, json={"name": "fault", "password": PASSWORD})
        cut_short = {"content": f'{{"password": "{PASSWORD}"'}
        refused("POST", "/session", headers={"Content-Type": "application/json"}, **cut_short)
        refused("PUT", "/me/password", self.cookie, json={"password": WRONG_PASSWORD})

    async def misuse_the_handshake(self):
        url = f"ws://127.0.0.1:{self.server.port}/api/v1/ws?token={self.token}"
        with pytest.raises(InvalidStatus) as refusal:
            await connect(url, additional_headers=bearer(self.revoked))
        self.errors.append(refusal.value.response.body.decode())
        reader, writer = await asyncio.open_connection("127.0.0.1", self.server.port)
        writer.write(f"GET / HTTP/1.1\r\nAuthorization Bearer {self.token}\r\n\r\n".encode())
        self.errors.append((await reader.read()).decode())
        writer.close()

    async def misplay(self, socket):
        seats, no_time = ["bot", "house:random"], {"first_move_ms": 1, "bank_ms": 0}
        self.server.start_match("pennies", ["bot", "ada"], config={"rounds": 1}, clock=no_time)
        await socket.skip_to("end")
        unlucky = {"rounds": faulty_server.UNLUCKY_ROUNDS}
        match = self.server.start_match("pennies", seats, config=unlucky)
        for action in ("illegal", 0):
            await socket.send("act", match=match, turn=0, action=action, token=self.token)
        self.errors.append(json.dumps(await socket.skip_to("error")))
        assert (await socket.skip_to("end"))["result"]["reason"] == "aborted"

    def keep_a_runner_busy(self):
        runner, author = ScriptedRunner(self.server), Author(self.server, "bot", self.token)
        self.secrets.add(runner.token)
        author.submit()
        author.submit()
        self.refused(
            "DELETE", f"{runner.path}/matches/{runner.next_match()['match']}", runner.token
        )
        self.refused("GET", "/me", runner.token)
        return runner

    async def lose_the_database(self, socket):
        """Statements fail whose parameters are a seed, and a move."""
        match, seed = self.server.start_match("pennies", ["bot", "ada"]), "5eed" * 8
        self.secrets.add(seed)
        refusal, outage = "SELECT RAISE(ABORT, 'no new match')", 'SELECT * FROM "no new move"'
        self.sql(f"CREATE TRIGGER no_match BEFORE INSERT ON matches BEGIN {refusal}; END")
        self.sql(f"CREATE TRIGGER no_move BEFORE INSERT ON records BEGIN {outage}; END")
        lobby = {"game": "pennies", "seats": ["bot", "ada"], "seed": seed}
        self.refused("POST", "/lobbies", ADMIN_TOKEN, json=lobby)
        await socket.send("act", match=match, turn=0, action=0, id=1)
        await asyncio.to_thread(self.server.process.wait_for, "(play is paused)")
        self.sql("DROP TRIGGER no_move")
        await socket.skip_to("ack")
        for route in ("replay", "moves", "frames?viewer=full"):
            self.refused("GET", f"/matches/{match}/{route}", self.token)

    def sql(self, statement):
        file = self.server.settings["data_dir"] / "fogline.db"
        with closing(sqlite3.connect(file, timeout=60, isolation_level=None)) as database:
            return database.execute(statement).fetchall()

    def read_metrics(self):
        """By name, summed over labels. A histogram stands for its count."""
        url, totals = f"{self.server.url}/metrics", {}
        text = httpx.get(url, headers=bearer(ADMIN_TOKEN), verify=False, timeout=60).text
        self.errors.append(text)
        for name, value in re.findall(r"^(fogline_\w+?)(?:_count)?(?:{.*})? (\S+)$", text, re.M):
            if not name.endswith(("_created", "_bucket", "_sum")):
                totals[name] = totals.get(name, 0) + float(value)
        return totals


@pytest.fixture(scope="module", params=["text", "json"])
def run(request, tmp_path_factory):
    settings = {"log_format": request.param, "registration": "invite", "invite_code": INVITE}
    settings["runner_timeout_s"] = 3600
    run = FaultyRun(FaultyServer(tmp_path_factory.mktemp("run"), **settings).start())
    try:
        asyncio.run(run.play())
        run.server.stop()
    finally:
        run.server.kill()
    return run


def test_no_token_cookie_password_or_seed_is_in_the_log_or_an_error(run):
    log = run.server.process.output
    assert [fault for fault in FAULTS if fault not in log] == []
    told = "\n".join([log, *run.errors])
    assert [secret for secret in run.secrets if secret[-16:] in told or secret[:16] in told] == []


def test_the_log_is_json_when_asked_and_then_nothing_else(run):
    lines, entries = run.server.process.output.splitlines(), []
    for line in lines:
        with suppress(ValueError):
            entries.append(json.loads(line))
    if run.server.settings["log_format"] == "text":
        assert entries == []
        return
    assert len(entries) == len(lines), run.server.process.output
    assert all({"time", "level", "logger", "message"} <= entry.keys() for entry in entries)
    assert [e["reason"] for e in entries if "reason" in e] == ["played_out", "aborted"]
    assert any("in an engine" in entry.get("exc_info", "") for entry in entries)


def test_the_metrics_are_those_of_the_manual_and_all_move(run):
    manual = (ROOT / "docs" / "organizing" / "running-a-server.md").read_text(encoding="utf-8")
    before, after = run.metrics_before, run.metrics_after
    # A counter with labels shows once it has counted. These need faults, which other tests plant.
    unseen = {f"fogline_{name}_total" for name in ("task_failures", "bus_drops", "offer_failures")}
    assert after.keys() | unseen == set(re.findall(r"`(fogline_\w+)`", manual))
    assert [name for name in after if after[name] <= before.get(name, 0)] == []
    counted = ("live_matches", "connections", "ended_matches_total", "timeouts_total")
    assert [after[f"fogline_{name}"] for name in counted] == [2, 1, 2, 2]


def test_a_failed_start_is_json_too_and_keeps_the_databases_password(tmp_path):
    url = f"postgresql://fogline:sesame@/fogline?host={tmp_path}&password=sesame"
    refused = fogline("serve", "--port", 0, database_url=url, log_format="json")
    assert refused.returncode == 1
    assert "cannot open the database" in json.loads(refused.stderr)["message"]
    assert "sesame" not in refused.stderr
