"""What a tournament's archive holds. tests/web/maintenance plays one."""

import gzip
import io
import json

import pytest

from fogline_server.matches.replays.file import read_replay
from tests.harness import ADMIN_TOKEN
from tests.polling import eventually
from tests.server.contests.tournament.support import create, finished, order
from tests.server.maintenance.support import DATABASES, command, mentions, readable, unzipped
from tests.server.submissions.support import Author, ScriptedRunner, bot_source, set_policy


def archived(site, cup, **query):
    reply = site.request("GET", f"/tournaments/{cup['id']}/archive", ADMIN_TOKEN, params=query)
    files = unzipped(reply.raise_for_status().content)
    return {
        name.removeprefix("data/"): readable(data)
        for name, data in files.items()
        if name.startswith("data/")
    }


def of_match(files, match):
    return {name.rpartition("/")[2] for name in files if name.startswith(f"matches/{match}/")}


@pytest.mark.slow
@pytest.mark.parametrize("database", DATABASES)
async def test_it_has_the_servers_frames_and_nothing_private(new_site, database, tmp_path):
    site = new_site(database)
    set_policy(site, ladder_pace=0)
    runner, author = ScriptedRunner(site), Author(site)
    details = {"real_name": "Wilhelmina Quenby", "email": "wq@example.edu", "student_id": "S77341"}
    site.request("PATCH", f"/players/{author.name}", ADMIN_TOKEN, json=details).raise_for_status()
    await runner.let_pass(author, contents=bot_source(before="# own-source"), note="own-note")
    entrants = [{"name": author.name, "kind": "uploaded"}, "house:random"]
    cup = create(site, name="<b>Cup</b> & co", entrants=entrants)
    await runner.play(work := runner.next_match(), log=b"own-log")
    finished(site, cup)
    verdict = {"match": (match := work["match"]), "verdict": "crashed", "detail": "own-crash"}
    path = f"/tournaments/{cup['id']}/entrants/{author.name}/verdict"
    site.request("PUT", path, ADMIN_TOKEN, json=verdict).raise_for_status()
    site.restart()

    folder = tmp_path / "sites" / "spring cup"
    assert "http.server" in command(site, "tournament", "archive", cup["id"], folder)
    texts = {str(file): readable(file.read_bytes()) for file in folder.rglob("*") if file.is_file()}
    secrets = [*details.values(), "own-source", "own-note", "own-log", "own-crash", ADMIN_TOKEN]
    assert mentions(texts, secrets) == [] and mentions(texts, [author.name])
    assert "<title>&lt;b&gt;Cup&lt;/b&gt; &amp; co<" in texts[str(folder / "index.html")]
    own = folder / "data" / "matches" / match
    for viewer in (0, 1, "public", "full"):
        lines = gzip.decompress((own / f"{viewer}.frames").read_bytes()).splitlines()
        served = site.get(f"/matches/{match}/frames", viewer=viewer)["frames"]
        assert [*map(json.loads, lines)] == served
    assert read_replay(io.BytesIO((own / f"{match}.fogline").read_bytes())).match.id == match

    assert "exists already" in command(site, "tournament", "archive", cup["id"], folder, code=1)
    assert "no tournament" in command(
        site, "tournament", "archive", "x", folder.with_name("x"), code=1
    )
    assert [each.name for each in folder.parent.iterdir()] == [folder.name]
    one = {"full.frames", "moves.json", f"{match}.fogline"}
    assert of_match(archived(site, cup, viewpoints="one"), match) == one
    assert of_match(archived(site, cup, viewpoints="none"), match) == set()


async def test_a_sealed_tournament_shows_no_more_than_a_spectator_sees(server):
    name, token = server.register()
    entrants = [{"name": name, "setup": "Chorus"}, "house:random"]
    clock = {"move_ms": 600_000, "first_move_ms": 600_000}
    cup = create(
        server, game="stage", config={}, entrants=entrants, games=2, clock=clock, rated=False
    )
    path = f"/tournaments/{cup['id']}/archive"
    assert "not started" in server.request("GET", path, ADMIN_TOKEN).json()["message"]
    async with server.socket(token) as socket:
        over = (await socket.skip_to("start"))["match"]
        await socket.send("resign", match=over)
        live = (await socket.skip_to("start"))["match"]
        sealed = archived(server, cup)
        order(server, cup, "cancel")
        await socket.send("resign", match=live)
        server.wait_until_over(live)
    seed = eventually(lambda: server.get(f"/matches/{over}")["seed"])
    assert of_match(sealed, over) == {"public.frames"} and f"matches/{live}.json" not in sealed
    assert mentions(sealed, [seed, '"step"', '"setups"']) == []
    assert {word for _, word in mentions(archived(server, cup), [seed, '"step"', '"setups"'])} == {
        seed,
        '"step"',
        '"setups"',
    }
