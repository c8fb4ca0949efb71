"""Lux's table: by touch, in several tabs, and its scores."""

import json
from itertools import compress

import pytest
from playwright.sync_api import expect

from tests.web.support import check_accessibility, next_turn, open_match, play_house
from tests.web.tables.support import button, move, on_phone, press, press_at, status, swipe
from tests.web.test_lux_play import CHEAP, SEED, place, step, views

pytestmark = pytest.mark.slow

#: Random bots' first match is level on points, and their last is not.
EPISODE_SEED = 3


def tile_pixels(page):
    return page.locator(".lux .board").bounding_box()["width"] / 24


def test_units_are_boxed_and_ordered_with_everything_in_view(page, server):
    match = play_house(page, server, "lux", bot="random", seed=SEED, config=CHEAP)
    assert next_turn(page)
    page.get_by_label("New units").select_option("hold")
    page.evaluate("scrollTo(0, 0)")
    for _ in range(4):  # Step is meant to be pressed again at once
        move(page, lambda: press(button(page, "Step")))
    assert tile_pixels(page) >= (32 if on_phone(page) else 23)
    for name in ("Run", "Explore", "Collect", "Sap", "Hold", "Box", "Zoom out"):
        expect(button(page, name)).to_be_in_viewport(ratio=1)
    for part in (".roster", ".zoom-pane", ".score-line", ".clock"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)

    press(button(page, "Box"))
    expect(status(page)).to_contain_text("Drag a box")
    if on_phone(page):
        swipe(page, (place(page, 3, 3), place(page, 0, 0)))
    else:
        page.mouse.move(*place(page, 3, 3))
        page.mouse.down()
        page.mouse.move(*place(page, 0, 0))
        page.mouse.up()
    expect(page.locator(".roster [aria-pressed=true]")).to_have_count(2)

    before = tile_pixels(page)
    if on_phone(page):
        swipe(page, (place(page, 4, 4), place(page, 3, 4)), (place(page, 7, 4), place(page, 8, 4)))
    else:
        press(button(page, "Zoom in"))
    page.evaluate("new Promise(requestAnimationFrame)")  # the zoom's scroll event hides a tooltip
    assert tile_pixels(page) > 1.3 * before
    expect(page.locator(".roster :enabled")).to_have_text(["Hold", "Hold"])
    press_at(page, *place(page, 6, 5))
    expect(page.locator(".lux .tooltip")).to_contain_text("(6, 5)")
    expect(page.locator(".lux .tooltip")).to_be_in_viewport(ratio=1)
    expect(page.locator(".roster :enabled")).to_have_text(["Go", "Go"])
    check_accessibility(page)
    step(page, 1)
    assert views(server, match)[-1]["units"]["position"][0][0] != [0, 0]

    press(button(page, "Step back"))
    expect(status(page)).to_contain_text("Your turnYou are looking at an earlier moment")
    expect(page.get_by_role("timer")).to_be_in_viewport()
    press(button(page, "Skip ahead"))
    assert next_turn(page)


def test_orders_reach_other_tabs_and_another_browser_is_told_it_has_none(page, server):
    match = play_house(page, server, "lux", bot="random", seed=SEED, config=CHEAP)
    step(page, 1)
    press(button(page, "Select all"))
    press(button(page, "Hold"))
    tab = page.context.new_page()
    open_match(tab, server, match)
    expect(tab.locator(".roster :enabled")).to_have_text(["Hold"])
    press(button(tab, "Select all"))
    press(button(tab, "Collect"))
    expect(page.locator(".roster :enabled")).to_have_text(["Collect"])
    tab.close()

    page.evaluate("localStorage.clear()")
    page.reload()
    expect(status(page)).to_contain_text("This browser had no orders for your units")


@pytest.fixture(scope="module")
def episode(shared_servers):
    """Its id, and the last two full views of each of its matches, by frame."""
    server = shared_servers("sqlite")
    match = server.start_match("lux", ["house:random"] * 2, seed=f"{EPISODE_SEED:032x}")
    server.wait_until_over(match)
    pages = (
        server.get(f"/matches/{match}/frames", viewer="full", limit=2, **{"from": 101 * n - 1})
        for n in range(1, 6)
    )
    return match, {frame["frame"]: frame["view"] for page in pages for frame in page["frames"]}


def closing_score(frames, number):
    before, last = frames[101 * number - 1], frames[101 * number]
    score = list(before["team_points"])
    for team in (0, 1):
        units = zip(last["units"]["position"][team], last["units"]["energy"][team], strict=True)
        held = {tuple(position) for position, energy in units if energy >= 0}
        score[team] += sum(last["point_tiles"][x][y] for x, y in held)
    return score


def test_each_match_keeps_its_score_winner_and_tie_break(page, server, episode):
    match, frames = episode
    scores = [closing_score(frames, number) for number in range(1, 6)]
    open_match(page, server, match, viewer="full", frame=505)
    expect(page.locator(".lux .points")).to_have_text([str(points) for points in scores[-1]])
    rounds = page.locator(".lux .rounds li > :not(:first-child)")
    expect(rounds).to_have_text([str(points) for score in scores for points in score])
    verdicts = page.locator(".lux .verdicts")
    winner = frames[101]["team_wins"].index(1)
    last = frames[101]
    energy = [
        sum(compress(last["units"]["energy"][team], last["units_mask"][team]))
        for team in (winner, 1 - winner)
    ]
    on_energy = f"won match 1 on energy, {energy[0]} to {energy[1]}, with points equal."
    expect(verdicts).to_contain_text(f"Random bot #{winner + 1} {on_energy}")
    expect(verdicts).to_contain_text("Random bot #1 won match 5 on points.")
    expect(page.locator(".legend li").first).to_have_text("Random bot #1's unit")
    expect(page.locator(".legend li").nth(1)).to_have_text("Random bot #2's unit")
    check_accessibility(page)

    press(button(page, "Public"))
    known = [f"{points}+" for points in frames[504]["team_points"]]
    expect(page.locator(".lux .points")).to_have_text(known)
    expect(verdicts).to_contain_text("won match 1 in the last step, or on the tie-break")


@pytest.mark.parametrize("rules", ["final", "launch"])
def test_the_pages_count_of_a_steps_points_is_the_engines(browsers, server, rules):
    match = server.start_match("lux", ["house:greedy"] * 2, seed=SEED, config={"rules": rules})
    server.wait_until_over(match)
    frames = server.get(f"/matches/{match}/frames", viewer="full", limit=101, **{"from": 303})
    seen = [frame["view"] for frame in frames["frames"]]
    page = browsers.open()
    page.goto(server.url)
    gains = page.evaluate(
        """async ([text, rules]) => {
          const { pointsGained } = await import("./games/lux/scores.js");
          return JSON.parse(text).map((view) => pointsGained(view, rules));
        }""",
        [json.dumps(seen[1:]), rules],
    )
    assert [sum(team) for team in zip(*gains, strict=True)] == seen[-1]["team_points"] != [0, 0]
