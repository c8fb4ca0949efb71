"""Card sets and decks on their way through the server and the command."""

import json
import re

import pytest

from fogline_client import Bot
from tests.engines.stage.support import starter, starter_with
from tests.harness import ROOT, fogline

pytestmark = pytest.mark.every_site

RIVALS = starter()["decks"]["Rivals"]


@pytest.mark.one_site
async def test_a_deck_is_checked_on_joining_and_hidden_while_the_match_is_live(server):
    (_, first), (_, second) = server.register(), server.register()
    config = {"cards": starter_with(name="Guest Star"), "force_start_order": 0}
    lobby = server.post("/lobbies", first, game="stage", config=config, setup="Chorus")
    join = f"/lobbies/{lobby['id']}/join"
    refused = server.request("POST", join, second, json={"setup": "4x ST-1\n4x ST-99"})
    assert refused.json()["code"] == "bad_config"
    assert "line 2: Starter has no card that '4x ST-99' names" in refused.json()["message"]

    typed = "\r\n".join(f"{count}x {code.lower()}" for code, count in RIVALS.items())
    match = server.post(join, second, setup=typed)["match"]
    async with server.socket(first) as socket:
        start, turn = await socket.expect("start"), await socket.expect("turn")
        assert "Guest Star" in [card["name"] for card in start["config"]["cards"]["cards"]]
        own, opposing = turn["view"]["seats"]
        assert 22 in own["deck_list"]
        assert not {"hand", "deck_list", "deck"} & opposing.keys()
        for path in (f"/matches/{match}", f"/lobbies/{lobby['id']}", f"/matches/{match}/frames"):
            assert not re.search("setup|deck_list", server.request("GET", path).text)
        assert server.request("GET", f"/matches/{match}/frames?viewer=1", first).status_code == 403

        await socket.send("ask", match=match, id=1, question="outlook")
        assert len((await socket.expect("answer"))["answer"]["hand"]) == 6
        await socket.send("act", match=match, turn=0, action=200)
        assert (await socket.expect("error"))["message"] == "that slot is empty"
        await socket.send("resign", match=match)
        await socket.skip_to("end")
    opening = server.get(f"/matches/{match}/frames", viewer="full")["frames"][0]["view"]
    assert {f"ST-{card}" for card in opening["seats"][1]["deck_list"]} == RIVALS.keys()


async def test_two_bots_play_a_whole_game_and_never_see_the_other_hand(server):
    views = {0: [], 1: []}

    class Eager(Bot):
        def start(self, match):
            self.views = views[match.seat]

        def observe(self, view):
            self.views.append(view)

        def act(self, turn):
            return turn.legal[-1]

    endings = await server.play("stage", Eager, Eager)
    assert endings[0].result["reason"] == "played_out"
    assert max(endings[0].result["scores"]) == 3
    for seat, seen in views.items():
        assert all("hand" in view["seats"][seat] for view in seen)
        assert not any({"hand", "lives"} & view["seats"][1 - seat].keys() for view in seen)
        assert seen[-1]["to_act"] is None


@pytest.mark.slow
def test_the_manuals_card_file_plays_and_its_replay_verifies(tmp_path):
    manual = (ROOT / "docs" / "games" / "stage-cards.md").read_text(encoding="utf-8")
    cards = json.loads(re.search(r"```json\n(.*?)```", manual, re.DOTALL)[1])
    (tmp_path / "garage.json").write_text(json.dumps(cards))
    (tmp_path / "deck.csv").write_text("Card;Count\r\ng-1;48\r\nFirst Gig;12\r\n", "utf-8-sig")
    bots = ROOT / "examples" / "stage_bot.py", "house:idle"
    options = "--set", "cards=@garage.json", "--setup", "0=deck.csv", "-o", "a.fogline"
    played = fogline("play", "stage", *bots, *options, "--seed", 1, cwd=tmp_path)
    assert re.search(r"1 +0 +stage_bot +3", played.stdout), played.stderr
    assert "Verified" in fogline("replay", "verify", tmp_path / "a.fogline").stdout
