"""Hexwar on a real server, and through the command."""

import asyncio
import json

import pytest

from fogline_client import Bot
from fogline_engines.hexwar import Planner
from tests.engines.hexwar.support import enemy, order, save, scenario
from tests.harness import ADMIN_TOKEN, ROOT, fogline

pytestmark = pytest.mark.every_site


async def test_two_bots_that_plan_from_their_views_fight_to_the_end(server):
    class Attacker(Bot):
        def start(self, match):
            self.planner = Planner(match.config)

        def observe(self, view):
            self.planner.observe(view)

        def act(self, turn):
            agent_id = turn.view["units"][0]["agent_id"]
            if turn.view["enemies"] and not self.planner.queue(agent_id):
                self.planner.attack(agent_id, turn.view["enemies"][0]["agent_id"])
            return self.planner.todo_action(agent_id) or 0

    config = {"scenario": scenario(enemy((5, 2)))}
    async with server.player(Attacker) as (_, one), server.player(Attacker) as (_, other):
        match = server.start_match("hexwar", [one.name, other.name], config=config)
        first, second = await asyncio.gather(one.play_match(match), other.play_match(match))
    # The first closes in, so the second fires first.
    assert (first.rank, second.rank, first.result["scores"]) == (2, 1, [8, 10])


@pytest.mark.one_site
async def test_a_waiting_seat_gets_no_message_for_a_move_that_it_cannot_see(server):
    (first, first_token), (second, second_token) = server.register(), server.register()
    async with server.socket(first_token) as mover, server.socket(second_token) as waiter:
        config = {"scenario": scenario(enemy(name="Secret"))}
        match = server.start_match("hexwar", [first, second], config=config)
        told = [await mover.expect("start"), await mover.expect("turn")]
        await waiter.expect("start")
        assert (await waiter.expect("view"))["frame"] == 0
        await mover.send("act", match=match, turn=0, action=order("ATTACK", target_id="E"))
        told.append(await mover.expect("error"))
        assert told[-1]["message"] == "unknown_target: no such enemy is in sight"
        await mover.send("ask", match=match, id="q", question={"agent_id": "A"})
        told.append(await mover.expect("answer"))
        assert [choice["id"] for choice in told[-1]["answer"]] == told[1]["legal"][1:]
        await mover.send("act", match=match, turn=0, action=order("MOVE", des=[1, 1]))
        told.append(await mover.expect("turn"))
        await mover.send("act", match=match, turn=1, action=0)
        turn = await waiter.expect("turn")
        assert (turn["frame"], turn["view"]["moment"], turn["view"]["enemies"]) == (1, 1, [])
        assert "Secret" not in json.dumps([told, server.get(f"/matches/{match}")])
        await waiter.send("resign", match=match)
        assert (await mover.skip_to("end"))["result"]["ranks"] == [1, 2]


@pytest.mark.one_site
def test_who_may_choose_which_scenario_for_a_rated_lobby(server):
    name, token = server.register()

    def propose(token, chosen):
        body = {"game": "hexwar", "seats": [name, None], "rated": True}
        return server.request(
            "POST", "/lobbies", token, json=body | {"config": {"scenario": chosen}}
        )

    secret = scenario(enemy(name="Secret"))
    assert propose(token, "coast").json()["config"]["scenario"] == "coast"
    assert propose(token, secret).status_code == 403
    lobby = propose(ADMIN_TOKEN, secret)
    assert (lobby.status_code, lobby.json()["hidden_config_set"]) == (201, True)
    assert "Secret" not in lobby.text
    refusal = propose(ADMIN_TOKEN, scenario(enemy((2, 2)))).json()["message"]
    assert "AgentsInfo.json, entry 2 ('E'), pos: 'A' already stands on (2, 2)" in refusal


@pytest.mark.slow
def test_the_example_bot_plays_a_scenario_from_files_and_its_replay_verifies(tmp_path):
    folder = save(tmp_path, scenario(enemy(mobility=0, switchable_weapons=[], endurance=8)))
    bots = ROOT / "examples/hexwar_bot.py", "house:v0"
    options = "--set", f"scenario=@{folder}", "--set", "war_fog=false"
    played = fogline("play", "hexwar", *bots, *options, "-o", tmp_path / "game.fogline")
    assert played.returncode == 0, played.stderr
    verified = fogline("replay", "verify", tmp_path / "game.fogline")
    assert verified.returncode == 0, verified.stderr
    assert "hexwar_bot" in played.stdout
