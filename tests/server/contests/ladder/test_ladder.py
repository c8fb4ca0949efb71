import asyncio
from contextlib import AsyncExitStack

import pytest

from fogline_client import Bot, Client, Player, Refused
from tests.harness import ADMIN_TOKEN, ROOT, fogline
from tests.polling import eventually

pytestmark = pytest.mark.every_site


class Conformist(Bot):
    version = "1.0"

    async def act(self, turn):
        return 1


class Rebel(Bot):
    async def act(self, turn):
        return 0


def rated(server, match):
    def look():
        found = server.get(f"/matches/{match}/ratings")
        return found["reason"] != "it has not been rated yet" and found

    return eventually(look)


@pytest.mark.slow
async def test_queued_players_are_paired_and_rated_and_the_ratings_can_be_recomputed(own_server):
    async with AsyncExitStack() as stack:
        players = [
            (await stack.enter_async_context(own_server.player(bot)))[1]
            for bot in [Rebel, *[Conformist] * 4]
        ]
        for _ in range(3):
            endings = await asyncio.gather(*(player.play_ladder("pennies") for player in players))
    assert len({ending.match.id for ending in endings}) == 1
    assert rated(own_server, endings[0].match.id)["counted"]
    assert len(own_server.get("/matches")["matches"]) == 3

    ladder = own_server.get("/ladders/pennies")
    last = ladder["players"][-1]
    assert (last["player"], last["rank"], last["losses"]) == (players[0].name, 5, 3)
    assert [(each["version"], each["wins"]) for each in ladder["players"][:4]] == [("1.0", 3)] * 4
    path = f"/ladders/pennies/players/{players[0].name}"
    history = own_server.get(path)
    assert [change["verdict"] for change in history["history"]] == ["loss"] * 3
    assert {*history["history"][0]["opponents"]} == {player.name for player in players[1:]}
    assert history["history"][0]["rating"] == last["rating"]
    assert own_server.get(path, limit=2)["next"] == 2

    recompute = "/ladders/pennies/recompute"
    assert own_server.request("POST", recompute, own_server.register()[1]).status_code == 403
    own_server.post(recompute, ADMIN_TOKEN)
    own_server.kill()
    own_server.start()
    eventually(lambda: own_server.get("/ladders/pennies")["behind"] == 0)
    assert own_server.get("/ladders/pennies")["players"] == ladder["players"]
    assert own_server.get(path) == history


async def test_a_seek_stands_until_it_is_withdrawn_or_its_connection_ends(server):
    (ada, ada_token), (bob, bob_token), (_, gone_token) = (server.register() for _ in range(3))
    async with server.socket(gone_token) as gone:
        await gone.send("seek", game="lux", id=1)
        await gone.expect("ack")
    async with server.socket(ada_token) as first, server.socket(bob_token) as second:
        for socket in (first, second):
            await socket.send("seek", game="lux")
        for last in (False, True):
            start = await first.skip_to("start")
            assert sorted(start["players"]) == sorted([ada, bob])
            if last:
                await first.send("unseek", game="lux", id="done")
                await first.skip_to("ack")
            await first.send("resign", match=start["match"])
        await asyncio.to_thread(rated, server, start["match"])
        assert server.get("/ladders/lux")["seeking"] == 1
    assert len(server.get("/matches", player=ada)["matches"]) == 2


async def test_bad_seeks_and_versions_are_refused_with_the_cause(server):
    async with server.socket() as spectator:
        await spectator.send("seek", game="lux")
        assert (await spectator.expect("error"))["code"] == "forbidden"
    async with server.player(Rebel) as (_, player):
        with pytest.raises(Refused, match="no game is called 'chess'"):
            await player.seek("chess")
        with pytest.raises(Refused, match="takes no setup"):
            await player.play_ladder("pennies", setup="deck")
    async with Client(server.url, server.register()[1]) as client:
        with pytest.raises(Refused, match="a version is"):
            async with Player(client, Rebel, "=1+1"):
                pass
    assert server.request("GET", "/ladders/chess").status_code == 404


async def test_a_rated_lobby_against_house_bots_moves_no_rating(server):
    async with server.player(Conformist) as (client, player):
        lobby = await client.create_lobby("pennies", [player.name, "house:random"], rated=True)
        await player.play_lobby(lobby)
    assert rated(server, lobby["match"])["reason"] == "a house bot played"
    assert server.get(f"/ladders/pennies/players/{player.name}")["rank"] is None


@pytest.mark.slow
async def test_the_command_plays_on_a_ladder(own_server):
    async with AsyncExitStack() as stack:
        for _ in range(4):
            _, player = await stack.enter_async_context(own_server.player(Rebel))
            await player.seek("pennies")
        options = ["--name", "ada", "--ladder", "pennies", "--version", "7", "--matches", 1]
        bot = ROOT / "examples/pennies_bot.py"
        done = await asyncio.to_thread(fogline, "bot", bot, "--server", own_server.url, *options)
    assert done.returncode == 0, done.stderr
    versions = eventually(lambda: own_server.get("/ladders/pennies/players/ada")["versions"])
    assert [(each["version"], each["matches"]) for each in versions] == [("7", 1)]


@pytest.mark.slow
async def test_bots_of_one_owner_are_told_once_why_they_wait(server, caplog):
    owner, cookie = server.guest()
    caplog.set_level("WARNING", "fogline")
    async with AsyncExitStack() as stack:
        players = []
        for number in range(3):
            token = server.post("/bots", cookie, name=f"{owner}.{number}")["token"]
            client = await stack.enter_async_context(Client(server.url, token))
            players.append(player := await stack.enter_async_context(Player(client, Rebel)))
            stack.push_async_callback(player.unseek, "hexwar")
        # Together, since the reason counts them, and is told again if it changes.
        await asyncio.gather(*(player.seek("hexwar") for player in players))
        await asyncio.to_thread(eventually, lambda: len(caplog.messages) >= 3)
        await asyncio.sleep(1.2)  # the matchmaker's next round
        reason = server.get("/ladders/hexwar")["stalemate"]
    assert "it takes 2 players with no owner or team member in common" in reason
    assert caplog.messages == [f"hexwar ladder: {reason}"] * 3
