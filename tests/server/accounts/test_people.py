"""Guests, accounts and their bots, as a browser meets them."""

import gzip

import pytest
from websockets import ConnectionClosed, InvalidStatus

from tests.harness import ADMIN_TOKEN, Person, Server

pytestmark = pytest.mark.every_site

PEOPLE_CLOCK = {"move_ms": 60_000, "bank_ms": 600_000, "first_move_ms": 120_000}
BOT_CLOCK = {"move_ms": 3000, "bank_ms": 60_000, "first_move_ms": 60_000}


def test_a_guest_needs_no_name_and_is_held_by_a_guarded_cookie(server):
    response = server.request("POST", "/guests")
    assert response.json()["player"]["name"].startswith("Guest ")
    assert {"HttpOnly", "SameSite=lax"} <= set(response.headers["set-cookie"].split("; "))
    assert "Secure" not in response.headers["set-cookie"]
    behind_tls = {"Origin": f"https://127.0.0.1:{server.port}"}
    assert "Secure" in server.request("POST", "/guests", headers=behind_tls).headers["set-cookie"]
    assert server.get("/session", Person("another server's cookie"))["player"] is None


def test_a_guest_keeps_the_name_with_a_password(server):
    name, guest = server.guest()
    attempt = {"name": name.upper(), "password": "cafe\u0301 au lait"}
    assert server.request("POST", "/session", json=attempt).status_code == 401
    assert server.request("PUT", "/me/password", guest, json={"password": "x"}).status_code == 422
    kept = server.request("PUT", "/me/password", guest, json={"password": "caf\xe9 au lait"})
    assert kept.json()["player"] == {"name": name, "kind": "account"}

    elsewhere = Person.of(server.request("POST", "/session", json=attempt))
    assert server.get("/session", elsewhere)["player"]["name"] == name
    change = {"password": "something else"}
    assert server.request("PUT", "/me/password", guest, json=change).status_code == 401
    change["current"] = attempt["password"]
    assert server.request("PUT", "/me/password", guest, json=change).status_code == 200
    assert server.get("/session", elsewhere)["player"] is None
    assert server.get("/session", guest)["player"]["name"] == name


def test_guessing_passwords_is_slowed(server):
    name, guest = server.guest()
    server.request("PUT", "/me/password", guest, json={"password": "the right one"})
    guesses = [{"name": name, "password": f"guess {number}"} for number in range(7)]
    statuses = [server.request("POST", "/session", json=guess).status_code for guess in guesses]
    assert statuses == [401] * 5 + [429] * 2


def test_guests_follow_the_registration_setting(tmp_path):
    with Server(tmp_path, registration="invite", invite_code="sesame") as server:
        assert server.get("/session")["registration"] == "invite"
        assert server.request("POST", "/guests").status_code == 403
        guest = Person.of(server.request("POST", "/guests", json={"invite": "sesame"}))
        assert server.post("/bots", guest, name="mine")["name"] == "mine"


async def test_other_sites_can_neither_write_nor_connect(server):
    _, guest = server.guest()
    for origin in ("https://other.example", "null", "http://127.0.0.1:1"):
        response = server.request(
            "POST", "/lobbies", guest, json={"game": "lux"}, headers={"Origin": origin}
        )
        assert response.status_code == 403
        with pytest.raises(InvalidStatus, match="403"):
            async with server.socket(guest, origin=origin):
                pass


async def test_every_tab_gets_the_turn_until_signing_out(server):
    name, guest = server.guest()
    async with server.socket(guest, origin=server.url) as first, server.socket(guest) as second:
        match = server.post("/lobbies", guest, game="pennies", seats=[name, "house:random"])[
            "match"
        ]
        for tab in (first, second):
            assert (await tab.expect("start"))["clock"] == PEOPLE_CLOCK
            await tab.expect("turn")
        assert server.get(f"/matches/{match}")["clocks"] == [PEOPLE_CLOCK, BOT_CLOCK]
        await first.send("ask", match=match, question="hint", id=1)
        assert "answers no questions" in (await first.expect("error"))["message"]
        assert server.request("DELETE", "/session", guest).json()["player"] is None
        for tab in (first, second):
            assert (await tab.expect("error"))["code"] == "revoked"
            with pytest.raises(ConnectionClosed):
                await tab.receive()


def test_people_own_and_seat_their_bots(server):
    (name, owner), (_, stranger) = server.guest(), server.guest()
    bot = server.post("/bots", owner, name=f"{name}.bot")["name"]
    assert server.get(f"/players/{name}")["bots"] == [bot]
    assert server.get(f"/players/{bot.upper()}")["owner"] == name
    assert server.request("DELETE", f"/bots/{bot}/token", stranger).status_code == 403
    assert server.request("POST", f"/bots/{name}/token", ADMIN_TOKEN).status_code == 404
    assert server.request("DELETE", f"/bots/{bot}/token", owner).status_code == 204
    assert [each["has_token"] for each in server.get("/bots", owner)] == [False]

    assert server.post("/lobbies", owner, game="lux", seats=[name, bot])["match"]
    lobby = server.post("/lobbies", stranger, game="lux", seats=["house:random", bot])
    path = f"/lobbies/{lobby['id']}/join"
    assert server.request("POST", path, stranger, json={"player": bot}).status_code == 403
    assert server.post(path, owner, player=bot)["match"]


async def test_a_rematch_is_one_lobby_for_all_with_the_seats_moved_on(server):
    (ada, ada_cookie), (bob, bob_cookie), (_, eve) = (server.guest() for _ in range(3))
    options = {"config": {"rounds": 3}, "clock": {"move_ms": 9000}, "seed": "ab" * 16}
    match = server.start_match("pennies", [ada, bob], **options)
    path = f"/matches/{match}/rematch"
    assert server.request("POST", path, ada_cookie).status_code == 409
    async with server.socket(bob_cookie) as socket:
        await socket.send("resign", match=match)
        await socket.skip_to("end")
    assert server.request("POST", path, eve).status_code == 403
    offered = server.post(path, ada_cookie)
    assert (offered["seats"], offered["reserved"], offered["rematch_of"]) == (
        [bob, ada],
        [0],
        match,
    )
    accepted = server.post(path, bob_cookie)
    assert accepted["id"] == offered["id"]
    assert server.post(path, ada_cookie)["match"] == accepted["match"]
    again = server.get(f"/matches/{accepted['match']}")
    assert (again["config"], again["seed_chosen"]) == ({"rounds": 3}, False)
    assert again["clocks"] == [PEOPLE_CLOCK | {"move_ms": 9000}] * 2


def test_anyone_can_watch_house_bots_and_open_the_file_again(server):
    matches = [server.post("/exhibitions", game="pennies")["match"] for _ in range(3)]
    assert len(set(matches)) < 3
    played = server.wait_until_over(matches[0])
    file = server.request("GET", f"/matches/{played['id']}/replay").content

    opened = server.request("POST", "/replays", content=file).json()
    assert opened | {"id": played["id"]} == played
    assert opened["id"] not in [match["id"] for match in server.get("/matches")["matches"]]
    for route in ("frames", "moves"):
        shown = server.get(f"/matches/{opened['id']}/{route}")
        assert shown == server.get(f"/matches/{played['id']}/{route}")
    assert [move["step"] for move in shown] == sorted([*range(16)] * 5)

    for bad, cause in [(file[:-20], "cut short"), (gzip.compress(b"{}"), "not a Fogline replay")]:
        response = server.request("POST", "/replays", content=bad)
        assert (response.status_code, cause in response.json()["message"]) == (422, True)
