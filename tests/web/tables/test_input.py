"""No move is made that the person did not mean, and every move can be made by keys."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.engines.hexwar.support import carrier, enemy, own, scenario
from tests.web.support import check_accessibility, next_turn, play_house, set_speed
from tests.web.tables.support import button, middle, move, on_phone, press, status, swipe
from tests.web.test_hexwar import DUMMY, marked, unit

pytestmark = pytest.mark.slow


def acts_of(page):
    """A list that grows by each action that the page sends."""
    acts = []

    def note(text):
        if (message := json.loads(text))["type"] == "act":
            acts.append(message["action"])

    page.on("websocket", lambda socket: socket.on("framesent", note))
    return acts


def double_press(page, control):
    """The next turn opens between the two halves, however slow the machine is."""
    control.scroll_into_view_if_needed()
    x, y = middle(control)
    session, began = page.context.new_cdp_session(page), page.evaluate("Date.now() / 1000")

    def half(count):
        at = {"timestamp": began + 0.2 * count}
        if on_phone(page):
            for kind, points in (("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])):
                session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points} | at)
        else:
            page.mouse.move(x, y)
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)

    assert move(page, lambda: half(1))
    half(2)


@pytest.mark.parametrize(
    ("game", "bot", "config", "name", "key"),
    [
        ("pennies", "random", {}, "Tails", "h"),
        ("stage", "idle", {"force_start_order": 0}, "Pass", "p"),
    ],
    ids=["pennies", "stage"],
)
def test_a_double_click_or_a_held_key_plays_one_turn(page, server, game, bot, config, name, key):
    acts = acts_of(page)
    play_house(page, server, game, bot=bot, config=config)
    set_speed(page)
    assert next_turn(page)
    double_press(page, button(page, name))
    assert move(page, lambda: page.keyboard.down(key))
    page.keyboard.down(key)
    page.keyboard.up(key)
    assert move(page, lambda: page.keyboard.press(key))
    assert len(acts) == 3


def test_a_hex_that_was_tapped_before_its_unit_still_needs_two_taps(page, server):
    acts = acts_of(page)
    play_house(page, server, "hexwar", config={"scenario": scenario(enemy(**DUMMY))})
    assert next_turn(page)
    press(button(page, "Next unit"))
    target = marked(page, 3, 2)
    spot = middle(target)
    if on_phone(page):
        page.keyboard.press("Escape")
        page.touchscreen.tap(*spot)
        for _ in range(2):  # choosing the unit again also takes back a first tap
            press(button(page, "Next unit"))
            expect(status(page)).to_contain_text("Pick a hex")
            target.tap()
            expect(status(page)).to_contain_text("Tap again to confirm")
        width, (x, y) = target.bounding_box()["width"], middle(target)
        swipe(page, ((x, y), (x, y)), ((x + 40, y), (x + 60, y)))
        assert target.bounding_box()["width"] > 1.3 * width
        target.tap()
        assert acts == []
    move(page, lambda: press(target))
    assert len(acts) == 1


def test_keys_alone_win_hexwar_with_a_boarding_a_release_a_move_and_shots(page, server):
    config = {"scenario": scenario(own(), carrier(), enemy((6, 2), endurance=4, **DUMMY))}
    play_house(page, server, "hexwar", config=config)
    set_speed(page)
    keys, readout = page.keyboard, page.locator(".hexwar .readout")

    def tab_to(name):
        expect(button(page, name)).to_be_visible()
        keys.press("Tab")
        expect(button(page, name)).to_be_focused()

    assert next_turn(page)
    keys.press("n")
    tab_to("Board Tank")
    move(page, lambda: keys.press("Enter"))
    move(page, lambda: keys.press("e"))

    keys.press("n")
    expect(button(page, "Release Tank")).to_be_enabled()
    tab_to("Release Tank")
    keys.press("Enter")
    keys.press("ArrowRight")
    expect(readout).to_have_text("Release · Plain (4, 2)")
    move(page, lambda: keys.press("Enter"))

    keys.press("Enter")
    expect(marked(page, 5, 2)).to_be_visible()
    for key, to in (("Up", "5, 1"), ("Up", "5, 0"), ("Down", "5, 1"), ("Down", "4, 2")):
        keys.press(f"Arrow{key}")
        expect(readout).to_contain_text(f"({to})")
    keys.press("ArrowRight")
    expect(readout).to_have_text("Move for 1 fuel · Plain (5, 2)")
    expect(page.locator(".hexwar [aria-live]")).to_have_text("Move for 1 fuel · Plain (5, 2)")
    check_accessibility(page)
    move(page, lambda: keys.press("Space"))
    move(page, lambda: keys.press("e"))

    keys.press("n")
    expect(page.locator(".hexwar .scroller .target")).to_have_count(1)
    keys.press("t")
    expect(readout).to_have_text("Destroy Tank")
    assert not move(page, lambda: keys.press("Enter"))
    expect(unit(page, "E")).to_have_count(0)

    marks = page.locator(".hexwar .log .attack .seat-mark")
    expect(marks).to_have_class([re.compile("seat-0"), re.compile("seat-1")])
    expect(marks.last).to_have_accessible_name(re.compile("bot's$"))
