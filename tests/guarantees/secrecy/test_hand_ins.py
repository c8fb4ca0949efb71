"""A runner learns no more than its seat would, and nobody reads another's code or logs."""

import asyncio
import json

import httpx
import pytest

from tests.guarantees.access.test_messages import answer_to
from tests.guarantees.secrecy import probes
from tests.harness import ADMIN_TOKEN, Server
from tests.polling import eventually
from tests.server.submissions.support import Author, ScriptedRunner, in_seconds, put, set_policy

TURNS = 6


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hand-ins")
    with Server(folder, games="pennies,stage", runner_timeout_s=3600) as server:
        set_policy(server, ladder_pace=0)
        server.runner = ScriptedRunner(server)
        yield server


async def test_a_runner_is_sent_just_what_a_connected_bot_is_in_that_seat(site):
    """So all that the twins show of a seat holds for its runner."""
    runner, author = site.runner, Author(site)
    await runner.let_pass(author, game="stage")
    lobby = {"seed": "5eed" * 8, "setups": [None, "Rivals"], "config": {"force_start_order": 0}}

    async def overheard(opening, match):
        heard, turns = [], 0
        async with opening as socket:
            while turns < TURNS:
                heard.append(message := await socket.receive())
                if message["type"] == "turn":
                    turns += 1
                    await socket.send("act", match=match, turn=message["turn"], action=None)
            await answer_to(socket, "resign", match=match)
        times = {"match", "clock", "clocks", "move_ms", "bank_ms"}
        return [{key: each[key] for key in each.keys() - times} for each in heard]

    match = site.start_match("stage", [author.name, "house:random"], **lobby)
    connected = await overheard(site.socket(author.token), match)
    site.start_match("stage", [f"uploaded:{author.name}", "house:random"], **lobby)
    match = runner.next_match()["match"]
    assert await overheard(runner.seat(match), match) == connected
    site.wait_until_over(match)
    runner.request("DELETE", f"/matches/{match}").raise_for_status()


@pytest.mark.slow
async def test_no_route_tells_others_of_a_bots_code_logs_or_authors(site):
    runner, author, rival = site.runner, Author(site), Author(site)
    kinds = ("code", "note", "file", "class", "build", "log", "detail", "email")
    marks = {kind: f"private_{kind}" for kind in kinds}
    about = {"note": marks["note"], "filename": f"{marks['file']}.py", "class_name": marks["class"]}
    site.post(f"{author.path}/members", ADMIN_TOKEN, email=f"{marks['email']}@example.edu")

    async def play(*, fails):
        work = runner.next_match()
        seat = f"/matches/{work['match']}/seats/0"
        runner.request("PUT", f"{seat}/logs/build", content=marks["build"]).raise_for_status()
        if fails:
            verdict = {"verdict": "crashed", "detail": marks["detail"]}
            runner.request("PUT", f"{seat}/verdict", json=verdict).raise_for_status()
        await runner.play(work, log=marks["log"].encode())
        return work["match"]

    entrants = [{"name": author.name, "kind": "uploaded"}, {"name": "house:random"}]
    settings = {"game": "pennies", "seats": 2, "config": {"rounds": 1}, "entrants": entrants}
    cup = site.post("/tournaments", ADMIN_TOKEN, name="Cup", deadline=in_seconds(3600), **settings)
    played = []
    for fails in (False, True):
        author.submit(marks["code"].encode(), tournament=cup["id"], **about)
        played.append(await play(fails=fails))
    put(site, f"/tournaments/{cup['id']}/deadline", deadline=in_seconds(0))
    played.append(await play(fails=True))
    eventually(lambda: site.get(f"/tournaments/{cup['id']}")["status"] == "finished")

    values = {"name": [author.name], "player": [author.name], "game": ["pennies"], "lobby_id": []}
    values |= {"match_id": played, "tournament": [cup["id"]], "number": [1, 2], "seat": [0]}
    values |= {"instance": [runner.instance], "viewer": [0, "full"]}
    document = (await asyncio.to_thread(httpx.get, f"{site.url}/openapi.json")).json()
    urls = [(url, o["params"]) for _, url, o in probes.requests(document, values, writing=False)]

    def found_by(token):
        answers = (
            site.request("GET", url.removeprefix("/api/v1"), token, params=params).text
            for url, params in urls
        )
        everything = json.dumps([*answers])
        return {kind for kind in kinds if marks[kind] in everything}

    assert [found_by(token) for token in (None, rival.token, runner.token)] == [set()] * 3
    assert found_by(author.token) == set(kinds) - {"email"}
    assert found_by(ADMIN_TOKEN) == set(kinds)
