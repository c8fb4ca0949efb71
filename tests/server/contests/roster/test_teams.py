"""A class goes from its list to its grades."""

from urllib.parse import quote

import pytest

from tests.harness import ADMIN_TOKEN, ROOT, Person
from tests.polling import eventually
from tests.server.contests.roster.support import PASSWORD, Course, join, rows_of, use_link
from tests.server.contests.tournament.support import create, finished, order

pytestmark = pytest.mark.every_site


@pytest.fixture
def course(server):
    yield Course(server)
    for each in server.get("/tournaments", status="scheduled")["tournaments"]:
        if each["name"] == "Test Cup":
            order(server, each, "cancel")


def at(name):
    return quote(name, safe="")


def status(server, method, path, token=None, **body):
    return server.request(method, path, token, json=body or None).status_code


def test_a_class_list_comes_back_to_the_organizer_and_to_nobody_else(server, course):
    preview = course.send("roster/preview").json()
    assert [c["role"] for c in preview["columns"]] == ["student_id", "real_name", "email", "name"]
    assert [len(each["members"]) for each in preview["entrants"]] == [2, 1]
    assert status(server, "GET", f"/players/{at(course.owls)}") == 404

    handed = course.enter(grace_s=0)
    listed = [[id_, name.replace("=", "'="), email, team] for id_, name, email, team in course.rows]
    columns = ("student_id", "real_name", "email", "name")
    assert [[row[column] for column in columns] for row in handed] == listed
    assert server.get("/me", handed[1]["token"])["name"] == course.owls
    order(server, {"id": course.id}, "start")
    finished(server, {"id": course.id})
    path = f"/tournaments/{course.id}"
    graded = rows_of(server.request("GET", f"{path}/export", ADMIN_TOKEN).text)
    assert sorted([row[column] for column in columns] for row in graded) == listed
    assert all(row["rank"] for row in graded)

    member = join(server, handed[0])
    routes = [path, f"{path}/standings", f"{path}/export", f"{path}/export?table=results", "/bots"]
    routes += [f"/players/{at(name)}" for name in (course.owls, handed[0]["account"])]
    seen = "".join(server.request("GET", r, member).raise_for_status().text for r in routes)
    assert [text for row in course.rows for text in row[:3] if text in seen] == []
    assert len(rows_of(server.request("GET", f"{path}/export").text)) == 2


def test_a_link_sets_a_password_once_and_its_member_renews_the_token(server, course):
    zoe, _, li = course.enter()
    assert zoe["link"].startswith(f"{server.url}/#/password/")
    for name in (zoe["account"], zoe["email"]):
        assert status(server, "POST", "/session", name=name, password="") == 401
    assert use_link(server, zoe["link"], password="short").status_code == 422
    assert use_link(server, zoe["link"], name=course.nulls).status_code == 409
    chosen = f"Z. {zoe['student_id']}"
    cookie = Person.of(use_link(server, zoe["link"], name=chosen))
    assert use_link(server, zoe["link"]).status_code == 404
    signed_in = server.post("/session", name=zoe["email"].upper(), password=PASSWORD)
    assert signed_in["player"]["name"] == chosen
    known, unknown = (
        server.request("POST", "/session", json={"name": email, "password": "wrong"}).json()
        for email in (zoe["email"], "nobody@example.edu")
    )
    assert known == unknown

    assert [bot["name"] for bot in server.get("/bots", cookie)] == [course.owls]
    renewed = server.post(f"/bots/{at(course.owls)}/token", cookie)["token"]
    assert [status(server, "GET", "/me", token) for token in (renewed, zoe["token"])] == [200, 401]
    assert status(server, "POST", f"/bots/{at(course.nulls)}/token", cookie) == 403
    for token in (cookie, renewed):
        path = f"/bots/{at(course.owls)}/members/{at(li['account'])}"
        assert status(server, "PUT", path, token) == 403
    assert zoe["link"][-48:] not in server.process.output


def test_a_team_keeps_its_name_members_and_token_across_a_restart(own_server):
    course = Course(own_server)
    practice = course.enter()
    own_server.restart()
    final = course.enter()
    same = ("name", "account", "real_name", "email", "student_id")
    assert [[row[k] for k in same] for row in final] == [[row[k] for k in same] for row in practice]
    assert {row["token"] + row["link"] for row in final} == {""}
    assert own_server.get("/me", practice[0]["token"])["name"] == course.owls
    jose = join(own_server, practice[1])

    course.rows[1][3] = course.nulls
    (note,) = course.send("roster/preview").json()["notes"]
    assert note == f"row 2: =José Núñez is not listed, and leaves {course.owls}"
    course.enter()
    assert [bot["name"] for bot in own_server.get("/bots", jose)] == [course.nulls]


@pytest.mark.one_site
def test_students_with_no_team_get_the_same_bots_from_each_list(own_server):
    def enter(roster):
        path = f"/tournaments/{create(own_server, start='manual')['id']}/roster"
        reply = own_server.request("POST", path, ADMIN_TOKEN, content=roster)
        return [each["name"] for each in reply.raise_for_status().json()["admissions"]]

    samples = ROOT / "tests" / "vectors" / "rosters"
    made_up = enter((samples / "canvas-gradebook.csv").read_bytes())
    assert all(name.startswith("Entrant ") for name in made_up)
    assert enter((samples / "github-classroom.csv").read_bytes())[0] == made_up[0]
    assert enter(b"Student\nAda King") == enter(b"Student\nAda King")
    assert enter(b"Student,ID\nAda,1") != enter(b"Student,ID\nBob,1")


def test_a_strangers_name_is_refused_with_every_other_bad_row(server, course):
    last_year = Course(server)
    last_year.enter()
    stranger, _ = server.register()
    course.rows[0][3], course.rows[1][3], course.rows[2][3] = stranger, "=1", last_year.owls
    first, second, third = course.send().json()["message"].splitlines()
    assert first == f"row 2: the name {stranger!r} is taken by someone else's player"
    assert second.startswith("row 3: '=1'")
    assert third.startswith("row 4") and third.endswith("a team with none of these members")
    assert server.get(f"/tournaments/{course.id}")["entrants"] == []


def test_no_member_takes_the_seat_of_a_bot_that_the_organizer_runs(server, course):
    zoe, *_ = course.enter()
    cookie, local = join(server, zoe), [{"name": course.owls, "bot": "owls.py"}]
    settings = {"name": "Cup", "game": "lux", "entrants": local}
    assert status(server, "POST", "/tournaments", ADMIN_TOKEN, **settings) == 422
    order(server, {"id": course.id}, "cancel")
    final = create(server, start="manual", entrants=local)
    path, runners = f"/bots/{at(course.owls)}/token", final["admissions"][0]["token"]
    assert status(server, "GET", "/me", zoe["token"]) == 401
    assert [status(server, method, path, cookie) for method in ("POST", "DELETE")] == [409, 409]
    lobby = server.post("/lobbies", cookie, game="pennies", seats=[course.owls, "house:random"])
    assert lobby["match"] is None
    again = server.post(f"/tournaments/{final['id']}/tokens", ADMIN_TOKEN, all=True)
    assert "fog_" not in final["tokens_csv"] + again["tokens_csv"]
    assert status(server, "GET", "/me", runners) == 200
    order(server, final, "cancel")
    assert status(server, "POST", path, cookie) == 200


def test_a_lost_reply_is_made_good_and_what_is_in_use_stays(own_server):
    course = Course(own_server)
    zoe, jose, li = course.enter()
    join(own_server, zoe)
    own_server.get("/me", li["token"])
    own_server.restart()
    path = f"/tournaments/{course.id}/tokens?site=https://cup.example/"
    again = rows_of(own_server.post(path, ADMIN_TOKEN)["tokens_csv"])
    assert [(bool(r["token"]), bool(r["link"])) for r in again] == [(1, 0), (1, 1), (0, 1)]
    assert again[1]["link"].startswith("https://cup.example/#/password/")
    assert [use_link(own_server, r["link"]).status_code for r in (jose, again[1])] == [404, 200]
    tokens = (zoe["token"], again[0]["token"], li["token"])
    assert [status(own_server, "GET", "/me", token) for token in tokens] == [401, 200, 200]


def test_an_owner_invites_and_only_who_accepts_is_a_member(server):
    (owner, owners), (friend, friends) = server.guest(), server.guest()
    bot = server.post("/bots", owners, name=f"{owner}.bot")["name"]
    path, renew = f"/bots/{bot}/members/{friend}", f"/bots/{bot}/token"
    assert status(server, "PUT", path, friends) == 403
    assert status(server, "PUT", path, owners) == status(server, "PUT", path, owners) == 204
    assert server.get("/invitations", friends) == [bot]
    assert status(server, "POST", renew, friends) == 403
    assert status(server, "PUT", path, friends) == 204
    assert server.get(f"/players/{bot}")["members"] == [friend]
    assert status(server, "POST", renew, friends) == 200
    assert status(server, "DELETE", f"/bots/{bot}/members/{owner}", friends) == 403
    assert status(server, "DELETE", path, owners) == 204
    assert status(server, "POST", renew, friends) == 403


@pytest.mark.one_site
@pytest.mark.parametrize("against", ["a bot of theirs", "themselves"])
def test_a_match_with_a_shared_author_is_never_rated(server, course, against):
    zoe, *_ = course.enter()
    cookie, other = join(server, zoe), zoe["account"]
    if against != "themselves":
        other = server.post("/bots", cookie, name=f"{other}.bot")["name"]
    terms = {"rated": True, "clock": {"first_move_ms": 1, "bank_ms": 0}, "config": {"rounds": 1}}
    match = server.post("/lobbies", cookie, game="pennies", seats=[course.owls, other], **terms)
    path = f"/bots/{at(course.owls)}/members/{at(zoe['account'])}"
    assert status(server, "DELETE", path, ADMIN_TOKEN) == 204
    eventually(lambda: "one owner" in str(server.get(f"/matches/{match['match']}/ratings")))
