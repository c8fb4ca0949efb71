"""Notes on a server: from connected and uploaded bots, to their authors, until they are deleted."""

import asyncio
import json
from contextlib import AsyncExitStack
from datetime import UTC, datetime, timedelta

import pytest
import sqlalchemy as sa

from fogline_client import Bot, Client, Player
from fogline_server.notes.keeper import clean_up
from fogline_server.store.notes import notes as stored
from fogline_server.store.notes.tables import notes as table
from tests.guarantees.in_process import serving, shared_app
from tests.harness import ADMIN_TOKEN, Server, fogline
from tests.polling import eventually
from tests.server.maintenance.support import connected, mentions, stored_text, unzipped
from tests.server.notes.support import by_seat, notes_beside
from tests.server.submissions.support import Author, bot_source, start_runner

THREE = {"config": {"rounds": 3}}


class Noter(Bot):
    def act(self, turn):
        turn.log("thought", turn.match.id, turn.number)
        turn.heat("h", [[0.1, None]])
        return 1


def notes_of(server, match, token):
    return by_seat(server.get(f"/matches/{match}/notes", token))


async def owned_bot_plays(server, bot=Noter, **options):
    person, cookie = server.guest()
    made = server.post("/bots", cookie, name=f"{person}.bot")
    async with (
        Client(server.url, made["token"]) as client,
        Player(client, bot, **options) as player,
    ):
        match = server.start_match("pennies", ["house:random", made["name"]], **THREE)
        await player.play_match(match)
    return match, person, cookie, made["token"]


@pytest.mark.parametrize("server", ["sqlite", "cluster"], indirect=True)
async def test_only_a_bots_authors_get_its_notes(server, tmp_path):
    match, person, cookie, token = await owned_bot_plays(server)
    data = unzipped(server.request("GET", f"/players/{person}/data", cookie).content)
    heat = [{"name": "h", "values": [[0.1, None]], "origin": [0, 0]}]
    own = {n: {"text": f"thought {match} {n}", "heat": heat} for n in range(3)}
    placed = {1: {n: own[n] | {"frame": n, "step": n} for n in own}}
    for reader in (token, cookie):
        assert notes_of(server, match, reader) == placed
    for reader in (None, server.guest()[1], server.register()[1], ADMIN_TOKEN):
        assert notes_of(server, match, reader) == {}

    assert by_seat(json.loads(data[f"{person}.bot/notes/{match}.json"])) == {1: own}
    data = unzipped(server.request("GET", f"/players/{person}/data", ADMIN_TOKEN).content)
    assert not [name for name in data if "/notes/" in name]
    fogline("replay", "fetch", match, "--server", server.url, cwd=tmp_path, token=token)
    assert notes_beside(tmp_path / f"{match}.fogline") == {1: own}


@pytest.mark.slow
async def test_the_organizer_gets_only_the_notes_of_bots_that_it_runs(server):
    entrants = [{"name": "run.here", "bot": "mine.py"}, {"name": "run.elsewhere"}]
    terms = {"game": "pennies", "seats": 2, "entrants": entrants, "entry_check": "off", **THREE}
    cup = server.post("/tournaments", ADMIN_TOKEN, name="Cup", **terms)
    path, tokens = f"/tournaments/{cup['id']}", [each["token"] for each in cup["admissions"]]
    server.request("PUT", f"{path}/runner", ADMIN_TOKEN, json={"slots": 2}).raise_for_status()
    async with AsyncExitStack() as opened:
        for token in tokens:
            client = await opened.enter_async_context(Client(server.url, token))
            await opened.enter_async_context(Player(client, Noter))
        server.post(f"{path}/start", ADMIN_TOKEN)
        await asyncio.to_thread(eventually, lambda: server.get(path)["status"] == "finished")
    match = server.get("/matches", player="run.here")["matches"][0]
    local, other = (notes_of(server, match["id"], token) for token in tokens)
    assert local and other and notes_of(server, match["id"], ADMIN_TOKEN) == local


async def test_a_player_can_keep_its_notes_to_itself(server):
    match, *_, token = await owned_bot_plays(server, notes=False)
    assert notes_of(server, match, token) == {}


@pytest.mark.slow
@pytest.mark.parametrize("server", ["sqlite", "postgres"], indirect=True)
async def test_notes_go_with_their_match_and_with_their_author(server):
    (first, *_, token), (second, person, cookie, _) = [await owned_bot_plays(server) for _ in "12"]
    words = [f"thought {match}" for match in (first, second)]
    assert notes_of(server, first, token)
    assert notes_of(server, second, cookie)
    assert len(mentions(stored_text(server), words)) == 2
    server.request("DELETE", f"/matches/{first}", ADMIN_TOKEN).raise_for_status()
    server.post(f"/players/{person}/deletion", cookie, confirm=person)
    eventually(lambda: not mentions(stored_text(server), words))


async def test_the_socket_takes_notes_and_says_why_it_refuses_some(server):
    name, token = server.register()
    match = server.start_match("pennies", [name, "house:random"], config={"rounds": 1})

    async def answer(**fields):
        await socket.send("notes", **{"match": match, "turn": 0, "id": "n"} | fields)
        while (message := await socket.receive()).get("id") != "n":
            pass
        return message.get("message", message["type"])

    async with server.socket(token) as socket:
        await socket.skip_to("turn")
        assert await answer(text="replaced") == "ack"
        assert "CSS name" in await answer(plots={"lost": 1}, marks=[{"unit": 1, "colour": 5}])
        assert await answer(plots=[1]) == "plots is an object"
        assert "no seat" in await answer(match="another")
        assert await answer(turn=99, text="never played") == "ack"
        assert notes_of(server, match, token) == {}  # it is live
        # More than the limit on messages, which would otherwise slow the bot's moves.
        for _ in range(1200):
            await socket.send("notes", match=match, turn=0)
        await socket.send("act", match=match, turn=0, action=1)
        while (message := await socket.receive())["type"] != "end":
            assert message["type"] != "error"
        assert await answer(text="x" * 100_000) == "ack"  # the last turn's come after the end
    [(turn, notes)] = notes_of(server, match, token)[0].items()
    assert (turn, notes) == (0, {"text": "x" * 65_535, "cut": True, "frame": 0, "step": 0})


@pytest.mark.slow
async def test_old_notes_expire_and_the_oldest_make_room(tmp_path, monkeypatch):
    app = shared_app()
    async with serving(app, tmp_path) as site:
        database = app.state.services.database
        await site.post("/bots", name="ada")
        lobby = {"game": "pennies", "seats": ["ada", "house:random"]}
        ids = [(await site.post("/lobbies", ADMIN_TOKEN, **lobby))["match"] for _ in range(3)]
        chunks = [stored.Chunk(match, 0, "ada", b"x") for match in (*ids, *ids, "gone")]
        await database.write(stored.add, [*chunks, stored.Chunk(ids[0], 1, "ada", b"x")])

        async def left_after_cleanup(days):
            await clean_up(database, datetime.now(UTC) - timedelta(days=days))
            return await database.read(lambda c: c.scalars(sa.select(table.c.match_id)).all())

        assert sorted(await left_after_cleanup(1)) == sorted(2 * ids)
        monkeypatch.setattr(stored, "MAX_BOT_BYTES", 5 * 1024)
        assert set(await left_after_cleanup(1)) == set(ids[1:])
        assert await left_after_cleanup(0) == []


@pytest.mark.slow
async def test_an_uploaded_bots_notes_reach_its_team_and_go_with_whoever_handed_it_in(tmp_path):
    with Server(tmp_path, games="pennies") as server, start_runner(server):
        team, (person, cookie) = Author(server), server.guest()
        for member in (server.guest()[0], person):
            server.request("PUT", f"{team.path}/members/{member}", ADMIN_TOKEN).raise_for_status()
        author = Author(server, team.name, cookie)
        number = author.submit(bot_source("turn.plot('n', turn.number); print('hi', turn.number)"))
        assert (await asyncio.to_thread(author.checked, number))["status"] == "passed"
        played = author.get("/matches")["matches"][-1]
        match, seat = played["match_id"], played["seat"]
        assert "hi 0" in author.logs(match)[0]["log"]
        turns = notes_of(server, match, cookie)[seat]
        assert len(turns) == server.get(f"/matches/{match}")["config"]["rounds"]
        assert all((t["plots"], t["printed"]) == ({"n": n}, f"hi {n}\n") for n, t in turns.items())

        server.post(f"/players/{person}/deletion", cookie, confirm=person)
        eventually(lambda: not notes_of(server, match, team.token))
        with connected(server) as connection:
            assert connection.execute(table.select().filter_by(match_id=match)).all() == []
