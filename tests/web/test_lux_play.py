import json
from contextlib import suppress
from itertools import pairwise

import pytest
from playwright.sync_api import Error, expect

from tests.harness import ADMIN_TOKEN
from tests.web.support import (
    PATIENCE_MS,
    check_accessibility,
    hold_question,
    next_turn,
    open_match,
    pass_on,
    play_house,
    resign,
)

pytestmark = pytest.mark.slow

SEED = "0" * 31 + "5"
CHEAP = {"unit_move_cost": 1, "unit_sap_cost": 10, "unit_sap_range": 3}


def place(page, x, y):
    box = page.locator(".lux .board").bounding_box()
    return box["x"] + box["width"] * (x + 0.5) / 24, box["y"] + box["height"] * (y + 0.5) / 24


def step(page, times):
    for _ in range(times):
        assert next_turn(page)
        shown = page.locator(".match").get_attribute("data-frame")
        page.keyboard.press("n")
        # After a reload the first step waits for the legal saps, and it is still the seat's turn.
        expect(page.locator(".match")).not_to_have_attribute("data-frame", shown)
    assert next_turn(page)


def views(server, match, viewer="full"):
    frames = server.get(f"/matches/{match}/frames", ADMIN_TOKEN, viewer=viewer, limit=1000)
    return [frame["view"] for frame in frames["frames"]]


def test_orders_stand_over_steps_and_reloads_and_nothing_hidden_arrives(page, server):
    received = []
    page.on(
        "websocket", lambda socket: socket.on("framereceived", lambda text: received.append(text))
    )

    def note(response):
        if "/api/v1/matches" in response.url:
            with suppress(Error):  # a reload discards the body
                received.append(response.text())

    page.on("response", note)
    match = play_house(page, server, "lux", bot="random", seed=SEED, config=CHEAP)
    assert next_turn(page)
    page.get_by_label("New units").select_option("hold")
    step(page, 4)

    page.mouse.move(*place(page, 2, 2))
    page.mouse.down()
    page.mouse.move(*place(page, 0, 0))
    page.mouse.up()
    expect(page.locator(".roster [aria-pressed=true]")).to_have_count(2)
    page.mouse.click(*place(page, 4, 3))
    step(page, 2)
    page.reload()
    step(page, 10)
    first, second, third = views(server, match)[-1]["units"]["position"][0][:3]
    assert first == [4, 3]
    assert abs(second[0] - 4) + abs(second[1] - 3) == 1
    assert third == [0, 0]

    page.mouse.click(*place(page, 4, 3))
    page.keyboard.press("s")
    page.mouse.click(*place(page, 6, 5))
    page.keyboard.press("w")
    page.keyboard.press("w")
    page.keyboard.press("ArrowDown")
    step(page, 2)
    before, after = views(server, match)[-2:]
    assert before["actions"][0][0] == after["actions"][0][0] == [5, 2, 2]
    assert after["units"]["position"][0][2] == [0, 1]
    check_accessibility(page)

    assert any('"sensor_mask"' in text for text in received)
    for secret in ("point_tiles", "sensor_masks", "nebula_tile", SEED):
        assert not any(secret in text for text in received), secret
    sent = filter(None, map(json.loads, received))
    assert {message["viewer"] for message in sent if "viewer" in message} == {0}


def test_a_sap_order_goes_by_the_engines_one_answer_and_the_replay_shows_it(page, server):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda text: sent.append(text)))
    config = CHEAP | {"unit_sap_cost": 60}
    match = play_house(page, server, "lux", bot="random", seed=SEED, config=config)
    assert next_turn(page)
    page.get_by_label("New units").select_option("hold")
    step(page, 1)
    page.mouse.click(*place(page, 0, 0))
    page.keyboard.press("s")
    page.mouse.click(*place(page, 5, 3))
    step(page, 10)
    assert [json.loads(text)["type"] for text in sent].count("ask") == 1

    # The unit moves into range, and then saps whenever it has the energy and only then.
    frames, waited = views(server, match), 0
    for before, after in pairwise(frames[1:]):
        (x, y), energy = before["units"]["position"][0][0], before["units"]["energy"][0][0]
        action, in_range = after["actions"][0][0], x >= 2
        if not in_range:
            assert action[0] in (1, 2, 3, 4)
        else:
            assert action == ([5, 5 - x, 3 - y] if energy >= 60 else [0, 0, 0])
            waited += energy < 60
    fired = next(number for number, view in enumerate(frames) if view["saps"][0][0])
    assert waited

    resign(page)
    for frame, count in ((fired, 1), (fired - 1, 0)):
        open_match(page, server, match, viewer="full", frame=frame)
        page.mouse.move(*place(page, 0, 23))
        page.mouse.move(*place(page, 5, 3))
        expect(page.locator(".lux .tooltip")).to_contain_text("(5, 3)")
        expect(page.get_by_text("Sapped this tile")).to_have_count(count)


def test_a_step_before_the_legal_saps_arrive_waits_for_them(page, server):
    held = hold_question(page, "saps")
    play_house(page, server, "lux", bot="random")
    assert next_turn(page)
    page.keyboard.press("n")
    expect(page.locator(".match")).to_have_attribute("data-frame", "0")

    pass_on(page, held)
    expect(page.locator(".match")).to_have_attribute("data-frame", "1")
    assert len(held) == 1
    resign(page)


def test_running_with_collect_wins_a_match_and_marks_true_point_tiles(page, server):
    match = play_house(page, server, "lux", seat=1, bot="random", seed=SEED, config=CHEAP)
    assert next_turn(page)
    page.get_by_label("Steps a second").select_option("20")
    status = page.get_by_role("region", name="Status")
    page.get_by_role("button", name="Launch").click()
    expect(status).to_contain_text("A relic!")
    page.get_by_role("button", name="Select all").click()
    page.get_by_role("button", name="Collect", exact=True).click()
    page.get_by_label("New units").select_option("collect")
    page.keyboard.press(" ")
    expect(status).to_contain_text("Match 1 is over", timeout=5 * PATIENCE_MS)

    seen, truth = views(server, match, 1), views(server, match)[-1]
    assert (truth["steps"], truth["team_wins"]) == (101, [0, 1])
    assert seen[-2]["team_points"][1] > 30
    frames = page.request.get(f"{server.url}/api/v1/matches/{match}/frames?viewer=1&deduced=true")
    marked = frames.json()["frames"][101]["deduced"]["proven"]
    page.mouse.move(*place(page, 0, 23))
    page.mouse.move(*place(page, *divmod(marked[0], 24)))
    expect(page.locator(".lux .tooltip")).to_contain_text("Has scored")
    assert all(truth["point_tiles"][cell // 24][cell % 24] for cell in marked)

    resign(page)
    expect(status).to_contain_text("Random bot won")
    page.get_by_role("button", name="Everything").click()
    expect(page.get_by_text("Nebula drift speed")).to_be_visible()
    expect(page.locator(".match")).to_have_attribute("data-frame", "101")
    check_accessibility(page)
