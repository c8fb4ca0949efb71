"""The server, its database or its disk fails under load. Nothing is lost, and nobody pays."""

import asyncio
import resource
from contextlib import contextmanager

import pytest

from tests.guarantees.faults.kills import kill_rounds
from tests.guarantees.recording_bots import MAX_CHARGE_MS, recording_bots
from tests.harness import ADMIN_TOKEN, Server, fogline
from tests.services import Postgres

#: Longer than a move may be charged, so that charging for the outage would show.
OUTAGE_S = 1 + MAX_CHARGE_MS / 1000

on_both_databases = pytest.mark.parametrize("own_server", ["sqlite", "postgres"], indirect=True)


async def assert_play_pauses_and_carries_on(server, outage):
    async with recording_bots(server) as pair:
        for _ in range(6):
            pair.start_match(server, 80)
        await pair.until_all_advance()
        with outage:
            await pair.until(lambda: "play is paused" in server.process.output)
            refusal = server.request("POST", "/bots", json={"name": "late"})
            assert (refusal.status_code, refusal.json()["code"]) == (503, "unavailable")
            await pair.bots[0].catch_up()
            shown = [pair.progress(match) for match in pair.matches]
            await asyncio.sleep(OUTAGE_S)
            await pair.bots[0].catch_up()
            assert [pair.progress(match) for match in pair.matches] == shown
            assert pair.live
        await pair.verify(server)
    assert "moves are being stored again" in server.process.output


@pytest.mark.slow
@on_both_databases
async def test_kills_at_random_moments(own_server):
    assert await kill_rounds(own_server, rounds=3, seed=0) > 0


@pytest.mark.slow
async def test_postgresql_stopped_and_started(tmp_path):
    @contextmanager
    def stopped():
        postgres.stop()
        yield
        postgres.start()

    with Postgres() as postgres, Server(tmp_path, database_url=postgres.new_database()) as server:
        await assert_play_pauses_and_carries_on(server, stopped())


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux limits another process")
async def test_a_full_disk(own_server):
    @contextmanager
    def full():
        """The kernel refuses the server's writes past a size that only its log stays under."""
        pid, size = own_server.process.popen.pid, resource.RLIMIT_FSIZE
        unlimited = resource.prlimit(pid, size)
        resource.prlimit(pid, size, (8192, unlimited[1]))
        yield
        resource.prlimit(pid, size, unlimited)

    await assert_play_pauses_and_carries_on(own_server, full())


@pytest.mark.slow
async def test_sigterm_drains_and_exits(own_server):
    async with recording_bots(own_server) as pair:
        for _ in range(6):
            pair.start_match(own_server, 80)
        await pair.until_all_advance()
        await asyncio.to_thread(own_server.stop)  # fails unless it exits cleanly, within 20 s
        await asyncio.sleep(OUTAGE_S)
        await asyncio.to_thread(own_server.start)
        await pair.verify(own_server)


@on_both_databases
def test_a_second_server_on_the_same_database_is_refused(own_server):
    match = own_server.start_match("pennies", [own_server.register()[0], "house:random"])
    second = fogline("serve", "--port", 0, **own_server.settings)
    assert second.returncode == 1 and "another Fogline server is using" in second.stderr
    assert own_server.get(f"/matches/{match}", ADMIN_TOKEN)["status"] == "live"


@pytest.mark.slow
def test_a_server_on_a_database_that_is_down_says_so_without_its_password():
    with Postgres() as postgres:
        url = postgres.new_database().replace("fogline@", "fogline:sesame@")
    refused = fogline("serve", "--port", 0, database_url=url)
    assert refused.returncode == 1 and "cannot open the database" in refused.stderr
    assert "sesame" not in refused.stderr
