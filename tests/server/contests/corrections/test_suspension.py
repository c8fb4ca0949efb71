"""A suspended entrant plays no match, whoever would run it."""

import pytest

from tests.harness import ADMIN_TOKEN
from tests.polling import eventually
from tests.server.contests.corrections.test_remedies import Cup, house
from tests.server.contests.tournament.support import names
from tests.server.submissions.support import Author, ScriptedRunner, put, set_policy


def suspend(server, name, suspended=True):
    put(server, f"/players/{name}", method="PATCH", suspended=suspended)


@pytest.mark.slow
async def test_an_uploaded_one_waits_for_its_grace_and_then_forfeits(own_server):
    set_policy(own_server, ladder_pace=0)
    runner, author = ScriptedRunner(own_server), Author(own_server)
    await runner.let_pass(author)
    entrants = [{"name": author.name, "kind": "uploaded"}, house("One"), house("Two")]
    cup = Cup(own_server, entrants=entrants, grace_s=3600, games=2)
    work = runner.next_match()
    suspend(own_server, author.name)
    eventually(lambda: cup.get()["entrants"][0]["problem"] == "suspended")
    await runner.play(work)
    eventually(lambda: cup.get()["decided"] == 3)
    own_server.restart()
    assert runner.work() == []

    suspend(own_server, author.name, False)
    work = runner.next_match()
    suspend(own_server, author.name)
    cup.do("PATCH", "/settings", grace_s=0)
    await runner.play(work)
    cup.finish()
    assert cup.get("/standings")["standings"][-1]["causes"] == {"absent": 2}


def test_the_start_does_not_wait_for_one(server):
    (name,) = names(1)
    cup = Cup(server, entrants=[name, house("One"), house("Two")])
    suspend(server, name)
    assert cup.finish()["paired"] == 1
    assert cup.get("/standings")["standings"][-1]["left_out"] == "suspended"


def test_a_local_bot_is_withdrawn_instead(server):
    (name,) = names(1)
    cup = Cup(server, entrants=[{"name": name, "bot": "a.py"}], start="manual")
    refused = server.request("PATCH", f"/players/{name}", ADMIN_TOKEN, json={"suspended": True})
    assert "withdraw or disqualify it there" in refused.json()["message"]
    cup.do("POST", "/cancel")
    suspend(server, name)
