"""Routes, messages, flags and Python names that a release had are still there."""

import copy
import json
import shutil

import httpx
import orjson
import pytest
from websockets.asyncio.client import connect

from fogline_engines import make_batch
from fogline_server.matches.commands import FROM_CLIENTS, Act, Command
from tests.harness import ROOT, bearer
from tests.server.contests.tournament.support import create
from tests.stored.documented import PARTS, describe_part
from tests.stored.interface import breaks, describe
from tests.stored.messages import FROM_SERVER
from tests.stored.releases import RELEASES, stored


@pytest.fixture
def openapi(server):
    return httpx.get(f"{server.url}/openapi.json", timeout=60).json()


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_nothing_is_removed_or_newly_required(openapi, release):
    assert not breaks(orjson.loads((release / "interface.json").read_bytes()), describe(openapi))


def documented_breaks(release, part, server):
    then = orjson.loads(stored(release, "documented.json").read_bytes())
    return breaks(then.get(part, {}), describe_part(part, server))


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_nothing_that_the_manual_named_is_removed(release, part, request):
    server = request.getfixturevalue("server") if part == "server" else None
    assert not documented_breaks(release, part, server)


def test_a_documented_python_name_that_goes_is_found(monkeypatch):
    monkeypatch.delattr("fogline_engines.conformance.cases")
    monkeypatch.delattr("fogline_engines.tensors.Encoder.reward")
    monkeypatch.setattr("fogline_engines.stage.files.load_deck", lambda file: "")
    assert set(documented_breaks(RELEASES[0], "python", None)) >= {
        "fogline_engines.conformance.cases is gone",
        "fogline_engines.tensors.Encoder.reward is gone",
        "fogline_engines.stage.files.load_deck > path is gone",
    }


def test_a_batch_option_that_goes_is_found(monkeypatch):
    def without_rounds(name, n, **options):
        renamed = {key.replace("rounds", "laps"): value for key, value in options.items()}
        return make_batch(name, n, **renamed)

    monkeypatch.setattr("tests.stored.documented.make_batch", without_rounds)
    assert documented_breaks(RELEASES[0], "pennies", None) == ["pennies batch > rounds is gone"]


def test_a_scripts_helper_or_style_that_goes_is_found(monkeypatch, tmp_path):
    app = shutil.copytree(ROOT / "web" / "app", tmp_path / "web" / "app")
    for file in (*app.rglob("*.js"), *app.rglob("*.css")):
        file.write_text(file.read_text().replace("seatMark", "dot").replace("--sunken", "--low"))
    monkeypatch.setattr("tests.stored.documented.ROOT", tmp_path)
    assert documented_breaks(RELEASES[0], "web", None) == [
        "/app/dom.js > seatMark is gone",
        "style --sunken is gone",
    ]


def test_a_break_in_the_routes_is_found_and_an_addition_is_none(openapi):
    then = describe(openapi)

    def after(change):
        changed = copy.deepcopy(openapi)
        change(changed["paths"], changed["components"]["schemas"])
        return breaks(then, describe(changed))

    assert "GET /api/v1/me is gone" in after(lambda paths, _: paths.pop("/api/v1/me"))
    assert "GET /api/v1/me > 200 > name is gone" in after(
        lambda _, models: models["Me"]["properties"].pop("name")
    )
    assert after(lambda _, models: models["NewBot"]["required"].append("invite")) == [
        "POST /api/v1/bots > body > invite is newly required"
    ]
    assert after(lambda _, models: models["Me"]["required"].remove("name")) == [
        "GET /api/v1/me > 200 > name may now be left out"
    ]
    assert not after(lambda _, models: models["NewBot"]["properties"].update(x={"type": "string"}))


def test_a_break_in_the_messages_or_in_python_is_found(openapi, monkeypatch):
    class Signed(Act):
        signature: str

    then = describe(openapi)
    monkeypatch.setitem(FROM_CLIENTS, "act", Signed)
    monkeypatch.setitem(FROM_CLIENTS, "watch", Command)
    monkeypatch.delitem(FROM_SERVER, "ack")
    monkeypatch.setattr("fogline_engines.get_game", lambda rules_version, name: None)
    assert set(breaks(then, describe(openapi))) >= {
        "client's act > signature is newly required",
        "client's watch > viewer is gone",
        "server's ack > id is gone",
        "fogline_engines.get_game > name in place 0 is gone",
        "fogline_engines.get_game > rules_version is newly required",
    }


async def test_the_server_sends_every_message_and_field_as_described(server):
    name, token = server.register()
    seen = {}
    url = f"ws://127.0.0.1:{server.port}/api/v1/ws"
    async with connect(url, additional_headers=bearer(token)) as socket:

        async def until(kind):
            while True:
                message = json.loads(await socket.recv())
                FROM_SERVER[message["type"]].model_validate(message)
                seen.setdefault(message["type"], set()).update(message)
                if message["type"] == kind:
                    return message

        async def say(kind, answer, **fields):
            await socket.send(json.dumps({"type": kind, "match": match, "id": 1, **fields}))
            await until(answer)

        await until("welcome")
        match = server.start_match("doudizhu", [name, *["house:random"] * 3])
        await until("turn")
        await say("ask", "answer", question="hints")
        await say("act", "error", turn=5, action=None)
        await say("watch", "view", viewer="public")
        await say("resign", "end")
        match = server.start_match("lux", [name, "house:random"], games=2)
        await until("turn")
        await say("resign", "ack")
        create(server, entrants=[name], entry_check="advise", start="manual")
        turn = await until("turn")
        match = turn["match"]
        await say("resign", "tournament")
    assert seen == {kind: set(model.model_fields) for kind, model in FROM_SERVER.items()}
