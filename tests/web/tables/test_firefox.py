"""A few turns at each table in Firefox, and a look at the replay."""

import json

import pytest

from tests.engines.hexwar.support import enemy, scenario
from tests.harness import ADMIN_TOKEN
from tests.web import test_doudizhu, test_hexwar, test_stage
from tests.web.support import DESKTOP, PHONE
from tests.web.tables.firefox import firefox

pytestmark = pytest.mark.slow

MATCH = "document.querySelector('.match')?.dataset"

on_a_phone = pytest.mark.parametrize("tab", ["phone"], indirect=True)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("firefox")) as tab:
        yield tab


@pytest.fixture
def tab(request, running, server):
    phone = getattr(request, "param", "desktop") == "phone"
    running.errors.clear()
    running.resize(PHONE if phone else DESKTOP)
    running.pointer = "touch" if phone else "mouse"
    running.goto(f"{server.url}/logo.svg")
    yield running
    assert running.errors == []


def post(tab, path, **body):
    request = {"method": "POST", "headers": {"Content-Type": "application/json"}}
    request["body"] = json.dumps(body)
    return tab.wait_for(f"(await fetch('/api/v1{path}', {json.dumps(request)})).json()")


def set_speed(tab, speed):
    tab.wait_for(
        f"Object.assign(document.querySelector('[aria-label=Speed]'), {{value: {speed}}})"
        ".dispatchEvent(new Event('change'))"
    )


def play(tab, server, game, bots, *moves, **lobby):
    """Make each move, a list of clicks and keys. Returns the last full view."""
    seats = [post(tab, "/guests")["player"]["name"], *(f"house:{bot}" for bot in bots)]
    match = post(tab, "/lobbies", game=game, seats=seats, **lobby)["match"]
    tab.goto(f"{server.url}/#/matches/{match}")
    frame = tab.wait_for(f"{MATCH}?.phase === 'turn' && {MATCH}.frame")
    set_speed(tab, 16)
    for steps in moves:
        for step in steps:
            tab.press(step) if isinstance(step, str) else tab.click(*step)
        frame = tab.wait_for(
            f"{MATCH}.phase === 'turn' && {MATCH}.frame > {frame} && {MATCH}.frame"
        )
    assert tab.wait_for("[document.documentElement.scrollWidth <= innerWidth]") == [True]
    return server.get(f"/matches/{match}/frames", ADMIN_TOKEN, viewer="full")["frames"][-1]["view"]


def test_pennies_and_then_space_after_a_viewpoint(tab, server):
    tails, heads = [(".pennies button", "Tails")], [(".pennies button", "Heads")]
    view = play(tab, server, "pennies", ["random"] * 2, tails, heads, ["t"])
    assert [picks[0] for picks in view["picks"]] == [1, 0, 1]
    tab.click(".status button", "Resign")
    tab.click("dialog button", "Resign")
    tab.wait_for(f"{MATCH}.phase === 'over'")
    tab.click(".segments button", "Public")
    tab.wait_for(f"{MATCH}.viewer === 'public'")
    set_speed(tab, 0.25)  # or the replay may be over before it is seen to play
    tab.press(" ")
    tab.wait_for("document.querySelector('.toggle.playing') !== null")


@on_a_phone
def test_hexwar_is_played(tab, server):
    taps = [('[data-hex="3,2"]',)] * 2
    moves = [('[data-unit="A"]',), *taps], [(".bar button", "End turn")], ["e"]
    config = {"scenario": scenario(enemy(**test_hexwar.DUMMY))}
    view = play(tab, server, "hexwar", ["random"], *moves, config=config)
    assert (view["turn"], view["units"][0]["pos"]) == (4, [3, 2])


@on_a_phone
def test_lux_is_played(tab, server):
    step = (".time button", "Step")
    order = [(".fleet-controls button", "Select all"), (".zoom-pane",), "n"]
    view = play(tab, server, "lux", ["random"], [step], order, [step], seed=f"{5:032x}")
    assert (view["steps"], sum(view["units"]["position"][0][0])) == (3, 2)


def test_stage_is_played(tab, server):
    member = [(".hand .legal .member",), (".slots .target",)]
    live = [(".hand .legal .live",), (".lives .target",)]
    lobby = {"seed": test_stage.SEED, "config": {"cards": test_stage.DUO, "force_start_order": 0}}
    view = play(tab, server, "stage", ["idle"], member, [(".activate",)], live, ["p"], **lobby)
    assert (view["round"], view["seats"][0]["points"]) == (2, 1)


def test_doudizhu_is_played(tab, server):
    single = [(".own-hand [data-rank='3']", "", 0.15), (".controls button", "Play")]
    passing = [(".controls button", "Pass")]
    view = play(tab, server, "doudizhu", ["greedy"] * 3, single, passing, seed=test_doudizhu.SEED)
    assert view["history"][:5:4] == ["3", "pass"]
