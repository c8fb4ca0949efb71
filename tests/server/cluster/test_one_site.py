"""Three nodes are one site, whichever of them each socket and request lands on."""

import asyncio
import random
from contextlib import AsyncExitStack
from itertools import cycle

import pytest

from fogline_client import Bot
from fogline_engines import all_games
from tests.harness import ADMIN_TOKEN
from tests.server.contests.tournament.support import create, finished
from tests.services import cluster


class Anything(Bot):
    async def act(self, turn):
        return random.Random(turn.number).choice(turn.legal) if turn.legal else None


@pytest.fixture(scope="module")
def nodes(tmp_path_factory, postgres):
    with cluster(tmp_path_factory.mktemp("site"), postgres, 2000, 2000, 2000) as (running, _):
        yield running


async def players_across(nodes, count, stack):
    joining = [node.player(Anything) for node, _ in zip(cycle(nodes), range(count), strict=False)]
    return [await stack.enter_async_context(player) for player in joining]


async def test_bots_and_a_spectator_on_different_nodes_finish_every_game(nodes):
    async def play(game):
        async with AsyncExitStack() as stack:
            players = await players_across(nodes[:2], game.seats.default, stack)
            spectator = await stack.enter_async_context(nodes[2].socket(max_queue=None))
            lobbies = [await client.quick_lobby(game.name) for client, _ in players]
            await spectator.send("watch", match=lobbies[-1]["match"])
            endings = await asyncio.gather(*(each.play_lobby(lobbies[0]) for _, each in players))
            end = await spectator.skip_to("end")  # its time limit is too short for a whole match
        assert end["result"]["reason"] == "played_out"
        assert [ending.result for ending in endings] == [end["result"]] * len(players)

    await asyncio.gather(*map(play, all_games()))


async def test_bots_on_different_nodes_meet_on_the_ladder(nodes):
    async with AsyncExitStack() as stack:
        players = await players_across(nodes, 2, stack)
        endings = await asyncio.gather(*(player.play_ladder("stage") for _, player in players))
    assert endings[0].match.id == endings[1].match.id


async def test_a_bots_newer_connection_replaces_the_one_on_another_node(nodes):
    _, token = nodes[0].register()
    async with nodes[0].socket(token) as older, nodes[1].socket(token):
        assert (await older.expect("error"))["code"] == "replaced"


async def test_a_token_revoked_on_one_node_closes_its_socket_on_another(nodes):
    name, token = nodes[0].register()
    async with nodes[0].socket(token) as socket:
        nodes[1].request("DELETE", f"/bots/{name}/token", ADMIN_TOKEN).raise_for_status()
        assert (await socket.expect("error"))["code"] == "revoked"


async def test_bots_on_different_nodes_play_a_tournament(nodes):
    async with AsyncExitStack() as stack:
        players = await players_across(nodes, 4, stack)
        entrants = [player.name for _, player in players]
        contest = create(nodes[0], entrants=entrants, seats=2, format="round_robin")
        await asyncio.to_thread(finished, nodes[1], contest)
    results = nodes[2].get("/matches", player=entrants[0])["matches"]
    assert {name for match in results for name in match["players"]} == set(entrants)
    assert {match["result"]["reason"] for match in results} == {"played_out"}
