"""Dou Dizhu over real sockets."""

import asyncio
import json
from contextlib import AsyncExitStack

import pytest

from fogline_client import Bot
from fogline_engines.core.views import same
from fogline_engines.doudizhu import MOVES, Encoder, Env
from tests.harness import ROOT, fogline

pytestmark = pytest.mark.every_site

PRIVATE = {"seat", "hand", "hands", "unseen", "bottom", "bottom_left"}
PUBLIC = {
    *("phase", "to_act", "landlord", "sizes", "face_up", "deal", "bids", "history", "last"),
    *("to_beat", "bombs", "bombs_left", "stake", "unit", "winner", "scores", "latest_lead"),
}


async def follow(socket, match, inbox):
    """Keep every message. On a turn, first send what is no move, and then the cards of one."""
    while not inbox or inbox[-1]["type"] != "end":
        inbox.append(message := await socket.receive())
        if message["type"] == "turn":
            last = message["legal"][-1]
            move = MOVES[last].cards.lower()[::-1] if 0 < last < len(MOVES) else last
            for action in ("XD", move):
                await socket.send("act", match=match, turn=message["turn"], action=action)


async def play_and_inspect(server, config):
    """Four bots finish a match that a spectator watches; then look at all that each was sent."""
    bots = [server.register() for _ in range(4)]
    inboxes = {viewer: [] for viewer in (0, 1, 2, 3, "public")}
    async with AsyncExitStack() as stack:
        tokens = [*(token for _, token in bots), None]
        sockets = [await stack.enter_async_context(server.socket(token)) for token in tokens]
        match = server.start_match("doudizhu", [name for name, _ in bots], config=config)
        for token, viewer in ((None, 0), (None, "full"), (tokens[1], 2), (tokens[1], "full")):
            path, params = f"/matches/{match}/frames", {"viewer": viewer}
            assert server.request("GET", path, token, params=params).status_code == 403
        await sockets[-1].send("watch", match=match)
        inboxes["public"] += [await sockets[-1].expect(kind) for kind in ("start", "view")]
        await asyncio.gather(*map(follow, sockets, [match] * 5, inboxes.values()))

    truth, following = [], 0
    while following is not None:
        page = server.get(f"/matches/{match}/frames", viewer="full", **{"from": following})
        truth, following = truth + [frame["view"] for frame in page["frames"]], page["next"]
    for viewer, inbox in inboxes.items():
        assert inbox[-1]["result"]["reason"] == "played_out"
        assert inbox[-1]["result"]["scores"] == truth[-1]["scores"]
        assert inbox[-1]["seed"] not in json.dumps(inbox[:-1])
        framed = [message for message in inbox if "view" in message]
        assert [message["frame"] for message in framed] == list(range(len(truth)))
        for message, full in zip(framed, truth, strict=True):
            view = message["view"]
            assert view.keys() == PRIVATE | PUBLIC
            assert all(view[field] == full[field] for field in PUBLIC)
            own = [hand if seat == viewer else None for seat, hand in enumerate(full["hands"])]
            assert view["hands"] == own
            assert view["hand"] == (None if viewer == "public" else own[viewer])
            for field in ("bottom", "bottom_left"):
                assert view[field] == (full[field] if viewer == full["landlord"] else None)
            assert ("legal" in message) == (viewer == full["to_act"])
        text = json.dumps(inbox)
        others = {hand for full in truth for s, hand in enumerate(full["hands"]) if s != viewer}
        assert not [hand for hand in others if len(hand) > 20 and hand in text]
        errors = [message["code"] for message in inbox if message["type"] == "error"]
        assert errors == ["illegal_action"] * sum("legal" in message for message in inbox)


async def test_four_bots_finish_and_nobody_is_sent_anothers_cards(server):
    await play_and_inspect(server, {"bidding": True, "bomb_quota": True})


@pytest.mark.one_site
async def test_without_bidding_too_nobody_is_sent_anothers_cards(server):
    await play_and_inspect(server, {})


@pytest.mark.one_site
async def test_a_bot_on_the_network_builds_the_arrays_that_it_trained_on(server):
    built = {}

    class Learner(Bot):
        def act(self, turn):
            obs = Encoder("position_compressed").encode(turn.view)
            built[len(turn.view["history"])] = obs
            return obs["legal_actions"][-1]

    ending, *_ = await server.play("doudizhu", *[Learner] * 4)
    env = Env(encoding="position_compressed", seed=ending.seed)
    obs = env.reset()
    for turn, move in enumerate(ending.view["history"]):
        assert same(obs, built[turn])
        obs, _, done, info = env.step(move)
    assert (done, info["winner"]) == (True, ending.view["winner"])


def test_the_example_bot_plays_a_match(tmp_path):
    bots = [ROOT / "examples/doudizhu_bot.py", "house:greedy", "house:random", "house:greedy"]
    played = fogline("play", "doudizhu", *bots, "--set", "bidding=true", cwd=tmp_path)
    assert played.returncode == 0, played.stderr
    assert "resigned" not in played.stdout and "Traceback" not in played.stderr
