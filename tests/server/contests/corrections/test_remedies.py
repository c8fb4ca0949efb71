"""Each remedy over HTTP, on a real server."""

import asyncio

import pytest

from tests.harness import ADMIN_TOKEN
from tests.polling import eventually
from tests.server.contests.tournament.support import create, finished, names, order

LONG_CLOCK = {"move_ms": 600_000, "first_move_ms": 600_000}
#: Stage's greedy bot beats its idle one. The heuristic one draws about one match in sixty.
UNEVEN = {"game": "stage", "config": {}}


def house(name, bot="random", **more):
    return {"name": name, "bot": f"house:{bot}", **more}


class Cup:
    def __init__(self, server, **settings):
        self.server, self.made = server, create(server, **settings)
        self.path = f"/tournaments/{self.made['id']}"

    def send(self, method, route, **body):
        return self.server.request(method, self.path + route, ADMIN_TOKEN, json=body or None)

    def do(self, method, route, **body):
        response = self.send(method, route, **body)
        assert response.is_success, response.text
        return response.json()

    def refusal(self, method, route, **body):
        response = self.send(method, route, **body)
        assert response.is_client_error
        return response.json()["message"]

    def get(self, route="", **query):
        return self.server.get(self.path + route, **query)

    def finish(self):
        return finished(self.server, self.made)

    def points(self):
        return {row["name"]: row["points"] for row in self.get("/standings")["standings"]}

    def audited(self):
        found = self.server.get("/audit", ADMIN_TOKEN, tournament=self.made["id"])["entries"]
        return [entry["action"] for entry in reversed(found)]


def rated_matches(server, game):
    eventually(lambda: server.get(f"/ladders/{game}")["behind"] == 0)
    return {each["player"]: each["matches"] for each in server.get(f"/ladders/{game}")["players"]}


@pytest.mark.slow
@pytest.mark.every_site
def test_void_replay_and_disqualification_hold_across_restarts(own_server):
    entrants = [house("Dora", "greedy"), house("Eve", "idle")]
    cup = Cup(own_server, **UNEVEN, entrants=entrants, games=3)
    cup.finish()
    struck = cup.get("/pairings")["pairings"][0]["match"]
    assert rated_matches(own_server, "stage") == {"house:greedy": 3, "house:idle": 3}
    assert "give a reason" in cup.refusal("POST", "/pairings/0/void", reason=" ")
    assert cup.do("POST", "/pairings/0/void/preview")["needs_reason"]
    assert cup.points() == {"Dora": 3, "Eve": 0}

    cup.do("POST", "/pairings/0/void", reason="The wrong\ndeck.")
    own_server.kill()
    own_server.start()
    assert cup.points() == {"Dora": 2, "Eve": 0}
    assert rated_matches(own_server, "stage") == {"house:greedy": 2, "house:idle": 2}
    assert "struck out" in own_server.get(f"/matches/{struck}/ratings")["reason"]
    place = own_server.get(f"/matches/{struck}")["tournament"]
    assert (place["id"], place["round_name"]) == (cup.made["id"], "Round 1")
    assert (sorted(place["entrants"]), place["reason"]) == (["Dora", "Eve"], "The wrong deck.")

    assert cup.do("POST", "/pairings/1/replay", reason="A power cut.")["status"] == "running"
    own_server.restart()
    cup.finish()
    assert len(own_server.get("/matches")["matches"]) == 4
    assert rated_matches(own_server, "stage") == {"house:greedy": 2, "house:idle": 2}
    before = own_server.get("/ladders/stage")

    cup.do("POST", "/entrants/DORA/disqualify", reason="Copied.")
    own_server.restart()
    assert list(cup.points().items()) == [("Eve", 2), ("Dora", 0)]
    assert rated_matches(own_server, "stage") == {}
    reasons = [each["reason"] for each in cup.get()["corrections"]]
    assert reasons == ["The wrong deck.", "A power cut.", "Copied."]

    cup.do("POST", "/entrants/Dora/reinstate")
    assert cup.points() == {"Dora": 2, "Eve": 0}
    assert rated_matches(own_server, "stage") and own_server.get("/ladders/stage") == before
    assert cup.audited()[2:] == [
        "voided a pairing",
        "ordered a replay",
        "disqualified an entrant",
        "reinstated an entrant",
    ]


@pytest.mark.slow
@pytest.mark.every_site
def test_settings_and_entrants_change_and_stay_so_across_restarts(own_server):
    entrants = ["Ada", "Bob", house("Dora"), house("Eve"), house("Fay")]
    cup = Cup(own_server, entrants=entrants, start="manual", format="knockout", best_of=3)
    told = cup.do("POST", "/settings/preview", format="Swiss", config={"rounds": 2})
    assert "best_of changes from 3 to 1." in told["consequences"]
    assert "config.rounds changes from 3 to 2." in told["consequences"]
    assert cup.get()["format"] == "knockout"
    assert "colour" in cup.refusal("PATCH", "/settings", colour="red")
    assert "rounds is for swiss" in cup.refusal("PATCH", "/settings", rounds=3)
    cup.do("PATCH", "/settings", format="Round Robin", name="Autumn Cup", grace_s=3600)
    cup.do("DELETE", "/entrants/ada")
    cup.do("PATCH", "/entrants/Bob", name="Robert")
    assert "already entered" in cup.refusal("PATCH", "/entrants/Dora", name="EVE")
    cup.do("PATCH", "/entrants/Dora", name="Dorothy")
    cup.do("PATCH", "/entrants/Fay", baseline=True)
    seen = [entrant["name"] for entrant in cup.get()["entrants"]]
    own_server.restart()
    assert seen == [each["name"] for each in cup.get()["entrants"]]
    assert seen == ["Robert", "Dorothy", "Eve", "Fay"]
    assert cup.get()["terms"]["tie_breaks"][0] == "head_to_head"
    assert own_server.get("/players/Ada")["name"] == "Ada"

    assert cup.do("POST", "/start/preview")["warnings"] == ["Nobody is connected."]
    cup.do("POST", "/start")
    assert "games changes from 1 to 2" in cup.refusal("PATCH", "/settings", games=2)
    assert "withdraw Eve instead" in cup.refusal("DELETE", "/entrants/Eve")
    cup.do("POST", "/pause")
    cup.do("POST", "/entrants", entrants=[house("Gus")])
    own_server.restart()
    cup.do("POST", "/resume")
    cup.do("PATCH", "/settings", grace_s=0)
    cup.finish()
    rows = cup.get("/standings")["standings"]
    assert {row["name"]: (row["played"], row["baselines"]["Fay"]["played"]) for row in rows} == (
        dict.fromkeys(["Robert", "Dorothy", "Eve", "Gus"], (3, 2))
    )
    assert "the tournament is finished" in cup.refusal("POST", "/entrants", entrants=["Hal"])
    assert cup.audited()[2:] == [
        "changed settings",
        "removed an entrant",
        "renamed an entrant",
        "made an entrant a baseline",
        "started a tournament",
        "paused a tournament",
        "added entrants",
        "resumed a tournament",
        "changed settings",
    ]


@pytest.mark.every_site
async def test_withdrawing_forfeits_a_live_match_and_voiding_stops_one(server):
    (name,) = names(1)
    entrants = [name, house("One"), house("Two")]
    cup = Cup(server, entrants=entrants, clock=LONG_CLOCK, matches_at_once=2)
    async with server.socket(cup.made["admissions"][0]["token"]):

        def own_matches():
            found = cup.get("/pairings", entrant=name, status="playing")["pairings"]
            return len(found) == 2 and found

        voided, forfeited = await asyncio.to_thread(eventually, own_matches)
        cup.do("POST", f"/pairings/{voided['number']}/void", reason="Started by mistake.")
        assert server.wait_until_over(voided["match"])["status"] == "aborted"
        cup.do("POST", f"/entrants/{name}/withdraw")
        await asyncio.to_thread(cup.finish)
    assert server.get(f"/matches/{forfeited['match']}")["status"] == "finished"
    assert cup.get("/standings")["standings"][-1]["causes"] == {"withdrawn": 1}
    assert cup.audited()[-1] == "withdrew an entrant"


@pytest.mark.slow
async def test_a_withdrawal_just_before_a_crash_still_forfeits(own_server):
    entrants = ["drag", house("One"), house("Two")]
    cup = Cup(own_server, entrants=entrants, seats=3, rounds=1, clock=LONG_CLOCK)
    async with own_server.socket(cup.made["admissions"][0]["token"]) as socket:
        await socket.skip_to("turn")
        cup.do("POST", "/entrants/drag/withdraw")
        own_server.kill()
    own_server.start()
    cup.finish()
    assert cup.get("/standings")["standings"][-1]["causes"] == {"withdrawn": 3}


async def test_one_who_missed_the_check_in_is_admitted(server):
    late, absent = names(2)
    entrants = [late, absent, house("One"), house("Two")]
    cup = Cup(server, entrants=entrants, start="manual", check_in_s=60, clock=LONG_CLOCK)
    cup.do("POST", f"/entrants/{absent}/check-in")
    assert f"Left out: {late}." in cup.do("POST", "/start/preview")["consequences"]
    cup.do("POST", "/start")
    assert cup.do("POST", f"/entrants/{late}/admit")["entrants"][0]["problem"] == (
        "joins once connected"
    )
    async with server.socket(cup.made["admissions"][0]["token"]) as socket:
        await socket.skip_to("turn")
        assert cup.get("/pairings", entrant=late)["total"] == 3
        cup.do("POST", f"/entrants/{late}/withdraw")
        cup.do("POST", f"/entrants/{absent}/withdraw")
        await asyncio.to_thread(cup.finish)


def test_likely_mistakes_are_warned_of_and_names_are_read_in_any_case(server):
    def warnings(**settings):
        return server.post("/tournaments/preview", ADMIN_TOKEN, name="Cup", **settings)["warnings"]

    assert warnings(game="PENNIES", seats=2) == ["With 2 seats, every match of Pennies is a tie."]
    assert warnings(game="Pennies", seats=3) == warnings(game="STAGE", format="KnockOut") == []
    assert "is in the past" in warnings(game="stage", start="2020-01-01T10:00:00Z")[0]
    made = create(server, game="Pennies", start="Manual", tie_breaks=["Head-to-Head"])
    assert (made["game"], made["terms"]["tie_breaks"]) == ("pennies", ["head_to_head"])
    assert "is a tie" in made["warnings"][0]
    order(server, made, "cancel")


def test_a_change_that_an_entrant_would_not_fit_is_refused(server):
    cup = Cup(server, **UNEVEN, entrants=[house("Dora", "greedy")], start="manual")
    assert "Dora would no longer fit" in cup.refusal("PATCH", "/settings", game="pennies")
    cup.do("DELETE", "/entrants/Dora")
    changed = cup.do("PATCH", "/settings", game="pennies")
    assert (changed["format"], changed["terms"]["seats"], changed["entrants"]) == ("tables", 5, [])
    cup.do("POST", "/cancel")


def test_pairings_are_filtered_and_paged(server):
    entrants = names(6)
    cup = Cup(server, entrants=entrants, start="manual")
    cup.do("POST", "/start")
    whole = eventually(lambda: cup.get("/pairings")["pairings"])
    first = cup.get("/pairings", limit=10)
    rest = cup.get("/pairings", limit=10, offset=first["next"])
    assert (first["pairings"] + rest["pairings"], first["total"], rest["next"]) == (whole, 15, None)
    block = cup.get("/pairings", entrant=entrants[:2], opponent=entrants[4].upper())["pairings"]
    assert {frozenset(p["seats"]) - {entrants[4]} for p in block} == set(
        map(frozenset, zip(entrants[:2]))
    )
    assert cup.get("/pairings", round=2)["pairings"] == whole[3:6]

    cup.do("POST", "/pairings/7/void")
    (changed,) = cup.get("/pairings", since=first["revision"])["pairings"]
    assert cup.get("/pairings", order="urgency", limit=1)["pairings"] == [changed]
    cup.do("PATCH", f"/entrants/{whole[0]['seats'][0]}", name=(renamed := names(1)[0]))
    plain = server.request("GET", f"{cup.path}/pairings", headers={"Accept-Encoding": "identity"})
    assert plain.json() == cup.get("/pairings") and plain.json()["pairings"][7]["status"] == "void"
    assert plain.json()["pairings"][0]["seats"][0] == renamed
    cup.do("POST", "/cancel")
