"""Series over real sockets: many matches hosted as one, each with an ordinary replay."""

import asyncio
import hashlib
import io

import numpy as np
import pytest

from fogline_client import Bot, Client, Player, Resign
from fogline_engines.core.views import same
from fogline_engines.training.series import MAX_SERIES_MATCHES
from fogline_server.matches.replays.file import read_replay
from fogline_server.matches.replays.frames import frames
from tests.harness import ADMIN_TOKEN, ROOT, fogline

pytestmark = pytest.mark.every_site


def actions_for(step, games):
    """Different in each match and step, so that a mix-up shows."""
    return np.random.default_rng(step).integers([0, -3, -3], [6, 4, 4], (games, 16, 3))


class Batched(Bot):
    def act_batch(self, turn):
        return actions_for(turn.number, turn.games)


def replay_of(server, match):
    return read_replay(io.BytesIO(server.request("GET", f"/matches/{match}/replay").content))


@pytest.mark.postgres_alone
async def test_each_match_of_a_series_is_what_its_bots_saw(server):
    batch_views, told = [], {}

    class Watchful(Batched):
        def observe_batch(self, view):
            batch_views.append(view["map_features"]["energy"])

    class OneByOne(Bot):
        def start(self, match):
            self.views = []

        async def observe(self, view):
            self.views.append(view)

        def act(self, turn):
            return actions_for(turn.number, 2)[turn.seat].tolist()

        def end(self, ending):
            told[ending.match.id] = ending, self.views

    async with server.player(Watchful) as (_, ada), server.player(OneByOne) as (_, bob):
        series = server.start_match("lux", [ada.name, bob.name], games=3)
        ending, _ = await asyncio.gather(ada.play_match(series), bob.play_match(series))

    points = 0
    for game in range(3):
        transcript = replay_of(server, f"{series}.{game}")
        match, seat = transcript.match, game % 2
        assert match.players[seat] == ada.name
        digest = hashlib.sha256(bytes.fromhex(ending.seed) + f"/game {game}".encode())
        assert match.seed == digest.hexdigest()[:32]
        assert match.result.scores[:: 1 - 2 * seat] == ending.result["games"][game]
        points += match.result.ranks[seat] == 1
        energies = [frame.view["map_features"]["energy"] for frame in frames(transcript, seat)]
        assert np.array_equal(energies, np.array(batch_views)[:, game])
        bobs, views = told[match.id]
        assert (bobs.match.seat, bobs.match.players) == (1 - seat, match.players)
        assert (bobs.match.config, bobs.result) == (match.public_config, match.result.model_dump())
        assert same(views, [frame.view for frame in frames(transcript, 1 - seat)])
    assert ending.result["scores"] == [points, 3 - points]


async def test_the_largest_series_fits_the_wire(server):
    seen = []

    class Brief(Bot):
        def act_batch(self, turn):
            seen.append((turn.view["steps"].tolist(), turn.config["unit_move_cost"].shape))
            if turn.number == 2:
                raise Resign("enough")
            return actions_for(turn.number, turn.games)

    async with server.player(Brief) as (client, ada):
        lobby = await client.create_lobby(
            "lux", [ada.name, "house:random"], games=MAX_SERIES_MATCHES
        )
        ending = await ada.play_lobby(lobby)
    assert seen == [([step] * MAX_SERIES_MATCHES, (MAX_SERIES_MATCHES,)) for step in range(3)]
    assert (ending.rank, len(ending.result["games"])) == (2, MAX_SERIES_MATCHES)
    last = replay_of(server, f"{lobby['match']}.{MAX_SERIES_MATCHES - 1}").match
    assert last.result.forfeits == [None, "resigned"]


@pytest.mark.slow
@pytest.mark.one_site
async def test_a_series_rides_out_a_kill_and_a_bot_that_restarts(own_server):
    halfway, steps = asyncio.Event(), []

    class Stalling(Bot):
        async def act_batch(self, turn):
            if turn.number == 250:
                halfway.set()
                await asyncio.Event().wait()
            return actions_for(turn.number, turn.games)

    class Restarted(Batched):
        def observe_batch(self, view):
            steps.append(view["steps"].tolist())

    name, token = own_server.register()
    options = {"games": 4, "seed": "7" * 32}
    async with Client(own_server.url, token) as client:
        async with Player(client, Stalling):
            broken = own_server.start_match("lux", [name, "house:greedy"], **options)
            await halfway.wait()
            own_server.kill()
        await asyncio.to_thread(own_server.start)
        async with Player(client, Restarted) as player:
            first = await player.play_match(broken)
            assert steps == [[step] * 4 for step in range(506)]
            smooth = own_server.start_match("lux", [name, "house:greedy"], **options)
            assert (await player.play_match(smooth)).result == first.result
        async with Player(client, Batched) as latecomer:
            assert (await latecomer.play_match(broken)).result == first.result

    moves = [
        sorted((n // 2, m.seat, m.action, m.by) for n, m in enumerate(replay.records))
        for replay in (replay_of(own_server, f"{series}.3") for series in (broken, smooth))
    ]
    assert moves[0] == moves[1]


@pytest.mark.one_site
async def test_a_live_series_hides_its_matches(server):
    (ada, ada_token), (bob, bob_token) = server.register(), server.register()
    async with server.socket(ada_token) as socket, server.socket() as spectator:
        series = server.start_match(
            "lux", [ada, bob], games=2, config={"nebula_tile_vision_reduction": 3}
        )
        start = await socket.expect("start")
        assert (start["games"], start["seats"], len(start["configs"])) == (2, [0, 1], 2)
        facts = server.get(f"/matches/{series}")
        assert (facts["seed"], facts["viewers"]) == (None, ["public"])
        assert "nebula" not in str([start, facts])
        for path in (".0", ".0/replay", ".0/frames", "/frames?viewer=0"):
            assert server.request("GET", f"/matches/{series}{path}", bob_token).status_code == 403
        await spectator.send("watch", match=series)
        assert "configs" not in await spectator.expect("start")
        assert (await spectator.expect("view"))["view"] == {"step": 0, "steps": 505}

        await socket.expect("turn")
        await socket.send("act", match=series, turn=0, action=[None, [[1, 0, 0]]])
        assert (await socket.expect("error"))["message"].startswith("match 1: ")
        await socket.send("act", match=series, turn=0, action=[None, [[1, 0, 0]] * 16], id=1)
        await socket.expect("ack")
        await socket.send("resign", match=series)
        assert (await spectator.expect("end"))["seed"]
    assert server.get(f"/matches/{series}.1")["players"] == [bob, ada]
    assert server.request("GET", f"/matches/{series}.2").status_code == 404
    assert f"{series}.0" in server.request("GET", f"/matches/{series}/replay").json()["message"]
    assert "games" not in server.get("/matches", player=ada)["matches"][0]["result"]


@pytest.mark.one_site
def test_series_that_cannot_be_are_refused(server):
    def refusal(token=ADMIN_TOKEN, **options):
        body = {"game": "lux", "games": 2, **options}
        return server.request("POST", "/lobbies", token, json=body).json()["message"]

    assert str(MAX_SERIES_MATCHES) in refusal(games=MAX_SERIES_MATCHES + 1)
    assert "games" in refusal(games=0)
    assert "cannot be played as a series" in refusal(game="pennies")
    assert "open_view" in refusal(open_view=True)
    _, person = server.guest()
    assert "only bots" in refusal(person)
    lobby = server.post("/lobbies", ADMIN_TOKEN, game="lux", games=2)
    assert (
        server.request("POST", f"/lobbies/{lobby['id']}/join", person, json={}).status_code == 403
    )
    server.request("DELETE", f"/lobbies/{lobby['id']}", ADMIN_TOKEN)


@pytest.mark.one_site
async def test_a_player_has_only_so_many_matches_at_once(server):
    name, token = server.register()
    options = {"game": "lux", "seats": [name, "house:random"], "games": MAX_SERIES_MATCHES}
    live = [server.post("/lobbies", token, **options)["match"] for _ in range(2)]
    assert server.request("POST", "/lobbies", token, json=options | {"games": 1}).status_code == 429
    async with Client(server.url, token) as client, Player(client, Modest) as player:
        for series in live:
            assert (await player.play_match(series)).result["forfeits"] == ["resigned", None]


class Modest(Batched):
    most_games = 8


@pytest.mark.slow
@pytest.mark.one_site
def test_the_command_plays_a_series_and_fetches_one_match(server, tmp_path):
    name, token = server.register()
    where = ("--server", server.url)
    options = ("--game", "lux", "--against", "house:random", "--games", 2)
    played = fogline("bot", ROOT / "examples/lux_batch_bot.py", *where, *options, token=token)
    assert played.returncode == 0, played.stderr
    series = server.get("/matches", player=name)["matches"][0]
    assert series["result"]["reason"] == "played_out"
    assert fogline("replay", "fetch", f"{series['id']}.1", *where, cwd=tmp_path).returncode == 0
    with (tmp_path / f"{series['id']}.1.fogline").open("rb") as file:
        assert read_replay(file).match.players == ["house:random", name]
