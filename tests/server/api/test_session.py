"""One match's trouble must not keep a socket's other matches waiting."""

import asyncio

from fogline_server.matches.archive import Archive
from tests.guarantees.in_process import serving, shared_app
from tests.harness import ADMIN_TOKEN


async def test_moves_are_read_while_a_match_that_just_ended_is_slow_or_fails(tmp_path, monkeypatch):
    replayed, live_ids = asyncio.Event(), Archive.live_ids

    async def with_one_that_just_ended(archive, player=None):
        return ["ended"] * bool(player) + await live_ids(archive, player)

    async def answer(*_):
        await replayed.wait()
        raise RuntimeError("the worker died")

    monkeypatch.setattr(Archive, "live_ids", with_one_that_just_ended)
    monkeypatch.setattr(Archive, "answer", answer)
    async with serving(shared_app(), tmp_path) as site:
        token = (await site.post("/bots", name="ada"))["token"]
        lobby = await site.post(
            "/lobbies", ADMIN_TOKEN, game="pennies", seats=["ada", "house:random"]
        )
        async with site.socket(token) as socket:

            async def move():
                turn = (await socket.until(lambda message: message["type"] == "turn"))["turn"]
                return await socket.request("act", match=lobby["match"], turn=turn, action=0)

            assert (await move())["type"] == "ack"
            replayed.set()
            error = await socket.until(lambda message: message["type"] == "error")
            assert (error["code"], error["match"]) == ("server_error", "ended")
            assert (await socket.request("resign", match=lobby["match"]))["type"] == "ack"
