import re

import pytest
from playwright.sync_api import expect

from tests.web.support import (
    PHONE,
    check_accessibility,
    next_turn,
    open_match,
    play_house,
    set_speed,
)

pytestmark = pytest.mark.slow

#: Deals the landlord 33344455666667778TTTJJKAAA22222XD.
SEED = f"{5:032x}"
#: The next card covers a card's middle.
CORNER = {"x": 8, "y": 30}


def button(page, name):
    return page.locator(".board").get_by_role("button", name=name, exact=True)


def cards(page, name):
    return page.get_by_role("listbox").get_by_role("option", name=name, exact=True)


def expect_picked(page, ranks, verdict):
    expect(page.locator(".verdict")).to_have_text(verdict)
    picked = page.locator(".own-hand [aria-selected=true]")
    assert picked.evaluate_all("cards => cards.map(card => card.dataset.rank).join('')") == ranks


def frame_of(page):
    return page.locator(".match").get_attribute("data-frame")


def follow_the_hint(page):
    """Returns whether cards were played."""
    frame = frame_of(page)
    if button(page, "Hint").is_enabled():
        button(page, "Hint").click()
    advice = page.locator(".verdict:is([data-tone=good], :text('Best to pass'), :text('Nothing'))")
    playing = advice.get_attribute("data-tone") == "good"
    button(page, "Play" if playing else "Pass").click()
    expect(page.locator(".match")).not_to_have_attribute("data-frame", frame)
    return playing


def test_clicks_finish_a_match_whose_replay_shows_each_viewer_its_own_cards(page, server):
    match = play_house(page, server, "doudizhu", seed=SEED)
    assert next_turn(page)
    set_speed(page)
    expect(button(page, "Pass")).to_be_disabled()
    cards(page, "3").first.click(position=CORNER)
    cards(page, "big joker").click()
    expect_picked(page, "3D", "Not a combination: a pair is two cards of one rank")
    expect(button(page, "Play")).to_be_disabled()
    button(page, "Clear").click()

    cards(page, "3").first.hover(position=CORNER)
    page.mouse.down()
    cards(page, "8").hover(position=CORNER)
    page.mouse.up()
    expect_picked(page, "3344556677", "10-card pair chain")
    check_accessibility(page)
    button(page, "Play").click()
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_count(23)

    played = 1
    while next_turn(page):
        played += follow_the_hint(page)
    last = server.get(f"/matches/{match}/frames", viewer="full", **{"from": frame_of(page)})
    view = last["frames"][-1]["view"]
    assert view["history"][0] == "3344556677"
    assert sum(move != "pass" for move in view["history"][::4]) == played
    expect(page.locator(".ending")).to_contain_text(view["winner"])
    expect(page.locator(".near .figure b")).to_have_text(f"{view['scores'][0]:+}".replace("-", "−"))
    check_accessibility(page)

    for viewer, face_up in (("full", 108 + 8), (0, 33 + 8), (2, 25), ("public", 0)):
        open_match(page, server, match, viewer=viewer, frame=0)
        expect(page.locator(".board [data-rank]")).to_have_count(face_up)


def test_keys_pick_and_play_and_a_weak_move_is_explained(page, server):
    play_house(page, server, "doudizhu", seed=SEED)
    assert next_turn(page)
    set_speed(page)
    page.keyboard.type("1tx")
    page.keyboard.press("Backspace")
    expect_picked(page, "TT", "Pair")
    page.keyboard.press("Escape")
    cards(page, "3").first.focus()
    for key in ("Space", "ArrowRight", "Space"):
        page.keyboard.press(key)
    expect_picked(page, "33", "Pair")
    page.keyboard.press("Enter")
    expect(cards(page, "3")).to_have_count(1)

    assert next_turn(page)
    page.keyboard.type("t")
    page.keyboard.press("Enter")
    expect_picked(page, "T", re.compile(r"^10 \(single\) does not beat "))
    expect(cards(page, "3")).to_have_class(re.compile("idle"))
    expect(cards(page, "2").first).not_to_have_class(re.compile("idle"))
    check_accessibility(page)
    page.keyboard.press("p")
    expect(page.locator(".moves tbody tr").nth(1).locator("td").first).to_have_text("pass")


def test_a_bid_wins_the_bottom_on_a_phone(browsers, server):
    page = browsers.open(PHONE, has_touch=True)
    config = {"bidding": True, "bomb_quota": True, "face_up": 8}
    play_house(page, server, "doudizhu", seat=1, seed=f"{7:032x}", config=config)
    assert next_turn(page)
    expect(page.locator(".left .laid")).to_have_text("Bid 1")
    expect(button(page, "Bid 1")).to_be_disabled()
    check_accessibility(page)
    button(page, "Bid 3").tap()

    expect(page.get_by_role("listbox").get_by_role("option")).to_have_count(33)
    expect(page.locator(".stake b")).to_have_text("3")
    expect(page.locator(".left .plate")).to_contain_text("Farmer · 1 bomb")
    expect(page.locator(".held [data-rank]")).to_have_count(25)
    for place in range(4):
        cards(page, "6").nth(place).tap(position=CORNER)
    expect_picked(page, "6666", "4-card bomb")
    check_accessibility(page)
    button(page, "Play").tap()
    expect(page.locator(".moves td").first).to_have_text("6 6 6 6")
