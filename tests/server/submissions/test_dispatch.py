"""Who gets a slot, and what a runner may do with it. The runners here are scripted."""

import asyncio
import sqlite3
from contextlib import closing

import pytest
from websockets import InvalidStatus

from tests.guarantees.access.test_messages import answer_to
from tests.harness import ADMIN_TOKEN
from tests.polling import eventually
from tests.server.submissions.support import (
    ENVIRONMENT,
    Author,
    ScriptedRunner,
    in_seconds,
    play_on,
    put,
    set_policy,
)


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def site(request, new_site):
    server = new_site(request.param)
    set_policy(server, ladder_pace=0)
    return server


def cup(site, authors, **settings):
    entrants = [{"name": each.name, "kind": "uploaded"} for each in authors]
    settings = {"name": "Cup", "game": "pennies", "seats": 2, "config": {"rounds": 2}} | settings
    return site.post("/tournaments", ADMIN_TOKEN, entrants=entrants, **settings)["id"]


async def test_a_free_slot_goes_to_checks_then_tournaments_then_lobbies_then_ladders(site):
    runner, authors = ScriptedRunner(site), [Author(site), Author(site)]
    for author in authors:
        await runner.let_pass(author)
    authors[0].submit()
    holding = runner.next_match()
    set_policy(site, ladder_pace=None)
    seats = [f"uploaded:{authors[0].name}", "house:random"]
    assert site.post("/lobbies", authors[0].token, game="pennies", seats=seats)["awaits_runner"]
    tournament = cup(site, authors)
    Author(site).submit()

    def queue():
        return runner.work() and site.get("/runners", ADMIN_TOKEN)["queue"]

    await runner.play(holding)
    eventually(lambda: queue() == {"check": 0, "tournament": 1, "friendly": 1, "ladder": 2})
    assert site.metric("runner_slots") == site.metric('runner_slots_busy{purpose="check"}') == 1
    purposes = []
    for _ in range(4):
        (work,) = eventually(runner.work)
        purposes.append(work["purpose"])
        await runner.play(work)
    assert purposes == ["check", "tournament", "friendly", "ladder"]
    (pairing,) = site.get(f"/tournaments/{tournament}/pairings")["pairings"]
    assert sorted(pairing["versions"]) == ["#1", "#2"]


@pytest.mark.slow
async def test_a_check_or_a_lobby_that_cannot_start_keeps_no_other_waiting(new_site):
    site = new_site()
    set_policy(site, ladder_pace=0)
    runner, (stuck, other) = ScriptedRunner(site), (Author(site), Author(site))
    for author in (stuck, other):
        await runner.let_pass(author)
    stuck.submit()
    holding = runner.next_match()
    lobbies = [
        site.post(
            "/lobbies", each.token, game="pennies", seats=[f"uploaded:{each.name}", "house:random"]
        )["id"]
        for each in (stuck, other)
    ]
    stuck.submit()

    def store(*statements):
        with closing(sqlite3.connect(site.folder / "data/fogline.db")) as stored, stored:
            for statement in statements:
                stored.execute(statement, {"bot": stuck.name, "lobby": lobbies[0]})

    store(
        "UPDATE uploaded_bots SET setup = '[1]' WHERE bot = :bot",
        "UPDATE lobbies SET document = json_set(document, '$.seats', 0) WHERE id = :lobby",
    )
    other.submit(), other.submit()
    purposes = []
    for _ in range(3):
        await runner.play(holding)
        holding = runner.next_match()
        purposes.append(holding["purpose"])
        assert site.get(f"/matches/{holding['match']}")["players"][0] == other.name
    assert sorted(purposes) == ["check", "check", "friendly"]
    assert "contests are held up" in site.process.output
    store("UPDATE uploaded_bots SET setup = NULL", "DELETE FROM lobbies WHERE id = :lobby")
    site.restart()  # for a log without those faults


@pytest.mark.slow
async def test_a_check_is_of_its_own_game_though_its_tournaments_has_changed(new_site):
    site = new_site()
    runner, authors = ScriptedRunner(site), [Author(site), Author(site)]
    tournament = cup(site, authors, deadline=in_seconds(3600))
    authors[0].submit()
    holding = runner.next_match()
    authors[1].submit(tournament=tournament)
    put(site, f"/tournaments/{tournament}/settings", method="PATCH", game="stage", config={})
    await runner.play(holding)
    match = site.get(f"/matches/{runner.next_match()['match']}")
    assert (match["game"], match["players"][0]) == ("pennies", authors[1].name)


async def test_only_its_runner_plays_a_seat_and_it_can_do_nothing_else(site):
    runner, author = ScriptedRunner(site), Author(site)
    author.submit()
    match = runner.next_match()["match"]
    other, elsewhere = (
        ScriptedRunner(site),
        site.start_match("pennies", [author.name, "house:random"]),
    )
    seat = f"/matches/{match}/seats/0"
    for method, path in [
        ("GET", f"{seat}/file"),
        ("PUT", f"{seat}/logs/match"),
        ("GET", f"/matches/{match}/frames?viewer=0"),
        ("POST", f"/matches/{match}/abort"),
        ("DELETE", f"/matches/{match}"),
    ]:
        assert other.request(method, path).status_code == 401
        assert site.request(method, runner.path + path, other.token).status_code == 401
    assert runner.request("GET", f"/matches/{match}/frames?viewer=1").status_code == 401
    assert runner.request("GET", f"/matches/{elsewhere}/frames?viewer=0").status_code == 401
    assert runner.request("DELETE", f"/matches/{match}").status_code == 409
    assert site.request("GET", "/me", runner.token).status_code == 401
    for who, number in ((other, 0), (runner, 1)):
        with pytest.raises(InvalidStatus, match="401"):
            async with who.seat(match, number):
                pass

    assert site.request("GET", f"/matches/{match}/frames?viewer=0", author.token).status_code == 403
    async with site.socket(author.token) as own, runner.seat(match) as given:
        assert (own.welcome["matches"], given.welcome["matches"]) == ([elsewhere], [match])
        for kind, fields in (("act", {"turn": 0, "action": 1, "ms": 0}), ("resign", {})):
            assert (await answer_to(own, kind, match=match, **fields))["code"] == "not_your_turn"
        await given.skip_to("turn")
        for kind, fields in (
            ("watch", {"match": match, "viewer": 1}),
            ("watch", {"match": elsewhere}),
            ("resign", {"match": elsewhere}),
            ("seek", {"game": "pennies"}),
        ):
            assert (await answer_to(given, kind, **fields))["code"] == "forbidden"
    await runner.play_seat(match, 0)
    assert {move["ms"] for move in site.get(f"/matches/{match}/moves") if move["seat"] == 0} == {7}


@pytest.mark.slow
@pytest.mark.parametrize("database", ["sqlite", "postgres"])
async def test_a_silent_runners_seat_is_taken_over_and_an_aborted_check_is_played_again(
    new_site, database
):
    site = new_site(database, runner_timeout_s=10)
    author, silent = Author(site), ScriptedRunner(site)
    author.submit()
    match = silent.next_match()["match"]
    async with silent.seat(match) as socket:
        await socket.skip_to("turn")
        successor = ScriptedRunner(site)
        taken = await asyncio.to_thread(successor.next_match)
        assert (taken["match"], (await socket.skip_to("error"))["code"]) == (match, "revoked")
    assert silent.request("GET", "/work").status_code == 404
    successor.request("POST", f"/matches/{match}/abort").raise_for_status()
    assert site.wait_until_over(match)["status"] == "aborted"
    successor.request("DELETE", f"/matches/{match}").raise_for_status()
    await successor.play(again := successor.next_match())
    checked = author.checked(1)
    assert (checked["status"], checked["check_match"]) == ("passed", again["match"])


@pytest.mark.slow
async def test_logs_are_for_a_bots_own_authors_once_the_match_is_over(site):
    runner, (_, owner) = ScriptedRunner(site), site.guest()
    made = site.post("/bots", owner, name="owned")
    first, second = Author(site, made["name"], owner), Author(site)
    for author in (first, second):
        await runner.let_pass(author)
    cup(site, [first, second])
    work = runner.next_match()
    match, verdict = work["match"], {"verdict": "crashed", "detail": "saw a secret"}
    runner.request("PUT", f"/matches/{match}/seats/0/verdict", json=verdict).raise_for_status()
    assert site.get(f"/matches/{match}/logs", owner) == {"complete": False, "seats": []}
    assert "secret" not in first.request("GET", "/matches").text
    await runner.play(work, log=b"\xffseat ")

    def read_by(token):
        seats = site.get(f"/matches/{match}/logs", token)["seats"]
        return [(seat["log"], seat["detail"]) for seat in seats]

    logs = [("\ufffdseat 0", "saw a secret"), ("\ufffdseat 1", None)]
    assert read_by(owner) == read_by(made["token"]) == logs[:1]
    assert (read_by(second.token), read_by(ADMIN_TOKEN)) == (logs[1:], logs)
    assert read_by(site.guest()[1]) == []
    assert [each["match_id"] for each in first.get("/matches", failed=True)["matches"]] == [match]
    site.settings["log_days"] = 0
    site.restart()
    eventually(lambda: read_by(owner) == [(None, "saw a secret")])


async def test_anyone_plays_an_uploaded_bot_once_its_author_allows_it(site):
    runner, author, (name, person) = ScriptedRunner(site), Author(site), site.guest()
    await runner.let_pass(author)
    proposal = {"game": "pennies", "seats": [name, f"uploaded:{author.name}"]}

    def propose(**options):
        return site.request("POST", "/lobbies", person, json=proposal | options)

    assert (propose().status_code, site.get("/games/pennies/uploaded-bots", person)) == (403, [])
    author.configure(open=True).raise_for_status()
    assert site.get("/games/pennies/uploaded-bots") == [author.name]
    for options in ({"rated": True}, {"clock": {"move_ms": 1}}, {"games": 2}):
        assert propose(**options).status_code == 422
    assert propose(config={"rounds": 2}).json()["uploaded"] == [1]
    async with site.socket(person) as socket:
        work = runner.next_match()
        await asyncio.gather(runner.play(work), play_on(socket, work["match"]))
    match = site.get(f"/matches/{work['match']}")
    assert (match["submissions"], match["result"]["reason"]) == ([None, 1], "played_out")
    assert [clock.get("measure") for clock in match["clocks"]] == [None, "cpu"]
    assert site.post(f"/matches/{match['id']}/rematch", person)["uploaded"] == [0]


@pytest.mark.slow
async def test_a_connected_bot_meets_an_uploaded_one_and_each_version_has_its_rating(site):
    runner, author, (name, token) = ScriptedRunner(site), Author(site), site.register()
    await runner.let_pass(author)
    await runner.let_pass(Author(site))
    await runner.let_pass(Author(site))
    await runner.let_pass(author)
    author.configure(active=1).raise_for_status()
    async with site.socket(token) as socket:
        await answer_to(socket, "seek", game="pennies")
        set_policy(site, ladder_pace=None)
        while name not in site.get(f"/matches/{(work := runner.next_match())['match']}")["players"]:
            await runner.play(work)
        await asyncio.gather(runner.play(work), play_on(socket, work["match"]))
    eventually(lambda: site.get(f"/matches/{work['match']}/ratings")["counted"])
    second, first = author.get("/submissions")["submissions"]
    assert (first["rating"]["version"], first["active"], second["rating"]) == ("#1", True, None)


async def test_the_deadline_waits_for_a_check_and_freezes_the_last_that_passed(site):
    runner, authors = ScriptedRunner(site), [Author(site) for _ in range(3)]
    tournament = cup(site, authors, deadline=in_seconds(3600))
    path = f"/tournaments/{tournament}"
    for author in authors[:2]:
        await runner.let_pass(author, tournament=tournament)
    assert "before its deadline" in site.request("POST", f"{path}/start", ADMIN_TOKEN).text
    in_time = authors[0].submit(b"# in time")
    waiting = runner.next_match()
    put(site, f"{path}/deadline", deadline=in_seconds(0))
    assert "too late" in authors[0].upload(tournament=tournament).json()["message"]

    def hand_ins():
        runner.work()
        return [entrant["hand_in"] for entrant in site.get(path)["entrants"]]

    eventually(lambda: [each["frozen"] for each in hand_ins()] == [False, True, True])
    late = authors[0].submit(b"# late")
    await runner.play(waiting)
    await runner.play(runner.next_match())
    assert authors[0].checked(late)["active"]
    work = runner.next_match()
    played = runner.request("GET", f"/matches/{work['match']}/seats/0/file").content
    assert (hand_ins()[0]["number"], played) == (in_time, b"# in time")
    await runner.play(work)
    assert "is handed in" in authors[0].request("DELETE", f"/submissions/{in_time}/file").text
    last = site.get(f"{path}/standings")["standings"][-1]
    assert (last["name"], last["rank"]) == (authors[2].name, 3)
    assert last["left_out"] == "nothing was handed in by the deadline"


def test_the_site_lists_what_every_runner_has_and_a_removed_one_is_refused(site):
    richer = ENVIRONMENT | {
        "languages": {"python": "3.13", "gcc": "12"},
        "limits": {"memory_mb": 99},
    }
    plain, rich = ScriptedRunner(site), ScriptedRunner(site, environment=richer)
    common = ENVIRONMENT | {"languages": {"python": "3.11 or 3.13"}}
    assert site.get("/uploads")["environment"] == common
    assert (
        site.request("POST", "/runners", ADMIN_TOKEN, json={"name": rich.name}).status_code == 409
    )
    site.request("DELETE", f"/runners/{plain.name}", ADMIN_TOKEN).raise_for_status()
    assert plain.request("GET", "/work").status_code == 401
    assert site.get("/uploads")["environment"] == richer
