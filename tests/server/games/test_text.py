"""A game's text over HTTP and the socket, and what a fault in it leaves working."""

import gzip

import orjson
import pytest

from fogline_engines.pennies.text import PenniesText
from fogline_server.matches.replays import file as replay
from tests.guarantees.in_process import serving, shared_app
from tests.harness import ADMIN_TOKEN, fogline


@pytest.fixture
async def table(tmp_path):
    """A site, a live match of one round, and its two players, who have their turns."""
    async with serving(shared_app(), tmp_path) as site:
        one, two = [(await site.post("/bots", name=name))["token"] for name in ("one", "two")]
        options = {"game": "pennies", "seats": ["one", "two"], "config": {"rounds": 1}}
        match = (await site.post("/lobbies", ADMIN_TOKEN, **options))["match"]
        async with site.socket(one) as first, site.socket(two) as second:
            for player in (first, second):
                await player.catch_up(match)
            yield site, match, first, second


async def labels(site, match):
    moves = await site.get(f"/matches/{match}/moves?labels=true", ADMIN_TOKEN)
    return [move["label"] for move in moves]


async def texts(site, match):
    page = await site.get(f"/matches/{match}/frames?text=true")
    return [frame["text"] for frame in page["frames"]]


async def test_a_turn_is_played_in_words_and_labelled_once_its_step_is_over(table):
    site, match, first, second = table

    async def ask(question):
        return await first.request("ask", match=match, to="text", question=question)

    words = (await ask("turn"))["answer"]
    assert words["labels"] == ["heads", "tails"] and "You are seat 0." in words["view"]
    assert (await ask({"read": "**Tails**"}))["answer"] == {"action": 1}
    assert "which are 'heads', 'tails'" in (await ask({"read": "edge"}))["message"]
    assert '"turn" or' in (await ask({"read": 1}))["message"]
    await first.request("act", match=match, turn=0, action=1)
    assert await labels(site, match) == [None]
    await second.request("act", match=match, turn=0, action=0)
    assert await labels(site, match) == ["tails", "heads"]
    assert "Round 1: tails -1, heads -1." in (await texts(site, match))[-1]
    assert "In each of 1 rounds" in (await site.get(f"/matches/{match}/rules"))["html"]


@pytest.mark.parametrize("fault", [lambda *_: 1 / 0, lambda *_: 5, lambda *_: "\ud800"])
async def test_a_fault_in_the_text_harms_only_the_text(table, fault, monkeypatch):
    site, match, first, second = table
    for method in ("rules_text", "view_text", "action_label"):
        monkeypatch.setattr(PenniesText, method, fault)
    assert (await first.request("ask", match=match, to="text", question="turn"))["type"] == "error"
    for player in (first, second):
        assert (await player.request("act", match=match, turn=0, action=1))["type"] == "ack"
    assert await labels(site, match) == ["1", "1"]
    assert await texts(site, match) == [None, None]
    assert await site.get(f"/matches/{match}/rules") == {"html": None}


async def test_a_files_text_follows_the_options_that_were_verified(table):
    site, match, *players = table
    for player in players:
        await player.request("act", match=match, turn=0, action=1)
    await players[0].until(lambda message: message["type"] == "end")
    file = await site.request("GET", f"/api/v1/matches/{match}/replay", ADMIN_TOKEN)
    document = orjson.loads(gzip.decompress(file.content))
    del document["checksum"]
    document["match"]["public_config"]["rounds"] = 99
    forged = gzip.compress(orjson.dumps(document | {"checksum": replay._checksum(document)}))
    opened = (await site.request("POST", "/api/v1/replays", None, content=forged)).json()
    assert "In each of 1 rounds" in (await site.get(f"/matches/{opened['id']}/rules"))["html"]


@pytest.mark.slow
def test_the_commands_list_moves_in_words(tmp_path):
    for name, pick in (("heads", 0), ("tails", 1)):
        bot = f"from fogline_client import Bot\nclass B(Bot):\n def act(self, turn): return {pick}"
        (tmp_path / f"{name}.py").write_text(bot)

    def run(*arguments):
        return fogline(*arguments, cwd=tmp_path).stdout

    run("play", "pennies", "heads.py", "house:random", "--set", "rounds=1", "-o", "m.fogline")
    assert run("replay", "moves", "m.fogline", "--seat", 0) == "Step 0, heads (seat 0): heads\n"
    assert "was heads, now tails" in run("replay", "rerun", "m.fogline", "tails.py", "--seat", 0)
