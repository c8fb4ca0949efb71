"""A deck that is still in use is shown by no match: a ladder's, a check, or a friendly one."""

import asyncio
import random
from contextlib import suppress

import pytest

from fogline_engines import EngineError, get_game
from fogline_server.matches.seals import REST_S, Opener
from tests.conftest import storage
from tests.guarantees.in_process import serving, shared_app
from tests.harness import ADMIN_TOKEN, Server
from tests.server.submissions.support import Author, ScriptedRunner

STAGE = get_game("stage")


def own_deck(seed):
    """A built-in deck, with one copy of a card swapped for another card."""
    config, chance = STAGE.config_model(), random.Random(seed)
    usual, other = (STAGE.check_setup(config, name) for name in ("Chorus", "Rivals"))
    while True:
        out, new = chance.choice(sorted(usual)), chance.choice(sorted(other.keys() - usual.keys()))
        deck = {code: n for code, n in (usual | {out: usual[out] - 1, new: 1}).items() if n}
        with suppress(EngineError):
            return STAGE.check_setup(config, deck)


async def resign_at_once(spy, victim, setups):
    """Both seek one match, as `play_ladder` does. Gives the `end` that the spy gets."""
    for socket, setup in zip((spy, victim), setups, strict=True):
        await socket.send("seek", game="stage", setup=setup)
    for socket in (victim, spy):
        match = (await socket.until(lambda message: message["type"] == "start"))["match"]
        await socket.request("unseek", game="stage")
    await spy.send("resign", match=match)
    return await spy.until(lambda message: message["type"] == "end")


async def test_a_deleted_players_matches_open_like_any_other(tmp_path):
    app = shared_app()
    async with serving(app, tmp_path) as site:
        tokens = [(await site.post("/bots", name=name))["token"] for name in ("spy", "victim")]
        async with site.socket(tokens[0]) as spy, site.socket(tokens[1]) as victim:
            end = await resign_at_once(spy, victim, ["Chorus", own_deck(0)])
        await site.post("/players/victim/deletion", ADMIN_TOKEN, confirm="victim")
        opener = Opener(app.state.services.database)
        for now, sealed in ((0, "setups"), (REST_S, None)):
            await opener.open_rested(now)
            assert (await site.get(f"/matches/{end['match']}"))["sealed"] == sealed


async def test_a_ladder_match_is_sealed_until_its_deck_has_rested(tmp_path):
    deck, app = own_deck(0), shared_app()
    async with serving(app, tmp_path) as site:
        tokens = [(await site.post("/bots", name=name))["token"] for name in ("spy", "victim")]
        opener = Opener(app.state.services.database)
        async with site.socket(tokens[0]) as spy, site.socket(tokens[1]) as victim:
            end = await resign_at_once(spy, victim, ["Chorus", deck])
            path = f"/matches/{end['match']}"
            seat = (await site.get(path))["players"].index("victim")
            assert end["seed"] is None
            for token in (None, tokens[0]):
                facts = await site.get(path, token)
                assert (facts["sealed"], facts["seed"]) == ("setups", None)
                for route in ("replay", "moves", "frames?viewer=full", f"frames?viewer={seat}"):
                    refused = await site.request("GET", f"/api/v1{path}/{route}", token)
                    assert refused.status_code == 403 and "still uses the setup" in refused.text
            for viewer in (seat, "full"):
                answer = await spy.request("watch", match=end["match"], viewer=viewer)
                assert answer["code"] == "forbidden"
            assert (await site.get(f"{path}/frames?viewer={seat}", tokens[1]))["frames"]

            async def is_sealed_at(rests):
                await opener.open_rested(rests * REST_S)
                return bool((await site.get(path))["sealed"])

            assert await is_sealed_at(0) and await is_sealed_at(0.9)  # as between two matches
            await victim.request("seek", game="stage", setup=deck)
            assert await is_sealed_at(1) and await is_sealed_at(5)
            await victim.request("seek", game="stage", setup=own_deck(1))
            assert await is_sealed_at(6)

            rematch = [await site.post(f"{path}/rematch", token) for token in tokens][-1]["match"]
            assert (await site.get(f"/matches/{rematch}"))["sealed"] == "setups"
            assert await is_sealed_at(7) and await is_sealed_at(9), "the deck is in play"
            await site.post(f"/matches/{rematch}/abort", ADMIN_TOKEN, reason="enough")
            assert await is_sealed_at(10) and not await is_sealed_at(11)
            assert (await site.request("GET", f"/api/v1{path}/replay", None)).status_code == 200


async def test_built_in_decks_need_no_seal(tmp_path):
    async with serving(shared_app(), tmp_path) as site:
        tokens = [(await site.post("/bots", name=name))["token"] for name in ("spy", "victim")]
        async with site.socket(tokens[0]) as spy, site.socket(tokens[1]) as victim:
            end = await resign_at_once(spy, victim, [None, "Rivals"])
        facts = await site.get(f"/matches/{end['match']}")
        assert end["seed"] and facts["sealed"] is None and "full" in facts["viewers"]


@pytest.fixture(params=["sqlite", "postgres"])
def server(request, tmp_path):
    """A scripted runner is silent while it plays, and must not be given up for dead."""
    with Server(tmp_path, runner_timeout_s=3600, **storage(request, request.param)) as running:
        yield running


@pytest.mark.slow
async def test_an_uploaded_bots_deck_is_shown_by_no_check_and_no_friendly_match(server):
    (_, person), (spy, spys_token) = server.guest(), server.register()
    author = Author(server, **server.post("/bots", person, name="kept"))
    runner = ScriptedRunner(server, slots=2)
    author.configure("stage", setup=own_deck(0), open=True).raise_for_status()
    author.submit(game="stage")
    check = runner.next_match()["match"]
    author.configure("stage", ladder=False).raise_for_status()
    await runner.play(runner.next_match())
    author.checked(1)
    assert server.get(f"/matches/{check}")["viewers"] == ["public"]
    assert server.get(f"/matches/{check}", person)["viewers"] == [0, "public"]
    assert server.get(f"/matches/{check}/frames", person, viewer=0)["frames"]

    lobby = {"game": "stage", "seats": [spy, "uploaded:kept"]}
    for prying in ({"open_view": True}, {"seed": "ab" * 16}, {"config": {"turn_limit": 9}}):
        refused = server.request("POST", "/lobbies", spys_token, json=lobby | prying)
        assert refused.status_code == 403 and "setup is secret" in refused.text
    async with server.socket(spys_token) as socket:
        await asyncio.to_thread(server.post, "/lobbies", spys_token, **lobby)
        runner.next_match()  # a runner that has not asked for work lately is given none
        start = await socket.skip_to("start")
        await socket.send("resign", match=start["match"])
        assert (await socket.skip_to("end"))["seed"] is None
    assert server.get(f"/matches/{start['match']}", spys_token)["viewers"] == [0, "public"]
