"""The SDK among proxies, and with a server that is slow to answer."""

import asyncio
import json
import os
from contextlib import asynccontextmanager

import pytest

from fogline_client import Bot, Client, Player, Unreachable
from fogline_client import client as client_module
from fogline_client.network.proxies import is_direct
from tests.polling import eventually_async


class Heads(Bot):
    def act(self, turn):
        return 0


@pytest.fixture(autouse=True)
def no_inherited_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@asynccontextmanager
async def answering(answer):
    """An HTTP server on loopback. `answer` is given each request's target. Yields its place."""

    async def handle(reader, writer):
        try:
            body = json.dumps(await answer((await reader.readuntil(b"\r\n\r\n")).split()[1]))
            writer.write(f"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n{body}".encode())
        finally:
            writer.close()

    async with await asyncio.start_server(handle, "127.0.0.1", 0) as server:
        yield f"127.0.0.1:{server.sockets[0].getsockname()[1]}"


@pytest.mark.parametrize("scheme", ["http", "socks", "socks5"])
async def test_no_proxy_captures_loopback_traffic(server, monkeypatch, scheme):
    captured = []

    async def capture(target):
        captured.append(target)

    async with answering(capture) as proxy:
        for name in ("ALL_PROXY", "http_proxy", "https_proxy"):
            monkeypatch.setenv(name, f"{scheme}://{proxy}")
        async with server.player(Heads) as (client, player):
            seats = [player.name, "house:random"]
            lobby = await client.create_lobby("pennies", seats, config={"rounds": 1})
            assert (await player.play_lobby(lobby)).result["reason"] == "played_out"
    assert not captured


def test_which_hosts_are_reached_directly(monkeypatch):
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:1")
    monkeypatch.setenv("no_proxy", "near.invalid")
    direct = ["127.0.0.1", "127.8.0.1", "::1", "0.0.0.0", "localhost", "a.localhost."]
    assert all(map(is_direct, [*direct, "near.invalid"]))
    assert not any(map(is_direct, ["far.invalid", "localhost.invalid", "192.0.2.1"]))


async def test_another_host_is_reached_through_the_proxy(monkeypatch):
    async def echo(target):
        return target.decode()

    async with answering(echo) as proxy:
        monkeypatch.setenv("http_proxy", f"http://{proxy}")
        async with Client("far.invalid") as client:
            assert await client.request("GET", "/me") == "http://far.invalid/api/v1/me"


@pytest.mark.parametrize("name", ["all_proxy", "ws_proxy"])
async def test_a_proxy_that_cannot_be_used_is_named_without_its_password(monkeypatch, name):
    monkeypatch.setenv(name, "socks://ada:sesame@127.0.0.1:1/")
    with pytest.raises(Unreachable, match=r"set no_proxy=far\.invalid") as refusal:
        async with Client("far.invalid") as client, Player(client, Heads):
            pass
    assert "sesame" not in str(refusal.value)


@pytest.mark.parametrize("is_warming_up", [True, False])
async def test_a_request_waits_only_while_a_game_is_warming_up(monkeypatch, is_warming_up):
    monkeypatch.setattr(client_module, "TIMEOUT_S", 0.2)
    asked, compiled = [], asyncio.Event()

    async def health(_):
        asked.append(True)
        if len(asked) == 4:
            compiled.set()
        return is_warming_up

    async def lobby(_):
        await compiled.wait()
        return {"id": "late"}

    monkeypatch.setattr(Client, "_is_warming_up", health)
    async with answering(lobby) as place, Client(place) as client:
        if is_warming_up:
            assert await client.lobby("late") == {"id": "late"}
        else:
            with pytest.raises(Unreachable, match="does not answer"):
                await client.lobby("late")
            compiled.set()


@pytest.mark.slow
@pytest.mark.timeout(400)
async def test_resuming_200_matches_trips_no_limit(server, caplog):
    class Stalls(Bot):
        async def act(self, turn):
            if turn.number == 2:
                stalled.add(turn.match.id)
                await asyncio.Event().wait()
            return 0

    class Returns(Heads):
        def observe(self, view):
            pass

    stalled, (name, token) = set(), server.register()
    options = {"config": {"rounds": 3}, "clock": {"move_ms": 600_000, "first_move_ms": 600_000}}
    matches = [server.start_match("pennies", [name, "house:random"], **options) for _ in range(200)]
    caplog.set_level("INFO", "httpx")
    async with Client(server.url, token) as client:
        async with Player(client, Stalls):
            await eventually_async(lambda: len(stalled) == len(matches))
        async with Player(client, Returns) as player:
            await asyncio.gather(*map(player.play_match, matches))
    assert caplog.text.count("/frames") == len(matches)
    assert " 429 " not in caplog.text and "rate_limited" not in caplog.text
