import asyncio
import csv
import io
from collections import Counter
from contextlib import AsyncExitStack
from itertools import combinations

import pytest

from fogline_client import Bot, Client, Player
from tests.harness import ADMIN_TOKEN
from tests.polling import eventually
from tests.server.contests.tournament.support import create, finished, names, order

pytestmark = pytest.mark.every_site


def picking(pick, version=""):
    async def act(self, turn):
        return pick

    return type("Picker", (Bot,), {"act": act, "version": version})


async def connect(stack, server, admission, bot):
    client = await stack.enter_async_context(Client(server.url, admission["token"]))
    return await stack.enter_async_context(Player(client, bot))


async def soon(look):
    return await asyncio.to_thread(eventually, look)


def exported(server, tournament, table):
    response = server.request("GET", f"/tournaments/{tournament['id']}/export?table={table}")
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


@pytest.mark.postgres_alone
async def test_a_whole_tournament_from_roster_to_export(server):
    entrants = names(4)
    tournament = create(server, seats=3, entry_check="require", check_in_s=60)
    path = f"/tournaments/{tournament['id']}"
    roster = "\ufeffClass 7;\r\nName;Email\r\n" + "".join(f"{name};x\r\n" for name in entrants)
    entered = server.request("POST", f"{path}/roster", ADMIN_TOKEN, content=roster.encode())
    async with AsyncExitStack() as stack:
        for pick, admission in zip([0, 1, 1, 1], entered.json()["admissions"], strict=True):
            await connect(stack, server, admission, picking(pick, f"v{pick}"))
        tournament = await asyncio.to_thread(finished, server, tournament)

    assert all(e["checked_in"] and e["check"]["status"] == "passed" for e in tournament["entrants"])
    rows = server.get(f"{path}/standings")["standings"]
    assert [row["name"] for row in rows] == [*entrants[1:], entrants[0]]
    assert [row["rank"] for row in rows] == [1, 1, 1, 4]
    assert (rows[3]["causes"], rows[3]["versions"]) == ({"played_out": 6}, ["v0"])
    assert rows[3]["strength"]["high"] < 0 < rows[0]["strength"]["elo"]
    assert [row["name"] for row in exported(server, tournament, "standings")][-1] == entrants[0]
    matches = [
        server.get(f"/matches/{r['match']}") for r in exported(server, tournament, "results")
    ]
    assert len({match["seed"] for match in matches}) == len(matches) == 8
    assert all(match["rated"] and match["status"] == "finished" for match in matches)


@pytest.mark.slow
async def test_a_tournament_killed_midway_plays_every_pairing_once(own_server):
    gate = asyncio.Event()
    seen = set()

    class Held(Bot):
        """Stops in the middle of its match once the tournament is half over."""

        async def act(self, turn):
            seen.add(turn.match.id)
            if len(seen) > 14 and turn.view["round"] == 1:
                await gate.wait()
            return 1

    entrants = names(8)
    tournament = create(own_server, entrants=entrants, matches_at_once=2, clock={"move_ms": 60_000})
    path = f"/tournaments/{tournament['id']}"
    async with AsyncExitStack() as stack:
        for admission in tournament["admissions"]:
            await connect(stack, own_server, admission, Held)
        await soon(lambda: len(seen) > 14)  # no further match need start, once all are held
        before = own_server.get(path)
        assert before["playing"] and 0 < before["decided"] < 28
        own_server.kill()
        gate.set()
        await asyncio.to_thread(own_server.start)
        await asyncio.to_thread(finished, own_server, tournament)

    pairings = own_server.get(f"{path}/pairings")["pairings"]
    assert sorted(sorted(p["seats"]) for p in pairings) == sorted(
        map(sorted, combinations(entrants, 2))
    )
    assert {p["status"] for p in pairings} == {"played"}
    stored = own_server.get("/matches")["matches"]
    assert sorted(m["id"] for m in stored) == sorted(p["match"] for p in pairings) == sorted(seen)
    assert [row["played"] for row in own_server.get(f"{path}/standings")["standings"]] == [7] * 8
    eventually(lambda: own_server.get("/ladders/pennies")["behind"] == 0)
    assert [each["matches"] for each in own_server.get("/ladders/pennies")["players"]] == [7] * 8


@pytest.mark.one_site
async def test_the_entry_check_tells_an_author_why_the_bot_fails(server):
    class Slow(Bot):
        async def act(self, turn):
            await asyncio.sleep(60)

    clock = {"move_ms": 400, "first_move_ms": 400, "bank_ms": 0}
    tournament = create(server, entrants=names(2), entry_check="require", clock=clock)
    path = f"/tournaments/{tournament['id']}"

    def verdicts():
        checks = [entrant["check"] for entrant in server.get(path)["entrants"]]
        return all(check and check["status"] != "playing" for check in checks) and checks

    async with AsyncExitStack() as stack:
        for admission, bot in zip(tournament["admissions"], [picking(7), Slow], strict=True):
            await connect(stack, server, admission, bot)
        illegal, slow = await soon(verdicts)
    assert illegal["status"] == slow["status"] == "failed"
    assert "on turn 0: a pick is the integer 0 or 1, not 7" in illegal["message"]
    assert "ran out of time on turn 0" in slow["message"]
    refused = server.request("POST", f"{path}/start", ADMIN_TOKEN)
    assert refused.json()["message"] == "it takes 2 entrants, and 0 can take part"
    order(server, tournament, "cancel")


def test_a_roster_is_entered_whole_or_not_at_all(server):
    person, _ = server.guest()
    (new,) = names(1)
    tournament = create(server, start="manual")
    path = f"/tournaments/{tournament['id']}"
    roster = f"name,kind\n{new},bot\n{person},bot\n"
    refused = server.request("POST", f"{path}/roster", ADMIN_TOKEN, content=roster)
    assert refused.json()["message"] == f"row 3: the name {person!r} is taken by a person"
    assert server.request("GET", f"/players/{new}").status_code == 404
    assert server.get(path)["entrants"] == []

    entered = server.post(
        f"{path}/entrants", ADMIN_TOKEN, entrants=[{"name": new, "kind": "person"}, person]
    )
    made, known = entered["admissions"]
    assert server.post("/session", name=new, password=made["password"])["player"]["name"] == new
    assert known == {"name": person, "kind": "person", "token": None, "password": None}
    order(server, tournament, "cancel")


@pytest.mark.one_site
def test_only_the_organizer_runs_it_and_entrants_act_only_for_themselves(server):
    tournament = create(server, entrants=names(2), start="manual")
    (me, other), path = tournament["admissions"], f"/tournaments/{tournament['id']}"
    for route in ("start", "cancel", "roster", f"entrants/{other['name']}/withdraw"):
        assert server.request("POST", f"{path}/{route}").status_code == 401
        assert server.request("POST", f"{path}/{route}", me["token"]).status_code == 403
    left = server.post(f"{path}/entrants/{me['name']}/withdraw", me["token"])
    assert [entrant["withdrawn"] for entrant in left["entrants"]] == [True, False]
    assert me["token"] not in server.request("GET", path).text
    order(server, tournament, "cancel")


@pytest.mark.one_site
def test_a_no_show_forfeits_and_house_bots_play_on(server):
    house = [{"name": name, "bot": "house:random"} for name in names(2)]
    tournament = create(server, entrants=[*house, *names(1)], start="manual", grace_s=0.2)
    order(server, tournament, "start")
    finished(server, tournament)
    results = exported(server, tournament, "results")
    assert Counter(row["status"] for row in results) == {"played": 1, "walkover": 2}
    last = exported(server, tournament, "standings")[-1]
    assert (last["name"], last["lost_absent"]) == (tournament["admissions"][2]["name"], "2")


@pytest.mark.one_site
async def test_hidden_options_stay_sealed_until_the_tournament_ends(server):
    tournament = create(
        server,
        game="lux",
        config={"unit_sap_dropoff_factor": 0.25},
        entrants=[{"name": "house", "bot": "house:random"}, *names(1)],
        games=2,
    )
    assert "unit_sap_dropoff_factor" not in tournament["terms"]["config"]
    async with server.socket(tournament["admissions"][1]["token"]) as socket:
        first = (await socket.skip_to("start"))["match"]
        await socket.send("resign", match=first)
        second = (await socket.skip_to("start"))["match"]
        for route in ("replay", "frames?viewer=full", "moves"):
            assert server.request("GET", f"/matches/{first}/{route}").status_code == 403
        assert "dropoff" not in server.request("GET", f"/matches/{first}").text
        await socket.send("resign", match=second)
        await asyncio.to_thread(finished, server, tournament)
    assert server.request("GET", f"/matches/{first}/replay").status_code == 200
    assert exported(server, tournament, "standings")[-1]["lost_resigned"] == "2"
