"""SDK bots against a real server process, over real sockets."""

import asyncio
import hashlib
import io
import re
import shutil
import subprocess

import numpy as np
import pytest

from fogline_client import Bot, Client, Player, Refused, Unreachable
from fogline_engines import all_games
from fogline_engines.core.views import same
from fogline_server.matches.replays.file import read_replay
from tests.harness import ROOT, environment, skip_unless
from tests.polling import eventually_async

pytestmark = pytest.mark.every_site

OBSERVATION_KEYS = {
    *("units", "units_mask", "sensor_mask", "map_features", "relic_nodes", "relic_nodes_mask"),
    *("team_points", "team_wins", "steps", "match_steps"),
}


class First(Bot):
    def act(self, turn):
        return turn.legal[0]


@pytest.mark.slow
async def test_two_bots_play_lux_under_fog_and_it_is_all_there_after_a_restart(own_server):
    seen = {0: [], 1: []}

    class Wanderer(Bot):
        def start(self, match):
            self.views, self.random = seen[match.seat], np.random.default_rng(match.seat)

        def observe(self, view):
            self.views.append(view)

        def act(self, turn):
            onward = [2, 3] if turn.seat == 0 else [1, 4]
            kinds = self.random.choice([*onward, *onward, 0, 1, 2, 3, 4, 5], 16)
            return np.column_stack([kinds, self.random.integers(-3, 4, (16, 2))])

    endings = await own_server.play("lux", Wanderer, Wanderer)
    match = endings[0].match
    assert sorted(ending.rank for ending in endings) == [1, 2]
    assert sum(endings[0].result["scores"]) == 5
    assert hashlib.sha256(bytes.fromhex(endings[0].seed)).hexdigest() == match.seed_hash
    assert "unit_sap_range" in match.config
    assert not [name for name in match.config if re.search("nebula|factor|drift", name)]

    own_server.restart()
    async with Client(own_server.url) as client:
        truth = [frame["view"] for frame in await client.frames(match.id, "full")]
        for seat, views in seen.items():
            assert same(views, [frame["view"] for frame in await client.frames(match.id, seat)])
        file = await client.replay(match.id)
    assert len(file) < 50_000
    assert [move.by for move in read_replay(io.BytesIO(file)).records] == ["player"] * 1010
    for seat, views in seen.items():
        assert len(views) == len(truth) == 506
        for view, full in zip(views, truth, strict=True):
            sight = full["sensor_masks"][seat]
            assert view.keys() == OBSERVATION_KEYS
            for name, grid in view["map_features"].items():
                assert np.array_equal(grid, np.where(sight, full["map_features"][name], -1))
            x, y = full["units"]["position"][1 - seat].T
            visible = full["units_mask"][1 - seat] & sight[x, y]
            assert np.array_equal(view["units_mask"][1 - seat], visible)
            assert (view["units"]["position"][1 - seat][~visible] == -1).all()
        assert not any(view["sensor_mask"].all() for view in views)


@pytest.mark.postgres_alone
async def test_one_connection_plays_many_matches_and_a_crash_stays_in_its_own(server, caplog):
    class Picky(Bot):
        async def act(self, turn):
            if turn.config["rounds"] == 13:
                raise ValueError("unlucky")
            return 1

    async with server.player(Picky) as (client, player):
        seats = [player.name, "house:random"]
        lobbies = [
            await client.create_lobby("pennies", seats, config={"rounds": rounds})
            for rounds in range(1, 31)
        ]
        endings = await asyncio.gather(*map(player.play_lobby, lobbies))
    reasons = {ending.view["rounds"]: ending.result["reason"] for ending in endings}
    assert reasons == dict.fromkeys(range(1, 31), "played_out") | {13: "resigned"}
    assert [picks[0] for picks in endings[-1].view["picks"]] == [1] * 30
    assert re.search(r"Traceback.*in act.*ValueError: unlucky", caplog.text, re.DOTALL)


async def test_a_bot_that_comes_late_is_handed_the_views_it_missed(server):
    rounds = []

    class Historian(First):
        def observe(self, view):
            rounds.append(view["round"])

    name, token = server.register()
    match = server.start_match("pennies", [name, "house:random"])
    async with server.socket(token) as socket:
        for turn in range(5):
            await socket.skip_to("turn")
            await socket.send("act", match=match, turn=turn, action=1)
        await socket.skip_to("turn")
    async with Client(server.url, token) as client, Player(client, Historian) as player:
        assert player.resumed == [match]
        await player.play_match(match)
    assert rounds == list(range(17))


async def test_a_match_that_ended_while_the_bot_was_away_still_gives_its_ending(server):
    name, token = server.register()
    clock = {"move_ms": 1, "bank_ms": 0, "first_move_ms": 1}
    match = server.start_match("pennies", [name, "house:random", "house:random"], clock=clock)
    server.wait_until_over(match)
    async with Client(server.url, token) as client, Player(client, First) as player:
        ending = await player.play_match(match)
    assert ending.result["forfeits"][0] == "timeout"


async def test_a_replaced_connection_stops_rather_than_fight_for_the_seat(server):
    async with server.player(First) as (client, older), Player(client, First):
        with pytest.raises(Refused, match="connected from elsewhere"):
            await anext(older.endings())


async def test_a_closed_lobby_ends_the_wait(server, monkeypatch):
    async with server.player(First) as (client, player):
        lobby = await client.create_lobby("lux")
        seen = []

        async def fetch_and_record(lobby_id, fetch=client.lobby):
            seen.append(await fetch(lobby_id))
            return seen[-1]

        monkeypatch.setattr(client, "lobby", fetch_and_record)
        waiting = asyncio.create_task(player.play_lobby(lobby))
        await eventually_async(lambda: seen)  # it has found the lobby open, and now waits
        await client.request("DELETE", f"/lobbies/{lobby['id']}")
        with pytest.raises(Refused, match="was closed"):
            await waiting


@pytest.mark.one_site
async def test_a_wrong_token_or_address_fails_at_once(server):
    for url, token, error in [(server.url, "nö", Refused), (server.url + "/x", None, Unreachable)]:
        with pytest.raises(error):
            async with Client(url, token) as client, Player(client, First):
                pass


@pytest.mark.slow_except("pennies", "stage", "doudizhu")
@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
def test_every_game_and_house_bot_can_be_hosted(server, game):
    names = [f"house:{name}" for name in game.house_bots]
    seats = [names[seat % len(names)] for seat in range(game.seats.default)]
    match = server.wait_until_over(server.start_match(game.name, seats))
    assert match["result"]["reason"] == "played_out"
    file = server.request("GET", f"/matches/{match['id']}/replay").content
    assert read_replay(io.BytesIO(file)).match.result.model_dump() == match["result"]


def test_the_javascript_example(server):
    skip_unless(shutil.which("node"), "Node.js is not installed")
    command = ["node", "--experimental-websocket", ROOT / "examples/bot.mjs", "js", server.url]
    run = subprocess.run(command, env=environment(), capture_output=True, text=True, timeout=60)
    assert re.search(r"match \w+: rank [123]", run.stdout), run.stderr
    (match,) = server.get("/matches", player="js")["matches"]
    assert match["result"]["forfeits"] == [None] * 3
