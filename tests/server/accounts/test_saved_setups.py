import io
import json
import zipfile

import pytest

from fogline_server.accounts.saved_setups import MAX_SAVED_SETUPS
from tests.harness import ADMIN_TOKEN

pytestmark = pytest.mark.every_site

PATH = "/games/stage/setups"


def save(server, token, name, setup="Chorus"):
    return server.request("PUT", PATH, token, json={"name": name, "setup": setup})


def saved(server, token):
    return {each["name"]: each["setup"] for each in server.get(PATH, token)}


def test_setups_are_kept_by_name_for_their_player_alone(server):
    (_, own), (_, other) = server.guest(), server.guest()
    save(server, own, " Zoe\u0308 /  100% ", "4x Buster")
    save(server, own, "Second")
    save(server, own, "Zoë / 100%", {"ST-1": 4})
    assert [*saved(server, own).items()] == [("Zoë / 100%", {"ST-1": 4}), ("Second", "Chorus")]
    assert saved(server, other) == {} and server.get("/games/lux/setups", own) == []
    for token, left in ((other, 2), (own, 1)):
        server.request("DELETE", PATH, token, params={"name": "Zoë / 100%"}).raise_for_status()
        assert len(saved(server, own)) == left


@pytest.mark.slow
@pytest.mark.one_site
def test_what_is_past_a_limit_is_refused_and_loses_nothing(server):
    _, token = server.guest()
    for number in range(MAX_SAVED_SETUPS):
        save(server, token, str(number)).raise_for_status()
    tries = [("new",), ("0", "x" * 20_000), (" ",), ("x" * 61,), ("\0",), ("1", "Rivals")]
    statuses = [save(server, token, *each).status_code for each in tries]
    assert statuses == [409, 413, 422, 422, 422, 200]
    assert [*saved(server, token).values()] == ["Rivals", *["Chorus"] * (MAX_SAVED_SETUPS - 1)]


def test_they_follow_a_renaming_and_are_in_the_players_data(server):
    name, token = server.guest()
    save(server, token, "Mine")
    server.request("PATCH", f"/players/{name}", ADMIN_TOKEN, json={"name": f"{name}x"})
    data = server.request("GET", f"/players/{name}x/data", ADMIN_TOKEN).content
    facts = json.loads(zipfile.ZipFile(io.BytesIO(data)).read(f"{name}x/player.json"))
    assert [(it["name"], it["setup"]) for it in facts["saved_setups"]] == [("Mine", "Chorus")]


@pytest.mark.one_site
def test_a_preview_lists_the_faults_in_any_game(server):
    draft = server.post(f"{PATH}/preview", setup="4x Busker\n4x Buster")
    assert (draft["setup"], len(draft["faults"])) == ({"ST-1": 4}, 2)
    refused = server.post("/games/pennies/setups/preview", setup="any")
    assert refused["faults"] == ["pennies takes no setup"]
