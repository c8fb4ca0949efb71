"""OpenSpiel's games on a real server, and in the commands."""

import asyncio
import json
from contextlib import AsyncExitStack

import pytest

from benchmarks.server.kuhn_cfr import first_players_scores, interval
from fogline_client import Bot, Client, Player, Refused
from fogline_server.errors import CannotStart
from fogline_server.offered_games import OfferedGames
from tests.harness import ADMIN_TOKEN, ROOT, Server, fogline
from tests.polling import eventually
from tests.server.contests.tournament.support import create, finished, names

KUHN, HOLDEM, HANABI, PHANTOM = OFFERED = [
    f"openspiel.{name}" for name in ("kuhn_poker", "holdem", "hanabi", "phantom_ttt")
]
COOPERATIVE = "Hanabi is cooperative"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("openspiel"), games=",".join(OFFERED)) as running:
        yield running


def test_a_server_offers_those_that_are_named():
    assert OfferedGames.parse("OpenSpiel.Hearts, pennies").names == ("pennies", "openspiel.hearts")
    with pytest.raises(CannotStart, match=r"FOGLINE_GAMES: openspiel\.catch .* for one player"):
        OfferedGames.parse("openspiel.catch")
    with pytest.raises(CannotStart, match="name one of them"):
        OfferedGames.parse("openspiel")


@pytest.mark.slow
def test_only_those_start_matches(server):
    assert [game["name"] for game in server.get("/games")] == sorted(OFFERED)
    assert server.get("/games/openspiel.hearts")["seats"]["default"] == 4
    assert "one player" in server.request("GET", "/games/openspiel.catch").json()["message"]
    refusal = server.request("POST", "/lobbies", ADMIN_TOKEN, json={"game": "openspiel.hearts"})
    assert "this server does not offer openspiel.hearts" in refusal.json()["message"]


@pytest.mark.slow
async def test_a_cfr_policy_gets_the_value_of_kuhn_poker(server):
    low, high = interval(await first_players_scores(server, 200))
    assert low < -1 / 18 < high and high - low < 0.45


async def told_in_the_dark(server, tries):
    """All that seat 0 and a spectator are told, while seat 1 makes `tries` for its first move."""
    (x, x_token), (o, o_token) = server.register(), server.register()
    async with AsyncExitStack() as stack:
        first, second, spectator = [
            await stack.enter_async_context(server.socket(token))
            for token in (x_token, o_token, None)
        ]
        match = server.start_match(PHANTOM, [x, o], seed="0" * 32)
        await spectator.send("watch", match=match)
        told = [await first.skip_to("turn"), await spectator.skip_to("view")]
        await first.send("act", match=match, turn=0, action=0)
        for cell in tries:
            turn = await second.skip_to("turn")
            await second.send("act", match=match, turn=turn["turn"], action=cell)
        told += [await first.expect("view"), await first.expect("turn")]
        path = f"/matches/{match}"
        told += [server.get(f"{path}/frames", x_token, viewer=it) for it in (0, "public")]
        assert server.request("GET", f"{path}/moves", x_token).status_code == 403
        await first.send("resign", match=match)
        told.append(await spectator.expect("end"))
    for message in told:
        for varying in ("match", "move_ms", "bank_ms"):
            message.pop(varying, None)
    return told


@pytest.mark.slow
async def test_nobody_learns_of_a_turn_that_the_game_keeps_secret(server):
    assert await told_in_the_dark(server, [4]) == await told_in_the_dark(server, [0, 4])


class Folder(Bot):
    async def act(self, turn):
        return turn.legal[0]


class Raiser(Bot):
    async def act(self, turn):
        return turn.legal[:3][-1]


@pytest.mark.slow
async def test_poker_is_judged_by_score_in_a_tournament_and_rated(server):
    """The folder loses a blind in each hand, which is a small part of a stack."""
    settings = {"game": "OpenSpiel.Holdem", "config": {}, "games": 2}
    tournament = create(server, entrants=names(2), **settings)
    async with AsyncExitStack() as stack:
        for admission, bot in zip(tournament["admissions"], (Folder, Raiser), strict=True):
            client = await stack.enter_async_context(Client(server.url, admission["token"]))
            await stack.enter_async_context(Player(client, bot))
        await asyncio.to_thread(finished, server, tournament)
    winner, loser = server.get(f"/tournaments/{tournament['id']}/standings")["standings"]
    assert winner["name"] == tournament["admissions"][1]["name"]
    # It leads by 2 and by 4 chips, in a range of 400.
    assert (winner["points"], loser["points"]) == pytest.approx((1 + 6 / 800, 1 - 6 / 800))
    eventually(lambda: server.get(f"/ladders/{HOLDEM}")["rated_players"] == 2)
    assert server.get(f"/ladders/{HOLDEM}")["players"][0]["player"] == winner["name"]


@pytest.mark.slow
async def test_a_cooperative_game_is_played_but_ranks_nobody(server):
    async with server.player(Folder) as (client, player):
        with pytest.raises(Refused, match=COOPERATIVE):
            await player.play_ladder(HANABI)
        with pytest.raises(Refused, match=COOPERATIVE):
            await client.create_lobby(HANABI, rated=True)
        lobby = await client.create_lobby(HANABI, [player.name, "house:random"])
        assert (await player.play_lobby(lobby)).result["ranks"] == [1, 1]
    assert COOPERATIVE in server.get(f"/ladders/{HANABI}")["stalemate"]
    cup = server.request("POST", "/tournaments", ADMIN_TOKEN, json={"name": "A", "game": HANABI})
    assert COOPERATIVE in cup.json()["message"]
    assert COOPERATIVE in fogline("league", HANABI, "house:random", "bot.py").stderr


@pytest.mark.slow
def test_the_commands_take_them(tmp_path):
    def run(*arguments):
        done = fogline(*arguments, cwd=tmp_path)
        assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
        return done.stdout

    run("play", HOLDEM, *["house:random"] * 3, "--set", "stack=20", "--seed", 1)
    (replay,) = tmp_path.glob(f"{HOLDEM}-*.fogline")
    assert f"records of {HOLDEM}" in run("replay", "verify", replay)
    bots = ROOT / "examples/kuhn_cfr_bot.py", "house:random"
    facts = json.loads(run("duel", KUHN, *bots, "--games", 4, "--jobs", 1, "--json"))
    assert (facts["by"], facts["forfeits"]) == ("score", [0, 0])
