import asyncio
import json
from collections import Counter

import httpx
import pytest

from fogline_client import Client, Refused
from tests.harness import ADMIN_TOKEN, Server

pytestmark = pytest.mark.every_site


def refusal(response):
    return response.status_code, response.json()["code"], response.json()["message"]


@pytest.mark.one_site
def test_games_describe_themselves(server):
    games = {game["name"]: game for game in server.get("/games")}
    assert games["pennies"]["seats"] == {"min": 2, "max": 64, "default": 5}
    assert games["pennies"]["action_schema"]["enum"] == [0, 1]
    assert games["lux"]["config_schema"]["properties"]["rules"]["default"] == "final"
    assert {"random", "greedy"} <= set(games["lux"]["house_bots"])
    for name in ("doudizhu", "lux", "stage"):
        assert games[name]["house_bots"][-1] == "expert"
        assert games[name]["default_house_bot"] == "greedy"
    assert games["hexwar"]["default_house_bot"] == "commander"


@pytest.mark.one_site
def test_options_are_previewed_without_their_hidden_part(server):
    front = server.post("/games/hexwar/preview", config={"scenario": "front"})
    assert front["seats"] == {"min": 4, "max": 4, "default": 4}
    lux = server.post("/games/lux/preview", config={"nebula_tile_drift_speed": 0.05})
    assert lux["config"]["rules"] == "final"
    assert "nebula_tile_drift_speed" not in lux["config"]
    refused = server.request("POST", "/games/pennies/preview", json={"config": {"rounds": 0}})
    assert refusal(refused)[:2] == (422, "bad_config")


@pytest.mark.one_site
@pytest.mark.parametrize("path", ["/", "/healthz", "/docs", "/openapi.json"])
def test_pages_outside_the_api_load_nothing_from_elsewhere(server, path):
    response = httpx.get(server.url + path, timeout=120)
    assert response.status_code == 200
    assert "https://" not in response.text


@pytest.mark.parametrize("name", ["Noëlle", "李雷", "अनुष्का", "team 7.b-2_x"])
def test_a_name_may_be_in_any_script_and_is_taken_in_any_case(server, name):
    bot = server.post("/bots", name=f" {name} ")
    assert server.get("/me", bot["token"]) == {"name": name, "organizer": False}
    assert server.request("POST", "/bots", json={"name": name.upper()}).status_code == 409


@pytest.mark.one_site
@pytest.mark.parametrize("name", ["", "x" * 33, "house:random", "<b>", "=1+1", "a\nb", "a\u202eb"])
def test_bad_names(server, name):
    status, _, message = refusal(server.request("POST", "/bots", json={"name": name}))
    assert (status, message[:7]) == (422, "a name ")


@pytest.mark.one_site
def test_tokens_are_stored_hashed(server):
    _, token = server.register()
    stored = b"".join(path.read_bytes() for path in (server.folder / "data").iterdir())
    assert token.encode() not in stored
    assert token not in server.process.output


def test_invite_only_registration_and_the_first_starts_token(tmp_path):
    with Server(tmp_path, registration="invite", invite_code="sesame", admin_token="") as server:
        admin = server.process.wait_for(r"token.*: (\S+)")
        for invite in (None, "wrong"):
            response = server.request("POST", "/bots", json={"name": "ada", "invite": invite})
            assert refusal(response)[:2] == (403, "forbidden")
        assert server.post("/bots", name="ada", invite="sesame")["name"] == "ada"
        server.settings["registration"] = "closed"
        server.restart()
        assert admin not in server.process.output
        response = server.request("POST", "/bots", json={"name": "bob", "invite": "sesame"})
        assert "closed" in refusal(response)[2]
        assert server.post("/bots", admin, name="bob")["name"] == "bob"


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"game": "chess"}, 422, "no game is called 'chess'"),
        ({"config": {"rules": "beta"}}, 422, "rules: must be"),
        ({"config": {"colour": 1}}, 422, "colour: no such field"),
        ({"config": {"unit_move_cost": 10**30}}, 422, "unit_move_cost"),
        ({"config": [1]}, 422, "config: "),
        ({"seats": [None]}, 422, "2 seats, not 1"),
        ({"seats": ["house:genius", None]}, 422, "no house bot 'genius'"),
        ({"seats": ["nobody at all", None]}, 422, "no player 'nobody at all'"),
        ({"seats": ["\ud800", None]}, 422, "surrogate"),
        ({"seats": ["ME", "ME"]}, 422, "only one seat"),
        ({"clock": {"move_ms": 0}}, 422, "clock.move_ms: "),
        ({"clock": {"move_ms": 1.5}}, 422, "clock.move_ms: "),
        ({"seed": "12"}, 422, "32 hex digits"),
        ({"seed": "0" * 32, "rated": True}, 422, "rated lobby"),
        ({"open_view": True, "rated": True}, 422, "rated lobby"),
        ({"config": {"unit_sap_cost": 30}, "rated": True}, 403, "only the organizer"),
        ({"setup": {"deck": []}}, 422, "takes no setup"),
        ({"ranked": True}, 422, "ranked: no such field"),
    ],
)
def test_a_bad_lobby_is_refused_with_the_cause(server, body, status, cause):
    name, token = server.register()
    before = server.get("/lobbies")
    content = json.dumps({"game": "lux", **body}).replace("ME", name)
    headers = {"Content-Type": "application/json"}
    response = server.request("POST", "/lobbies", token, content=content, headers=headers)
    assert response.status_code == status
    assert cause in response.json()["message"]
    assert server.get("/lobbies") == before


def test_every_error_has_a_code_and_a_message(server):
    def post(content, media_type="application/json"):
        return server.request(
            "POST", "/bots", content=content, headers={"Content-Type": media_type}
        )

    for response, status, code, cause in [
        (post("{"), 422, "bad_request", "not JSON"),
        (post('{"name": "a"}', "text/plain"), 422, "bad_request", "Content-Type"),
        (post(b" " * (2**20 + 1)), 413, "too_large", "bytes"),
        (post(iter([b" " * 2**20] * 2)), 413, "too_large", "Large"),
        (server.request("GET", "/nope"), 404, "not_found", "Not Found"),
        (server.request("GET", "/matches/nope"), 404, "unknown_match", "'nope'"),
        (server.request("GET", "/lobbies/nope"), 404, "not_found", "'nope'"),
        (server.request("GET", "/matches?limit=0"), 422, "bad_request", "limit: "),
        (server.request("GET", "/matches", "wrong"), 401, "unauthorized", "unknown"),
        (server.request("POST", "/lobbies", json={"game": "lux"}), 401, "unauthorized", "Bearer"),
    ]:
        assert refusal(response)[:2] == (status, code)
        assert cause in response.json()["message"]


async def race(server, count, enter):
    async def attempt(client):
        async with client:
            try:
                return await enter(client)
            except Refused as error:
                return error.code

    clients = [Client(server.url, server.register()[1]) for _ in range(count)]
    return await asyncio.gather(*map(attempt, clients))


@pytest.mark.postgres_alone
async def test_of_fifty_racing_joins_for_one_seat_one_wins(server):
    name, token = server.register()
    lobby = server.post("/lobbies", token, game="lux")
    outcomes = await race(server, 50, lambda client: client.join_lobby(lobby["id"]))
    (won,) = [outcome for outcome in outcomes if outcome != "conflict"]
    (match,) = server.get("/matches", player=name)["matches"]
    assert (match["id"], match["players"]) == (won["match"], won["seats"])


@pytest.mark.postgres_alone
async def test_bots_that_ask_at_the_same_moment_meet(server):
    lobbies = await race(server, 10, lambda client: client.quick_lobby("pennies"))
    assert list(Counter(lobby["id"] for lobby in lobbies).values()) == [5, 5]


@pytest.mark.postgres_alone
def test_a_named_seat_is_reserved_until_its_player_joins(server):
    (ada, ada_token), (bob, bob_token), (eve, eve_token) = (server.register() for _ in range(3))
    seats = [ada, bob.upper(), None, "house:random"]
    lobby = server.post("/lobbies", ada_token, game="pennies", seats=seats, clock={"move_ms": 9000})
    path = f"/lobbies/{lobby['id']}"
    assert (lobby["seats"][1], lobby["reserved"], lobby["match"]) == (bob, [1], None)
    assert lobby["clock"] == {"move_ms": 9000, "bank_ms": 60_000, "first_move_ms": 60_000}
    assert lobby in server.get("/lobbies", game="pennies")
    assert server.request("POST", f"{path}/join", eve_token, json={"seat": 1}).status_code == 409
    assert server.request("POST", f"{path}/join", eve_token).json()["seats"][2] == eve
    assert server.post(f"{path}/join", eve_token)["seats"].count(eve) == 1
    assert server.post(f"{path}/leave", eve_token)["seats"][2] is None
    assert server.request("DELETE", path, bob_token).status_code == 403
    assert server.post(f"{path}/join", bob_token)["match"] is None
    match = server.post(f"{path}/join", eve_token)["match"]
    assert server.get(f"/matches/{match}")["players"] == [ada, bob, eve, "house:random"]
    assert server.request("POST", f"{path}/leave", ada_token).status_code == 409
    assert server.request("DELETE", path, ada_token).status_code == 409


def test_a_lobby_closes_when_its_last_player_leaves(server):
    _, token = server.register()
    lobby = server.post("/lobbies", token, game="lux")
    assert server.post(f"/lobbies/{lobby['id']}/leave", token)["status"] == "closed"
    assert lobby["id"] not in [other["id"] for other in server.get("/lobbies")]


def test_a_live_match_keeps_its_secrets(server):
    (ada, ada_token), (bob, _) = server.register(), server.register()
    seed, config = "5e" * 16, {"nebula_tile_energy_reduction": 25}
    lobby = server.post(
        "/lobbies", ADMIN_TOKEN, game="lux", seats=[ada, bob], seed=seed, config=config
    )
    path = f"/matches/{lobby['match']}"
    assert lobby["seed_chosen"]
    assert lobby["hidden_config_set"]
    shown = json.dumps([lobby, server.get(path, ada_token), server.get("/matches", player=ada)])
    assert seed not in shown
    assert "nebula" not in shown
    assert server.request("GET", f"{path}/replay", ada_token).status_code == 409
    for token, allowed in [(None, {"public"}), (ada_token, {"public", 0})]:
        for viewer in ("public", "full", 0, 1):
            response = server.request("GET", f"{path}/frames?viewer={viewer}", token)
            assert response.status_code == (200 if viewer in allowed else 403)
            assert '"step"' not in response.text
    (frame,) = server.get(f"{path}/frames", ADMIN_TOKEN, viewer="full")["frames"]
    assert frame["view"]["params"]["nebula_tile_energy_reduction"] == 25


@pytest.mark.postgres_alone
def test_matches_and_frames_come_in_pages(server):
    name, _ = server.register()
    ids = [server.start_match("pennies", [name, "house:random"]) for _ in range(5)]
    first = server.get("/matches", player=name.upper(), status="live", limit=3)
    second = server.get("/matches", player=name, game="pennies", limit=3, before=first["next"])
    assert [match["id"] for match in first["matches"] + second["matches"]] == ids[::-1]
    assert second["next"] is None
    assert server.get("/matches", player=name, game="lux")["matches"] == []

    match = server.wait_until_over(server.start_match("pennies", ["house:random"] * 3))["id"]
    pages = [server.get(f"/matches/{match}/frames", limit=10, **{"from": n}) for n in (0, 10, 99)]
    assert [page["next"] for page in pages] == [10, None, None]
    rounds = [(f["frame"], f["view"]["round"]) for page in pages for f in page["frames"]]
    assert rounds == [(number, number) for number in range(17)]
