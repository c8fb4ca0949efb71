"""A person's data: all of it can be downloaded, and none of it outlasts its deletion."""

import json
import re
from types import SimpleNamespace
from urllib.parse import quote

import httpx
import pytest

from tests.harness import ADMIN_TOKEN, Person, fogline
from tests.polling import eventually
from tests.server.contests.tournament.support import create, finished, order
from tests.server.maintenance.support import (
    DATABASES,
    actions,
    command,
    mentions,
    readable,
    resigned,
    settled_ladder,
    stored_text,
    unzipped,
)
from tests.server.submissions.support import Author, ScriptedRunner, bot_source, put, set_policy

PASSWORD = "a long password"
DETAILS = {"real_name": "Wilhelmina Quenby", "email": "wq@example.edu", "student_id": "S7734190"}
NAME, FORMER, SOLO = "Zoë Xanthe", "Firstname Yarrow", "Xylonia's bot"
#: Each stands in one kind of thing that is hers alone.
TEXTS = ["own-source", "own-note", "own_file", "own-log", "own-crash", "team-note", "team_file"]
TEXTS += ["own-deck", "own-list"]
SECRETS = [NAME, FORMER, SOLO, "Xanthe", "Yarrow", "Xylonia", *DETAILS.values(), *TEXTS]
LONG_CLOCK = {"move_ms": 600_000, "first_move_ms": 600_000}


def player_path(name, rest=""):
    return f"/players/{quote(name, safe='')}{rest}"


def delete(site, name, token, **body):
    return site.request(
        "POST", player_path(name, "/deletion"), token, json={"confirm": name} | body
    )


async def live_a_life(site):
    """She owns one bot alone and one with a friend, and leaves a trace wherever one can."""
    set_policy(site, ladder_pace=0)
    she = Person.of(site.request("POST", "/guests", json={"name": FORMER}))
    put(site, "/me/password", she, password=PASSWORD)
    put(site, player_path(FORMER), method="PATCH", name=NAME, **DETAILS)
    put(site, "/games/stage/setups", she, name="own-deck", setup="own-list")
    solo, _ = (site.post("/bots", she, name=name) for name in (SOLO, "Owls"))
    friend, his = site.guest("friend")
    site.request("PUT", f"/bots/Owls/members/{friend}", ADMIN_TOKEN).raise_for_status()
    put(site, player_path("Owls"), method="PATCH", email=DETAILS["email"])

    runner, own, team = ScriptedRunner(site), Author(site, SOLO, she), Author(site, "Owls", she)
    own.submit(bot_source(before="# own-source"), filename="own_file.py", note="own-note")
    await runner.play(runner.next_match(), log=b"own-log")
    own.checked(1)
    await runner.let_pass(team, filename="team_file.py", note="team-note")

    entrants = [{"name": name, "kind": "uploaded"} for name in (SOLO, "Owls")]
    cup = create(site, entrants=entrants)
    await runner.play(work := runner.next_match(), log=b"own-log")
    finished(site, cup)
    for entrant in (SOLO, "Owls"):
        verdict = {"match": work["match"], "verdict": "crashed", "detail": "own-crash"}
        path = f"/tournaments/{cup['id']}/entrants/{quote(entrant)}/verdict"
        site.request("PUT", path, ADMIN_TOKEN, json=verdict).raise_for_status()
    # One of these tournaments and one of these matches name her, though she has no part in them.
    others = create(site, entrants=[{"name": n, "bot": "house:random"} for n in ("Dora", "Eve")])
    finished(site, others)
    for each, entrant, witness in ((cup, "Owls", NAME), (others, "Eve", DETAILS["student_id"])):
        path = f"/tournaments/{each['id']}"
        site.post(f"{path}/entrants/{entrant}/disqualify", ADMIN_TOKEN, reason=f"By {witness}.")
    site.post(f"{path}/pairings/0/void", ADMIN_TOKEN, reason=f"{FORMER} appealed.")
    unrelated = site.start_match("stage", [friend, "house:idle"])
    site.post(f"/matches/{unrelated}/abort", ADMIN_TOKEN, reason=f"{DETAILS['email']} asked.")
    coming = create(site, entrants=[{"name": NAME, "kind": "person"}], start="manual")

    played = await resigned(site, she, [NAME, friend], "stage", rated=True)
    replay = site.request("GET", f"/matches/{played}/replay").content
    site.request("POST", "/replays", content=replay).raise_for_status()
    stopped = site.start_match("stage", [NAME, friend])
    site.post(f"/matches/{stopped}/abort", ADMIN_TOKEN, reason=f"{DETAILS['real_name']} fell ill")
    site.post("/lobbies", she, game="pennies")
    theirs = site.post("/lobbies", his, game="pennies")["id"]
    site.post(f"/lobbies/{theirs}/join", she)
    settled_ladder(site, "stage")
    return SimpleNamespace(
        she=she,
        token=solo["token"],
        friend=friend,
        his=his,
        cup=cup["id"],
        coming=coming["id"],
        played=played,
        lobby=theirs,
    )


def every_reply(site):
    """What the organizer gets from each GET route, for everything that the lists name."""
    values = {
        "match_id": [each["id"] for each in site.get("/matches")["matches"]],
        "tournament": [each["id"] for each in site.get("/tournaments")["tournaments"]],
        "lobby_id": [each["id"] for each in site.get("/lobbies")],
        "game": ["pennies", "stage"],
        "number": ["1"],
        "name": {name for each in site.get("/matches")["matches"] for name in each["players"]},
    }
    routes = httpx.get(f"{site.url}/openapi.json", verify=False, timeout=120).json()["paths"]
    paths = [path.removeprefix("/api/v1") for path, methods in routes.items() if "get" in methods]
    for key, choices in values.items():
        filled = (p.replace(f"{{{key}}}", quote(each, safe="")) for p in paths for each in choices)
        paths = list(dict.fromkeys(filled))
    paths += [f"/tournaments/{each}/export?table=results" for each in values["tournament"]]
    texts = {}
    for path in paths:
        if "{" not in path and (reply := site.request("GET", path, ADMIN_TOKEN)).is_success:
            files = unzipped(reply.content) if reply.content[:2] == b"PK" else {"": reply.content}
            texts |= {f"{path} {name}": name + readable(data) for name, data in files.items()}
    return texts


@pytest.mark.parametrize("database", DATABASES)
async def test_a_person_downloads_her_data_and_then_deletes_it(new_site, database):
    site = new_site(database)
    life = await live_a_life(site)
    if database == "postgres":  # it takes some seconds
        eventually(lambda: life.played in stored_text(site)["packed_logs.match_id"])
    assert {word for _, word in mentions(stored_text(site), SECRETS)} == set(SECRETS)
    ratings = [each["rating"] for each in site.get("/ladders/stage")["players"]]
    points = [row["points"] for row in site.get(f"/tournaments/{life.cup}/standings")["standings"]]

    files = unzipped(site.request("GET", player_path(NAME, "/data"), life.she).content)
    texts = {name: name + readable(contents) for name, contents in files.items()}
    assert {word for _, word in mentions(texts, SECRETS)} == set(SECRETS)
    assert json.loads(files[f"{NAME}/player.json"])["private_details"] == DETAILS
    assert life.played in texts[f"{NAME}/matches.jsonl"]
    assert not re.search("argon2|_hash", "".join(texts.values()))
    friends = unzipped(site.request("GET", player_path(life.friend, "/data"), life.his).content)
    assert not mentions({k: readable(v) for k, v in friends.items()}, [*DETAILS.values(), FORMER])

    plan = site.get(player_path(NAME, "/deletion"), life.she)
    assert plan == {"player": NAME, "bots": [SOLO], "teams": ["Owls"], "tournaments": ["Test Cup"]}
    assert delete(site, NAME, life.she, password=PASSWORD, confirm=SOLO).status_code == 422
    assert delete(site, NAME, life.she, password="not this").status_code == 401
    assert delete(site, NAME, life.she, password=PASSWORD).json()["complete"]

    assert mentions(stored_text(site), SECRETS) == []
    assert len(replies := every_reply(site)) > 50 and mentions(replies, SECRETS) == []
    on_disk = {str(file): readable(file.read_bytes()) for file in site.folder.glob("data/*")}
    assert bool(on_disk) == (database == "sqlite") and mentions(on_disk, SECRETS) == []

    assert site.get("/session", life.she)["player"] is None
    assert site.request("GET", "/me", life.token).status_code == 401
    anonymous, friend = site.get(f"/matches/{life.played}")["players"]
    assert re.fullmatch(r"Anonymous \d+", anonymous) and friend == life.friend
    assert site.get(f"/matches/{life.played}/frames", viewer="full")["frames"]
    site.post("/ladders/stage/recompute", ADMIN_TOKEN)
    assert [each["rating"] for each in settled_ladder(site, "stage")["players"]] == ratings
    table = site.get(f"/tournaments/{life.cup}/standings")["standings"]
    assert [row["points"] for row in table] == points
    assert site.get(f"/tournaments/{life.coming}")["entrants"][0]["withdrawn"]
    assert [(each["id"], each["seats"][1]) for each in site.get("/lobbies")] == [(life.lobby, None)]

    assert site.get("/players/Owls")["owner"] == life.friend
    kept = site.request("GET", "/bots/Owls/submissions/1/file", life.his)
    assert kept.content == bot_source()
    listed = site.get("/players", ADMIN_TOKEN)["players"]
    assert {each["name"] for each in listed} == {"Owls", life.friend}
    assert "a player deleted their own data" in actions(site)
    revived = site.request("PATCH", player_path(anonymous), ADMIN_TOKEN, json={"suspended": False})
    assert revived.status_code == delete(site, anonymous, ADMIN_TOKEN).status_code == 409
    assert site.request("POST", "/guests", json={"name": NAME}).status_code == 201


@pytest.mark.slow
@pytest.mark.parametrize("database", DATABASES)
async def test_a_deletion_waits_for_a_live_match_also_across_a_crash(new_site, database):
    site = new_site(database)
    token, (other, its) = site.post("/bots", name=SOLO)["token"], site.register()
    put(site, player_path(SOLO), method="PATCH", **DETAILS)
    match = site.start_match("stage", [SOLO, other], clock=LONG_CLOCK)
    async with site.socket(token) as socket:
        printed = command(site, "players", "delete", SOLO, "--yes")
        assert (await socket.skip_to("error"))["code"] == "revoked"
    assert f"when match {match} ends" in printed
    assert mentions(stored_text(site), DETAILS.values()) == []

    site.kill()
    site.start()
    async with site.socket(its) as socket:
        await socket.send("resign", match=match)
        await socket.skip_to("end")
    eventually(lambda: not mentions(stored_text(site), SECRETS))
    assert site.get(f"/matches/{match}")["result"]["ranks"] == [1, 2]


def test_a_stranger_strikes_no_word_from_others_reasons(server):
    name, token = server.register()
    cup = create(server, entrants=[{"name": n, "bot": "house:random"} for n in ("Dora", "Eve")])
    path = f"/tournaments/{finished(server, cup)['id']}"
    server.post(f"{path}/pairings/0/void", ADMIN_TOKEN, reason=name)
    assert delete(server, name, token).json()["complete"]
    assert server.get(path)["corrections"][0]["reason"] == name


@pytest.mark.slow
def test_the_reason_for_aborting_a_deleted_players_last_match_loses_its_name(server):
    name, _ = server.register()
    match = server.start_match("stage", [name, "house:idle"], clock=LONG_CLOCK)
    assert delete(server, name, ADMIN_TOKEN).json()["waiting_for"] == match
    server.post(f"/matches/{match}/abort", ADMIN_TOKEN, reason=f"{name} has left.")
    eventually(lambda: server.get(f"/matches/{match}")["abort_reason"] == "[deleted] has left.")
    assert name not in json.dumps(server.get("/audit", ADMIN_TOKEN))


@pytest.mark.slow
async def test_a_hand_in_that_is_playing_is_deleted_once_its_logs_are_in(new_site):
    site = new_site()
    set_policy(site, ladder_pace=0)
    runner, own = ScriptedRunner(site), Author(site, SOLO, site.post("/bots", name=SOLO)["token"])
    await runner.let_pass(own, contents=bot_source(before="# own-source" + "#" * 10 * 2**20))
    cup = create(site, entrants=[{"name": SOLO, "kind": "uploaded"}, "house:random"], games=2)
    work = runner.next_match()
    assert delete(site, SOLO, own.token).json() == {"complete": False, "waiting_for": work["match"]}
    finished(site, cup)  # it is withdrawn, and so forfeits
    assert mentions(stored_text(site), [SOLO])
    held = f"/matches/{work['match']}"
    log = f"{held}/seats/{work['seats'][0]['seat']}/logs/match"
    runner.request("PUT", log, content=b"own-log").raise_for_status()
    runner.request("DELETE", held).raise_for_status()
    eventually(
        lambda: not (text := stored_text(site))["file_parts.hash"] and not mentions(text, SECRETS)
    )


def test_a_local_bot_stays_until_its_tournament_is_over(server):
    name = f"{server.register()[0]} local"
    cup = create(server, entrants=[{"name": name, "bot": "a.py"}], start="manual")
    assert cup["id"] in delete(server, name, ADMIN_TOKEN).json()["message"]
    order(server, cup, "cancel")
    assert delete(server, name, ADMIN_TOKEN).json()["complete"]


def test_the_commands_save_and_delete_and_ask_first(server, tmp_path):
    name, token = server.register()
    command(server, "players", "download", name, "-o", tmp_path, token=token)
    assert f"{name}/player.json" in unzipped((tmp_path / f"{name}.zip").read_bytes())
    assert "exists already" in command(server, "players", "download", name, "-o", tmp_path, code=1)
    assert "no player" in command(server, "players", "download", "nobody at all", code=1)
    assert [file.name for file in tmp_path.iterdir()] == [f"{name}.zip"]
    assert "--yes" in command(server, "players", "delete", name, code=1, token=token)
    assert "FOGLINE_TOKEN" in fogline("players", "delete", name).stderr
    assert "Deleted." in command(server, "players", "delete", name, "--yes", token=token)
    assert server.request("GET", player_path(name)).status_code == 404
