"""What the match page does for every game: resuming, refusals, the clock and the plain view."""

import json
import re

import pytest
from playwright.sync_api import expect

from fogline_engines import Seed
from tests.web.support import (
    PHONE,
    check_accessibility,
    next_turn,
    play_house,
    record_status,
    resign,
)

pytestmark = pytest.mark.slow


def own_picks(server, match):
    view = server.get(f"/matches/{match}/frames")["frames"][-1]["view"]
    return [picks[0] for picks in view["picks"]]


def pick(page, side):
    assert next_turn(page)
    page.get_by_role("button", name=side).click()


def test_a_reload_and_a_crashed_server_both_resume(own_server, browsers):
    page = browsers.open()
    match = play_house(page, own_server, "pennies", config={"rounds": 3})
    pick(page, "Tails")
    assert next_turn(page)
    page.reload()
    assert next_turn(page)
    expect(page.get_by_role("heading", name="Round 2 of 3")).to_be_visible()

    browsers.excuse("ERR_(CONNECTION_REFUSED|CONNECTION_RESET|EMPTY_RESPONSE)")
    own_server.kill()
    # The site says the same if a request was under way.
    expect(page.locator(".match").get_by_text("Reconnecting…")).to_be_visible()
    pick(page, "Tails")
    own_server.start()
    expect(page.get_by_role("heading", name="Round 3 of 3")).to_be_visible()
    expect(page.get_by_text("Reconnecting…")).to_have_count(0)
    pick(page, "Heads")
    assert not next_turn(page)
    assert own_picks(own_server, match) == [1, 1, 0]


def test_frames_missed_while_cut_off_are_fetched(page, server):
    lines, cut_off = [], []

    def connect(line):
        lines.append(line)
        if cut_off:
            line.close()
        else:
            line.connect_to_server()

    page.route_web_socket(re.compile("/ws$"), connect)
    match = play_house(page, server, "pennies", config={"rounds": 4})
    assert next_turn(page)
    cut_off.append(True)
    lines[-1].close()
    expect(page.get_by_text("Reconnecting…")).to_be_visible()

    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    for _ in range(3):
        pick(other_tab, "Tails")
    assert next_turn(other_tab)
    other_tab.close()
    cut_off.clear()
    expect(page.get_by_text("Reconnecting…")).to_be_hidden()
    expect(page.get_by_role("slider")).to_have_attribute("max", "3")
    expect(page.get_by_role("heading", name="Round 4 of 4")).to_be_visible()
    pick(page, "Heads")
    assert not next_turn(page)
    assert own_picks(server, match) == [1, 1, 1, 0]


def test_looking_back_closes_the_turn_until_one_returns(page, server):
    match = play_house(page, server, "pennies")
    pick(page, "Tails")
    assert next_turn(page)
    page.get_by_role("button", name="Step back").click()
    expect(page.locator(".match")).to_have_attribute("data-phase", "behind")
    page.keyboard.press("h")
    page.get_by_role("button", name="Skip ahead").click()
    pick(page, "Tails")
    assert next_turn(page)
    assert own_picks(server, match) == [1, 1]
    resign(page)
    expect(page.get_by_role("table", name="Result")).to_contain_text("resigned")


def test_running_out_of_time_is_explained(page, server):
    clock = {"first_move_ms": 60_000, "move_ms": 1500, "bank_ms": 0}
    play_house(page, server, "pennies", seats=2, clock=clock)
    record_status(page)
    pick(page, "Tails")
    expect(page.get_by_role("region", name="Status")).to_contain_text("On time")
    assert "Your time ran out" in page.evaluate("said")


def on_the_plain_table(page, server, **facts):
    games = [game | {"has_script": False} | facts for game in server.get("/games")]
    page.route("**/api/v1/games", lambda route: route.fulfill(json=games))


def send(page, label, text):
    expect(page.get_by_role("button", name="Send")).to_be_enabled()
    page.get_by_label(label).fill(text)
    page.keyboard.press("Enter")


def test_a_game_without_a_script_or_text_is_played_by_buttons_and_keys(page, server):
    on_the_plain_table(page, server, has_text=False)
    match = play_house(page, server, "pennies", config={"rounds": 2})
    assert next_turn(page)
    expect(page.locator(".plain .row button:visible")).to_have_text(["0", "1"])
    page.get_by_role("button", name="1", exact=True).focus()
    while next_turn(page):
        page.keyboard.press("Enter")
    assert own_picks(server, match) == [1, 1]

    play_house(page, server, "lux", bot="random")
    send(page, "Action, as JSON", "[[1, 0, 0]]")
    expect(page.locator(".status .problem")).to_contain_text("but this one has 1")
    send(page, "Action, as JSON", json.dumps([[0, 0, 0]] * 16))
    expect(page.locator(".match")).to_have_attribute("data-frame", "1")
    expect(page.locator(".status .problem")).to_be_empty()


def test_the_plain_table_is_played_in_words_on_a_phone(browsers, server):
    page = browsers.open(PHONE, has_touch=True)
    on_the_plain_table(page, server)
    play_house(page, server, "doudizhu", bot="random", seed=Seed.of(1).hex)
    expect(page.get_by_role("group", name="View", exact=True)).to_contain_text("Seat 0 leads.")
    send(page, "Search or type an action", "3 4")
    expect(page.locator(".status .problem")).to_contain_text("34 is not a combination")
    page.get_by_label("Search or type an action").fill("bomb 333")
    choices = page.locator(".choices button")
    expect(choices).to_have_text(["3333 (4-card bomb)", "33333 (5-card bomb)"])
    page.get_by_text("Rules", exact=True).tap()
    expect(page.get_by_text("The rocket beats everything")).to_be_visible()
    check_accessibility(page)
    choices.first.tap()
    expect(page.locator(".plain .view")).to_contain_text("Latest turns: seat 0 3333")
