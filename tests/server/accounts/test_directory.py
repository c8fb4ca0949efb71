"""The organizer's remedies for a player, each of which lasts and is in the audit trail."""

import sqlite3
from contextlib import closing
from urllib.parse import quote

import pytest

from tests.harness import ADMIN_TOKEN, Person
from tests.polling import eventually
from tests.server.contests.roster.support import PASSWORD, Course, join, use_link
from tests.server.contests.tournament.support import create, order

pytestmark = pytest.mark.every_site

AT_ONCE = {"clock": {"first_move_ms": 1, "bank_ms": 0}, "config": {"rounds": 1}}


def change(server, player, **body):
    return server.request("PATCH", f"/players/{quote(player, safe='')}", ADMIN_TOKEN, json=body)


def trail(server, **query):
    return [entry["action"] for entry in server.get("/audit", ADMIN_TOKEN, **query)["entries"]]


def test_a_renamed_player_keeps_everything_and_its_old_name_is_nowhere(own_server):
    server = own_server
    owner, cookie = server.guest()
    token = server.post("/bots", cookie, name="Rude Name")["token"]
    seats = ["Rude Name", "house:random"]
    lobby = server.post("/lobbies", token, game="pennies")["id"]
    server.wait_until_over(
        server.post("/lobbies", token, game="pennies", seats=seats, **AT_ONCE)["match"]
    )
    match = server.start_match("pennies", seats, rated=True, **AT_ONCE)
    eventually(lambda: "Rude Name" in str(server.get("/ladders/pennies")))
    cup = create(server, start="manual", entrants=["Rude Name", {"name": "Dora", "bot": seats[1]}])
    before = str(server.get("/ladders/pennies"))

    for taken in (owner.upper(), "dora"):
        assert change(server, "Rude Name", name=taken).status_code == 409
    assert change(server, "rude name", name="o'kay").is_success
    assert change(server, "o'kay", name="O'Kay").is_success
    assert change(server, owner, name="Ada").json()["bots"] == ["O'Kay"]
    assert server.get(f"/tournaments/{cup['id']}")["entrants"][0]["name"] == "O'Kay"
    server.restart()

    assert [server.get("/me", each)["name"] for each in (token, cookie)] == ["O'Kay", "Ada"]
    assert server.get(f"/matches/{match}")["players"][0] == "O'Kay"
    assert len(server.get("/matches", player="O'Kay")["matches"]) == 2
    assert server.get(f"/lobbies/{lobby}")["seats"][0] == "O'Kay"
    assert str(server.get("/ladders/pennies")) == before.replace("'Rude Name'", '"O\'Kay"')
    entries = server.get("/audit", ADMIN_TOKEN, player="o'kay")["entries"]
    assert [entry["former_name"] for entry in entries] == ["o'kay", "Rude Name"]
    if "database_url" not in server.settings:
        with closing(sqlite3.connect(server.folder / "data" / "fogline.db")) as raw:
            left = [line for line in raw.iterdump() if "rude name" in line.lower()]
        assert [line.split()[2] for line in left] == ['"audit_entries"']


def test_a_player_is_not_renamed_in_mid_match_or_while_the_organizer_runs_it(server):
    name, _ = server.register()
    match = server.start_match("pennies", [name, "house:random"])
    assert match in change(server, name, name=f"{name}x").json()["message"]
    cup = create(server, start="manual", entrants=[{"name": f"{name}y", "bot": "bot.py"}])
    assert cup["id"] in change(server, f"{name}y", name=f"{name}x").json()["message"]
    assert trail(server, player=name) == []
    order(server, cup, "cancel")


async def test_a_suspended_player_is_shut_out_until_it_is_reinstated(own_server):
    server, course = own_server, Course(own_server)
    zoe, jose, _ = course.enter()
    zoes, joses = join(server, zoe), join(server, jose)
    async with server.socket(zoe["token"]) as socket:
        for name in (course.owls, zoe["account"]):
            assert change(server, name, suspended=True).json()["suspended"]
        assert "suspended" in (await socket.expect("error"))["message"]
    server.restart()

    def tries():
        sign_in = {"name": zoe["email"], "password": PASSWORD}
        return [
            server.request("GET", "/me", zoe["token"]).status_code,
            server.request("GET", "/me", zoes).status_code,
            server.request("POST", "/session", json=sign_in).status_code,
            course.send().status_code,
            server.request("POST", f"/bots/{quote(course.owls, safe='')}/token", joses).status_code,
        ]

    assert tries() == [403, 401, 403, 422, 403]
    for name in (course.owls, zoe["account"]):
        change(server, name, suspended=False)
    assert tries() == [200, 200, 200, 201, 200]
    assert trail(server, player=course.owls) == ["lifted a suspension", "suspended a player"]


def test_a_reset_ends_the_old_password_and_a_new_token_the_old_one(own_server):
    server = own_server
    (name, cookie), (bot, token) = server.guest(), server.register()
    server.request("PUT", "/me/password", cookie, json={"password": "forgotten"}).raise_for_status()
    stale, link = (server.post(f"/players/{name}/password-link", ADMIN_TOKEN)["link"] for _ in "12")
    fresh = server.post(f"/bots/{bot}/token", ADMIN_TOKEN)["token"]
    server.restart()
    assert [server.request("GET", "/me", t).status_code for t in (cookie, token, fresh)] == [
        401,
        401,
        200,
    ]
    old = {"name": name, "password": "forgotten"}
    assert server.request("POST", "/session", json=old).status_code == 401
    assert use_link(server, stale).status_code == 404
    assert use_link(server, link, name="Someone else").status_code == 403
    assert server.get("/me", Person.of(use_link(server, link)))["name"] == name
    first = server.get("/audit", ADMIN_TOKEN, limit=1)
    assert first["entries"][0]["action"] == "replaced a token"
    assert trail(server, before=first["next"]) == ["reset a password"] * 2


def test_private_details_are_found_and_corrected_and_stay_out_of_the_trail(server):
    course = Course(server)
    zoe, jose, _ = course.enter()
    order(server, {"id": course.id}, "cancel")
    for text in (zoe["email"].upper(), zoe["student_id"]):
        found = server.get("/players", ADMIN_TOKEN, search=text)["players"]
        assert (zoe["account"], [course.owls]) in [(each["name"], each["bots"]) for each in found]
    assert server.get("/players", ADMIN_TOKEN, search="%")["players"] == []
    assert change(server, zoe["account"], email=jose["email"]).status_code == 409
    changed = change(server, zoe["account"], real_name="Zoë Miller").json()
    assert (changed["real_name"], changed["email"]) == ("Zoë Miller", zoe["email"])
    path = f"/bots/{quote(course.nulls, safe='')}/members"
    assert server.post(path, ADMIN_TOKEN, email=zoe["email"])["name"] == zoe["account"]
    assert use_link(
        server, server.post(path, ADMIN_TOKEN, real_name="Late Comer")["link"]
    ).is_success
    assert trail(server, player=zoe["account"]) == ["added a member", "corrected private details"]
    whole = server.request("GET", "/audit", ADMIN_TOKEN).text
    assert [text for text in ("Miller", "Comer", "example.edu") if text in whole] == []
    first = server.get("/players", ADMIN_TOKEN, limit=1)
    both = server.get("/players", ADMIN_TOKEN, limit=2)["players"]
    assert (
        first["players"]
        + server.get("/players", ADMIN_TOKEN, limit=1, after=first["next"])["players"]
        == both
    )


def test_no_new_name_only_looks_like_another(server):
    (name, _), (other, _) = server.guest("O'Ada"), server.register()
    cup = create(server, start="manual")
    for alike in (name.replace("A", "\u0410"), name.replace("'", "’")):
        replies = [
            server.request("POST", path, json={"name": alike}) for path in ("/guests", "/bots")
        ]
        entrants = f"/tournaments/{cup['id']}/entrants"
        replies.append(server.request("POST", entrants, ADMIN_TOKEN, json={"entrants": [alike]}))
        for reply in (*replies, change(server, other, name=alike)):
            assert "looks like" in reply.json()["message"]
    order(server, cup, "cancel")
